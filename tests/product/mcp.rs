//! MCP in each revision, both ways. `tests/node` and `tests/python` have the official SDKs.

use std::{process::Stdio, time::Duration};

use axum::{Json, Router, http::StatusCode, routing::post};
use tokio::{io::AsyncWriteExt, process::Child};

use crate::{api::tool, support::*};

const NEWEST: &str = "2026-07-28";

fn request(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

fn ask(question: &str) -> Value {
    tool("ask_agent", json!({"question": question}))
}

fn initialize(version: &str) -> Value {
    let client = json!({"name": "it", "version": "1"});
    request(
        "initialize",
        json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client}),
    )
}

/// With the metadata and the headers that the newest revision wants in each request.
fn newest(stage: &Stage, mut body: Value) -> reqwest::RequestBuilder {
    body["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] = NEWEST.into();
    body["params"]["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
    let request = stage
        .request("POST /mcp")
        .bearer_auth(API_TOKEN)
        .header("host", "agent.example")
        .header("mcp-protocol-version", NEWEST)
        .header("mcp-method", body["method"].as_str().unwrap());
    body["params"]["name"]
        .as_str()
        .iter()
        .fold(request, |it, name| it.header("mcp-name", *name))
        .json(&body)
}

fn relay(folder: &Folder, address: &str) -> Child {
    let mut command = folder.command(&["mcp", "serve"]);
    command.env("DEV_AGENT_API_URL", format!("http://{address}"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

async fn send(relay: &mut Child, message: Value) {
    relay.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).await.unwrap();
}

/// Closes its input.
async fn output_of(relay: Child) -> Vec<Value> {
    let output = tokio::time::timeout(Duration::from_secs(60), relay.wait_with_output()).await;
    let lines = String::from_utf8(output.unwrap().unwrap().stdout).unwrap();
    lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect()
}

#[tokio::test]
async fn every_revision_is_served() {
    let stage = Stage::new(json!({})).await;
    let found = json_of(newest(&stage, request("server/discover", json!({})))).await;
    assert!(found["result"]["supportedVersions"].as_array().unwrap().contains(&NEWEST.into()));
    let answer = json_of(newest(&stage, ask("hi"))).await;
    assert_eq!(answer["result"]["resultType"], "complete");
    assert_eq!(answer["result"]["content"][0]["text"], LAST_WORDS);
    // The list depends on the token.
    let listed = json_of(newest(&stage, request("tools/list", json!({})))).await;
    assert_eq!(listed["result"]["cacheScope"], "private");

    let known = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"].map(|it| (it, it));
    for (offered, agreed) in known.into_iter().chain([("1999-01-01", "2025-11-25")]) {
        let (_, answer) = stage.call("POST /mcp", initialize(offered)).await;
        assert_eq!(answer["result"]["protocolVersion"], agreed);
    }
    let (_, unknown) = stage.call("POST /mcp", tool("remember", json!({}))).await;
    assert_eq!(unknown["error"]["code"], -32602);
}

#[tokio::test]
async fn progress_is_masked_and_hanging_up_cancels() {
    let stage = Stage::new(json!({})).await;
    let _world = stage.join(&["Alex"]).await;
    let mut call = tool("run_minecraft_command", json!({"command": format!("give @s {API_KEY}")}));
    call["params"]["_meta"] = json!({"progressToken": API_KEY});
    let events = newest(&stage, call).send().await.unwrap().text().await.unwrap();
    for words in ["notifications/progress", "[REDACTED]", "isError"] {
        assert!(events.contains(words) && !events.contains(API_KEY), "{events}");
    }

    stage.model.script([Reply::hanging("So")]);
    tokio::select! {
        _ = newest(&stage, ask("hi")).send() => panic!("it was answered"),
        () = stage.model.has_requests(1) => {}
    }
    stage.model.all_streams_close().await;
}

#[tokio::test]
async fn stdio_cancels_a_call_and_outlives_its_input_for_another() {
    let stage = Stage::new(json!({})).await;
    // Longer than the SDK waits by itself.
    stage.model.script([Reply::hanging("So"), Reply::text("Late").after(Duration::from_secs(6))]);
    let mut relay = relay(&stage.folder, stage.bare_address());
    send(&mut relay, ask("one")).await;
    stage.model.has_requests(1).await;
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    send(&mut relay, cancel).await;
    stage.model.all_streams_close().await;

    let mut second = ask("two");
    second["id"] = "two".into();
    send(&mut relay, second).await;
    let answers = output_of(relay).await;
    assert_eq!((answers.len(), &answers[0]["id"]), (1, &"two".into()));
    assert_eq!(answers[0]["result"]["content"][0]["text"], "Late");
}

#[tokio::test]
async fn stdio_greets_and_lists_without_a_daemon_and_a_call_says_how_to_start_one() {
    let (folder, stranger) = (Folder::new(), serve(Router::new()).await);
    for (message, words) in [
        (initialize("2024-11-05"), r#""protocolVersion":"2024-11-05""#),
        (request("ping", json!({})), r#""result":{}"#),
        (request("tools/list", json!({})), "list_worlds"),
        (ask("hi"), "mcbe-agent serve"),
    ] {
        let mut relay = relay(&folder, stranger.trim_start_matches("http://"));
        send(&mut relay, message).await;
        let answer = output_of(relay).await.remove(0).to_string();
        assert!(answer.contains(words), "{answer}");
    }
}

#[tokio::test]
async fn servers_that_know_one_way_to_begin_are_reached() {
    let server = |first: &'static str, greeting: Value, refusal: StatusCode| {
        post(async move |Json(request): Json<Value>| {
            let result = match request["method"].as_str().unwrap() {
                method if method == first => greeting,
                "tools/list" => json!({"tools": [{"name": "dig", "inputSchema": {}}]}),
                "notifications/initialized" => return Err(StatusCode::ACCEPTED),
                _ => return Err(refusal),
            };
            Ok(Json(json!({"jsonrpc": "2.0", "id": request["id"], "result": result})))
        })
    };
    let new = json!({"resultType": "complete", "supportedVersions": [NEWEST], "capabilities": {"tools": {}}, "ttlMs": 0, "cacheScope": "private"});
    let old = json!({"protocolVersion": "2024-11-05", "capabilities": {}, "serverInfo": {"name": "it", "version": "1"}});
    let routes = Router::new()
        .route("/new", server("server/discover", new, StatusCode::NOT_FOUND))
        .route("/old", server("initialize", old.clone(), StatusCode::BAD_REQUEST))
        .route("/brittle", server("initialize", old, StatusCode::INTERNAL_SERVER_ERROR));
    let (folder, base) = (Folder::new(), serve(routes).await);
    let servers = ["new", "old", "brittle"].map(|it| (it, json!({"url": format!("{base}/{it}")})));
    folder.write("config.json", json!({"mcp": {"servers": Value::from_iter(servers)}}).to_string());
    let (is_ok, said) = folder.run(&["mcp", "test"]).await;
    assert!(is_ok && said.matches("dig").count() == 3, "{said}");
}
