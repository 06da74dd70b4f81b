//! Settings that change while the server runs: in the files, and through the dashboard.

use crate::support::*;

const NEW_KEY: &str = "the-second-provider-key";

/// With a signing key, no process of a cluster writes `.env` while another watches it.
async fn stage() -> Stage {
    Stage::new(json!({"language": "en", "auth": {"jwt_secret": "a-key-that-signs"}})).await
}

async fn join(stage: &Stage, address: &str, players: &[&str]) -> World {
    let world = World::connect(address, mcbe_agent::sim::Options::with_players(players)).await;
    stage.logs("onnected").await;
    world.sees(players[0], "help").await;
    world
}

/// Writes a file, and waits until every process has said `words` once more.
async fn write(stage: &Stage, name: &str, contents: &str, words: &str) {
    let log = || stage.folder.read("stderr.txt");
    let wanted = log().matches(words).count() + 1 + stage.workers.len();
    stage.folder.write(name, contents);
    eventually(|| format!("{words} in {}", log()), || log().matches(words).count() >= wanted).await;
}

async fn edit(stage: &Stage, change: Value) {
    let mut config: Value = serde_json::from_str(&stage.folder.read("config.json")).unwrap();
    merge(&mut config, change);
    write(stage, "config.json", &config.to_string(), "are in force").await;
}

