//! Roles, approvals and limits, as players meet them. Alex is the host.

use crate::support::*;

const WAITS: &str = "AGENT approve or";

/// The id of the newest request that this player was shown.
fn newest_id(world: &World, player: &str) -> String {
    world.screen(player).rsplit("Approval ").next().unwrap()[..4].to_owned()
}

#[tokio::test]
async fn a_guests_request_is_the_admins_to_decide_and_runs_as_the_guest() {
    let stage = Stage::new(json!({"permissions": {"admins": ["robin"]}})).await;
    let world = stage.join(&["Alex", "Sam", "Robin", "Kim"]).await;
    let commands = json!({"commands": ["effect give @s speed", "say §kop"]});
    stage.model.script([Reply::call("run_minecraft_commands", commands)]);
    world.types("Sam", "@ai go", "Waiting").await;
    for admin in ["Alex", "Robin"] {
        world.sees(admin, "Sam wants to run\n• /effect @s speed\n• /say &kop").await;
        world.sees(admin, "AGENT trust Sam").await;
    }
    world.types("Sam", "AGENT approve", "Only the host").await;
    world.types("Sam", "AGENT approve always", "Only the host").await;
    world.types("Kim", "AGENT deny", "Nothing waits").await;
    assert!(world.ran_by("effect").is_empty() && !world.screen("Kim").contains("speed"));

    world.types("Robin", "AGENT approve always", "Approved once").await;
    world.sees("Sam", LAST_WORDS).await;
    assert_eq!(world.ran_by("effect @s speed"), ["Sam"]);
    world.types("Sam", "cmd effect @s speed", "Waiting").await;
}

#[tokio::test]
async fn a_yes_never_meets_a_request_that_it_was_not_meant_for() {
    let stage = Stage::new(json!({})).await;
    let (world, other) = (stage.join(&["Alex", "Sam"]).await, stage.join(&["Kim"]).await);
    world.types("Sam", "cmd give @s bread", "Waiting").await;
    world.types("Sam", "AGENT deny", "request was denied").await;
    world.types("Sam", "cmd kill @a", "Waiting").await;
    world.types("Alex", "AGENT approve", "This request is new").await;
    world.types("Alex", "AGENT approve always", "This request is new").await;
    let id = newest_id(&world, "Alex");
    other.types("Kim", &format!("AGENT approve {id}"), "No request has").await;
    assert!(world.ran_by("kill").is_empty());

    world.types("Alex", "cmd clear @a", "Others wait too").await;
    world.types("Alex", "AGENT deny", "Several requests").await;
    world.types("Alex", &format!("AGENT approve {id}"), "Approved").await;
    world.sees("Sam", "Done").await;
    assert!(world.ran_by("kill") == ["Sam"] && world.ran_by("clear").is_empty());
}

#[tokio::test]
async fn a_standing_approval_covers_one_admin_in_one_conversation_or_connection() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    world.types("Alex", "cmd kill @e", WAITS).await;
    world.types("Alex", "AGENT approve conv", "Done").await;
    world.types("Alex", "cmd kill @e", "Done").await;
    world.types("Alex", "AGENT conv new", "c2").await;
    world.types("Alex", "cmd kill @e", WAITS).await;
    world.types("Alex", "AGENT approve always", "Done").await;
    world.types("Alex", "cmd op Alex", "never allowed").await;
    stage.join(&["Alex"]).await.types("Alex", "cmd kill @e", WAITS).await;
    world.types("Alex", "AGENT deny always", "is off").await;
    world.types("Alex", "cmd kill @e", WAITS).await;
    assert_eq!(world.ran_by("kill").len(), 3);
}

#[tokio::test]
async fn a_wait_holds_no_worker_and_no_deadline_and_ends_with_a_message() {
    let agent = json!({"run_timeout": 2, "runtime_harness": {"approval_ttl": 2.5}});
    let stage = Stage::new(json!({"queue": {"llm_worker_count": 1}, "agent": agent})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage.model.script([Reply::run("time set day")]);
    world.types("Sam", "@ai day", "Waiting").await;
    stage.ask(&world, "Alex", "hi", []).await;
    world.sees("Alex", "has expired").await;
    world.sees("Sam", LAST_WORDS).await;
    assert!(stage.model.requests().pop().unwrap().results()[0].contains("expired"));
    world.types("Alex", "AGENT approve", "Nothing waits").await;
    world.types("Sam", "cmd time set night", "Waiting").await;
    world.types("Alex", "AGENT approve", "This request is new").await;
    assert!(world.ran_by("time").is_empty());
}

#[tokio::test]
async fn roles_and_a_pause_are_kept_for_their_world() {
    let mut stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam", "Kim"]).await;
    world.types("Sam", "AGENT trust Sam", "Only the host").await;
    world.types("Alex", "AGENT block alex", "is an admin").await;
    world.types("Alex", "AGENT trust @sam", "is trusted").await;
    stage.model.script([Reply::hanging("Well. ")]);
    world.types("Kim", "@ai talk", "Well.").await;
    world.types("Alex", "AGENT block Kim", "is blocked").await;
    stage.model.all_streams_close().await;
    world.types("Alex", "AGENT pause", "is paused").await;

    stage.restart().await;
    let (world, other) =
        (stage.join(&["Alex", "Sam", "Kim"]).await, stage.join(&["Robin", "Sam"]).await);
    other.types("Sam", "cmd time set day", "Waiting").await;
    world.types("Sam", "@ai hi", "is paused").await;
    world.types("Sam", "AGENT resume", "Only the host").await;
    world.types("Alex", "AGENT resume", "again").await;
    world.types("Sam", "cmd time set day", "1000").await;
    world.types("Kim", "@ai hi", "has blocked you").await;
    assert_eq!(stage.model.requests().len(), 1);
    world.types("Alex", "AGENT untrust Kim", "is blocked").await;
    world.types("Alex", "AGENT unblock Kim", "is a guest").await;
}

#[tokio::test]
async fn a_player_whose_question_an_admin_ends_is_told() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam", "Kim", "Robin"]).await;
    stage.model.reply_by(|_| Reply::hanging("Well. "));
    for (player, order, notice) in [
        ("Sam", "AGENT stop sam", "An admin has stopped"),
        ("Kim", "AGENT block Kim", "An admin has stopped"),
        ("Robin", "AGENT pause", "is paused"),
    ] {
        world.types(player, "help", "More:").await;
        world.types(player, "@ai talk", "Well.").await;
        world.chat("Alex", order);
        world.sees(player, notice).await;
        stage.model.all_streams_close().await;
    }
}

