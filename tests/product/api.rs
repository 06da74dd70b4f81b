//! The HTTP doors by plain requests. `tests/python` tries them with their official clients.

use crate::support::*;

const SESSIONS: &str = "/apps/mcbe_agent/users/u/sessions";

fn ask(session: &str, words: &str) -> Value {
    question("mcbe_agent", session, words)
}

/// The body of a call to `/mcp`.
pub fn tool(name: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}})
}

pub async fn call_tool(stage: &Stage, name: &str, arguments: Value) -> (bool, String) {
    let result = &stage.call("POST /mcp", tool(name, arguments)).await.1["result"];
    (result["isError"] == false, result["content"][0]["text"].as_str().unwrap().to_owned())
}

#[tokio::test]
async fn a_token_works_only_where_and_for_whom_it_was_made() {
    let stage = Stage::new(json!({"dev_mode": true, "workspace": {"dir": "."}})).await;
    let list = |app: &str| stage.request(&format!("GET /apps/{app}/users/u/sessions"));
    let cases = [
        (list("mcbe_agent"), 200),
        (list("dev_agent"), 401),
        (list("mcbe_agent").header("host", "evil.example"), 401),
        (list("mcbe_agent").header("x-forwarded-for", "10.0.0.1"), 401),
        (list("mcbe_agent").header("origin", "https://evil.example"), 401),
        (stage.request("POST /run").bearer_auth(API_TOKEN).header("origin", "null"), 403),
        (list("dev_agent").bearer_auth(stage.token(&["--user", "u", "--workspace"]).await), 200),
        (list("dev_agent").bearer_auth(stage.token(&["--user", "other"]).await), 403),
        (list("dev_agent").bearer_auth(stage.token(&[]).await), 401),
        (stage.request("POST /"), 401),
        (stage.request("GET /docs").header("host", "evil.example"), 200),
        (stage.request("GET /docs/swagger-ui-bundle.js"), 200),
    ];
    for (place, (request, status)) in cases.into_iter().enumerate() {
        assert_eq!(request.send().await.unwrap().status(), status, "case {place}");
    }
}

#[tokio::test]
async fn bad_requests_get_adks_refusals() {
    let stage = Stage::new(json!({"apps": {"auto_create_session": false}})).await;
    let create = format!("POST {SESSIONS}/s");
    assert_eq!(
        stage.call("POST /run", ask("s", "hi")).await,
        (404, json!({"detail": "Session not found: s"}))
    );
    assert_eq!(stage.call(&create, Value::Null).await.0, 200);
    assert_eq!(
        stage.call(&create, Value::Null).await,
        (409, json!({"detail": "Session already exists: s"}))
    );
    assert_eq!(
        stage.call("POST /run", json!({})).await.1["detail"][0],
        json!({"type": "missing", "loc": ["body", "userId"], "msg": "Field required"})
    );
    assert_eq!(stage.call("POST /run", question("dev_agent", "s", "hi")).await.0, 404);
    assert_eq!(stage.call("POST /run", ask("s", &"x".repeat(1 << 20))).await.0, 413);
    stage.model.script([Reply::status(401, API_KEY)]);
    let (status, body) = stage.call("POST /run", ask("s", "hi")).await;
    assert!(status == 500 && body["detail"].as_str().unwrap().contains("refused the key"));
}

