//! What is kept: when writing fails, after `forget`, and from a released version.

use std::{fs, path::Path};

use sqlx::Executor;

use crate::{observe::AUDIT, support::*};

const RELEASED: &str = "tests/product/released";

fn files_that_hold(folder: &Path, word: &str) -> Vec<String> {
    let of_entry = |path: &Path| match fs::read(path) {
        Ok(bytes) if String::from_utf8_lossy(&bytes).to_lowercase().contains(word) => {
            vec![path.display().to_string()]
        }
        Ok(_) => Vec::new(),
        Err(_) if path.is_dir() => files_that_hold(path, word),
        Err(_) => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(|it| of_entry(&it.unwrap().path())).collect()
}

#[tokio::test]
#[cfg(unix)]
async fn in_sqlite_failing_writes_are_told_everywhere_and_start_no_build() {
    let mut stage = Stage::new(json!({})).await;
    let (world, mut database) = (stage.join(&["Alex", "Sam"]).await, stage.folder.database().await);
    let fail =
        "CREATE TRIGGER fail BEFORE INSERT ON memories BEGIN SELECT RAISE(FAIL, 'no room'); END";
    database.execute(fail).await.unwrap();
    let remember =
        || Reply::call("remember", json!({"fact": format!("Quartz {}", uuid::Uuid::new_v4())}));
    let build = Reply::call("build", json!({"program": "block(0,0,0,'stone')"}));
    let request = stage.ask(&world, "Alex", "hi", [remember(), build, Reply::run("list")]).await;
    let results = request.transcript();
    assert!(
        results.contains("Not saved")
            && !results.contains("Remembered")
            && results.contains("undo cannot be recorded"),
        "{results}"
    );
    assert!(world.changed_blocks().is_empty());
    world.sees("Alex", "not stored yet").await;
    assert!(!world.types("Alex", "AGENT save", "no room").await.contains("Saved as"));
    world.types("Alex", "AGENT conv new", "Not saved").await;
    world.types("Alex", "AGENT block Sam", "not stored yet").await;
    let (status, health) = stage.call("GET /health", Value::Null).await;
    assert_eq!((status, &health["status"]), (503, &json!("not-saving")));

    database.execute("DROP TRIGGER fail").await.unwrap();
    stage.has_stored("Quartz").await;
    stage.logs("has caught up").await;
    assert!(stage.folder.path("data/mcbe-agent.db.reserve").exists());
    database.execute(fail).await.unwrap();
    stage.ask(&world, "Alex", "again", [remember()]).await;
    assert!(!stage.terminate().await && stage.folder.read("stderr.txt").contains("are lost"));
    assert!(
        !stage.folder.path("data/mcbe-agent.db.reserve").exists(),
        "its room went to the last try"
    );
}

#[tokio::test]
async fn a_forgotten_host_is_in_no_file_and_the_others_keep_their_data() {
    let logging = json!({"enable_ws_raw_log": true, "enable_llm_raw_log": true});
    let stage = Stage::new(json!({"logging": logging, "agent": {"agent_trace_enabled": true, "agent_trace_include_content": true}})).await;
    stage.folder.write("logs/app.log.2026-01-01_00-00-00", "turn ended player=Quill7\nother\n");
    let world = stage.join(&["Quill7", "Sam", "Kim"]).await;
    stage
        .ask(
            &world,
            "Quill7",
            "my dog is Biscuit",
            [Reply::run("tag @s add Biscuit"), Reply::ending("Hello, Biscuit.")],
        )
        .await;
    world.types("Quill7", "AGENT block Kim", "blocked").await;
    world.types("Sam", "AGENT conv new quill7", "Started").await;
    stage
        .ask(
            &world,
            "Sam",
            "Quill7 has a tranquill7 base",
            [Reply::call("remember", json!({"fact": "Quill7 owes me Basalt"}))],
        )
        .await;
    world.types("Sam", "cmd give @s apple", "Waiting").await;
    world.types("Quill7", "AGENT approve", "Approved").await;
    stage.token(&["--user", "Quill7", "--world", "Quill7"]).await;
    assert!(
        stage.folder.run(&["invite", "Quill7"]).await.0 && stage.folder.run(&["backup"]).await.0
    );
    stage
        .folder
        .write("data/backups/released.db", fs::read(format!("{RELEASED}/mcbe-agent.db")).unwrap());

    for name in ["quill7", "Robin"] {
        let (succeeded, said) = stage.folder.run(&["forget", "--player", name]).await;
        assert!(succeeded, "{said}");
    }
    world.sees("Quill7", "was disconnected").await;
    assert!(stage.folder.run(&["invite", "Quill7", "--revoke"]).await.0);
    fs::remove_file(stage.folder.path("stderr.txt")).unwrap();
    let exported = stage.folder.run(&["export"]).await.1.to_lowercase();
    for word in [" quill", ":quill", "\"quill", "=quill", "biscuit", "robin", "axolotl"] {
        assert_eq!(files_that_hold(&stage.folder.path(""), word), [""; 0], "{word}");
        assert!(!exported.contains(word), "{word}");
    }
    assert_eq!(stage.folder.read("logs/app.log.2026-01-01_00-00-00"), "other\n");
    assert!(stage.folder.read(AUDIT).contains("give @s apple"));

    let world = stage.join(&["Quill7", "Sam", "Kim"]).await;
    world.types("Kim", "@ai hi", "blocked").await;
    let seen = stage.ask(&world, "Sam", "Basalt?", []).await.transcript();
    assert!(seen.contains("has a tranquill7 base") && seen.contains("owes me Basalt"), "{seen}");
}

#[tokio::test]
async fn forgetting_a_name_that_is_a_word_harms_nobody_else_and_ends_what_they_wait_for() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Stone", "null"]).await;
    stage
        .ask(
            &world,
            "Alex",
            "hi",
            [Reply::call("remember", json!({"fact": "Basalt under the stone bridge"}))],
        )
        .await;
    world.types("Stone", "cmd give @s apple", "Waiting").await;
    world.types("null", "cmd list", "Online").await;
    stage.has_stored("Stone").await;
    let forget = async |name| stage.folder.run(&["forget", "--player", name]).await.1;
    let (unknown, ..) = tokio::join!(forget("Basalt"), forget("stone"), forget("null"));
    assert!(unknown.contains("Nothing is stored"), "{unknown}");
    assert_eq!(stage.call("GET /approvals", Value::Null).await.1, json!([]));
    assert!(stage.folder.run(&["export"]).await.1.contains("Basalt under the stone bridge"));
    let audit = stage.folder.read(AUDIT);
    assert_eq!(serde_json::from_str::<Value>(&audit).unwrap()["player_name"], "Alex");
}

