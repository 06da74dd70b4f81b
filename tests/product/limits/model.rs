//! A model that does not stop.

use axum::Router;

use super::*;

fn event(delta: Value) -> String {
    format!("data: {}\n\n", json!({"choices": [{"delta": delta}]}))
}

#[tokio::test]
async fn an_endless_event_or_body_is_cut_off_after_two_retries() {
    let scene = Scene::new(json!({})).await;
    let cases = [
        Reply::raw("data: ").then_for_ever("x"),
        Reply::raw("").then_for_ever("data: a line of an event that has no end\n"),
        Reply::raw("[").then_for_ever("0,").header("content-type", "application/json"),
    ];
    for reply in cases {
        scene.stage.model.forget_requests();
        scene.stage.model.script(vec![reply; 4]);
        scene.types("@ai go", "was cut off").await;
        assert_eq!(scene.stage.model.requests().len(), 3);
    }
    scene.still_answers().await;
}

#[tokio::test]
async fn an_endless_reply_fails_its_question() {
    let scene = Scene::new(json!({"agent": {"enable_reasoning_output": false}})).await;
    let piece = "x".repeat(4000);
    let endless = |delta| Reply::raw("").then_for_ever(&event(delta));
    let cases = [
        (endless(json!({"content": piece})), "cut off"),
        (endless(json!({"reasoning_content": piece})), "would not stop"),
        (endless(json!({"tool_calls": [{"function": {"arguments": piece}}]})), "would not stop"),
        (Reply::calls(&vec![("remember", json!({})); 257]).whole(), "would not stop"),
    ];
    for (reply, words) in cases {
        scene.stage.model.script([reply]);
        let body = question("mcbe_agent", &uuid::Uuid::new_v4().to_string(), "go");
        assert_has(&scene.stage.call("POST /run", body).await.1.to_string(), words);
    }
    scene.stage.model.all_streams_close().await;
    scene.still_answers().await;
}

#[tokio::test]
async fn an_endless_error_is_logged_in_part() {
    let scene = Scene::new(json!({})).await;
    scene.stage.model.script([Reply::status(400, "").then_for_ever(&filler(1))]);
    scene.types("@ai go", "rejected the request").await;
    assert_eq!(kept(&scene.stage.logs("status 400: ").await), 600);
    scene.still_answers().await;
}

#[tokio::test]
async fn endless_redirects_are_a_wrong_address() {
    let scene = Scene::new(json!({})).await;
    let redirect = Reply::status(307, "").header("location", "/v1/again");
    scene.stage.ask(&scene.world, "Alex", "four", vec![redirect.clone(); 4]).await;
    scene.stage.model.script(vec![redirect; 5]);
    scene.types("@ai five", "base_url").await;
}

#[tokio::test]
async fn an_endless_list_of_windows_fails_the_look_up() {
    let source = serve(Router::new().fallback(async || {
        endless_body(r#"{"acme": {"models": {"tiny": {"limit": {"more": ["#, "0,")
    }))
    .await;
    let metadata = json!({"enabled": true, "source_url": source, "timeout": 60});
    let providers = json!({"deepseek": {"model": "tiny"}});
    let scene = Scene::new(json!({"providers": providers, "model_metadata": metadata})).await;
    assert_has(&scene.stage.logs("Cannot look up context windows").await, "32 MiB");
    scene.still_answers().await;
}
