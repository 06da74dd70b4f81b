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
async fn in_sqlite_a_lock_stops_a_start_but_not_the_chat_of_a_running_server() {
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

/// Takes a database back to schema 6, with a build as that release stored it.
pub const SCHEMA_6: &str = r#"ALTER TABLE builds DROP COLUMN edit;
    DROP TABLE orders; DROP TABLE notes; DROP TABLE house_rules; DROP TABLE credentials; DROP INDEX spending_without_cost;
    ALTER TABLE spending DROP COLUMN cost; ALTER TABLE spending DROP COLUMN is_guessed; ALTER TABLE spending DROP COLUMN role;
    DELETE FROM _sqlx_migrations WHERE version > 6;
    INSERT INTO builds (world, player, at, program, record) VALUES ('host:Alex', 'Alex', 1, 'box(0,0,0,2,2,2,"glass")',
    '{"at":1,"changed_at":1,"player":"Alex","name":"hut","dimension":"overworld","tiles":[{"low":[5,64,5],"high":[7,67,7]}],
    "snapshot":"0a","is_undone":false,"pose":[0,[5,64,5]],"replaces":false,"pending":null}')"#;

/// For a server whose database was of `SCHEMA_6`.
pub async fn undo_the_build_of_schema_6(stage: &Stage) {
    let mut world = stage.join(&["Alex"]).await;
    world.run("Alex", "structure save mcbeagent:undo_0a_0 5 64 5 7 67 7 false memory");
    world.run("Alex", "fill 5 64 5 7 66 7 glass");
    world.types("Alex", "AGENT undo", "Undone: hut").await;
    assert!(world.changed_blocks().is_empty());
    world.types("Alex", "AGENT redo", "Redone").await;
    world.run("Alex", "setblock 6 67 6 chest");
    world.types("Alex", "AGENT undo", "chest ×1").await;
    world.0.reopen(&stage.address).await.unwrap();
    world.types("Alex", "AGENT undo", "AGENT approve or").await;
    world.types("Alex", "AGENT approve", "snapshot is gone").await;
    assert_eq!(world.changed_blocks().len(), 28);
}

#[tokio::test]
async fn in_sqlite_an_undo_list_of_schema_6_opens_and_warns_of_what_its_snapshot_erases() {
    let folder = Folder::new();
    folder.make_database().await;
    folder.database().await.execute(SCHEMA_6).await.unwrap();
    undo_the_build_of_schema_6(&Stage::in_folder(folder, json!({})).await).await;
}