#[tokio::test]
async fn state_memory_and_compaction_have_their_scopes() {
    let stage =
        Stage::new(json!({"apps": {"compaction_interval": 3, "compaction_overlap": 1}})).await;
    stage.model.summarise_with(Reply::text("They spoke of stone."));
    let said = |author: &str, text: &str| json!({"author": author, "content": {"parts": [{"text": text}]}});
    let state = json!({"own": 1, "user:a": 2, "app:b": 3, "temp:c": 4});
    stage.call(&format!("POST {SESSIONS}"), json!({"sessionId": "s", "state": state, "events": [said("user", "Old?"), said("x", "Granite.")]})).await;
    assert_eq!(
        stage.call(&format!("POST {SESSIONS}/t"), Value::Null).await.1["state"],
        json!({"app:b": 3, "user:a": 2})
    );
    assert_eq!(
        stage.call("POST /apps/mcbe_agent/users/v/sessions/s", Value::Null).await.1["state"],
        json!({"app:b": 3})
    );

    for words in ["我的基地在樱花林", "second"] {
        stage.call("POST /run", ask("s", words)).await;
    }
    assert!(stage.model.requests()[0].transcript().contains("Granite."));
    stage.has_stored("They spoke of stone.").await;
    let events = stage.call(&format!("GET {SESSIONS}/s"), Value::Null).await.1["events"].take();
    assert_eq!(
        events[6]["actions"]["compaction"]["compactedContent"]["parts"][0]["text"],
        "They spoke of stone."
    );

    for (user, recalls) in [("u", true), ("v", false)] {
        let mut body = ask("t", "基地在哪");
        body["userId"] = user.into();
        stage.call("POST /run", body).await;
        assert_eq!(stage.model.requests().pop().unwrap().transcript().contains("樱花林"), recalls);
    }
    stage.call(&format!("DELETE {SESSIONS}/s"), Value::Null).await;
    stage.call("POST /run", ask("s", "anew")).await;
    assert_eq!(stage.model.requests().pop().unwrap().messages().len(), 2);
}

#[tokio::test]
async fn deleting_a_session_stops_its_turn_and_an_export_holds_the_others() {
    let stage = Stage::new(json!({})).await;
    let _world = stage.join(&["Alex"]).await;
    stage.call(&format!("POST {SESSIONS}/kept"), json!({"colour": "teal"})).await;
    stage.call("POST /run", ask("kept", "hello")).await;
    stage.call(&format!("POST {SESSIONS}/gone"), json!({"world": true})).await;
    stage.model.script([Reply::hanging("Well")]);
    let delete = async {
        stage.model.has_requests(2).await;
        stage.call(&format!("DELETE {SESSIONS}/gone"), Value::Null).await
    };
    let (run, _) = tokio::join!(stage.call("POST /run", ask("gone", "farewell")), delete);
    assert_eq!(run.0, 500, "{run:?}");
    stage.model.all_streams_close().await;

    let export = stage.folder.run(&["export", "--player", "u"]).await.1;
    let sessions = serde_json::from_str::<Value>(&export).unwrap()["players"][0]["sessions"].take();
    assert_eq!(sessions[0]["state"], json!({"colour": "teal"}), "{export}");
    assert_eq!(sessions[0]["events"][0]["asked"]["text"], "hello");
    assert!(!export.contains("farewell"), "{export}");
}

#[tokio::test]
async fn a_caller_who_leaves_cancels_the_run_and_holds_up_no_other_session() {
    let stage = Stage::new(json!({})).await;
    for (count, route) in [(1, "POST /run"), (3, "POST /run_sse")] {
        stage.model.script([Reply::hanging("Well")]);
        let request = stage.request(route).bearer_auth(API_TOKEN).json(&ask("s", "talk"));
        let caller = tokio::spawn(async { request.send().await.unwrap().bytes().await });
        stage.model.has_requests(count).await;
        assert_eq!(stage.call("POST /run", ask("other", "hi")).await.0, 200);
        caller.abort();
        stage.model.all_streams_close().await;
    }
}

