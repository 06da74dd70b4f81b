use mcbe_agent::sim::Options;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::*;

#[tokio::test]
async fn every_kind_of_game_and_name_works() {
    let stage = Stage::new(json!({})).await;
    for (encrypted, legacy, name) in
        [(false, true, "12345"), (true, false, "小明"), (true, true, "Big Sam")]
    {
        let mut options = Options::with_players(&[name]);
        (options.encrypted, options.legacy) = (encrypted, legacy);
        let world = World::connect(&stage.address, options).await;
        let request = stage
            .ask(&world, name, "hi", [Reply::run("give @s apple 2"), Reply::ending("@ai an echo")])
            .await;
        assert_eq!(request.results(), [format!("Gave apple * 2 to {name}")]);
    }
    assert_eq!(stage.model.requests().len(), 6, "no echo starts a turn");
}

#[tokio::test]
async fn the_handshake_is_exact_and_closed_to_browsers() {
    let stage = Stage::new(json!({})).await;
    for (extra, expected) in
        [("", "\r\nConnection: Upgrade\r\n"), ("Origin: https://example.com\r\n", " 403 ")]
    {
        let mut socket = tokio::net::TcpStream::connect(stage.bare_address()).await.unwrap();
        let request = format!(
            "GET // HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n{extra}\r\n"
        );
        socket.write_all(request.as_bytes()).await.unwrap();
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            head.push(socket.read_u8().await.unwrap().into());
        }
        assert!(head.contains(expected), "{head}");
    }
}

#[tokio::test]
async fn only_the_host_logs_in_and_nothing_happens_before() {
    let stage = Stage::new(json!({})).await;
    let world = World::connect(stage.bare_address(), Options::with_players(&["Alex", "Sam"])).await;
    world.send_raw("not JSON");
    world.types("Sam", &format!("#login {PASSWORD}"), "Only the host").await;
    world.chat("Alex", "@ai hi");
    world.chat("Alex", "cmd time set day");
    world.types("Alex", "#登录 guess", "密码错误").await;
    assert!(!world.screen("Sam").contains("@ai"), "the welcome follows the login");
    world.types("Alex", &format!("#login {PASSWORD}"), "Everyone here saw").await;
    stage.ask(&world, "Sam", "hi", []).await;
    assert!(stage.model.requests().len() == 1 && world.ran_by("time").is_empty());
}

#[tokio::test]
async fn after_many_guesses_even_the_right_password_must_wait() {
    let stage = Stage::new(json!({})).await;
    for _ in 0..5 {
        let guess = World::connect(
            &format!("{}/guess", stage.bare_address()),
            Options::with_players(&["Eve"]),
        )
        .await;
        guess.sees("Eve", "Wrong password").await;
    }
    World::connect(&stage.address, Options::with_players(&["Eve"]))
        .await
        .sees("Eve", "Too many wrong")
        .await;
}

#[tokio::test]
async fn a_stranger_who_sends_too_much_is_dropped() {
    let stage = Stage::new(json!({})).await;
    let world = World::connect(stage.bare_address(), Options::with_players(&["Eve"])).await;
    world.send_raw(&" ".repeat(300_000));
    eventually(|| "the hang-up".into(), || world.is_closed()).await;
}

#[tokio::test]
async fn a_token_logs_in_until_it_expires() {
    let stage = Stage::new(json!({})).await;
    let (_, printed) = stage.folder.run(&["token", "--expires", "4"]).await;
    let address = format!("{}/{}", stage.bare_address(), printed.lines().next().unwrap());
    let world = World::connect(&address, Options::with_players(&["Alex"])).await;
    world.sees("Alex", "The agent is here").await;
    world.sees("Alex", "expired").await;
    eventually(|| "the hang-up".into(), || world.is_closed()).await;
}

#[tokio::test]
async fn where_the_game_names_no_host_the_first_to_log_in_is_it() {
    let stage = Stage::new(json!({})).await;
    let mut options = Options::with_players(&["Alex", "Big Sam"]);
    options.broken_commands = vec!["getlocalplayername".into()];
    let world = World::connect(stage.bare_address(), options).await;
    world.types("Big Sam", &format!("#login {PASSWORD}"), "Logged in").await;
    world.types("Big Sam", "cmd give @s apple", "Gave").await;
    assert_eq!(world.ran_by("give"), ["Big Sam"]);
}

#[tokio::test]
async fn a_host_who_logs_in_after_the_address_starts_no_second_search_for_the_addon() {
    let stage = Stage::new(json!({})).await;
    let mut options = Options::with_players(&["Alex"]);
    options.broken_commands = vec!["getlocalplayername".into()];
    let world = World::connect(&stage.address, options).await;
    let polls = || world.commands().iter().filter(|it| it.starts_with("mcbeagent:ailink")).count();
    world.until(|| polls() > 0).await;
    world.types("Alex", &format!("#login {PASSWORD}"), "Logged in").await;
    world.types("Alex", "cmd give @s apple", "Gave").await;
    assert_eq!(polls(), 1);
}

#[tokio::test]
async fn a_paused_game_is_named_and_gets_no_command_twice() {
    let stage = Stage::new(json!({"agent": {"run_command_timeout": 0.3}})).await;
    let world = stage.join(&["Alex"]).await;
    world.set_paused(true);
    stage.model.script([Reply::run("give @s apple")]);
    world.chat("Alex", "@ai go");
    stage.model.has_requests(2).await;
    assert!(stage.model.requests()[1].results()[0].starts_with("Outcome unknown"));
    world.set_paused(false);
    world.sees("Alex", LAST_WORDS).await;
    assert!(world.screen("Alex").contains("paused") && world.ran_by("give").len() == 1);
}
