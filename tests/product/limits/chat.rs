//! What a game sends, and what its players type.

use mcbe_agent::sim::Options;

use super::*;
use crate::observe::AUDIT;

#[tokio::test]
async fn the_129th_stranger_pushes_out_the_first() {
    let scene = Scene::new(json!({})).await;
    let mut strangers = Vec::new();
    for _ in 0..129 {
        let options = Options::with_players(&["Eve"]);
        strangers.push(World::connect(scene.stage.bare_address(), options).await);
    }
    eventually(|| "the hang-up".into(), || strangers[0].is_closed()).await;
    strangers[1].types("Eve", &format!("#login {PASSWORD}"), "Logged in").await;
    scene.still_answers().await;

    strangers[1].send_raw(&" ".repeat((256 << 10) + 1));
    eventually(|| "the hang-up after a login".into(), || strangers[1].is_closed()).await;
}

#[tokio::test]
async fn a_name_a_question_a_command_and_variables_are_bounded() {
    let scene = Scene::new(json!({})).await;
    let [longest, too_long] = [64, 65].map(|it| "n".repeat(it));
    let world = Scene::join(&scene.stage, &[&longest, &too_long]).await;
    world.chat(&too_long, "@ai ignored");
    let request = scene.stage.ask(&world, &longest, &filler(4000), []).await;
    assert_eq!((kept(&request.transcript()), scene.stage.model.requests().len()), (4000, 1));

    for length in [4001, 1 << 20] {
        scene.types(&format!("@ai {}", filler(length)), "at most 4000 characters").await;
    }
    for length in [400, 1 << 20] {
        scene.types(&format!("cmd say {}", "x".repeat(length)), "command is too long").await;
    }

    let set = |name: &str, length| format!("AGENT setting variable {name} {}", filler(length));
    scene.types(&set("v000", 196), "20 variables of 200").await;
    for name in names("v", 20) {
        scene.types(&set(&name, 195), &format!("{name} is now")).await;
    }
    scene.types(&set("more", 1), "20 variables of 200").await;
    scene.still_answers().await;
}

#[tokio::test]
async fn a_flood_of_questions_fills_only_its_players_share_of_the_queue() {
    let scene = Scene::new(json!({"queue": {"max_size": 48}})).await;
    scene.stage.model.script([Reply::hanging("Well. ")]);
    scene.types("@ai first", "Well.").await;
    (0..12).for_each(|_| scene.world.chat("Alex", "@ai more"));
    assert!(!scene.types("help", "More:").await.contains("is full"));
    scene.types("@ai one too many", "your queue is full").await;
    (0..2000).for_each(|_| scene.world.chat("Alex", "@ai more"));
    scene.stage.ask(&scene.world, "Sam", "hi", []).await;
    assert_eq!(scene.stage.model.requests().len(), 2);
}

#[tokio::test]
async fn a_sentence_with_no_end_goes_out_up_to_its_last_space() {
    let scene = Scene::new(json!({})).await;
    scene.stage.model.script([Reply::hanging(&format!("{}unfinis", "word ".repeat(70)))]);
    assert!(!scene.types("@ai talk", "word word").await.contains("unfinis"));
}

#[tokio::test]
async fn a_guest_cannot_flood_the_admins_with_approvals() {
    let harness = json!({"max_batch_commands": 100});
    let scene = Scene::new(json!({"agent": {"runtime_harness": harness}})).await;
    let batch = Reply::call("run_minecraft_commands", json!({"commands": names("say ", 41)}));
    let request = scene.stage.ask(&scene.world, "Sam", "go", [batch]).await;
    assert_has(request.results()[0], "at most 40 commands");

    for _ in 0..12 {
        scene.world.types("Sam", "cmd time set day", "Waiting").await;
        scene.world.types("Sam", "AGENT deny", "request was denied").await;
    }
    scene.world.types("Sam", "cmd time set day", "12 a minute").await;
    assert!(scene.world.ran_by("say").is_empty() && scene.world.ran_by("time").is_empty());
}

#[tokio::test]
async fn a_crowd_is_cut_short_in_a_snapshot_and_in_the_usage() {
    let scene = Scene::new(json!({})).await;
    let players = names("Player", 300);
    let world = Scene::join(&scene.stage, &players).await;
    let look = Reply::call("get_player_snapshot", json!({}));
    let request = scene.stage.ask(&world, "Player299", "who", [look]).await;
    let seen: Value = serde_json::from_str(request.results()[0]).unwrap();
    assert!(seen["online"] == 300 && seen["players"][0]["name"] == "Player299");
    assert_eq!(seen["players"].as_array().unwrap().len(), 10);

    for player in &players[1..8] {
        scene.stage.ask(&world, player, "hi", []).await;
    }
    world.chat("Player000", "AGENT usage");
    let usage = world.types("Player000", "help", "More:").await;
    assert_eq!(usage.lines().filter(|it| it.starts_with("• Player")).count(), 5, "{usage}");
}

#[tokio::test]
async fn a_paused_game_is_kept_only_the_start_of_a_long_answer() {
    let scene = Scene::new(json!({})).await;
    // No two of these fit one command.
    let sentence = |number: usize| format!("{number} {}.\n", "x".repeat(200));
    let answer: String = (0..2000).map(sentence).collect();
    let call =
        json!({"index": 0, "function": {"name": "remember", "arguments": {"fact": "Counts"}}});
    let reply = Reply::deltas([json!({"content": answer}), json!({"tool_calls": [call]})]);
    scene.stage.model.script([reply.finish("tool_calls").whole()]);
    scene.world.set_paused(true);
    scene.world.chat("Alex", "@ai count");
    // The call is audited once all before it has gone to the link.
    eventually(|| "the call".into(), || scene.stage.folder.read(AUDIT).contains("remember")).await;

    scene.world.set_paused(false);
    scene.world.sees("Alex", "\n1000 x").await;
    scene.types("help", "More:").await;
    assert!(!scene.world.screen("Alex").contains("\n1500 x"));
}

#[tokio::test]
async fn a_paused_game_is_kept_the_lines_of_128_players() {
    let scene = Scene::new(json!({})).await;
    let players = names("Player", 500);
    let world = Scene::join(&scene.stage, &players).await;
    world.set_paused(true);
    players[1..].iter().for_each(|player| world.chat(player, "AGENT lang en"));
    world.chat("Player000", "@ai last");
    scene.stage.model.has_requests(1).await;

    let before = world.line_count();
    world.set_paused(false);
    world.until(|| world.line_count() > before + 128).await;
    world.types("Player001", "help", "More:").await;
    let answered = players[1..].iter().filter(|it| world.screen(it).contains("English")).count();
    // Beside those, 64 had been sent, and up to 256 were still on their way to the link.
    assert!((128..=128 + 64 + 256).contains(&answered), "{answered}");
}
