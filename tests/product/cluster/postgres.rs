//! Postgres as its operator meets it.

use sqlx::{Connection, Executor, PgConnection};

use crate::support::{servers::*, *};

fn folder_on(url: &str) -> Folder {
    let folder = Folder::new();
    folder.write("config.json", json!({"storage": {"url": url}}).to_string());
    folder
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn several_processes_may_migrate_at_once_and_a_newer_database_is_refused() {
    let postgres = Server::postgres().await;
    let folder = folder_on(&postgres.url);
    for (succeeded, output) in
        futures_util::future::join_all((0..6).map(|_| folder.run(&["export"]))).await
    {
        assert!(succeeded, "{output}");
    }
    let mut database = PgConnection::connect(&postgres.url).await.unwrap();
    database.execute("UPDATE _sqlx_migrations SET version = version + 900").await.unwrap();
    let (succeeded, output) = folder.run(&["export"]).await;
    assert!(!succeeded && output.contains("newer release"), "{output}");
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn migrate_copies_a_store_whole_and_only_into_an_empty_one() {
    let (postgres, stage) = (Server::postgres().await, Stage::new(json!({})).await);
    let world = stage.join(&["Élan", "Sam"]).await;
    let tower = json!({"name": "tower", "program": "box(0, 0, 0, 2, 5, 2, 'stone')"});
    let replies = [
        Reply::call("remember", json!({"fact": "我的基地在樱花林旁边"})),
        Reply::call("build", tower),
        Reply::ending("Basalt."),
    ];
    stage.ask(&world, "Élan", "记住", replies).await;
    world.types("Élan", "AGENT trust Sam", "Sam").await;
    for number in 0..210 {
        assert_eq!(
            stage
                .call(
                    &format!("POST /apps/mcbe_agent/users/u/sessions/s{number}"),
                    json!({"k": "\0"})
                )
                .await
                .0,
            200
        );
    }

    let (succeeded, output) = stage.folder.run(&["migrate", "--to", &postgres.url]).await;
    assert!(succeeded && !output.contains("secret"), "{output}");
    assert!(
        stage
            .folder
            .run(&["migrate", "--to", &postgres.url])
            .await
            .1
            .contains("already holds data")
    );
    let (moved, back) =
        (Stage::new(json!({"storage": {"url": postgres.url}})).await, Folder::new());
    assert!(moved.folder.run(&["backup", back.path(DATABASE).to_str().unwrap()]).await.0);
    let original = stage.folder.run(&["export"]).await;
    assert_eq!(moved.folder.run(&["export"]).await, original);
    assert_eq!(back.run(&["export"]).await, original);

    let sessions = "GET /apps/mcbe_agent/users/u/sessions";
    assert_eq!(moved.call(sessions, json!({})).await, stage.call(sessions, json!({})).await);
    let world = moved.join(&["Élan", "Sam"]).await;
    world.types("Élan", "AGENT trust", "sam").await;
    let seen = moved.ask(&world, "Élan", "我的基地在哪里", []).await;
    assert!(
        seen.transcript().contains("Basalt.")
            && seen.messages().last().unwrap().to_string().contains("樱花林")
    );
    assert!(moved.folder.run(&["forget", "--player", "Élan"]).await.0);
    assert!(!moved.folder.run(&["export"]).await.1.contains("Basalt."));
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_write_that_loses_a_deadlock_runs_again_without_a_complaint() {
    let postgres = Server::postgres().await;
    let stage = Stage::new(json!({"storage": {"url": postgres.url}})).await;
    let mut database = PgConnection::connect(&postgres.url).await.unwrap();
    // A sequence goes on counting through a rollback.
    let lose_twice = "CREATE SEQUENCE tries;
        CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF nextval('tries') <= 2 THEN RAISE deadlock_detected; END IF;
            RETURN NEW;
        END $$;
        CREATE TRIGGER lose BEFORE INSERT ON turns FOR EACH ROW EXECUTE FUNCTION lose()";
    database.execute(lose_twice).await.unwrap();
    let world = stage.join(&["Alex"]).await;
    stage.ask(&world, "Alex", "hi", [Reply::ending("Kept.")]).await;
    stage.has_stored("Kept.").await;
    let log = stage.folder.read("stderr.txt");
    assert!(!log.contains("deadlock"), "{log}");
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn an_undo_list_of_schema_6_opens() {
    let postgres = Server::postgres().await;
    assert!(folder_on(&postgres.url).run(&["export"]).await.0);
    PgConnection::connect(&postgres.url)
        .await
        .unwrap()
        .execute(crate::store::SCHEMA_6)
        .await
        .unwrap();
    let stage = Stage::new(json!({"storage": {"url": postgres.url}})).await;
    crate::store::undo_the_build_of_schema_6(&stage).await;
}
