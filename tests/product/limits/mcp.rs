//! MCP servers that offer too much, or never stop.

use axum::{
    Json, Router,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
    routing::{get, post},
};

use super::*;

/// A streamable HTTP server with this page of tools.
async fn server_of(page: Value) -> String {
    let answer = async move |Json(request): Json<Value>| {
        let result = match request["method"].as_str().unwrap() {
            "initialize" => json!({
                "protocolVersion": "2025-03-26",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "it", "version": "1"},
            }),
            "tools/list" => page,
            _ => return StatusCode::ACCEPTED.into_response(),
        };
        Json(json!({"jsonrpc": "2.0", "id": request["id"], "result": result})).into_response()
    };
    serve(Router::new().route("/", post(answer))).await
}

async fn scene_with(tools: Vec<Value>) -> Scene {
    let servers = json!({"it": {"url": server_of(json!({"tools": tools})).await, "timeout": 30}});
    let scene = Scene::new(json!({"mcp": {"enabled": true, "servers": servers}})).await;
    scene.stage.all_log("it: active").await;
    scene.types("AGENT MCP status", "it: active").await;
    scene
}

/// What `mcp test` says of a server that fails.
async fn failure_of(mut server: Value) -> String {
    let folder = Folder::new();
    server["timeout"] = 50.into();
    folder.write("config.json", json!({"mcp": {"servers": {"it": server}}}).to_string());
    let (is_ok, said) = folder.run(&["mcp", "test"]).await;
    assert!(!is_ok && said.contains("it: error"), "{said:.2000}");
    said
}

#[tokio::test]
async fn tools_are_bounded_in_number_name_description_and_arguments() {
    let tool = |name: String| json!({"name": name, "inputSchema": {}});
    let mut tools: Vec<Value> = names("tool", 1000).into_iter().rev().map(tool).collect();
    tools.push(json!({"name": "a".repeat(999), "description": filler(9999), "inputSchema": {}}));
    let scene = scene_with(tools).await;
    let request = scene.stage.ask(&scene.world, "Alex", "hi", []).await;
    let offered = [vec!["a".repeat(64)], names("tool", 63)].concat();
    assert_eq!(request.tools()[request.tools().len() - 64..], offered);
    assert_eq!(kept(&request.body.to_string()), 1000);
    assert_has(&scene.call("tool000", json!({"words": filler(2000)})).await, "under 4000 bytes");
}

#[tokio::test]
async fn a_schema_is_bounded_with_its_references_filled_in() {
    let nest = |inner, _| json!({"description": filler(1), "properties": {"a": inner}});
    let uses: Value =
        names("p", 3000).into_iter().map(|it| (it, json!({"$ref": "#/it"}))).collect();
    let schemas = [
        ("deep", (0..30).fold(json!({}), nest)),
        ("wide", json!({"it": {"type": "boolean"}, "properties": uses})),
        ("wordy", json!({"it": {"description": "x".repeat(1 << 20)}, "properties": uses})),
        ("fractal", json!({"it": {"properties": uses}, "properties": uses})),
    ];
    let tools = schemas.map(|(name, schema)| json!({"name": name, "inputSchema": schema}));
    let scene = scene_with(tools.into()).await;
    let request = scene.stage.ask(&scene.world, "Alex", "hi", []).await;
    let offered = request.body["tools"].as_array().unwrap();
    assert_eq!(kept(&request.body.to_string()), 8);
    assert!(request.tools().ends_with(&["deep", "fractal", "wide", "wordy"]));
    assert!(offered.iter().all(|it| it.to_string().len() < 40_000));
}

#[tokio::test]
async fn an_endless_message_or_list_fails_its_server() {
    let stream = |kind: &'static str, start: &'static str, words: &'static str| {
        async move || ([(CONTENT_TYPE, kind)], endless_body(start, words))
    };
    let (events, line) = ("text/event-stream", "data: a line of an event that has no end\n");
    let routes = Router::new()
        .route("/json", post(stream("application/json", "[", "0,")))
        .route("/events", post(stream(events, "data: ", "x")))
        .route("/line/sse", get(stream(events, "data: ", "x")))
        .route("/lines/sse", get(stream(events, "", line)));
    let base = serve(routes).await;
    for (path, words) in [
        ("/json", "2097152 bytes"),
        ("/events", "connection closed"),
        ("/line/sse", "2 MiB"),
        ("/lines/sse", "2 MiB"),
    ] {
        assert_has(&failure_of(json!({"url": format!("{base}{path}")})).await, words);
    }

    let tool = json!({"name": "again", "inputSchema": {}});
    let url = server_of(json!({"tools": [tool], "nextCursor": "more"})).await;
    assert_has(&failure_of(json!({"url": url})).await, "pages");
}

#[cfg(unix)]
#[tokio::test]
async fn a_program_that_writes_more_than_the_cap_fails_with_its_last_words() {
    for stream in [1, 2] {
        let script = format!("head -c 300000000 /dev/zero >&{stream}; printf '\\nmy error' >&2");
        assert_has(&failure_of(json!({"command": "sh", "args": ["-c", script]})).await, "my error");
    }
}