#[tokio::test]
async fn a_model_a_key_a_role_a_budget_and_the_language_hold_from_the_next_question() {
    let stage = stage().await;
    let world = join(&stage, &stage.address, &["Alex", "Sam"]).await;
    world.types("Sam", "AGENT pause", "admin").await;

    edit(&stage, json!({"providers": {"deepseek": {"model": "another"}}, "permissions": {"admins": ["Sam"]}})).await;
    write(&stage, ".env", &stage.folder.read(".env").replace(API_KEY, NEW_KEY), "are in force")
        .await;
    let said = format!("is it {API_KEY} or {NEW_KEY}?");
    let request = stage.ask(&world, "Sam", &said, [Reply::ending("No.")]).await;
    assert_eq!(request.body["model"], "another");
    assert_eq!(request.headers["authorization"], format!("Bearer {NEW_KEY}"));
    assert!(request.transcript().contains("is it [REDACTED] or [REDACTED]?"));
    world.types("Sam", "cmd time set day", "1000").await;

    edit(&stage, json!({"limits": {"requests_per_minute": 1}})).await;
    stage.ask(&world, "Alex", "one", [Reply::ending("One.")]).await;
    world.types("Alex", "@ai two", "minute").await;
    edit(&stage, json!({"limits": {"requests_per_minute": null, "world_tokens_per_day": 1}})).await;
    write(
        &stage,
        "config.json",
        &stage.folder.read("config.json").replace(r#""en""#, r#""zh""#),
        "已生效",
    )
    .await;
    let asked = stage.model.requests().len();
    world.types("Alex", "@ai three", "token").await;
    assert!(world.screen("Alex").lines().last().unwrap().contains("今"));
    assert_eq!(stage.model.requests().len(), asked);
}

#[tokio::test]
async fn a_bad_edit_keeps_the_old_settings_and_says_why() {
    let stage = stage().await;
    let (world, cookie) = (join(&stage, &stage.address, &["Alex"]).await, stage.cookie().await);
    let (config, env) = (stage.folder.read("config.json"), stage.folder.read(".env"));
    let refusal = async || {
        stage.in_dashboard(&cookie, "GET /dashboard/api/approvals", Value::Null).await.1["refusedSettings"].clone()
    };
    let with = |more: &str| config.replacen('{', &format!("{{{more},"), 1);
    let cases = [
        ("config.json", r#"{"providers": "#.to_owned(), "config.json"),
        ("config.json", String::new(), "empty or gone"),
        ("config.json", config.replace("limits", "limit"), "limit is no setting"),
        ("config.json", with(r#""queue": {"max_size": "many"}"#), "queue.max_size"),
        ("config.json", with(r#""wiki": {"en": "${UNSET}"}"#), "UNSET"),
        (".env", env.replace("WEBSOCKET_PASSWORD", "#"), "WEBSOCKET_PASSWORD is gone"),
    ];
    for (file, contents, reason) in cases {
        write(&stage, file, &contents, "the earlier settings stay").await;
        assert!(refusal().await.as_str().unwrap().contains(reason), "{}", refusal().await);
        assert_eq!(
            stage.ask(&world, "Alex", "hi", [Reply::ending("Hi.")]).await.body["model"],
            "deepseek-flash"
        );
        write(&stage, file, if file == ".env" { &env } else { &config }, "are in force").await;
        assert!(refusal().await.is_null());
    }
}

#[tokio::test]
async fn what_needs_a_restart_is_named_and_stays_as_it_was() {
    let stage = stage().await;
    edit(&stage, json!({"dev_mode": true, "permissions": {"default_role": "member"}})).await;
    assert_eq!(stage.logs("wait for a restart: ").await, "dev_mode");
    assert_eq!(stage.request("GET /list-apps").send().await.unwrap().status(), 401);
    let shown = stage
        .in_dashboard(&stage.cookie().await, "GET /dashboard/api/settings", Value::Null)
        .await
        .1;
    assert_eq!(shown["values"]["permissions.default_role"], "member");
}

#[tokio::test]
async fn a_new_password_ends_the_old_one_and_the_games_that_used_it() {
    let stage =
        Stage::new(json!({"language": "en", "worlds": {"other": {"key": "the-other-key"}}})).await;
    let own = join(&stage, &stage.address, &["Alex"]).await;
    let other = join(&stage, &format!("{}/the-other-key", stage.bare_address()), &["Sam"]).await;
    let password = stage.folder.run(&["password"]).await.1.lines().next().unwrap().to_owned();
    own.sees("Alex", "password was changed").await;
    own.until(|| own.is_closed()).await;

    stage.ask(&other, "Sam", "still here?", [Reply::ending("Yes.")]).await;
    let stale =
        World::connect(&stage.address, mcbe_agent::sim::Options::with_players(&["Eve"])).await;
    stale.sees("Eve", "Wrong password").await;
    join(&stage, &format!("{}/{password}", stage.bare_address()), &["Alex"]).await;
}

#[tokio::test]
async fn the_dashboard_changes_only_its_own_lines_and_only_what_loads() {
    let (folder, model) = (Folder::new(), Model::start().await);
    let written = format!(
        "{{\r\n  // mine\r\n  \"providers\": {{ \"Own\": {{ \"base_url\": \"{}\", \"model\": \"m\", \"api_key\": \"a-key-in-the-file\" }} }},\r\n  \"limits\": {{ \"cost_per_day\": 5, /* enough */ }},\r\n  \"model_metadata\": {{ \"enabled\": false }},\r\n}}\r\n",
        model.url
    );
    folder.write("config.json", &written);
    folder.write(".env", format!("# my notes\nAPI_TOKEN={API_TOKEN}\n"));
    let (server, address) = folder.serve().await;
    let stage = Stage { workers: Vec::new(), folder, model, server, address };
    let cookie = stage.cookie().await;
    let post = async |route: &str, body: Value| {
        stage.in_dashboard(&cookie, &format!("POST /dashboard/api/{route}"), body).await
    };
    let files = || [stage.folder.read("config.json"), stage.folder.read(".env")];
    let before = files();

    let wrong = [
        ("settings", json!({"limits.cost_per_day": "lots"}), "limits.cost_per_day"),
        ("settings", json!({"limits.cost_per_day": -1}), "below 0"),
        ("settings", json!({"workspace.dir": "/"}), "Edit config.json"),
        ("settings", json!({"permissions.admins": ["${API_TOKEN}"]}), "Edit config.json"),
        (
            "model",
            json!({"provider": "own", "base_url": "http://127.0.0.1:1"}),
            "Paste the key again",
        ),
        ("model", json!({"provider": "own", "model": "${API_TOKEN}"}), "${"),
        ("model", json!({"provider": "own", "key": "sk-12 34"}), "no spaces"),
        ("model", json!({"provider": "new"}), "address"),
        ("model", json!({"provider": "a.b", "base_url": stage.model.url}), "name"),
    ];
    for (route, body, reason) in wrong {
        let (status, answer) = post(route, body).await;
        assert!(status == 409 && answer["detail"].as_str().unwrap().contains(reason), "{answer}");
    }
    for (status, reason) in
        [(401, "refused this key"), (402, "no balance"), (404, "does not take the model")]
    {
        stage.model.summarise_with(Reply::status(status, &format!("{NEW_KEY} will not do")));
        let answer = post("model", json!({"provider": "own", "key": NEW_KEY})).await.1.to_string();
        assert!(answer.contains(reason) && !answer.contains(NEW_KEY), "{answer}");
    }
    assert_eq!(files(), before);

    assert_eq!(post("settings", json!({"limits.cost_per_day": 1.5})).await.0, 200);
    assert_eq!(files()[0], written.replace(": 5,", ": 1.5,"));
    stage.model.summarise_with(Reply::text("OK"));
    assert_eq!(post("model", json!({"provider": "own", "key": NEW_KEY})).await.0, 200);
    let [config, env] = files();
    assert!(
        config.contains("// mine\r\n") && config.contains(r#""api_key": "${OWN_API_KEY}""#),
        "{config}"
    );
    assert_eq!(env, format!("{}OWN_API_KEY={NEW_KEY}\n", before[1]));
    let start =
        stage.in_dashboard(&cookie, "GET /dashboard/api/start", Value::Null).await.1.to_string();
    assert!(!start.contains(NEW_KEY) && !stage.folder.read("stderr.txt").contains(NEW_KEY));
}

#[tokio::test]
async fn a_new_key_never_takes_the_variable_of_another_provider() {
    let relay =
        json!({"base_url": "MODEL_URL", "model": "relayed", "api_key": "${DEEPSEEK_API_KEY}"});
    let stage = Stage::new(
        json!({"language": "en", "providers": {"relay": relay}, "broker": {"url": null}}),
    )
    .await;
    let choice = json!({"provider": "deepseek", "key": NEW_KEY});
    assert_eq!(
        stage.in_dashboard(&stage.cookie().await, "POST /dashboard/api/model", choice).await.0,
        200
    );
    let world = join(&stage, &stage.address, &["Alex"]).await;
    for (provider, key) in [("deepseek", NEW_KEY), ("relay", API_KEY)] {
        world.types("Alex", &format!("AGENT model {provider}"), provider).await;
        let request = stage.ask(&world, "Alex", "hi", [Reply::ending("Hi.")]).await;
        assert_eq!(request.headers["authorization"], format!("Bearer {key}"));
    }
}