/// Whether `new` has all that `old` has.
fn holds_all(new: &Value, old: &Value) -> bool {
    match old {
        Value::Object(fields) => fields.iter().all(|(key, it)| holds_all(&new[key], it)),
        Value::Array(items) => {
            new[items.len()].is_null()
                && items.iter().enumerate().all(|(at, it)| holds_all(&new[at], it))
        }
        _ => new == old,
    }
}

#[tokio::test]
async fn in_sqlite_what_the_released_version_stored_opens_whole() {
    let (folder, read) =
        (Folder::new(), |name: &str| fs::read(format!("{RELEASED}/{name}")).unwrap());
    let env = String::from_utf8(read("env")).unwrap();
    folder.write(DATABASE, read("mcbe-agent.db"));
    folder.write(AUDIT, read("audit.jsonl"));
    let exported: Value = serde_json::from_str(&folder.run(&["export"]).await.1).unwrap();
    assert!(holds_all(&exported, &serde_json::from_slice(&read("export.json")).unwrap()));

    let mut stage = Stage::in_folder(folder, json!({})).await;
    stage.folder.write(".env", &env);
    stage.restart().await;
    assert!(stage.address.ends_with("/wowiremupazo"));
    let world = stage.join(&["Robin", "Jo", "Max"]).await;
    let request = stage.ask(&world, "Robin", "我的猫叫什么", []).await;
    assert!(
        ["A short summary.", "Pandas eat bamboo.", "团子"]
            .iter()
            .all(|it| request.transcript().contains(it))
    );
    world.types("Robin", "AGENT blueprint list", "plinth").await;
    world.types("Jo", "cmd time set day", "1000").await;
    world.types("Max", "@ai hi", "blocked").await;
    stage.join(&["Lee"]).await.types("Lee", "@ai hi", "paused").await;

    let spent: Value =
        serde_json::from_str(&stage.folder.run(&["usage", "--days", "3660", "--json"]).await.1)
            .unwrap();
    assert_eq!([&spent["total"]["requests"], &spent["total"]["unpriced_tokens"]], [17, 3236]);
    let guessed = spent["rows"].as_array().unwrap().iter().find(|it| it["model"] == "homemade-7b");
    assert_eq!(guessed.unwrap()["spent"]["cost"], 0.0);

    let token = String::from_utf8(read("token.txt")).unwrap();
    let session = || {
        stage
            .request("GET /apps/mcbe_agent/users/ada/sessions/notes")
            .bearer_auth(token.trim())
            .send()
    };
    let notes = session().await.unwrap().text().await.unwrap();
    assert!(
        ["redstone", "teal", "Mind the creepers", "delays a signal"]
            .iter()
            .all(|it| notes.contains(it))
    );
    assert!(stage.folder.run(&["token", "--revoke", &token]).await.0);
    assert_eq!(session().await.unwrap().status(), 401);
}

#[tokio::test]
async fn a_long_session_comes_whole_and_in_order() {
    let stage = Stage::new(json!({})).await;
    let event = |number: usize| json!({"author": "user", "content": {"parts": [{"text": number.to_string()}]}});
    let body = json!({"sessionId": "s", "events": (0..100).map(event).collect::<Value>()});
    stage.call("POST /apps/mcbe_agent/users/u/sessions", body).await;
    let events =
        &stage.call("GET /apps/mcbe_agent/users/u/sessions/s", Value::Null).await.1["events"];
    assert!(holds_all(events, &(0..100).map(event).collect()));
}
