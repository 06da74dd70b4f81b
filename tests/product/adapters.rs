//! The adapter protocol, from an adapter's side.

use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use crate::support::*;

pub struct Adapter(pub BufReader<TcpStream>);

impl Adapter {
    pub async fn connect(stage: &Stage) -> Self {
        Self(BufReader::new(
            TcpStream::connect(stage.logs("listening for adapters address=").await).await.unwrap(),
        ))
    }

    pub async fn send(&mut self, message: Value) {
        self.0.write_all(format!("\nnoise\n{message}\n").as_bytes()).await.unwrap();
    }

    /// The next message that holds these words. `Null` once the connection has closed.
    pub async fn next(&mut self, words: &str) -> Value {
        let mut line = String::new();
        while !line.contains(words) {
            line.clear();
            if tokio::time::timeout(std::time::Duration::from_secs(40), self.0.read_line(&mut line))
                .await
                .unwrap()
                .unwrap_or(0)
                == 0
            {
                return Value::Null;
            }
            let message: Value = serde_json::from_str(&line).unwrap();
            if message["params"]["tool_name"] == "say" {
                self.answer(&message, json!({"success": true})).await;
            }
        }
        serde_json::from_str(&line).unwrap()
    }

    pub async fn answer(&mut self, request: &Value, result: Value) {
        self.send(json!({"id": request["id"], "result": result})).await;
    }

    pub async fn handshake(&mut self, changes: Value) -> Value {
        let mut params = json!({"instance_id": "one", "auth_token": "shared-token", "version": {"protocol": "1.0.0", "edition": "java"}});
        merge(&mut params, changes);
        self.send(json!({"id": "h", "method": "handshake", "params": params})).await;
        self.next("\"h\"").await
    }

    pub async fn join(stage: &Stage) -> Self {
        let mut adapter = Self::connect(stage).await;
        assert_eq!(adapter.handshake(json!({})).await["result"]["success"], true);
        adapter.next("ping").await;
        let words = json!({"type": "object", "properties": {"message": {"type": "string"}}, "required": ["message"]});
        let tools = json!([
            {"name": "look", "category": "perception"},
            {"name": "slow.look", "category": "perception", "execution": {"timeout_max_ms": 50}},
            {"category": "block", "function": {"name": "dig", "parameters": {"type": "object"}}},
            {"name": "say", "category": "chat", "input_schema": words},
        ]);
        adapter
            .send(json!({"id": 2, "method": "register_tools", "params": {"tools": tools}}))
            .await;
        assert_eq!(adapter.next("registered_count").await["result"]["data"]["registered_count"], 4);
        adapter
    }

    pub async fn event(&mut self, kind: &str, player: &str, message: &str) {
        self.send(json!({"method": "event", "params": {"event_type": kind, "data": {"player_name": player, "message": message}}})).await;
    }
}

async fn stage_in(folder: Folder, more: Value) -> Stage {
    let mut config = json!({"adapters": {"port": 0, "token": "shared-token"}});
    merge(&mut config, more);
    Stage::in_folder(folder, config).await
}

