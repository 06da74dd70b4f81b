//! Each kind of process dies, and no question goes missing in silence.

use std::{cell::Cell, time::Duration};

use futures_util::future::join_all;

use super::Cluster;
use crate::support::*;

const LOST: &str = "lost this question";
const UNREACHABLE: &str = "Cannot reach";

/// Runs a command that names the question, and then answers.
fn command_then_answer(request: &Request) -> Reply {
    let question = request.last_word();
    let reply = match request.results().is_empty() {
        true => Reply::run(&format!("say ran-{question}")),
        false => Reply::text(&format!("Done {question}.")),
    };
    reply.after(Duration::from_millis(150))
}

#[derive(Default)]
struct Counts {
    asked: Cell<usize>,
    answered: Cell<usize>,
    told: Cell<usize>,
    cut_off: Cell<usize>,
    is_over: Cell<bool>,
}

impl Counts {
    async fn more_are_answered(&self, count: usize) {
        let goal = self.answered.get() + count;
        eventually(|| format!("answer {goal}"), || self.answered.get() >= goal).await;
    }
}

/// Asks one question after another. A game whose gateway has died connects to the first.
async fn play(addresses: &[String; 2], number: usize, counts: &Counts) {
    let (host, mut gateway) = (format!("Host{number}"), number % 2);
    while !counts.is_over.get() {
        let world =
            World::connect(&addresses[gateway], mcbe_agent::sim::Options::with_players(&[&host]))
                .await;
        world.sees(&host, "@ai").await;
        let mut answered = Vec::new();
        while !counts.is_over.get() && !world.is_closed() {
            let (question, skip) =
                (format!("q{}", counts.asked.replace(counts.asked.get() + 1)), world.line_count());
            world.chat(&host, &format!("@ai {question}"));
            let screen = || world.lines(skip).iter().map(|line| line.text()).collect::<String>();
            let is_answered = || screen().contains(&format!("Done {question}."));
            let is_told =
                || [LOST, UNREACHABLE, "very slow"].iter().any(|words| screen().contains(words));
            eventually(
                || format!("an end to {question}: {}", screen()),
                || is_answered() || is_told() || world.is_closed(),
            )
            .await;
            let count = match (is_answered(), is_told()) {
                (true, _) => &counts.answered,
                (_, true) => &counts.told,
                _ => &counts.cut_off,
            };
            count.update(|it| it + 1);
            answered.extend(is_answered().then(|| format!("say ran-{question}")));
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        let mut ran: Vec<_> = world
            .ran()
            .into_iter()
            .map(|(_, line)| line)
            .filter(|it| it.starts_with("say ran-"))
            .collect();
        assert!(answered.iter().all(|command| ran.contains(command)));
        let count = ran.len();
        ran.sort();
        ran.dedup();
        assert_eq!(ran.len(), count, "a command ran twice");
        gateway = 0;
    }
}

#[tokio::test]
#[ignore = "needs Postgres and Redis"]
async fn no_turn_is_lost_in_silence_when_each_kind_of_process_is_killed_under_load() {
    let mut cluster = Cluster::start(json!({"agent": {"compression_enabled": false}})).await;
    cluster.stage.model.reply_by(command_then_answer);
    let (counts, addresses) = (Counts::default(), cluster.addresses.clone());
    let faults = async {
        for _ in 0..3 {
            counts.more_are_answered(60).await;
            cluster.stage.workers.remove(0).kill().await.unwrap();
            counts.more_are_answered(30).await;
            cluster.stage.workers.push(cluster.stage.folder.serve_as("worker").await.0);
        }
        cluster.second.kill().await.unwrap();
        for server in [&mut cluster.redis, &mut cluster.postgres] {
            counts.more_are_answered(60).await;
            let told = counts.told.get();
            server.crash();
            eventually(|| "a message meanwhile".into(), || counts.told.get() > told + 24).await;
            server.restart().await;
        }
        counts.more_are_answered(100).await;
        counts.is_over.set(true);
    };
    tokio::join!(faults, join_all((0..24).map(|number| play(&addresses, number, &counts))));
    let [asked, answered, told, cut_off] =
        [counts.asked, counts.answered, counts.told, counts.cut_off].map(Cell::into_inner);
    println!(
        "asked {asked}, answered {answered}, told why not {told}, disconnected with a gateway {cut_off}"
    );
    assert!(asked == answered + told + cut_off && cut_off <= 12);

    let mut redis = redis::Client::open(&*cluster.redis.url).unwrap().get_connection().unwrap();
    let mut length =
        || redis::cmd("XLEN").arg("mcbe-agent:turns").query::<usize>(&mut redis).unwrap();
    eventually(|| "an empty stream".into(), || length() == 0).await;
    assert!(!cluster.stage.folder.read("stderr.txt").contains("secret"));
}

#[tokio::test]
#[ignore = "needs Postgres and Redis"]
async fn a_turn_is_taken_over_only_if_nothing_of_it_was_seen() {
    let mut cluster = Cluster::start(json!({})).await;
    let (world, stage) = (cluster.join(0, &["Alex"]).await, &mut cluster.stage);
    stage.workers.remove(0).kill().await.unwrap();
    stage.model.script([
        Reply::text("Never.").after(Duration::from_secs(600)),
        Reply::hanging("Taken over. And"),
    ]);
    world.chat("Alex", "@ai hi");
    stage.model.has_requests(1).await;
    // A frozen process keeps its sockets, as does a machine that has lost its power.
    signal("STOP", stage.workers[0].id().unwrap());
    let mut next = stage.folder.serve_as("worker").await.0;
    world.sees("Alex", "Taken over.").await;
    signal("CONT", stage.workers[0].id().unwrap());

    next.kill().await.unwrap();
    world.sees("Alex", LOST).await;
    stage.model.all_streams_close().await;
    assert_eq!(stage.model.requests().len(), 2);
    stage.workers.remove(0).kill().await.unwrap();
    world.types("Alex", "@ai anyone?", "No worker").await;
}

#[tokio::test]
#[ignore = "needs Postgres and Redis"]
async fn sigterm_lets_the_turns_that_have_begun_end() {
    let mut cluster = Cluster::start(json!({})).await;
    let (world, stage) = (cluster.join(0, &["Alex", "Sam"]).await, &mut cluster.stage);
    stage.model.script([Reply::run("give @s stone"), Reply::ending("Finished.")]);
    world.chat("Sam", "@ai a stone");
    world.sees("Alex", "give @s stone").await;
    for process in stage.workers.iter().chain([&stage.server]) {
        signal("TERM", process.id().unwrap());
    }
    while stage.call("GET /health", json!({})).await.0 != 503 {}
    world.types("Alex", "@ai more", "restarting").await;
    read_the_request().await;
    world.chat("Alex", "AGENT approve");
    world.sees("Sam", "Finished.").await;
    for process in stage.workers.iter_mut().chain([&mut stage.server]) {
        assert!(process.wait().await.unwrap().success());
    }
    stage.has_stored("Finished.").await;
}
