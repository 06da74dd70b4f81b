//! How long a player who is not in memory waits, in a small store and in a large one.
//!
//! Each figure is the median time from a typed question until the model has the request.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/product/support/mod.rs"]
mod support;

use std::time::{Duration, Instant};

use sqlx::Connection;
use support::*;

const MESSAGES_EACH: u32 = 500;
const SAMPLES: u32 = 90;

/// Players `p0`, `p1` … each have 250 turns, of which 20 are live, and 100 memories.
/// The rows of different players are interleaved, as they are in a store that grew by use.
async fn fill(folder: &Folder, players: u32) {
    const NUMBERS: &str =
        "WITH RECURSIVE p(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM p WHERE n + 1 < $1),
        t(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM t WHERE i < 250)";
    let turn = json!([
        {"role": "user", "text": "How do I get from the village to the mine? ".repeat(2)},
        {"role": "assistant", "text": "沿着河向北走，看到雪山后左转。".repeat(5)},
    ]);
    let inserts = [
        "profiles SELECT 'host:Host', 'p' || n, json_object('context_off', json(iif(n % 2, 'true', 'false'))), 0 FROM p".into(),
        "conversations SELECT 'host:Host', 'p' || n, 'default', 1, 'Ways', '', 231, 500 FROM p".into(),
        format!("turns SELECT 'host:Host', 'p' || n, 'default', i, '{turn}' FROM t CROSS JOIN p"),
        "memories SELECT 'host:Host', 'p' || n, i, i, iif(i = 7, '我的基地在樱花林旁边', '第 ' || i || ' 个矿洞里有铁')
         FROM t CROSS JOIN p WHERE i <= 100".into(),
    ];
    folder.make_database().await;
    let mut database = folder.database().await;
    for insert in inserts {
        let sql = sqlx::AssertSqlSafe(format!("{NUMBERS} INSERT INTO {insert}"));
        sqlx::query(sql).bind(players).execute(&mut database).await.unwrap();
    }
    database.close().await.unwrap();
}

/// The medians for resuming and for recalling.
async fn measure(messages: u32) -> [Duration; 2] {
    let (folder, players) = (Folder::new(), messages / MESSAGES_EACH);
    fill(&folder, players).await;
    let began = Instant::now();
    let stage = Stage::in_folder(folder, json!({})).await;
    let start = began.elapsed();
    let world = stage.join(&["Host"]).await;
    let mut times = [Vec::new(), Vec::new()];
    for sample in 0..SAMPLES * 2 {
        // Odd players have context off, so their requests carry the memory alone.
        let kind = sample % 2;
        let player = format!("p{}", sample / 2 * (players / SAMPLES / 2) * 2 + kind);
        let (question, expected) =
            [("@ai go on", "雪山"), ("@ai 我的基地在哪里", "樱花林")][kind as usize];
        let typed = Instant::now();
        world.chat(&player, question);
        stage.model.has_requests(sample as usize + 1).await;
        let request = stage.model.requests().pop().unwrap();
        assert!(request.transcript().contains(expected));
        times[kind as usize].push(request.at - typed);
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    let [resume, recall] = times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    });
    let size = std::fs::metadata(stage.folder.path(DATABASE)).unwrap().len() >> 20;
    println!(
        "{messages} messages ({size} MiB): resume {resume:.2?}, recall {recall:.2?}, start {start:.2?}"
    );
    [resume, recall]
}

#[tokio::main]
async fn main() {
    let (small, large) = (measure(100_000).await, measure(1_000_000).await);
    let [resume, recall] = [0, 1].map(|kind| large[kind].div_duration_f64(small[kind]));
    println!("ten times the messages: resume {resume:.2}x, recall {recall:.2}x");
}