#[tokio::test]
async fn a_bound_session_has_the_games_tools_and_asks_the_games_admin() {
    let stage = Stage::new(json!({})).await;
    stage.call("POST /run", ask("s", "hi")).await;
    assert!(!stage.model.requests()[0].tools().contains(&"build"));
    stage.call(&format!("PATCH {SESSIONS}/s"), json!({"state_delta": {"world": "alex"}})).await;
    assert_eq!(stage.call("POST /run", ask("s", "hi")).await.0, 409);

    let world = stage.join(&["Alex"]).await;
    world.types("Alex", "AGENT approve always", "at once").await;
    stage.model.script([Reply::run("kill @e")]);
    let approve = async {
        world.sees("Alex", "API:u wants to run\n• /kill @e").await;
        world.types("Alex", "AGENT approve", "Approved").await;
    };
    let ((_, events), ()) = tokio::join!(stage.call("POST /run", ask("s", "go")), approve);
    assert_eq!(
        events[1]["content"]["parts"][0]["functionResponse"]["response"],
        json!({"result": "Done"})
    );
}

#[tokio::test]
async fn mcp_builds_undoes_and_explains_a_paused_game() {
    let stage = Stage::new(json!({"agent": {"run_command_timeout": 1}})).await;
    let hut = json!({"program": "block(0,0,0,'stone')"});
    assert!(call_tool(&stage, "build", hut.clone()).await.1.contains("/wsserver"));
    let world = stage.join(&["Alex", "Sam"]).await;
    assert!(call_tool(&stage, "build", hut).await.0 && world.changed_blocks().len() == 1);
    assert!(
        call_tool(&stage, "undo_build", json!({})).await.0 && world.changed_blocks().is_empty()
    );

    let _other = stage.join(&["Kim"]).await;
    assert!(
        call_tool(&stage, "list_worlds", json!({})).await.1.contains(r#""players":["Alex","Sam"]"#)
    );
    assert!(
        call_tool(&stage, "get_player_snapshot", json!({})).await.1.contains("host:Alex, host:Kim")
    );
    world.set_paused(true);
    let (is_ok, said) = call_tool(
        &stage,
        "run_minecraft_command",
        json!({"command": "time set day", "world": "Alex"}),
    )
    .await;
    assert!(
        !is_ok && said.contains("Outcome unknown") && said.contains("another window"),
        "{said}"
    );
}

#[tokio::test]
async fn chat_needs_no_daemon_and_the_variables_of_dev_agent_set_it_up() {
    use tokio::io::AsyncWriteExt;
    let (folder, model) = (Folder::new(), Model::start().await);
    let spare = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    folder.write("config.json", json!({"server": {"host": "127.0.0.1", "port": spare}, "model_metadata": {"enabled": false}}).to_string());
    folder.write(".env", format!("VLLM_API_BASE={}\nVLLM_MODEL=mine\nAGENT_WORKSPACE_DIR=.\nDEV_AGENT_USER_ID=me\nAPI_SERVER_PORT=0\n", model.url));
    model.script([Reply::text("Ba\u{1b}[2Jsalt.")]);
    for expected in ["Ba[2Jsalt.\n", "That is all.\n"] {
        let mut chat = folder
            .command(&["chat", "--session", "s"])
            .stdin(std::process::Stdio::piped())
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        chat.stdin.take().unwrap().write_all("\u{feff}哪种石头？\r\n".as_bytes()).await.unwrap();
        assert_eq!(
            String::from_utf8(chat.wait_with_output().await.unwrap().stdout).unwrap(),
            expected
        );
    }
    let request = model.requests().pop().unwrap();
    assert!(
        request.body["model"] == "mine"
            && request.messages().len() == 4
            && request.tools().contains(&"edit_file")
    );
    assert!(folder.run(&["chat", "--list"]).await.1.starts_with("s\tdev_agent\tme"));

    let _server = folder.serve().await;
    let address = || {
        Some(
            folder
                .read("stderr.txt")
                .split_once("listening for HTTP address=")?
                .1
                .lines()
                .next()?
                .to_owned(),
        )
    };
    eventually(|| "the second listener".into(), || address().is_some()).await;
    assert_eq!(
        http().get(format!("http://{}/health", address().unwrap())).send().await.unwrap().status(),
        200
    );
    assert!(
        folder.run(&["chat", "--delete", "s"]).await.0
            && !folder.run(&["chat", "--delete", "s"]).await.0
    );
}
