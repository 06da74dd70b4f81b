//! Tokens, keys and cookies: what each reaches, and how each ends.

use mcbe_agent::sim::Options;

use crate::{api::tool, support::*};

const SESSION: &str = "/apps/mcbe_agent/users/u/sessions/s";

async fn as_user(stage: &Stage, token: &str, line: &str, body: Value) -> (u16, String) {
    let response = stage.request(line).bearer_auth(token).json(&body).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

#[tokio::test]
async fn a_users_token_reaches_only_the_worlds_that_it_was_issued_with() {
    let stage = Stage::new(json!({"workspace": {"dir": "."}})).await;
    let (alex, kim) = (stage.join(&["Alex"]).await, stage.join(&["Kim"]).await);
    let (plain, bound) = (
        stage.token(&["--user", "u"]).await,
        stage.token(&["--user", "u", "--world", "kim"]).await,
    );
    // A friend's world of the same name is not the one that the token was issued with.
    let invited =
        stage.folder.run(&["invite", "Kim", "--host", "127.0.0.1", "--port", stage.port()]).await.1;
    let _lent = stage.join_at(invited.split_whitespace().nth(1).unwrap(), &["Lee"]).await;
    let give = |world: Value| {
        tool("run_minecraft_command", json!({"command": "give @s bread", "world": world}))
    };
    // The operator has bound the user's session.
    stage.call(&format!("POST {SESSION}"), json!({"world": "Alex"})).await;
    for (token, status) in [(&plain, 403), (&bound, 409)] {
        let (answer, said) =
            as_user(&stage, token, "POST /run", question("mcbe_agent", "s", "hi")).await;
        assert!(answer == status && !said.contains("Alex"), "{said}");
        assert!(
            !as_user(&stage, token, "POST /mcp", tool("list_worlds", json!({})))
                .await
                .1
                .contains("Alex")
        );
        for call in [give("Alex".into()), tool("run_dev_agent", json!({"task": "hi"}))] {
            assert!(
                as_user(&stage, token, "POST /mcp", call).await.1.contains(r#""isError":true"#)
            );
        }
        let shared = json!({"stateDelta": {"app:motd": "mine"}});
        assert_eq!(as_user(&stage, token, &format!("PATCH {SESSION}"), shared).await.0, 403);
        as_user(&stage, token, "POST /mcp", give(Value::Null)).await;
    }
    assert_eq!((alex.ran_by("give").len(), kim.ran_by("give").len()), (0, 1));

    let message = json!({"jsonrpc": "2.0", "id": 1, "method": "message/send", "params": {"message": {"parts": [{"text": "hi"}]}}});
    for (line, body) in
        [("POST /", message), ("POST /mcp", tool("ask_agent", json!({"question": "hi"})))]
    {
        assert!(as_user(&stage, &plain, line, body).await.1.contains(LAST_WORDS));
        let request = stage.model.requests().pop().unwrap();
        assert!(["run_command", "build"].iter().all(|it| !request.tools().contains(it)));
    }
}

#[tokio::test]
async fn a_token_is_revoked_alone_and_its_game_is_cut_off() {
    let stage = Stage::new(json!({})).await;
    let [first, second] = [stage.token(&[]).await, stage.token(&[]).await]
        .map(|it| format!("{}/{it}", stage.bare_address()));
    let worlds = [stage.join_at(&first, &["Alex"]).await, stage.join_at(&second, &["Kim"]).await];
    let listed = stage.folder.run(&["token", "--list"]).await.1;
    assert_eq!(listed.matches("\tgame\t").count(), 2);
    assert!(stage.folder.run(&["token", "--revoke", &listed[..8]]).await.0);
    assert!(!stage.folder.run(&["token", "--revoke", &listed[..8]]).await.0);
    worlds[0].sees("Alex", "was revoked").await;
    worlds[0].until(|| worlds[0].is_closed()).await;
    World::connect(&first, Options::with_players(&["Alex"]))
        .await
        .sees("Alex", "Wrong password")
        .await;
    stage.ask(&worlds[1], "Kim", "hi", []).await;
}

#[tokio::test]
async fn a_friends_key_opens_their_own_world_whatever_name_they_claim() {
    let stage = Stage::new(json!({"permissions": {"admins": ["Sam"]}})).await;
    let invite = async || {
        let printed = stage
            .folder
            .run(&["invite", "Lee", "--host", "127.0.0.1", "--port", stage.port()])
            .await
            .1;
        printed.lines().next().unwrap().strip_prefix("/wsserver ").unwrap().to_owned()
    };
    stage.ask(&stage.join(&["Alex"]).await, "Alex", "Basalt", []).await;
    let address = invite().await;
    let (world, key) =
        (stage.join_at(&address, &["Alex", "Sam"]).await, address.rsplit('/').next().unwrap());
    let seen = stage.ask(&world, "Alex", &format!("Quartz {key}."), []).await.transcript();
    assert!(!seen.contains("Basalt") && !seen.contains(key));
    world.types("Sam", "AGENT pause", "Only the host").await;
    world.types("Alex", "AGENT MCP reload", "own world").await;

    let renewed = stage.join_at(&invite().await, &["Alex"]).await;
    world.sees("Alex", "was revoked").await;
    assert!(stage.ask(&renewed, "Alex", "again", []).await.transcript().contains("Quartz"));
    assert!(stage.folder.run(&["invite", "lee", "--revoke"]).await.0);
    renewed.sees("Alex", "was revoked").await;
    assert!(!stage.folder.run(&["invite", "play"]).await.0);
}

#[tokio::test]
async fn a_cookie_ends_with_logging_out_or_a_new_api_token_and_a_link_works_once() {
    let mut stage = Stage::new(json!({})).await;
    let (ended, kept) = (stage.cookie().await, stage.cookie().await);
    let status = async |stage: &Stage, cookie: &str| {
        stage.in_dashboard(cookie, "GET /dashboard/api/live", Value::Null).await.0
    };
    let logs_in = async |stage: &Stage, link: &str| {
        let client = http_builder().redirect(reqwest::redirect::Policy::none()).build().unwrap();
        let url =
            format!("http://{}/{}", stage.bare_address(), link.splitn(4, '/').last().unwrap());
        client.get(url).send().await.unwrap().headers().contains_key("set-cookie")
    };
    let (used, unused) = (stage.folder.login("1").await.1, stage.folder.login("1").await.1);
    assert_eq!([logs_in(&stage, &used).await, logs_in(&stage, &used).await], [true, false]);
    stage.in_dashboard(&ended, "POST /dashboard/logout", json!({})).await;
    stage.restart().await;
    assert_eq!([status(&stage, &ended).await, status(&stage, &kept).await], [401, 200]);
    stage.folder.write(".env", stage.folder.read(".env").replace(API_TOKEN, "another-api-token"));
    stage.restart().await;
    assert!(status(&stage, &kept).await == 401 && !logs_in(&stage, &unused).await);
}

#[tokio::test]
async fn guesses_at_one_door_slow_all_and_a_stranger_at_the_same_address_locks_nobody_out() {
    let stage = Stage::new(json!({"auth": {"default_password": "bakisomunefa"}})).await;
    let guess = async || as_user(&stage, "guess", "GET /version", Value::Null).await.0;
    for _ in 0..5 {
        assert_eq!(guess().await, 401);
    }
    assert_eq!(guess().await, 429);
    // Each of these doubles the wait.
    for number in 0..9 {
        assert_eq!(
            as_user(&stage, &format!("{number:040}"), "GET /version", Value::Null).await.0,
            429
        );
    }
    assert_eq!(
        stage
            .request("POST /dashboard/login")
            .json(&json!({"code": "guess"}))
            .send()
            .await
            .unwrap()
            .status(),
        429
    );
    let guesser =
        World::connect(&format!("{}/guess", stage.bare_address()), Options::with_players(&["Eve"]))
            .await;
    guesser.sees("Eve", "Too many wrong").await;
    let (_, (status, _)) =
        tokio::join!(stage.join(&["Alex"]), stage.call("GET /version", Value::Null));
    assert_eq!(status, 200);
}

#[tokio::test]
#[cfg(unix)]
async fn output_that_is_no_terminal_holds_no_secret() {
    let folder = Folder::new();
    folder.write("config.json", json!({"providers": {"own": {"base_url": serve(axum::Router::new()).await, "model": "m"}}, "model_metadata": {"enabled": false}}).to_string());
    let output = std::fs::File::create(folder.path("output")).unwrap();
    let _server = folder
        .command(&["serve", "--dev", "--port", "0"])
        .stdout(output.try_clone().unwrap())
        .spawn()
        .unwrap();
    eventually(|| folder.read("output"), || folder.read("output").contains("show-login")).await;
    assert!(folder.read("output").contains("/wsserver 127.0.0.1:"), "dev mode is for this machine");
    let _server = folder
        .command(&["serve", "--host", "127.0.0.1", "--port", "0"])
        .stdout(output)
        .spawn()
        .unwrap();
    eventually(
        || folder.read("output"),
        || folder.read("output").matches("show-login").count() == 2,
    )
    .await;
    let (address, _) = folder.login("1").await;
    let (output, password) = (folder.read("output"), address.rsplit('/').next().unwrap());
    assert!(
        folder.read(".env").contains(password)
            && !output.contains(password)
            && !output.contains("code="),
        "{output}"
    );
}
