use std::process::Stdio;

use mcbe_agent::sim::Options;
use tokio::io::AsyncWriteExt;

use crate::support::*;

#[tokio::test]
async fn a_first_run_makes_a_password_keeps_it_and_says_how_to_add_a_model() {
    let (folder, model) = (Folder::new(), Model::start().await);
    // An Ollama that has nothing, in place of whatever this machine runs.
    folder.write(
        "config.json",
        json!({"providers": {"ollama": {"base_url": format!("{}/nothing", model.url)}}})
            .to_string(),
    );
    let (_server, address) = folder.serve().await;
    let password = address.split_once('/').unwrap().1;
    assert!(
        password.len() == 12
            && folder.read(".env").contains(&format!("WEBSOCKET_PASSWORD={password}\n"))
    );
    World::connect(&address, Options::with_players(&["Alex"]))
        .await
        .types("Alex", "@ai hi", "DEEPSEEK_API_KEY")
        .await;
    assert!(folder.serve().await.1.ends_with(password));
    let (_, printed) = folder.run(&["password"]).await;
    assert!(
        folder.serve().await.1.ends_with(printed.lines().next().unwrap())
            && !folder.read(".env").contains(password)
    );
}

#[tokio::test]
async fn init_refers_only_to_keys_that_exist_and_overwrites_nothing_unasked() {
    let folder = Folder::new();
    folder.write(".env", "# mine\nOPENAI_API_KEY=some-key\nDEEPSEEK_API_KEY=\n");
    assert!(folder.run(&["init"]).await.0);
    let config = folder.read("config.json");
    assert!(
        config.contains("${OPENAI_API_KEY}")
            && !config.contains("DEEPSEEK")
            && folder.read(".env").starts_with("# mine\n")
    );
    assert!(folder.run(&["info"]).await.1.contains("Default provider: openai"));
    folder.write("config.json", "{}");
    assert!(!folder.run(&["init"]).await.0 && folder.read("config.json") == "{}");
}

#[tokio::test]
async fn files_load_as_notepad_saves_them() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let (config, env) = (
        "\u{feff}{\r\n// 端口\r\n\"server\": {\"port\": \"${PORT}\",},\r\n}",
        "\u{feff}PORT=1234\r\n",
    );
    for (config, env) in [(config.into(), env.into()), (utf16(config), utf16(env))] {
        let folder = Folder::new();
        folder.write("config.json", config);
        folder.write(".env", env);
        assert!(folder.run(&["info"]).await.1.contains(":1234"));
    }
    let folder = Folder::new();
    folder.write("config.json", b"{\"a\": \"\xc4\xe3\"}");
    let (started, said) = folder.run(&["serve"]).await;
    assert!(!started && said.contains("config.json is not UTF-8"));
}

#[tokio::test]
async fn doctor_and_test_provider_tell_the_truth() {
    let stage = Stage::new(json!({})).await;
    let mut config: Value = serde_json::from_str(&stage.folder.read("config.json")).unwrap();
    config["server"] =
        json!({"host": "127.0.0.1", "port": stage.bare_address().rsplit(':').next()});
    stage.folder.write("config.json", config.to_string());
    let (healthy, said) = stage.folder.run(&["doctor"]).await;
    assert!(
        healthy && said.contains("is running on port") && said.contains("CheckNetIsolation"),
        "{said}"
    );
    assert!(stage.model.requests().is_empty(), "neither a warm-up nor doctor spends tokens");
    assert!(stage.folder.run(&["test-provider", "deepseek"]).await.0);
    stage.model.script([Reply::status(401, API_KEY)]);
    let (works, said) = stage.folder.run(&["test-provider"]).await;
    assert!(!works && said.contains("refused the key") && !said.contains(API_KEY));
}

#[tokio::test]
async fn play_answers_piped_lines() {
    let stage = Stage::new(json!({})).await;
    stage.model.script([Reply::run("time set night")]);
    let mut play = stage
        .folder
        .command(&["play"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    play.stdin.take().unwrap().write_all(b"@ai night please\n/time query daytime\n").await.unwrap();
    let shown = String::from_utf8(play.wait_with_output().await.unwrap().stdout).unwrap();
    assert!(shown.contains(LAST_WORDS) && shown.ends_with("The time is 13000\n"), "{shown}");
}

#[cfg(unix)]
#[tokio::test]
async fn ctrl_c_ends_cleanly_and_the_raw_log_holds_no_password() {
    let mut stage = Stage::new(json!({"logging": {"enable_ws_raw_log": true}})).await;
    let world = stage.join(&["Alex"]).await;
    stage.model.script([Reply::hanging("One。")]);
    world.chat("Alex", &format!("#login {PASSWORD}"));
    world.types("Alex", "@ai hi", "One。").await;
    signal("INT", stage.server.id().unwrap());
    assert!(stage.server.wait().await.unwrap().success());
    assert!(stage.folder.read("logs/websocket.log").contains("#login [REDACTED]"));
    assert!(stage.folder.read("logs/app.log").contains("The server has stopped"));
}

#[tokio::test]
async fn an_unknown_type_of_chat_command_is_named() {
    let folder = Folder::new();
    folder.write("config.json", json!({"minecraft": {"commands": {"!x": "dance"}}}).to_string());
    let (succeeded, output) = folder.run(&["info"]).await;
    assert!(!succeeded && output.contains("minecraft.commands.!x"), "{output}");
}
