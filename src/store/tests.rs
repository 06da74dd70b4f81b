use serde_json::json;

use super::*;
use crate::model::{Message, PlayerName, WorldId};

async fn open() -> (tempfile::TempDir, Arc<Store>, Seat) {
    let folder = tempfile::tempdir().unwrap();
    let config = Config { dir: folder.path().into(), ..Config::of(json!({})) };
    let seat = Seat { world: WorldId::named("w"), player: PlayerName::new("Alex").unwrap() };
    (folder, Store::open(&config).await.unwrap(), seat)
}

fn say(session: &Session, words: &str) {
    let (at, message) = (session.next_turn_at("default"), Message::User { text: words.into() });
    session.record("default", words, Turn { at, messages: [message].into() });
}

#[tokio::test]
async fn an_idle_session_leaves_memory_and_comes_back_whole() {
    let (_folder, store, seat) = open().await;
    let session = store.session(&seat).await.unwrap();
    ["one", "two", "three"].into_iter().for_each(|words| say(&session, words));
    session.fold(
        "default",
        &session.history("default").await.unwrap().turns[..2],
        "Counting.".into(),
    );
    let before = session.history("default").await.unwrap();
    store.flush().await.unwrap();

    store.evict_idle(Instant::now() + IDLE_TIME);
    assert_eq!(lock(&store.sessions).len(), 1, "a session in use stays");
    drop(session);
    store.evict_idle(Instant::now() + IDLE_TIME);
    assert!(lock(&store.sessions).is_empty());

    assert_eq!(store.session(&seat).await.unwrap().history("default").await.unwrap(), before);
    assert_eq!(store.database.archive(seat).await.unwrap().conversations[0].turns.len(), 3);
}

#[tokio::test]
async fn a_summary_that_comes_after_a_clear_is_dropped() {
    let (_folder, store, seat) = open().await;
    let session = store.session(&seat).await.unwrap();
    say(&session, "secret");
    let old = session.history("default").await.unwrap();
    session.clear("default");
    say(&session, "fresh");
    session.fold("default", &old.turns, "A secret.".into());
    let history = session.history("default").await.unwrap();
    assert_eq!((history.summary.as_str(), history.turns.len()), ("", 1));
}

#[tokio::test]
async fn what_cannot_be_written_is_reported_and_waits_for_room() {
    let (_folder, store, seat) = open().await;
    let run =
        async |sql| store.database.write(&[sql::Statement { sql, values: vec![] }]).await.unwrap();
    run("CREATE TRIGGER no_room BEFORE INSERT ON turns BEGIN SELECT raise(FAIL, 'no room'); END")
        .await;
    say(&store.session(&seat).await.unwrap(), "kept");
    assert!(store.flush().await.unwrap_err().to_string().contains("no room"));
    store.evict_idle(Instant::now() + IDLE_TIME);
    assert_eq!(lock(&store.sessions).len(), 1);

    run("DROP TRIGGER no_room").await;
    while store.flush().await.is_err() {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    assert_eq!(store.database.archive(seat).await.unwrap().conversations[0].turns.len(), 1);
}
