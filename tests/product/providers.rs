use crate::support::*;

fn events(events: Value) -> Reply {
    Reply::raw(
        events
            .as_array()
            .unwrap()
            .iter()
            .map(|event| format!("event: e\r\ndata:{event}\r\n\r\n: ping\r\n\r\n"))
            .collect::<String>(),
    )
}

#[tokio::test]
async fn responses_and_messages_carry_a_tool_call_and_its_result() {
    let (name, arguments) = ("run_minecraft_command", r#"{"command":"time set day"}"#);
    let responses = [
        json!([
            {"type": "response.output_item.done", "item": {"type": "function_call", "call_id": "c1", "name": name, "arguments": arguments}},
            {"type": "response.completed"},
        ]),
        json!([{"type": "response.output_text.delta", "delta": LAST_WORDS}, {"type": "response.completed"}]),
    ];
    let messages = [
        json!([
            {"type": "content_block_start", "index": 0, "content_block": {"type": "tool_use", "id": "c1", "name": name}},
            {"type": "content_block_delta", "index": 0, "delta": {"partial_json": arguments}},
            {"type": "message_stop"},
        ]),
        json!([{"type": "content_block_delta", "delta": {"text": LAST_WORDS}}, {"type": "message_stop"}]),
    ];
    for (api, replies, result) in [
        ("responses", responses, "/input/2/output"),
        ("messages", messages, "/messages/2/content/0/content"),
    ] {
        let stage = Stage::new(json!({"providers": {"deepseek": {"api": api}}})).await;
        let request =
            stage.ask(&stage.join(&["Alex"]).await, "Alex", "go", replies.map(events)).await;
        assert_eq!(request.body.pointer(result), Some(&json!("The time is 1000")), "{api}");
    }
}

#[tokio::test]
async fn what_a_retry_can_mend_is_retried_unseen() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    let whole = json!({"choices": [{"message": {"content": LAST_WORDS}}]});
    for replies in [
        vec![Reply::status(429, ""), Reply::status(503, "<html>")],
        vec![Reply::deltas([json!({"content": "Half a sen"})])],
        vec![Reply::raw("\u{feff}data: {}\n\ndata: {\"error\": \"busy\"}\n\n")],
        vec![Reply::status(400, "unknown field stream_options")],
        vec![Reply::raw(format!("{whole:#}")).header("content-type", "application/json")],
    ] {
        stage.model.script(replies);
        assert_eq!(world.types("Alex", "@ai hi", LAST_WORDS).await.trim(), LAST_WORDS);
    }
    assert!(stage.model.requests().pop().unwrap().body.get("stream_options").is_none());
}

#[tokio::test]
async fn what_a_retry_cannot_mend_is_explained_once() {
    let stage = Stage::new(json!({"logging": {"enable_llm_raw_log": true}})).await;
    let world = stage.join(&["Alex"]).await;
    let cases = [
        (Reply::status(401, &format!("bad key {API_KEY}")), "set DEEPSEEK_API_KEY in .env"),
        (Reply::status(429, "insufficient_quota"), "no balance"),
        (Reply::status(429, "").header("retry-after-ms", "3600000"), "3600 s"),
        (Reply::status(404, ""), "providers.deepseek.model"),
        (Reply::deltas([json!({"content": "Shown。And"})]), "cut off"),
        (Reply::deltas([json!({"content": "Long"})]).finish("length"), "output limit"),
    ];
    for (count, (reply, cure)) in (1..).zip(cases) {
        stage.model.script([reply]);
        world.types("Alex", "@ai hi", cure).await;
        assert_eq!(stage.model.requests().len(), count, "{cure}");
    }
    eventually(
        || "the log".into(),
        || stage.folder.read("logs/app.log").contains("bad key [REDACTED]"),
    )
    .await;
    assert!(
        ![world.screen("Alex"), stage.folder.read("stderr.txt"), stage.folder.read("logs/llm.log")]
            .concat()
            .contains(API_KEY)
    );
}

#[tokio::test]
async fn a_stalled_stream_is_given_up() {
    let stage = Stage::new(json!({"providers": {"deepseek": {"token_timeout": 0.2}}})).await;
    stage.model.script([Reply::hanging("One。")]);
    stage.join(&["Alex"]).await.types("Alex", "@ai hi", "cut off").await;
}
