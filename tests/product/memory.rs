//! Conversations, saves, compaction and long-term memory, as players meet them.

use crate::support::*;

#[tokio::test]
async fn conversations_and_settings_survive_a_crash_and_stay_in_their_world() {
    let mut stage = Stage::new(json!({"worlds": {"club": {"key": "club-only-key"}}})).await;
    let world = stage.join(&["Alex"]).await;
    world.types("Alex", "AGENT conv new 农场 plans", "#2").await;
    world.types("Alex", "AGENT setting variable pet Rex", "Rex").await;
    stage
        .ask(&world, "Alex", "what to plant", [Reply::run("list"), Reply::ending("Beetroot.")])
        .await;
    stage.has_stored("Beetroot").await;
    stage.restart().await;

    let world = stage.join(&["Alex"]).await;
    world.types("Alex", "AGENT conv list", "#2 农场 plans * - what to plant - 4 messages").await;
    let seen = stage.ask(&world, "Alex", "and then", []).await.transcript();
    assert!(["Beetroot.", "Online: Alex", "pet: Rex"].iter().all(|it| seen.contains(it)), "{seen}");
    let club = stage.join_at(&format!("{}/club-only-key", stage.bare_address()), &["Alex"]).await;
    for other in [club, stage.join(&["Robin", "Alex"]).await] {
        let seen = stage.ask(&other, "Alex", "and then", []).await.transcript();
        assert!(!seen.contains("Beetroot") && !seen.contains("Rex"));
    }
}

#[tokio::test]
async fn a_crash_in_mid_turn_repeats_no_command() {
    let mut stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    stage.model.script([Reply::run("give @s bread"), Reply::hanging("Here。")]);
    world.types("Alex", "@ai bread", "Here。").await;
    stage.restart().await;
    let world = stage.join(&["Alex"]).await;
    assert!(stage.ask(&world, "Alex", "well?", []).await.transcript().contains("may not have run"));
    assert!(world.ran_by("give").is_empty());
}

#[tokio::test]
async fn two_connections_of_a_world_share_one_history() {
    let stage = Stage::new(json!({})).await;
    let (first, second) = (stage.join(&["Alex"]).await, stage.join(&["Alex"]).await);
    stage.ask(&first, "Alex", "a", [Reply::ending("Basalt.")]).await;
    stage.ask(&second, "Alex", "b", [Reply::ending("Quartz.")]).await;
    let seen = stage.ask(&first, "Alex", "c", []).await.transcript();
    assert!(seen.contains("Basalt.") && seen.contains("Quartz."));
}

#[tokio::test]
async fn a_question_stays_where_it_was_asked_and_context_off_loses_nothing() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    stage.model.script([Reply::hanging("Basalt。")]);
    world.types("Alex", "@ai first", "Basalt。").await;
    world.types("Alex", "AGENT 对话 新建", "#2 c2").await;
    world.types("Alex", "AGENT stop", "Stopped").await;
    assert!(!stage.ask(&world, "Alex", "second", []).await.transcript().contains("Basalt"));
    world.types("Alex", "AGENT conv switch #1", "default").await;
    world.types("Alex", "AGENT context off", "kept").await;
    assert!(!stage.ask(&world, "Alex", "third", []).await.transcript().contains("Basalt"));
    world.types("Alex", "AGENT 上下文 启用", "已启用").await;
    let seen = stage.ask(&world, "Alex", "fourth", []).await.transcript();
    assert!(seen.contains("Basalt") && seen.contains("third") && !seen.contains("second"));
}

#[tokio::test]
async fn a_save_is_restored_and_what_it_replaces_is_saved() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    world.types("Alex", "AGENT save", "empty").await;
    stage.ask(&world, "Alex", "a", [Reply::ending("Basalt.")]).await;
    stage.has_stored("Basalt").await;
    world.types("Alex", "AGENT save", "[s1]").await;
    world.types("Alex", "AGENT 保存", "[s1]").await;
    world.types("Alex", "AGENT conv clear", "empty").await;
    assert!(
        !stage
            .ask(&world, "Alex", "b", [Reply::ending("Quartz.")])
            .await
            .transcript()
            .contains("Basalt")
    );
    stage.has_stored("Quartz").await;
    world.types("Sam", "AGENT conv restore s1", "no save").await;
    world.types("Alex", "AGENT context restore S1", "saved as s2").await;
    let seen = stage.ask(&world, "Alex", "c", []).await.transcript();
    assert!(seen.contains("Basalt") && !seen.contains("Quartz"));
    world.types("Alex", "AGENT conv delete s1", "deleted").await;
    assert!(!world.types("Alex", "AGENT conv saved", "1. [s2] b").await.contains("s1"));
}

