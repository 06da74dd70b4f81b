use crate::support::*;

#[tokio::test]
async fn a_sentence_shows_while_the_model_still_writes_and_stop_ends_the_request() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    stage.model.script([Reply::hanging("第一句。第二")]);
    world.types("Alex", "@ai 你好", "第一句。").await;
    world.chat("Alex", "@ai never asked");
    world.types("Alex", "AGENT 停止", "已停止").await;
    stage.model.all_streams_close().await;
    let next = stage.ask(&world, "Alex", "again", []).await.transcript();
    assert!(next.contains("第一句。") && !next.contains("never asked"));
}

#[tokio::test]
async fn a_disconnect_ends_the_request() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    stage.model.script([Reply::hanging("One。")]);
    world.types("Alex", "@ai hi", "One。").await;
    drop(world);
    stage.model.all_streams_close().await;
}

#[tokio::test]
async fn a_long_answer_loses_nothing_in_either_mode() {
    let words = "他说\"100%可靠\"，路径是 C:\\mc，".repeat(60);
    for streaming in [true, false] {
        let stage = Stage::new(json!({"agent": {"stream_sentence_mode": streaming}})).await;
        let world = stage.join(&["小 明"]).await;
        stage.ask(&world, "小 明", "hi", [Reply::ending(&words)]).await;
        let squeezed = |text: &str| text.replace([' ', '\n'], "");
        assert!(squeezed(&world.screen("小 明")).contains(&squeezed(&words)));
    }
}

#[tokio::test]
async fn a_broadcast_carries_only_the_answer() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    world.types("Sam", "AGENT broadcast all on", "Only the host").await;
    world.types("Alex", "AGENT broadcast player alex on", "alex").await;
    let thought = Reply::deltas([
        json!({"reasoning_content": "A private thought."}),
        json!({"content": LAST_WORDS}),
    ])
    .finish("stop");
    stage.ask(&world, "Alex", "hi", [Reply::run("time set day"), thought]).await;
    let (alex, sam) = (world.screen("Alex"), world.screen("Sam"));
    assert!(alex.contains("✻ A private thought.") && alex.contains("● /time set day"));
    assert!(
        sam.ends_with(&format!("AI answers Alex:\n{LAST_WORDS}\n"))
            && !sam.contains("private")
            && !sam.contains("time set")
    );
}

#[tokio::test]
async fn script_output_goes_to_script_events_alone() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    stage.model.script([Reply::text("Kill @e now.\n**Two**")]);
    world.chat("Alex", "AGENT script hi");
    eventually(|| format!("{:?}", world.commands()), || world.ran_by("scriptevent").len() == 2)
        .await;
    assert!(world.commands().ends_with(&[
        "scriptevent server:data Kill ＠e now.".into(),
        "scriptevent server:data **Two**".into()
    ]));
}

#[tokio::test]
async fn templates_and_variables_reach_a_conversation_that_has_begun() {
    let agent = json!({"system_prompt": "Be Zed at {custom_base}.", "templates": {"pirate": "Say arr to {player_name}."}});
    let stage = Stage::new(json!({"agent": agent})).await;
    let world = stage.join(&["Alex"]).await;
    let first = stage.ask(&world, "Alex", "one", []).await;
    assert_eq!(first.messages()[0], stage.ask(&world, "Alex", "two", []).await.messages()[0]);
    world.types("Alex", "AGENT template pirate", "pirate").await;
    world.types("Alex", "AGENT 设置 变量 base={model}", "base").await;
    world.types("Alex", "AGENT setting variable pet a fox", "pet").await;
    let seen = stage.ask(&world, "Alex", "three", []).await.transcript();
    assert!(
        seen.starts_with("Be Zed at {model}.\nSay arr to Alex.")
            && seen.contains("pet: a fox")
            && seen.contains("one"),
        "{seen}"
    );
}

