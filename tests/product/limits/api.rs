//! The listener, and callers over HTTP.

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use super::*;
use crate::api::call_tool;

/// Writes `start` and then `words` until the server hangs up.
pub async fn flood(socket: &mut TcpStream, start: &str, words: &str) {
    socket.write_all(start.as_bytes()).await.unwrap();
    let mut chunks = endless(words);
    let writing = async { while socket.write_all(&chunks.next().await.unwrap()).await.is_ok() {} };
    tokio::time::timeout(std::time::Duration::from_secs(30), writing).await.expect("a hang-up");
}

#[tokio::test]
async fn an_endless_head_or_body_ends_the_connection() {
    let scene = Scene::new(json!({})).await;
    let connect = async || TcpStream::connect(scene.stage.bare_address()).await.unwrap();
    flood(&mut connect().await, "GET /health HTTP/1.1\r\nx: ", "x").await;
    for path in ["/run", "/mcp", "/", "/dashboard/login"] {
        let head = format!(
            "POST {path} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {API_TOKEN}\r\n\
             content-type: application/json\r\ncontent-length: {}\r\n\r\n",
            1_u64 << 40
        );
        flood(&mut connect().await, &head, " ").await;
    }

    let (mut socket, mut answer) = (connect().await, [0; 12]);
    let head = format!("GET /health HTTP/1.1\r\nx: {}\r\n\r\n", "x".repeat(16_000));
    socket.write_all(head.as_bytes()).await.unwrap();
    socket.read_exact(&mut answer).await.unwrap();
    assert_eq!(&answer, b"HTTP/1.1 200");
    scene.still_answers().await;
}

#[tokio::test]
#[ignore = "needs room for 1,100 open files"]
async fn strangers_on_every_connection_take_little_memory_and_hold_up_nobody() {
    let scene = Scene::new(json!({})).await;
    let send = async |request: &str| {
        let mut socket = TcpStream::connect(scene.stage.bare_address()).await.unwrap();
        let _ = socket.write_all(request.as_bytes()).await;
        socket
    };
    let login = |bytes: usize| {
        let head = "POST /dashboard/login HTTP/1.1\r\ncontent-type: application/json";
        format!("{head}\r\ncontent-length: {}\r\n\r\n{}", bytes + 1, " ".repeat(bytes))
    };
    let mut strangers = Vec::new();
    for request in [login(1_000_000), login(4000)] {
        strangers.clear();
        for _ in 0..1024 {
            strangers.push(send(&request).await);
        }
    }
    let (mut late, mut answer) = (send("GET /health HTTP/1.1\r\n\r\n").await, [0; 12]);
    scene.still_answers().await;
    late.read_exact(&mut answer).await.unwrap();
    assert_eq!(&answer, b"HTTP/1.1 200");
}

#[tokio::test]
async fn each_part_of_a_run_passes_at_its_limit_and_is_refused_past_it() {
    let scene = Scene::new(json!({})).await;
    type Part = fn(String) -> Value;
    let cases: [(usize, Part); 4] = [
        (200_000, |it| json!({"newMessage": {"parts": [{"text": it}]}})),
        (64, |it| json!({"userId": it})),
        (128, |it| json!({"session_id": it})),
        (1024, |it| json!({"stateDelta": {it: 1}})),
    ];
    for (most, part) in cases {
        let run = async |length| {
            let mut body = question("mcbe_agent", &most.to_string(), "hi");
            merge(&mut body, part("x".repeat(length)));
            scene.stage.call("POST /run", body).await
        };
        let (status, refusal) = run(most + 1).await;
        assert_eq!(status, 400);
        assert_has(&refusal.to_string(), &format!(" {most} "));
        assert_eq!(run(most).await.0, 200);
    }
}

#[tokio::test]
async fn a2a_keeps_500_tasks_and_pages_them() {
    let scene = Scene::new(json!({})).await;
    scene.stage.model.reply_by(|_| Reply::raw("").finish("stop").whole());
    let (client, url) = (http(), format!("http://{}/", scene.stage.bare_address()));
    let rpc = async |method: &str, params: Value| {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let request = client.post(&url).bearer_auth(API_TOKEN).header("a2a-version", "1.0");
        request.json(&body).send().await.unwrap().json::<Value>().await.unwrap()
    };
    let send = async |words: &str| {
        let message = json!({"messageId": "m", "role": "ROLE_USER", "parts": [{"text": words}]});
        rpc("SendMessage", json!({"message": message})).await["result"]["task"].take()
    };
    let first = send(&filler(5000)).await;
    assert_eq!(kept(&first["history"].to_string()), 4000);
    stream::iter(0..500).for_each_concurrent(8, async |_| _ = send("hi").await).await;
    assert_eq!(rpc("GetTask", json!({"id": first["id"]})).await["error"]["code"], -32001);
    for (params, length) in [(json!({}), 50), (json!({"pageSize": 1000}), 100)] {
        let page = rpc("ListTasks", params).await["result"].take();
        assert_eq!(page["tasks"].as_array().unwrap().len(), length);
        assert!(page["totalSize"] == 500 && page["nextPageToken"] != "");
    }
}

#[tokio::test]
async fn a_list_of_worlds_has_50() {
    let scene = Scene::new(json!({})).await;
    let mut worlds = Vec::new();
    for host in names("Host", 51) {
        worlds.push(Scene::join(&scene.stage, &[host]).await);
    }
    let listed = call_tool(&scene.stage, "list_worlds", json!({})).await.1;
    assert_eq!(listed.matches("\"players\"").count(), 50);
}