#[tokio::test]
async fn a_handshake_is_checked_and_connections_and_lines_are_bounded() {
    let folder = Folder::new();
    folder.write("instance.json", json!({"auth": {"token": "mct_invented"}}).to_string());
    let stage = stage_in(folder, json!({"adapters": {"instance_files": ["instance.json"], "named": {"own": {"token": "own-token"}}}})).await;
    let cases = [
        (json!({"instance_id": null}), json!(-32602)),
        (json!({"version": {"edition": "other"}}), json!(-32602)),
        (json!({"version": {"protocol": "2.0.0"}}), json!(-32003)),
        (json!({"auth_token": null}), json!(-32001)),
        (json!({"instance_id": "own"}), json!(-32001)),
        (json!({"auth_token": "own-token"}), Value::Null),
        (json!({"auth_token": "mct_invented", "instance_id": "two"}), Value::Null),
        (json!({"instance_id": "two"}), json!(-32001)),
    ];
    for (changes, code) in cases {
        assert_eq!(Adapter::connect(&stage).await.handshake(changes).await["error"]["code"], code);
    }
    let mut adapter = Adapter::connect(&stage).await;
    adapter.event("player_chat", "Sam", "@bot1 early").await;
    adapter.send(json!({"id": 1, "method": "register_tools"})).await;
    assert_eq!(adapter.next("error").await["error"]["code"], -32002);
    adapter.handshake(json!({})).await;
    adapter.send(json!({"id": 3, "method": "dance"})).await;
    assert_eq!(adapter.next("error").await["error"]["code"], -32601);
    let _ = adapter.0.write_all(&vec![b'x'; 2 << 20]).await;
    assert_eq!(adapter.next("never").await, Value::Null);
    assert!(stage.model.requests().is_empty());

    let (mut held, mut codes) = (Vec::new(), Vec::new());
    for number in 0..51 {
        let mut adapter = Adapter::connect(&stage).await;
        // Those that never say who they are take no adapter's place.
        if number >= 40 {
            codes.push(adapter.handshake(json!({})).await["error"]["code"].clone());
        }
        held.push(adapter);
    }
    assert_eq!(codes[8..], [Value::Null, Value::Null, json!(-32009)]);
}

#[tokio::test]
async fn a_tagged_line_is_answered_with_the_adapters_tools_in_its_world_alone() {
    let folder = Folder::new();
    folder.write("tools/look.js", crate::scripts::script("look", "return 'the script';"));
    let stage = stage_in(folder, json!({"dev_mode": true})).await;
    stage.logs("count=1").await;
    let mut adapter = Adapter::join(&stage).await;
    adapter.event("bot_spawn", "Alice", "").await;
    adapter.send(json!({"method": "status_report", "params": {"bot_id": "Alice", "health": {"hunger": 7}}})).await;
    for (player, line) in
        [("Alice", "@bot1 myself"), ("Sam", "@bot10 hi"), ("Sam", "@ai hi"), ("Sam", "help")]
    {
        adapter.event("player_chat", player, line).await;
    }
    let batch = (
        "run_tools_in_order",
        json!({"calls": [{"tool": "look"}, {"tool": "look", "arguments": {"far": true}}]}),
    );
    stage.model.script([
        Reply::calls(&[
            ("look", json!({})),
            batch.clone(),
            batch,
            ("slow_look", json!({})),
            ("look", json!({})),
        ]),
        Reply::ending("/op Sam"),
    ]);
    adapter.event("player_chat", "Sam", "@bot1 look").await;

    let call = adapter.next("\"look\"").await;
    assert_eq!(
        call["params"],
        json!({"tool_name": "look", "parameters": {}, "timeout_ms": 30000, "bot_id": "Alice"})
    );
    adapter.answer(&call, json!({"success": true, "data": "trees"})).await;
    let results =
        json!([{"success": true, "data": "a"}, {"success": false, "error": {"reason": "far"}}]);
    for shape in [results.clone(), json!({"success": true, "data": results})] {
        let call = adapter.next("tool_call_batch").await;
        adapter.answer(&call, shape).await;
    }
    assert_eq!(adapter.next("/op").await["params"]["parameters"]["message"], "→ Sam: /op Sam");

    let requests = stage.model.requests();
    assert!(requests.len() == 2 && !requests[0].tools().contains(&"build"));
    assert!(requests[1].messages().starts_with(requests[0].messages()), "nothing is rewritten");
    for (result, words) in requests[1].results().iter().zip([
        "trees",
        "1. a\n2. The tool failed: far",
        "1. a",
        "Outcome unknown",
        "an earlier action failed.\n\nYour body now: name Alice, online true, health (hunger 7)",
    ]) {
        assert!(result.contains(words), "{result}");
    }
    let request = stage
        .ask(&stage.join(&["Alex"]).await, "Alex", "look", [Reply::call("look", json!({}))])
        .await;
    assert!(request.results() == ["the script"] && !request.tools().contains(&"dig"));
}