#[tokio::test]
async fn continuous_mode_model_and_language_belong_to_one_player() {
    let stage = Stage::new(json!({"providers": {"local": {"base_url": "MODEL_URL"}}})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    world.types("Sam", "切换模型 openai", "deepseek, ollama, lmstudio, local").await;
    world.types("Sam", "switch LOCAL", "local").await;
    world.types("Sam", "AGENT lang zh", "中文").await;
    world.types("Sam", "AGENT continuous on", "连续模式已开启").await;
    world.chat("Alex", "plain talk");
    world.types("Sam", &format!("is it {PASSWORD}"), LAST_WORDS).await;
    world.types("Alex", "help", "More:").await;
    let requests = stage.model.requests();
    assert!(
        requests.len() == 1
            && requests[0].body["model"] == "listed"
            && !requests[0].transcript().contains(PASSWORD)
    );
}

#[tokio::test]
async fn a_full_queue_says_so_and_commands_still_run() {
    let stage = Stage::new(json!({"queue": {"llm_worker_count": 1, "max_size": 1}})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage.model.script([Reply::hanging("One。")]);
    world.types("Alex", "@ai first", "One。").await;
    world.chat("Alex", "@ai second");
    world.types("Sam", "@ai third", "queue is full").await;
    world.types("Alex", "cmd time set noon", "The time is 6000").await;
}

#[tokio::test]
async fn a_denied_command_never_runs() {
    let stage =
        Stage::new(json!({"agent": {"runtime_harness": {"hard_deny_command_roots": ["/Kick"]}}}))
            .await;
    let world = stage.join(&["Alex", "Sam"]).await;
    world.types("Alex", "cmd execute as @a run /OP Sam", "never allowed").await;
    let request = stage
        .ask(&world, "Alex", "go", [Reply::run("kick Sam"), Reply::run("say hi\nop Sam")])
        .await;
    assert!(
        request.results()[0].contains("never allowed") && request.results()[1].contains("one line")
    );
    assert!(!world.commands().iter().any(|line| line.ends_with("Sam")));
}

#[tokio::test]
async fn each_cap_ends_the_turn_with_its_reason_and_a_valid_history() {
    let steps = || (0..9).map(|n| Reply::run(&format!("time set {n}"))).collect::<Vec<_>>();
    for (agent, replies, reason) in [
        (json!({"request_limit": 2}), steps(), "agent.request_limit"),
        (json!({"tool_calls_limit": 2}), steps(), "agent.tool_calls_limit"),
        (json!({"total_tokens_limit": 2000}), steps(), "agent.total_tokens_limit"),
        (json!({}), vec![Reply::run("testfor Nobody"); 9], "keeps failing"),
        (
            json!({}),
            vec![Reply::call("run_minecraft_command", json!("{\"comm")); 9],
            "calling tools wrongly",
        ),
    ] {
        let stage = Stage::new(json!({"agent": agent})).await;
        let world = stage.join(&["Alex"]).await;
        stage.model.script(replies);
        world.types("Alex", "@ai go", reason).await;
        assert!(stage.model.requests().len() <= 4, "{reason}");
        stage.model.script([]);
        world.types("Alex", "@ai again", LAST_WORDS).await;
    }
}

#[tokio::test]
async fn a_turn_that_never_ends_runs_out_of_time() {
    let stage = Stage::new(json!({"agent": {"run_timeout": 0.2}})).await;
    stage.model.script([Reply::hanging("")]);
    stage.join(&["Alex"]).await.types("Alex", "@ai go", "agent.run_timeout").await;
}

#[tokio::test]
async fn a_name_tag_of_two_lines_is_answered_as_its_player() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam", "Kim"]).await;
    for (tag, name) in
        [("§6[VIP]§r\nSam", "Sam"), ("[Same] §aAlex\n§c❤ 20", "Alex"), ("Kim §7[20]\nAlex", "Kim")]
    {
        let header = json!({"messagePurpose": "event", "eventName": "PlayerMessage"});
        world.send_raw(&json!({"header": header, "body": {"sender": tag, "message": "@ai hi", "type": "chat"}}).to_string());
        world.sees(name, LAST_WORDS).await;
    }
}
