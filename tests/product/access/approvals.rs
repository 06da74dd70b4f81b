//! A yes lands only on what was read, and the audit says whose it was.

use crate::{observe::AUDIT, support::*};

#[tokio::test]
async fn a_second_yes_at_once_does_not_land_on_the_next_request() {
    let stage = Stage::new(json!({})).await;
    let (world, cookie) = (stage.join(&["Alex", "Sam"]).await, stage.cookie().await);
    world.types("Sam", "cmd kill @a", "Waiting").await;
    world.types("Alex", "cmd kill @e[type=pig]", "/kill @e").await;
    read_the_request().await;
    let waiting = stage.call("GET /approvals", Value::Null).await.1;
    let id = |place: usize| waiting[place]["id"].as_str().unwrap();
    world.chat("Alex", &format!("AGENT approve {}", id(1)));
    world.chat("Alex", "AGENT approve");
    world.sees("Alex", &format!("type AGENT approve {}", id(0))).await;

    let other = stage.join(&["Kim"]).await;
    other.types("Kim", "cmd kill @e[type=cow]", "/kill @e").await;
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    let waiting = stage.call("GET /approvals", Value::Null).await.1;
    let tap = |place: usize| {
        let verdict = json!({"connection": waiting[place]["connection"], "id": waiting[place]["id"], "approve": true});
        stage.in_dashboard(&cookie, "POST /dashboard/api/decide", verdict)
    };
    let (first, second) = tokio::join!(tap(0), tap(1));
    assert_eq!([first.0.min(second.0), first.0.max(second.0)], [200, 409]);
}

#[tokio::test]
async fn the_python_servers_one_command_for_both_answers_works() {
    let stage = Stage::new(
        json!({"minecraft": {"commands": {"AGENT 工具审批": {"type": "tool_approval"}}}}),
    )
    .await;
    let world = stage.join(&["Alex"]).await;
    for (word, answer) in [("拒绝", "已拒绝"), ("允许", "已同意")] {
        let shown = world.types("Alex", "cmd kill @e", "AGENT approve or").await;
        let id = &shown.split_once("Approval ").unwrap().1[..4];
        world.types("Alex", &format!("AGENT 工具审批 {id} maybe"), "编号").await;
        assert!(world.ran_by("kill").is_empty());
        world.types("Alex", &format!("AGENT 工具审批 {id} {word}"), answer).await;
    }
    world.until(|| world.ran_by("kill").len() == 1).await;
}

#[tokio::test]
async fn who_ran_what_and_who_allowed_it_outlasts_a_flood() {
    let folder = Folder::new();
    folder.write(&format!("{AUDIT}.2020-01-01"), "{\"tool_name\": \"ancient\"}\n");
    let stage =
        Stage::in_folder(folder, json!({"agent": {"runtime_harness": {"audit_max_records": 2}}}))
            .await;
    let (world, cookie) = (stage.join(&["Alex", "Sam"]).await, stage.cookie().await);
    let run = |command: &str| ("run_minecraft_command", json!({"command": command}));
    stage.model.script([Reply::calls(&[run("list"), run("give @s apple"), run("give @s bread")])]);
    world.types("Sam", "@ai feed me", "Waiting").await;
    world.types("Alex", "AGENT approve", "Approved").await;
    world.sees("Sam", LAST_WORDS).await;
    world.types("Sam", "cmd kill @a", "Waiting").await;
    world.types("Alex", "AGENT deny", "Denied").await;
    world.sees("Sam", "was denied").await;
    world.types("Alex", "AGENT trust Sam", "trusted").await;
    world.types("Alex", "AGENT approve always", "at once").await;
    world.types("Alex", "cmd kill @e[type=pig]", "").await;
    for _ in 0..20 {
        world.types("Alex", "cmd list", "Online").await;
    }
    world.types("Alex", "cmd time set day", "1000").await;
    eventually(|| "the last record".into(), || stage.folder.read(AUDIT).contains("time set day"))
        .await;

    let cases = [
        ("sam+list", json!(["success", null, false])),
        ("SAM+apple", json!(["success", "Alex", false])),
        ("bread", json!(["success", "Alex", false])),
        ("sam+kill", json!(["denied", "Alex", false])),
        ("set_role+sam+member", json!(["success", null, null])),
        ("ancient", json!([null, null, null])),
    ];
    let find = async |words: &str| {
        stage
            .in_dashboard(&cookie, &format!("GET /dashboard/api/audit?q={words}"), Value::Null)
            .await
            .1["records"][0]
            .clone()
    };
    for (words, expected) in cases {
        let found = find(words).await;
        assert_eq!(
            json!([found["status"], found["decided_by"], found["standing"]]),
            expected,
            "{words}"
        );
    }
    assert_eq!(find("type%3Dpig").await["standing"], true);
    // Alex hosts the world, and has decided Sam's requests.
    assert_eq!(find("/give").await["player_name"], "Sam");
    assert!(find("alex+apple").await.is_null() && find("/apple").await.is_null());
    assert_eq!(find("host:alex+apple").await["player_name"], "Sam");
}

#[tokio::test]
async fn an_unanswered_command_is_audited_as_unknown_and_not_as_failed() {
    let stage = Stage::new(json!({"agent": {"run_command_timeout": 0.3}})).await;
    let world = stage.join(&["Alex"]).await;
    world.set_paused(true);
    world.chat("Alex", "cmd time set day");
    eventually(|| "a record".into(), || stage.folder.read(AUDIT).ends_with('\n')).await;
    assert_eq!(
        serde_json::from_str::<Value>(&stage.folder.read(AUDIT)).unwrap()["status"],
        "unknown"
    );
}
