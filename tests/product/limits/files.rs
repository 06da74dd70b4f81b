//! Files that the server is given.

use super::*;

#[tokio::test]
async fn a_huge_config_or_env_file_stops_the_start() {
    for name in ["config.json", ".env"] {
        let folder = Folder::new();
        write_sparse(&folder, name, 1 << 30);
        let (started, said) = folder.run(&["serve", "--host", "127.0.0.1", "--port", "0"]).await;
        assert!(!started);
        assert_has(&said, &format!("{name} is larger than 16 MiB"));
    }
}

#[tokio::test]
async fn huge_python_saves_are_skipped_and_three_are_named() {
    let scene = Scene::new(json!({})).await;
    for name in names("data/conversations/huge", 4) {
        write_sparse(&scene.stage.folder, &format!("{name}.json"), 1 << 30);
    }
    scene.world.chat("Alex", "AGENT conv saved");
    assert_eq!(scene.types("help", "More:").await.matches("Skipped huge").count(), 3);
    scene.stage.logs("huge003.json is larger than 16 MiB").await;
}

#[tokio::test]
async fn a_duration_past_ten_years_overflows_no_clock() {
    let agent = json!({"run_timeout": 1e300, "run_command_timeout": 1e300});
    let scene = Scene::new(json!({"agent": agent})).await;
    assert_has(&scene.call("run_minecraft_command", json!({"command": "list"})).await, "Alex");
}
