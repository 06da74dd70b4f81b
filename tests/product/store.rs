//! The database as its operator meets it.

use sqlx::{Connection, Executor};

use crate::support::*;

#[tokio::test]
async fn a_newer_damaged_or_foreign_database_is_refused_and_untouched() {
    let changes = [
        ("UPDATE _sqlx_migrations SET version = version + 900", "newer release"),
        ("DROP TABLE _sqlx_migrations", "another program"),
        ("", "damaged"),
    ];
    for (change, complaint) in changes {
        let folder = Folder::new();
        assert!(folder.run(&["export"]).await.1.contains("no database"));
        folder.make_database().await;
        let mut database = folder.database().await;
        database.execute(change).await.unwrap();
        database.close().await.unwrap();
        let mut bytes = std::fs::read(folder.path(DATABASE)).unwrap();
        if change.is_empty() {
            bytes[3 * 4096..].fill(7);
            folder.write(DATABASE, &bytes);
        }
        let (started, output) = folder.run(&["serve", "--host", "127.0.0.1", "--port", "0"]).await;
        assert!(!started && output.contains(complaint), "{output}");
        assert!(std::fs::read(folder.path(DATABASE)).unwrap() == bytes);
    }
}

#[tokio::test]
async fn a_lock_stops_a_start_but_not_the_chat_of_a_running_server() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    let mut database = stage.folder.database().await;
    database.execute("BEGIN IMMEDIATE").await.unwrap();
    stage.ask(&world, "Alex", "a", [Reply::ending("Basalt.")]).await;
    let (started, output) =
        stage.folder.run(&["serve", "--host", "127.0.0.1", "--port", "0"]).await;
    assert!(!started && output.contains("locked"), "{output}");
    world.sees("Alex", "not stored yet").await;
    assert!(stage.ask(&world, "Alex", "b", []).await.transcript().contains("Basalt."));
    database.execute("ROLLBACK").await.unwrap();
    stage.has_stored("Basalt.").await;
}

#[tokio::test]
async fn several_processes_may_set_up_one_file_at_once() {
    let folder = Folder::new();
    let runs = (0..6).map(|_| folder.run(&["chat", "--list"]));
    for (succeeded, output) in futures_util::future::join_all(runs).await {
        assert!(succeeded, "{output}");
    }
}

#[tokio::test]
async fn export_backup_and_forget_work_while_serving() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage.ask(&world, "Alex", "<b>hi</b>", [Reply::ending("Basalt.")]).await;
    stage
        .ask(
            &world,
            "Sam",
            "hi",
            [Reply::call("remember", json!({"fact": "Quartz"})), Reply::ending("Quartz it is.")],
        )
        .await;
    stage.has_stored("Quartz it is.").await;
    let alex: Value =
        serde_json::from_str(&stage.folder.run(&["export", "--player", "alex"]).await.1).unwrap();
    assert_eq!(alex["players"].as_array().unwrap().len(), 1);
    assert_eq!(alex["players"][0]["spending"][0]["cache_read"], 400);
    assert!(stage.folder.run(&["export", "--format", "markdown"]).await.1.contains(r"\<b\>hi"));

    let elsewhere = Folder::new();
    let copy = elsewhere.path(DATABASE);
    assert!(stage.folder.run(&["backup", copy.to_str().unwrap()]).await.0);
    assert!(!stage.folder.run(&["backup", copy.to_str().unwrap()]).await.0);
    assert!(elsewhere.run(&["export"]).await.1.contains("Quartz it is."));

    assert!(stage.folder.run(&["forget", "--player", "sam"]).await.0);
    assert!(!stage.folder.run(&["export"]).await.1.contains("Quartz"));
    for file in std::fs::read_dir(stage.folder.path("data")).into_iter().flatten() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("Quartz"));
    }
    assert!(!stage.ask(&world, "Sam", "quartz?", []).await.transcript().contains("Quartz"));
    assert!(stage.ask(&world, "Alex", "again", []).await.transcript().contains("Basalt."));
}
