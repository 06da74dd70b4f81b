//! A server whose pack connects to us.

use mcbe_agent::sim::Options;

use super::rig::*;
use crate::support::*;

async fn doctor(stage: &Stage) -> (bool, String) {
    let mut config: Value = serde_json::from_str(&stage.folder.read("config.json")).unwrap();
    config["server"] = json!({"host": "127.0.0.1", "port": stage.port().parse::<u16>().unwrap()});
    stage.folder.write("config.json", config.to_string());
    stage.folder.run(&["doctor"]).await
}

#[tokio::test]
#[ignore = "needs Node"]
async fn lost_answers_repeat_no_command_and_a_revoked_key_ends_the_link() {
    let Rented { stage, game, folder, key, .. } =
        &Rented::new(Options::with_players(&["Alex"]), 5).await;
    assert!(doctor(stage).await.1.contains("✓ server:Hill Farm"));
    stage.model.script([
        Reply::run("give @s apple"),
        Reply::run("give @s bread"),
        Reply::run("give @s cake"),
    ]);
    game.chat("Alex", "@ai food", "give @s apple").await;
    game.call(json!(["loseAnswers", 3])).await;
    game.world.sees("Alex", LAST_WORDS).await;
    assert_eq!(game.world.ran_by("give").len(), 3);
    assert_eq!(game.world.screen("Alex").matches(LAST_WORDS).count(), 1);

    game.call(json!(["loseAnswers", 1000])).await;
    assert!(stage.folder.run(&["token", "--revoke", key]).await.0);
    game.call(json!(["command", "Alex", "mcbeagent:ai", ["anyone?"]])).await;
    has(folder, "stdout.txt", "download the pack again").await;
    assert!(!folder.read("stdout.txt").contains("key-"));
    game.slash("Alex", "hello", "not connected").await;
}

#[tokio::test]
async fn a_pack_needs_a_name_and_an_address_and_its_key_opens_nothing_else() {
    let stage = Stage::new(json!({})).await;
    let cookie = stage.cookie().await;
    let make = async |name, address| {
        stage
            .in_dashboard(
                &cookie,
                "POST /dashboard/api/server-pack",
                json!({"name": name, "address": address}),
            )
            .await
    };
    for (name, address) in [(" ", "example.com"), ("farm", ""), ("farm", "ftp://example.com")] {
        assert_eq!(make(name, address).await.0, 400);
    }
    let made = make("farm", "https://example.com/agent/dashboard/").await.1;
    let zip =
        base64::Engine::decode(&base64::prelude::BASE64_STANDARD, made["zip"].as_str().unwrap());
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(zip.unwrap())).unwrap();
    let keys = std::io::read_to_string(
        zip.by_name("behavior_packs/mcbe-agent-server/scripts/keys.js").unwrap(),
    )
    .unwrap();
    assert!(keys.contains("\"https://example.com/agent/dedicated/pack\""), "{keys}");
    let key = keys.split('"').find(|it| it.starts_with("key-")).unwrap();
    let said = doctor(&stage).await.1;
    assert!(said.contains("✗ server:farm: Its pack has not connected"), "{said}");

    let post = async |received: u64, sent: u64, messages: Value| {
        let body = json!({"run": "r", "received": received, "sent": sent, "messages": messages});
        let response = stage
            .request("POST /dedicated/pack")
            .bearer_auth(key)
            .json(&body)
            .send()
            .await
            .unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    };
    assert_eq!(post(1, 0, json!([])).await.0, 409);
    assert_eq!(post(0, 0, json!([])).await, (200, r#"[{"type":"greet"}]"#.into()));
    assert_eq!(
        (post(u64::MAX, 0, json!([])).await.0, post(1, u64::MAX, json!([1])).await.0),
        (409, 409)
    );
    assert_eq!(post(1, 0, json!([null, {"type": "hello", "version": 99}])).await.0, 200);
    let said = doctor(&stage).await.1;
    assert!(said.contains("another version"), "{said}");

    assert_eq!(stage.request("GET /version").bearer_auth(key).send().await.unwrap().status(), 401);
    let world = World::connect(
        &format!("{}/{key}", stage.bare_address()),
        Options::with_players(&["Alex"]),
    )
    .await;
    world.sees("Alex", "Wrong password").await;
}
