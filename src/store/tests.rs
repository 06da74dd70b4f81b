//! Tests of the store, on SQLite.

use serde_json::json;

use super::*;
use crate::model::{Message, PlayerName, WorldId};

async fn open() -> (tempfile::TempDir, Arc<Store>, PlayerId) {
    let folder = tempfile::tempdir().unwrap();
    let config = Config { dir: folder.path().into(), ..Config::of(json!({})) };
    let player_id =
        PlayerId { world: WorldId::named("w"), player: PlayerName::new("Alex").unwrap() };
    (folder, Store::open(&config).await.unwrap(), player_id)
}

fn statement(sql: &str) -> sql::Statement {
    sql::Statement::built(sql.into(), Vec::new())
}

async fn say(session: &PlayerSession, words: &str) {
    let (at, message) = (session.next_turn_at("default"), Message::User { text: words.into() });
    session.record("default", words, Turn { at, messages: [message].into() }).await;
}

#[tokio::test]
async fn an_idle_session_leaves_memory_and_comes_back_whole() {
    let (_folder, store, player_id) = open().await;
    let session = store.session(&player_id).await.unwrap();
    for words in ["one", "two", "three"] {
        say(&session, words).await;
    }
    let turns = session.history("default").await.unwrap().turns;
    session.put_summary("default", &turns[..2], "Counting.".into()).await;
    let before = session.history("default").await.unwrap();
    store.flush().await.unwrap();

    store.evict_idle(Instant::now() + IDLE_TIME);
    assert_eq!(lock(&store.sessions).len(), 1, "a session in use stays");
    drop(session);
    store.evict_idle(Instant::now() + IDLE_TIME);
    assert!(lock(&store.sessions).is_empty());

    assert_eq!(store.session(&player_id).await.unwrap().history("default").await.unwrap(), before);
    assert_eq!(store.database.archive(player_id).await.unwrap().conversations[0].turns.len(), 3);
}

#[tokio::test]
async fn a_summary_that_comes_after_a_clear_is_dropped() {
    let (_folder, store, player_id) = open().await;
    let session = store.session(&player_id).await.unwrap();
    say(&session, "secret").await;
    let old = session.history("default").await.unwrap();
    session.clear("default");
    say(&session, "fresh").await;
    session.put_summary("default", &old.turns, "A secret.".into()).await;
    let history = session.history("default").await.unwrap();
    assert_eq!((history.summary.as_str(), history.turns.len()), ("", 1));
}

#[tokio::test]
async fn what_cannot_be_written_is_reported_and_waits_for_room() {
    let (_folder, store, player_id) = open().await;
    let run = async |sql| store.database.write(&[statement(sql)]).await.unwrap();
    run("CREATE TRIGGER no_room BEFORE INSERT ON turns BEGIN SELECT raise(FAIL, 'no room'); END")
        .await;
    say(&store.session(&player_id).await.unwrap(), "kept").await;
    assert!(store.flush().await.unwrap_err().to_string().contains("no room"));
    store.evict_idle(Instant::now() + IDLE_TIME);
    assert_eq!(lock(&store.sessions).len(), 1);

    run("DROP TRIGGER no_room").await;
    while store.flush().await.is_err() {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    assert_eq!(store.database.archive(player_id).await.unwrap().conversations[0].turns.len(), 1);
}

#[tokio::test]
async fn changes_past_what_may_wait_are_turned_away_and_reported_once() {
    let (_folder, store, _) = open().await;
    let before = store.writer.push(Vec::new());
    // The writer runs on this thread, so it gets no turn meanwhile.
    let accepted = (0..30_000).map(|_| store.writer.push(vec![statement("SELECT 1")])).max();
    assert_eq!(accepted, Some(before + 20_000));
    while store.writer.flush_to(before + 20_000).await.is_err() {}
    assert_eq!(store.flush().await.unwrap_err().text.key, "store-overflowed");
    store.flush().await.unwrap();
}

#[tokio::test]
async fn a_burst_of_large_changes_waits_whole_for_a_sound_database() {
    let (_folder, store, _) = open().await;
    let large =
        || sql::Statement::built("SELECT $1".into(), vec![sql::Value::Text("x".repeat(1 << 20))]);
    let before = store.writer.push(Vec::new());
    assert_eq!((0..40).map(|_| store.writer.push(vec![large()])).max(), Some(before + 40));
}

#[tokio::test]
async fn a_copy_knows_every_table() {
    let (_folder, store, _) = open().await;
    let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('erasures', '_sqlx_migrations') ORDER BY name";
    assert_eq!(store.database.texts(statement(sql)).await.unwrap(), copy::TABLES);
}

#[tokio::test]
async fn two_processes_of_a_cluster_see_each_others_changes() {
    let (folder, _, player_id) = open().await;
    let config =
        Config { dir: folder.path().into(), ..Config::of(json!({"broker": {"url": "redis://"}})) };
    let stores = [Store::open(&config).await.unwrap(), Store::open(&config).await.unwrap()];
    let gateway = stores[0].session(&player_id).await.unwrap();
    let worker = stores[1].session(&player_id).await.unwrap();

    say(&worker, "secret").await;
    worker.remember("Likes quartz").unwrap();
    worker.flush_changes().await.unwrap();

    gateway.catch_up().await.unwrap();
    assert_eq!((gateway.active().title.as_str(), gateway.memories().len()), ("secret", 1));
    gateway.clear("default");
    gateway.flush_changes().await.unwrap();

    say(&worker, "fresh").await;
    assert_eq!(worker.history("default").await.unwrap().turns.len(), 1);
    assert_eq!((worker.active().title.as_str(), worker.active().message_count), ("fresh", 1));
}