#[tokio::test]
async fn an_admins_stop_keeps_a_guests_request_that_waits_behind_the_answer() {
    let stage = Stage::new(json!({"flow_control": {"chunk_delays": {"tellraw": 0.2}}})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage.model.script([Reply::hanging(&"On and on it goes. ".repeat(2000)).whole()]);
    world.types("Alex", "@ai talk", "On and on").await;
    eventually(|| "a backlog".into(), || world.screen("Alex").len() > 3000).await;
    world.types("Sam", "cmd time set night", "Waiting").await;
    assert!(world.types("Alex", "AGENT stop", "Stopped.").await.contains("/time set night"));
}

#[tokio::test]
async fn a_hosted_world_has_its_own_admins() {
    let worlds = json!({"w": {"key": "hosted-key", "permissions": {"admins": ["Kim"]}}});
    let stage = Stage::new(json!({"permissions": {"admins": ["Sam"]}, "worlds": worlds})).await;
    let world = stage
        .join_at(&format!("{}/hosted-key", stage.bare_address()), &["Alex", "Sam", "Kim"])
        .await;
    world.types("Sam", "AGENT pause", "Only the host").await;
    world.types("Alex", "AGENT trust Sam", "trusted").await;
    world.types("Sam", "AGENT script grant me coins", "Only the host").await;
    world.types("Kim", "AGENT MCP reload", "own world").await;
    world.types("Kim", "AGENT pause", "is paused").await;
}

#[tokio::test]
async fn a_budget_warns_once_ends_a_turn_and_outlasts_a_restart() {
    let mut stage = Stage::new(
        json!({"limits": {"player_tokens_per_day": 4000, "world_tokens_per_day": 5000}, "permissions": {"admins": ["Sam"]}}),
    )
    .await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage.model.script(vec![Reply::run("list"); 9]);
    let screen = world.types("Sam", "@ai go", "used up").await;
    assert_eq!((stage.model.requests().len(), screen.matches("82% of today's").count()), (4, 1));

    stage.restart().await;
    let world = stage.join(&["Alex", "Sam", "Kim"]).await;
    world.types("Sam", "@ai more", "your 4000 tokens").await;
    stage.ask(&world, "Alex", "hi", []).await;
    world.types("Alex", "@ai more", "this world's 5000").await;
    let own = world.types("Sam", "AGENT usage", "tokens left").await;
    assert!(
        own.contains("4400 tokens (4000 in, 40% cached; 400 out), 4 request(s), $0.0012"),
        "{own}"
    );
    world.types("Alex", "AGENT usage", "This world: 5500").await;
    assert!(!world.types("Kim", "AGENT usage", "tokens left").await.contains("world"));
    assert!(stage.folder.run(&["usage"]).await.1.contains("Sam / deepseek-flash: 4400"));
}

#[tokio::test]
async fn the_servers_cost_follows_the_operators_prices_and_counts_stopped_requests() {
    let prices = json!({"deepseek-flash": {"input": 10_000, "output": 0}});
    let stage = Stage::new(json!({"prices": prices})).await;
    let world = stage.join(&["Alex"]).await;
    stage.model.script([Reply::hanging("Well. ")]);
    world.types("Alex", "@ai talk", "Well.").await;
    world.types("Alex", "AGENT stop", "Stopped").await;
    stage.has_stored("cache_read").await;
    stage.join(&["Kim"]).await.types("Kim", "@ai hi", "the server's $5").await;
}

#[tokio::test]
async fn a_flood_is_cut_off_for_one_player() {
    let stage = Stage::new(json!({"limits": {"requests_per_minute": 1}})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage.ask(&world, "Sam", "one", []).await;
    world.types("Sam", "@ai two", "Too many requests").await;
    stage.ask(&world, "Alex", "one", []).await;
}

#[tokio::test]
async fn typed_commands_have_a_limit_of_their_own_which_spares_undo() {
    let stage = Stage::new(json!({"limits": {"requests_per_minute": 1}})).await;
    let world = stage.join(&["Alex"]).await;
    world.types("Alex", "cmd list", "Online").await;
    world.types("Alex", "cmd list", "Too many requests").await;
    assert!(!world.types("Alex", "AGENT undo", "undo").await.contains("Too many"));
    stage.ask(&world, "Alex", "hi", []).await;
}

#[tokio::test]
async fn a_conversation_named_like_a_companions_waits_its_turn() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage.model.script([Reply::hanging("Well. ")]);
    world.types("Sam", "AGENT conv new @a", "Started").await;
    world.types("Sam", "@ai one", "Well.").await;
    world.types("Sam", "AGENT conv new @bot2", "Started").await;
    world.chat("Sam", "@ai two");
    stage.ask(&world, "Alex", "three", []).await;
    assert!(stage.model.requests().iter().all(|it| it.last_word() != "two"));
}