#[tokio::test]
async fn a_python_save_is_mended_for_its_owner_and_a_bad_one_is_named() {
    let (folder, part) =
        (Folder::new(), |kind: &str, content: &str| json!({"part_kind": kind, "content": content}));
    let call = |id: &str| json!({"part_kind": "tool-call", "tool_name": "t", "tool_call_id": id, "args": null});
    let messages = json!([
        {"kind": "request", "parts": [part("system-prompt", "Old prompt."), part("user-prompt", "[历史摘要]\nheader\n---\nA farm.")]},
        {"kind": "request", "parts": [part("user-prompt", "an apple")]},
        {"kind": "response", "parts": [call("a"), call("unanswered")]},
        {"kind": "request", "parts": [{"part_kind": "tool-return", "tool_call_id": "a", "content": {"gave": 1}}]},
        {"kind": "response", "parts": [part("thinking", ""), part("text", "Enjoy.")]},
    ]);
    folder.write(
        "data/conversations/x_1_0a1b2c3d.json",
        format!("\u{feff}{}", json!({"player_name": "Alex", "messages": messages})),
    );
    folder.write("data/conversations/torn.json", "{\"player_na");
    let stage = Stage::in_folder(folder, json!({})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    assert!(
        world.types("Alex", "AGENT conv saved", "torn.json").await.contains("[0a1b2c3d] an apple")
    );
    world.types("Sam", "AGENT conv delete 0a1b2c3d", "no save").await;
    world.types("Alex", "AGENT conv restore 0a1b2c3d", "Restored").await;
    let seen = stage.ask(&world, "Alex", "more", []).await.transcript();
    assert!(
        ["A farm.", "{\"gave\":1}", "Enjoy."].iter().all(|it| seen.contains(it))
            && !seen.contains("Old prompt")
    );
}

#[tokio::test]
async fn old_turns_become_a_summary_or_else_are_trimmed_and_stay_stored() {
    for (summary, works) in
        [(Reply::text("They counted."), true), (Reply::status(400, "no"), false)]
    {
        let agent = json!({"max_history_turns": 5, "compression_keep_recent_turns": 1, "system_prompt": "Be Zed."});
        let stage = Stage::new(json!({"agent": agent})).await;
        stage.model.summarise_with(summary);
        let world = stage.join(&["Alex"]).await;
        for n in 0..4 {
            stage
                .ask(
                    &world,
                    "Alex",
                    "count",
                    [Reply::run("list"), Reply::ending(&format!("Number {n}."))],
                )
                .await;
        }
        stage.has_stored("\"live_from\": 1").await;
        let seen = stage.ask(&world, "Alex", "next", []).await.transcript();
        assert!(
            seen.contains("Be Zed.") && seen.contains("Number 3.") && !seen.contains("Number 2.")
        );
        assert_eq!(seen.contains("They counted."), works);
        stage.has_stored("Number 0.").await;
    }
}

#[tokio::test]
async fn a_small_window_from_the_metadata_source_brings_the_summary_early() {
    let source = serve_json(
        "/api.json",
        json!({"acme": {"models": {"tiny": {"limit": {"context": 6000}}}}}),
    )
    .await;
    let metadata = json!({"enabled": true, "source_url": source + "/api.json"});
    let stage = Stage::new(
        json!({"providers": {"deepseek": {"model": "tiny"}}, "model_metadata": metadata}),
    )
    .await;
    eventually(String::new, || {
        stage.folder.read("data/model_metadata_cache.json").contains("acme:tiny")
    })
    .await;
    stage.model.summarise_with(Reply::text("Long talk."));
    let world = stage.join(&["Alex"]).await;
    world.types("Alex", "AGENT context", "/6000").await;
    for _ in 0..4 {
        stage.ask(&world, "Alex", &"word ".repeat(700), []).await;
    }
    stage.has_stored("Long talk.").await;
}

#[tokio::test]
async fn an_overflow_compacts_and_tries_again_while_anything_can_be_left_out() {
    let stage = Stage::new(json!({})).await;
    stage.model.summarise_with(Reply::text("About stone."));
    let world = stage.join(&["Alex"]).await;
    stage.ask(&world, "Alex", "a", [Reply::ending("Basalt.")]).await;
    let overflow = || Reply::status(400, r#"{"error": {"code": "context_length_exceeded"}}"#);
    let seen = stage.ask(&world, "Alex", "b", [overflow()]).await.transcript();
    assert!(seen.contains("About stone.") && !seen.contains("Basalt."));
    stage.model.script([overflow(), overflow(), overflow()]);
    world.types("Alex", "@ai c", "too long for the context").await;
}

#[tokio::test]
async fn a_place_is_recalled_for_its_player_alone_until_forgotten() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage
        .ask(
            &world,
            "Sam",
            "note",
            [Reply::call("remember", json!({"fact": "我的基地在樱花林", "here": true}))],
        )
        .await;
    world.types("Sam", "AGENT conv new", "#2").await;
    let recalls = async |player, question| {
        stage
            .ask(&world, player, question, [])
            .await
            .transcript()
            .contains("樱花林 (40 64 0, overworld)")
    };
    assert!(recalls("Sam", "基地在哪里").await);
    assert!(!recalls("Sam", "怎么做蛋糕").await && !recalls("Alex", "基地在哪里").await);
    world.types("Sam", "AGENT memory", "1. 我的基地").await;
    world.types("Sam", "AGENT 记忆 忘记 1", "已忘记").await;
    assert!(!recalls("Sam", "基地在哪里").await);
}
