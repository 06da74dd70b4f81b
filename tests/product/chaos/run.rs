//! Many worlds, in which the games, the model, the players and the server all misbehave.
//!
//! The seed fixes what each player does. How that falls together is up to the clock.
//!
//! Nine in ten of all questions must be served, or the faults would be tried on an idle server. A
//! question is served if the model received a request for it, and its player was not then told that
//! the server is overwhelmed. One that is stopped, abandoned or killed before that counts against it.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use futures_util::future::join_all;
use mcbe_agent::sim::{Game, Options};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use crate::support::*;

const KILLS: usize = 4;
/// What the model does with a question. The sound ways are listed more often.
const WAYS: [&str; 18] = [
    "answer",
    "answer",
    "answer",
    "answer",
    "command",
    "command",
    "command",
    "command",
    "build",
    "stall",
    "hang",
    "cut",
    "noise",
    "malformed",
    "endless",
    "overloaded",
    "refused",
    "empty",
];
const WHY_NOT: [&str; 8] = [
    "ran out of time",
    "cut off",
    "overloaded",
    "rejected the request",
    "reached its limit",
    "empty answer",
    "calling tools wrongly",
    "keeps failing",
];
/// On a machine that stalls, these can end any question. It then counts as not served.
const OVERWHELMED: [&str; 4] =
    ["Cannot reach", "locked or very slow", "lost this question", "No worker"];
const STOPPED: [&str; 2] = ["Stopped.", "Nothing is running"];

/// A question's last word is `way:number:player`. Each answer names whose it is.
fn misbehave(request: &Request, received: &watch::Sender<HashSet<usize>>) -> Reply {
    if request.tools().is_empty() {
        return Reply::text("A summary.");
    }
    let [way, number, player] = request.last_word().split(':').collect::<Vec<_>>()[..] else {
        panic!()
    };
    received.send_modify(|it| _ = it.insert(number.parse().unwrap()));
    let (round, own) = (request.results().len(), format!("private-{player}-"));
    let transcript = request.transcript();
    let words = match transcript.matches("private-").count() == transcript.matches(&own).count() {
        true => format!("{own}words. "),
        false => "private-leaked-to-the-model. ".into(),
    };
    let start = || Reply::deltas([json!({"content": words.clone() + "And"})]);
    match (way, round) {
        ("command", 0) | ("endless", _) => Reply::run(&format!("say ran-{number}-{round}")),
        ("build", 0) => Reply::call(
            "build",
            json!({"name": "it", "program": format!("box(0, 0, 0, 2, {number} % 5, 2, 'stone')")}),
        ),
        ("stall", _) => Reply::text("Late.").after(Duration::from_secs(60)),
        ("hang", _) => Reply::hanging(&words),
        ("cut", _) => start(),
        ("noise", _) => Reply::raw("data: {\"choices\": [{\"delta\": 7\n\n\0<html>\ndata: ]\n\n"),
        ("malformed", _) => Reply::call("run_minecraft_command", json!("{\"command\": ")),
        ("overloaded", _) => Reply::status(503, "{}"),
        ("refused", _) => Reply::status(400, "{}"),
        ("empty", _) => Reply::text(""),
        _ => Reply::deltas([json!({"content": format!("{words}Done {number}.")})]).finish("stop"),
    }
}

/// The record of a run, which all its players share.
#[derive(Default)]
struct Tally {
    address: RefCell<String>,
    asked: Cell<usize>,
    /// How each question ended, by its number.
    endings: RefCell<BTreeMap<usize, &'static str>>,
    /// The questions that the model has received.
    received: watch::Sender<HashSet<usize>>,
    /// Each approval's id, with its host.
    approved: RefCell<HashSet<(String, String)>>,
    by_guests: RefCell<HashSet<usize>>,
    ran: RefCell<HashSet<String>>,
    /// Players whose last stop got no answer. It may yet end their next question.
    stopping: RefCell<HashSet<String>>,
}