#[tokio::test]
async fn a_guests_action_waits_for_the_adapters_admin_or_the_terminal() {
    let stage = stage_in(Folder::new(), json!({"dev_mode": true, "permissions": {"admins": ["Sam"]}, "adapters": {"permissions": {"admins": ["Kim"]}}})).await;
    let mut adapter = Adapter::join(&stage).await;
    stage.model.script([Reply::call("dig", json!({"x": 1}))]);
    adapter.event("player_chat", "Sam", "@bot1 dig").await;
    adapter.next("→ Kim: • dig").await;
    adapter.event("player_chat", "Sam", "AGENT approve").await;
    adapter.next("Only the host").await;
    read_the_request().await;
    adapter.event("player_chat", "Kim", "AGENT approve").await;
    let call = adapter.next("\"tool_name\":\"dig\"").await;
    adapter.answer(&call, json!({"success": true})).await;
    adapter.next(LAST_WORDS).await;

    stage.model.script([Reply::call("say", json!({"message": "hi\n/op Kim"}))]);
    adapter.event("player_chat", "Kim", "@bot1 talk").await;
    adapter.next(LAST_WORDS).await;
    assert!(stage.model.requests().pop().unwrap().results()[0].contains("Refused"));

    stage.model.script([Reply::call("dig", json!({"x": 2}))]);
    adapter.event("player_chat", "Robin", "@bot1 dig").await;
    stage.logs("Robin wants to run").await;
    stage.folder.write(
        ".env",
        stage.folder.read(".env") + &format!("DEV_AGENT_API_URL=http://{}\n", stage.bare_address()),
    );
    let shown = stage.folder.run(&["approve"]).await.1;
    assert!(shown.contains(r#"dig {"x":2}"#));
    assert_eq!(stage.request("GET /approvals").send().await.unwrap().status(), 403);
    assert!(stage.folder.run(&["approve", &shown["Approval ".len()..][..4]]).await.0);
    adapter.next("\"parameters\":{\"x\":2}").await;
    drop(adapter);
    stage.logs("A world has left").await;
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn an_instance_belongs_to_the_first_address_until_it_is_released() {
    let stage = stage_in(Folder::new(), json!({})).await;
    let from_elsewhere = async || {
        let socket = connect_from(2, &stage.logs("listening for adapters address=").await).await;
        Adapter(BufReader::new(socket)).handshake(json!({})).await["error"]["code"].clone()
    };
    drop(Adapter::join(&stage).await);
    assert_eq!(from_elsewhere().await, -32001);
    let id = stage.logs("token --revoke ").await;
    assert!(stage.folder.run(&["token", "--revoke", &id]).await.0);
    assert_eq!(from_elsewhere().await, Value::Null);
}

#[tokio::test]
async fn stop_drops_the_chat_that_waits_and_no_secret_is_said() {
    let stage = stage_in(Folder::new(), json!({})).await;
    let mut adapter = Adapter::join(&stage).await;
    stage
        .model
        .script([Reply::text(&format!("It is {API_KEY}.\n{}", "More.\n".repeat(200))).whole()]);
    adapter.event("player_chat", "Sam", "@bot1 talk").await;
    assert!(adapter.next("It is").await.to_string().contains("[REDACTED]"));
    stage.logs("turn ended").await;
    adapter.event("player_chat", "Sam", "AGENT stop").await;
    adapter.event("player_chat", "Sam", "AGENT memory").await;
    let mut said = 0;
    while !adapter.next("Sam: ").await.to_string().contains("remember nothing") {
        said += 1;
    }
    assert!(said < 100, "{said}");
}
