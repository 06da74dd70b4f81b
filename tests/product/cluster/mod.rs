//! Postgres and Redis, both real. `cargo test -- --ignored` runs these.

mod faults;
mod postgres;

use std::time::Duration;

use tokio::process::Child;

use crate::support::{servers::*, *};

/// Two gateways and two workers.
struct Cluster {
    stage: Stage,
    second: Child,
    addresses: [String; 2],
    redis: Server,
    postgres: Server,
}

impl Cluster {
    async fn start(mut config: Value) -> Self {
        let (redis, postgres) = tokio::join!(Server::redis(), Server::postgres());
        merge(
            &mut config,
            json!({"language": "en", "broker": {"url": redis.url}, "storage": {"url": postgres.url}}),
        );
        let mut stage = Stage::new(config).await;
        let (second, address) = stage.folder.serve_as("gateway").await;
        stage.workers.push(stage.folder.serve_as("worker").await.0);
        Self { addresses: [stage.address.clone(), address], stage, second, redis, postgres }
    }

    async fn join(&self, gateway: usize, players: &[&str]) -> World {
        let world = World::connect(
            &self.addresses[gateway],
            mcbe_agent::sim::Options::with_players(players),
        )
        .await;
        world.sees(players[0], "@ai").await;
        world
    }
}

/// Runs other tests of this program again, with these variables. With no filter it runs them all.
async fn rerun(variables: &[(&str, &str)], filters: &[&str]) {
    let mut tests = tokio::process::Command::new(std::env::current_exe().unwrap());
    tests.envs(variables.iter().copied()).args(filters).args(["--skip", ONLY_ON_SQLITE]);
    // Without a line for each test and backtraces, the cause of a failure is not buried.
    tests.arg("--quiet").env("RUST_BACKTRACE", "0");
    let output = tests.output().await.unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !printed.contains(" 0 passed"), "{printed}");
    print!("{printed}");
}

/// These open the SQLite file.
const ONLY_ON_SQLITE: &str = "::in_sqlite_";

/// The next test runs all the others on Postgres. These modules are about stored data, which a lone
/// process caches and a cluster reads again.
#[tokio::test]
#[ignore = "needs Postgres"]
async fn the_tests_of_stored_data_pass_in_one_process_on_postgres() {
    let postgres = Server::postgres().await;
    let modules =
        ["store::", "kept::", "memory::", "money::", "api::", "build::undo::", "places::"];
    rerun(&[(POSTGRES_VARIABLE, &postgres.url)], &modules).await;
}

#[tokio::test]
#[ignore = "needs Postgres and Redis"]
async fn every_test_passes_with_a_gateway_and_a_worker() {
    let (redis, postgres) = tokio::join!(Server::redis(), Server::postgres());
    rerun(&[(POSTGRES_VARIABLE, &postgres.url), (REDIS_VARIABLE, &redis.url)], &[]).await;
}

#[tokio::test]
#[ignore = "needs Postgres and Redis"]
async fn a_players_turns_keep_their_order_across_gateways_and_stop_reaches_them() {
    let cluster = Cluster::start(json!({})).await;
    let (model, worlds) = (
        &cluster.stage.model,
        [cluster.join(0, &["Alex"]).await, cluster.join(1, &["Alex"]).await],
    );
    model.reply_by(|request| {
        Reply::text(&format!("Done {}.", request.last_word())).after(Duration::from_millis(300))
    });
    for number in 0..6 {
        worlds[number % 2].chat("Alex", &format!("@ai q{number}"));
        // A gateway takes the lines of one game in order, so this shows that it has the question.
        worlds[number % 2].types("Alex", "AGENT usage", "tokens").await;
    }
    worlds[1].sees("Alex", "Done q5.").await;
    for (number, request) in model.requests().iter().enumerate() {
        assert_eq!(request.last_word(), format!("q{number}"));
        assert_eq!(request.transcript().matches("Done q").count(), number);
    }

    model.script([Reply::hanging("One. Two")]);
    worlds[0].types("Alex", "@ai count", "One.").await;
    worlds[1].chat("Alex", "AGENT stop");
    model.all_streams_close().await;
}

#[tokio::test]
#[ignore = "needs Postgres and Redis"]
async fn an_order_fires_once_for_two_gateways_and_goes_on_without_the_first() {
    let cluster = Cluster::start(json!({})).await;
    let mut worlds = vec![cluster.join(0, &["Alex"]).await, cluster.join(1, &["Alex"]).await];
    crate::orders::fires_once_for_both(&cluster.stage, [&worlds[0], &worlds[1]]).await;
    worlds.remove(0);
    crate::orders::has_run(&worlds[0], "weather", worlds[0].ran_by("weather").len() + 2).await;
}

#[tokio::test]
#[ignore = "needs Postgres and Redis"]
async fn limits_budgets_and_roles_hold_on_every_gateway() {
    let cluster =
        Cluster::start(json!({"limits": {"requests_per_minute": 2, "world_tokens_per_day": 3000}}))
            .await;
    let players = ["Alex", "Sam", "Kai"];
    let (stage, here, there) =
        (&cluster.stage, cluster.join(0, &players).await, cluster.join(1, &players).await);
    here.types("Alex", "AGENT block Kai", "Kai").await;
    stage.ask(&here, "Alex", "one", []).await;
    stage.ask(&there, "Alex", "two", []).await;
    there.types("Alex", "@ai three", "a minute").await;
    there.types("Kai", "@ai hi", "blocked").await;
    stage.ask(&here, "Sam", "four", []).await;
    there.types("Sam", "@ai five", "limits.world_tokens_per_day").await;
    assert_eq!(stage.model.requests().len(), 3);
}

#[tokio::test]
#[ignore = "needs Postgres and Redis"]
async fn a_wrong_address_or_password_stops_the_start_and_shows_no_password() {
    let (redis, mut postgres) = tokio::join!(Server::redis(), Server::postgres());
    postgres.crash();
    let cases = [
        (json!({}), "needs broker.url"),
        (json!({"broker": {"url": "http://:hidden@localhost"}}), "broker.url must be"),
        (json!({"broker": {"url": redis.url.replace("secret", "hidden")}}), "refused"),
        (
            json!({"broker": {"url": redis.url}, "storage": {"url": postgres.url.replace("secret", "hidden")}}),
            "Cannot reach the database",
        ),
        (
            json!({"broker": {"url": redis.url}, "storage": {"url": "postgres://agent:hidden/word@127.0.0.1/db"}}),
            "storage.url must be",
        ),
    ];
    for (config, complaint) in cases {
        let folder = Folder::new();
        folder.write("config.json", config.to_string());
        let (started, output) = folder.run(&["serve", "--role", "worker"]).await;
        assert!(!started && output.contains(complaint) && !output.contains("hidden"), "{output}");
    }
}