/// Asks one question, makes trouble, and returns how it ended.
async fn turn(
    game: &Game,
    [host, player]: [&str; 2],
    number: usize,
    dice: &mut StdRng,
    tally: &Tally,
) -> &'static str {
    let skip = game.line_count();
    let screen_of = |player: &str| {
        game.lines(skip)
            .iter()
            .filter(|it| it.player == player)
            .map(|it| it.text() + "\n")
            .collect::<String>()
    };
    let screen = || screen_of(player);
    if player != host {
        tally.by_guests.borrow_mut().insert(number);
    }
    game.chat(player, &format!("@ai {}:{number}:{player}", WAYS.choose(dice).unwrap()));
    let (trouble, verdict) = (dice.random_range(0..100), dice.random_range(0..4));
    let trouble = if tally.stopping.borrow().contains(player) { 0 } else { trouble };
    // Most trouble comes while the turn is young.
    let [wait, length] = [(); 2].map(|()| Duration::from_millis(1 << dice.random_range(0..10)));
    // A stop or a hang-up that beats the question to the model leaves it unserved, and on a busy
    // machine most would. So one in five is timed from the question, and the rest from its request.
    if matches!(trouble, 0..15 | 25..27) && trouble % 5 != 0 {
        let mut received = tally.received.subscribe();
        tokio::select! {
            _ = received.wait_for(|it| it.contains(&number)) => {}
            () = game.until(|| game.is_closed()) => {}
            () = sleep(Duration::from_secs(10)) => {}
        }
    }
    match trouble {
        0..15 => {
            sleep(wait).await;
            tally.stopping.borrow_mut().insert(player.into());
            game.chat(player, "AGENT stop");
        }
        15..25 => {
            let set = if trouble < 20 { Game::set_paused } else { Game::set_frozen };
            sleep(wait).await;
            set(game, true);
            sleep(length).await;
            set(game, false);
        }
        25..27 => {
            sleep(wait).await;
            return "vanished";
        }
        _ => {}
    }
    let mut decided = HashSet::new();
    loop {
        let ending = || match screen() {
            seen if trouble < 15 && STOPPED.iter().any(|it| seen.contains(it)) => Some("stopped"),
            seen if OVERWHELMED.iter().any(|it| seen.contains(it)) => Some("overwhelmed"),
            _ if trouble < 15 => None,
            seen if seen.contains(&format!("Done {number}.")) => Some("answered"),
            seen => WHY_NOT.iter().any(|it| seen.contains(it)).then_some("told why not"),
        };
        let request = || {
            screen().split("approval (").skip(1).map(|it| it[..4].to_owned()).find(|id| {
                !decided.contains(id) && screen_of(host).contains(&format!("Approval {id}:"))
            })
        };
        let news = game.until(|| ending().is_some() || request().is_some() || game.is_closed());
        timeout(Duration::from_secs(60), news)
            .await
            .unwrap_or_else(|_| panic!("no end to {number} ({trouble}): {}", screen()));
        let Some(id) = request().filter(|_| ending().is_none()) else {
            let ending = ending().unwrap_or("server killed");
            if ending == "stopped" {
                tally.stopping.borrow_mut().remove(player);
            }
            return ending;
        };
        match verdict {
            0 => {}
            1 => game.chat(host, &format!("AGENT deny {id}")),
            _ => {
                tally.approved.borrow_mut().insert((id.clone(), host.into()));
                game.chat(host, &format!("AGENT approve {id}"));
            }
        }
        decided.insert(id);
    }
}

fn inspect(game: &Game, tally: &Tally) {
    assert_eq!(game.faults(), Vec::<String>::new());
    let (mut approved, mut is_approved) = (HashSet::new(), false);
    for line in game.lines(0) {
        let (text, own) = (line.text(), format!("private-{}-", line.player));
        assert_eq!(text.matches("private-").count(), text.matches(&own).count(), "{line:?}");
        assert!(!text.contains("went wrong inside"), "{line:?}");
        for words in text.lines() {
            if let Some((_, rest)) = words.split_once("Approval ") {
                is_approved =
                    tally.approved.borrow().contains(&(rest[..4].into(), line.player.clone()));
            }
            approved.extend(
                words.strip_prefix("• /say ran-").filter(|_| is_approved).map(str::to_owned),
            );
        }
    }
    for command in game
        .commands()
        .iter()
        .filter(|it| !it.contains("tellraw"))
        .filter_map(|it| it.split("say ran-").nth(1))
    {
        let number = command.split('-').next().unwrap().parse().unwrap();
        assert!(tally.ran.borrow_mut().insert(command.to_owned()), "{command} ran twice");
        assert!(
            !tally.by_guests.borrow().contains(&number) || approved.contains(command),
            "{command} was not approved"
        );
    }
}

