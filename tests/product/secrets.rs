//! No secret leaves, by whatever way it came in.

use crate::{observe::AUDIT, support::*};

#[tokio::test]
async fn a_secret_reaches_no_game_model_caller_or_file() {
    let config = json!({"agent": {"system_prompt": "The key is ${DEEPSEEK_API_KEY}.", "agent_trace_enabled": true, "agent_trace_include_content": true}});
    let stage = Stage::new(config).await;
    let world = stage.join(&["Alex"]).await;
    let calls = [
        ("run_minecraft_command", json!({"command": format!("say {API_KEY}")})),
        ("run_minecraft_command", json!({"command": format!("title @s title {API_TOKEN}")})),
        ("remember", json!({"fact": PASSWORD})),
        (
            "build",
            json!({"name": API_KEY, "program": format!("block(0,0,0,'stone') // {API_KEY}")}),
        ),
    ];
    for line in ["AGENT conv new", "AGENT setting var a", "cmd say"] {
        world.chat("Alex", &format!("{line} {API_KEY}"));
    }
    stage.ask(&world, "Alex", PASSWORD, [Reply::calls(&calls), Reply::ending(API_KEY)]).await;
    stage.model.script([Reply::text(API_KEY).whole()]);
    let answered =
        stage.call("POST /run", question("mcbe_agent", "s", API_TOKEN)).await.1.to_string();
    let state = stage
        .call("POST /apps/mcbe_agent/users/u/sessions/t", json!({"theirs": "eyJa.eyJb.c"}))
        .await
        .1;
    assert!(answered.contains("[REDACTED]") && state["state"]["theirs"] == "eyJa.eyJb.c");

    let requests: String = stage.model.requests().iter().map(Request::transcript).collect();
    let files = ["logs/app.log", "logs/agent_traces.jsonl", AUDIT].map(|it| stage.folder.read(it));
    let exported = stage.folder.run(&["export"]).await.1;
    for (place, text) in
        [world.commands().concat(), requests, answered, files.concat(), exported].iter().enumerate()
    {
        assert!(text.contains("[REDACTED]"), "{place}");
        assert!(
            [API_KEY, API_TOKEN, PASSWORD].iter().all(|it| !text.contains(it)),
            "{place}: {text}"
        );
    }
}

#[tokio::test]
async fn a_password_that_is_a_name_or_a_key_of_json_breaks_nothing() {
    for password in ["Alexander", "rawtext"] {
        let stage = Stage::new(json!({"auth": {"default_password": password}})).await;
        stage.ask(&stage.join(&["Alexander"]).await, "Alexander", "hi", []).await;
    }
}
