//! How time and memory grow with what is stored.
//!
//! Each time is the median time from a typed question until the model has the request.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/product/support/mod.rs"]
mod support;

use std::{
    process::Stdio,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use sqlx::Connection;
use support::*;
use tokio::io::AsyncReadExt;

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

async fn time_to_banner(folder: &Folder) -> Duration {
    let (mut serve, began) =
        (folder.command(&["serve", "--host", "127.0.0.1", "--port", "0"]), Instant::now());
    let mut server = serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    server.stdout.take().unwrap().read_u8().await.unwrap();
    began.elapsed()
}

/// The medians for resuming and for recalling.
async fn measure(messages: u32) -> [Duration; 2] {
    let (folder, players) = (Folder::new(), messages / MESSAGES_EACH);
    fill(&folder, players).await;
    let stage = Stage::in_folder(folder, json!({})).await;
    let start = time_to_banner(&stage.folder).await;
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

/// Chinese in which, as in real text, a few characters are most of it.
fn chinese(length: usize, random: &mut StdRng) -> String {
    let character = |_| char::from_u32(0x4e00 + 3000_f64.powf(random.random()) as u32).unwrap();
    (0..length).map(character).collect()
}

/// The longest question that chat takes, from a player with so many of the longest notes.
async fn recall_among(notes: u32) {
    let (folder, mut random) = (Folder::new(), StdRng::seed_from_u64(1));
    folder.make_database().await;
    let mut database = folder.database().await;
    let profile =
        r#"INSERT INTO profiles VALUES ('host:Host', 'Host', '{"context_off": true}', 0)"#;
    sqlx::query(profile).execute(&mut database).await.unwrap();
    for number in 1..=notes {
        let insert = sqlx::query("INSERT INTO memories VALUES ('host:Host', 'Host', $1, $1, $2)");
        insert.bind(number).bind(chinese(300, &mut random)).execute(&mut database).await.unwrap();
    }
    database.close().await.unwrap();
    let stage = Stage::in_folder(folder, json!({})).await;
    let (world, mut times) = (stage.join(&["Host"]).await, Vec::new());
    for _ in 0..21 {
        let (question, typed) = (chinese(4000, &mut random), Instant::now());
        times.push(stage.ask(&world, "Host", &question, []).await.at - typed);
    }
    times.sort();
    println!("{notes} notes: {:.2?}", times[times.len() / 2]);
}

/// The server's peak memory, as Linux tells it, before and after one session is read over REST.
async fn read_session_of(turns: u32) {
    let folder = Folder::new();
    folder.make_database().await;
    let mut database = folder.database().await;
    let entry = json!({"id": "e", "invocation": "i", "replied": {"text": "沿着河向北走。".repeat(20), "calls": [], "usage": null}});
    let inserts = "INSERT INTO app_sessions VALUES ('app:mcbe_agent', 'u', 's', 1);
        WITH RECURSIVE t(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM t WHERE i < $1)
        INSERT INTO app_entries SELECT 'app:mcbe_agent', 'u', 's', i, json_set($2, '$.at', i) FROM t";
    sqlx::query(inserts)
        .bind(turns * 2)
        .bind(entry.to_string())
        .execute(&mut database)
        .await
        .unwrap();
    database.close().await.unwrap();
    let stage = Stage::in_folder(folder, json!({})).await;
    let peak = || {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", stage.server.id().unwrap()))
                .unwrap();
        status
            .split_once("VmHWM:")
            .unwrap()
            .1
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<f64>()
            .unwrap()
            / 1024.0
    };
    let before = peak();
    let session = stage.call("GET /apps/mcbe_agent/users/u/sessions/s", Value::Null).await.1;
    assert_eq!(session["events"].as_array().unwrap().len(), turns as usize * 2);
    println!("a session of {turns} turns: {before:.1} MiB before, {:.1} MiB at most", peak());
}

#[tokio::main]
async fn main() {
    let (small, large) = (measure(100_000).await, measure(1_000_000).await);
    let [resume, recall] = [0, 1].map(|kind| large[kind].div_duration_f64(small[kind]));
    println!("ten times the messages: resume {resume:.2}x, recall {recall:.2}x");
    for notes in [0, 100, 1000] {
        recall_among(notes).await;
    }
    for turns in [1000, 10_000, 100_000] {
        read_session_of(turns).await;
    }
}