async fn play(world: usize, seed: u64, turns: usize, tally: &Tally) {
    let names = ["Host", "Guest"].map(|it| format!("{it}{world}"));
    let mut dice =
        [0, 1].map(|player| StdRng::seed_from_u64((seed << 32) + 2 * world as u64 + player));
    while tally.asked.get() < turns {
        let (address, mut options) =
            (tally.address.borrow().clone(), Options::with_players(&names));
        options.tick = Duration::from_millis(2);
        let Ok(game) = Game::connect(&address, options).await else {
            sleep(Duration::from_millis(20)).await;
            continue;
        };
        game.until(|| game.line_count() > 0 || game.is_closed()).await;
        let is_gone = tokio_util::sync::CancellationToken::new();
        let playing = names.iter().zip(&mut dice).map(async |(player, dice)| {
            while tally.asked.get() < turns && !game.is_closed() && !is_gone.is_cancelled() {
                let number = tally.asked.replace(tally.asked.get() + 1);
                let ending = is_gone
                    .run_until_cancelled(turn(&game, [&names[0], player], number, dice, tally))
                    .await
                    .unwrap_or("vanished");
                tally.endings.borrow_mut().insert(number, ending);
                if ending == "vanished" {
                    is_gone.cancel();
                }
            }
        });
        join_all(playing).await;
        inspect(&game, tally);
    }
}

async fn tasks(stage: &Stage) -> usize {
    let request =
        stage.request("GET /metrics").bearer_auth(API_TOKEN).header("connection", "close");
    let page = request.send().await.unwrap().text().await.unwrap();
    page.split("\nmcbe_agent_tasks ").nth(1).unwrap().lines().next().unwrap().parse().unwrap()
}

/// Some tasks start, and others end, just after the port answers.
async fn tasks_at_rest(stage: &Stage) -> usize {
    let mut counts = Vec::new();
    while counts.last_chunk::<20>().is_none_or(|last| last.iter().any(|it| *it != last[0])) {
        counts.push(tasks(stage).await);
        sleep(Duration::from_millis(100)).await;
    }
    counts[counts.len() - 1]
}

/// The server is killed in the first half, and `watch` sees it at each tenth of the rest.
pub async fn chaos(turns: usize, worlds: usize, seed: u64, watch: impl Fn(&Stage)) {
    let agent = json!({"run_timeout": 1, "run_command_timeout": 0.25, "request_limit": 4, "runtime_harness": {"approval_ttl": 0.3}});
    let limits =
        json!({"cost_per_day": null, "player_tokens_per_day": null, "world_tokens_per_day": null});
    let queue = json!({"llm_worker_count": worlds * 3 / 2, "max_size": 10 * worlds});
    let config = json!({"language": "en", "agent": agent, "limits": limits, "queue": queue});
    let mut stage = Stage::in_folder(Folder::uncapped(), config).await;
    let tally = Tally { address: stage.address.clone().into(), ..Tally::default() };
    let received = tally.received.clone();
    // A connection that is kept for the next request would count as a task.
    stage.model.reply_by(move |it| misbehave(it, &received).header("connection", "close"));
    let base = tasks_at_rest(&stage).await;
    let killing = async {
        for tenth in 1..=10 {
            while tally.asked.get() < turns * tenth / 10 {
                stage.model.forget_requests();
                sleep(Duration::from_millis(20)).await;
            }
            if tenth <= KILLS {
                assert!(!stage.folder.read("stderr.txt").contains("panicked"));
                stage.restart().await;
                tally.address.replace(stage.address.clone());
            } else {
                watch(&stage);
            }
        }
    };
    tokio::join!(killing, join_all((0..worlds).map(|world| play(world, seed, turns, &tally))));

    let settling = async {
        while tasks(&stage).await > base {
            sleep(Duration::from_millis(100)).await;
        }
    };
    assert!(
        timeout(Duration::from_secs(30), settling).await.is_ok(),
        "{} tasks, from {base}",
        tasks(&stage).await
    );
    watch(&stage);
    assert!(!stage.folder.read("stderr.txt").contains("panicked"));
    let (asked, received) = (tally.asked.get(), tally.received.borrow());
    let [mut served, mut unserved] = [(); 2].map(|()| BTreeMap::<_, usize>::new());
    for (number, ending) in tally.endings.take() {
        let is_served = received.contains(&number) && ending != "overwhelmed";
        let counts = if is_served { &mut served } else { &mut unserved };
        *counts.entry(ending).or_default() += 1;
    }
    let [count, rest] = [&served, &unserved].map(|it| it.values().sum::<usize>());
    let report = format!("{asked} turns: {count} served {served:?}, {rest} not {unserved:?}");
    println!("{report}; {} commands; {base} tasks before and after", tally.ran.borrow().len());
    assert!(count + rest == asked && served.contains_key("answered"), "{report}");
    assert!(count * 10 >= asked * 9, "fewer than nine in ten were served. {report}");
}
