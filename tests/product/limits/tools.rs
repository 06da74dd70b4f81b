//! The built-in tools, the wiki, and what is shown and audited of a call.

use std::sync::{Arc, Mutex};

use axum::{Json, Router, extract::Path, routing::get};

use super::*;
use crate::observe::{AUDIT, lines};

#[tokio::test]
async fn oversized_arguments_are_refused() {
    let scene = Scene::new(json!({"wiki": {"en": "http://127.0.0.1:9"}})).await;
    let huge = "word ".repeat(100_000);
    let cases = [
        ("run_minecraft_command", json!({"command": format!("say {huge}")}), "too long"),
        ("send_game_message", json!({"message": huge}), "too long"),
        ("mcwiki_search", json!({"query": filler(201)}), "1 to 200 characters"),
        ("mcwiki_get_page", json!({"page_name": huge}), "1 to 200 characters"),
    ];
    for (tool, arguments, words) in cases {
        assert_has(&scene.call(tool, arguments).await, words);
        scene.types("AGENT conv clear", "empty").await;
    }
    assert!(scene.world.ran_by("say").is_empty());
}

#[tokio::test]
async fn a_call_is_clipped_in_chat_in_a_batchs_report_and_in_the_audit() {
    let scene = Scene::new(json!({"agent": {"tool_response_verbose": true}})).await;
    scene.types("AGENT approve always", "at once").await;
    let commands = json!({"commands": ["x".repeat(300), "list"]});
    let report = scene.call("run_minecraft_commands", commands).await;
    let (shown, result) = report.lines().next().unwrap().split_once(": ").expect(&report);

    assert_eq!([shown, result].map(|it| it.chars().count()), ["1. ".len() + 40 + 1, 160 + 1]);

    let fact = json!({"fact": filler(300)});
    scene.stage.model.script([Reply::call("remember", fact)]);
    let screen = scene.types("@ai go", LAST_WORDS).await;
    assert_eq!(kept(&screen), 120 - "Remember: ".len() + 80 - "Remembered: ".len());

    let program = format!("// {}", filler(5000));
    let arguments = json!({"program": program, "name": filler(500), "more": vec![0; 500]});
    scene.call("build", arguments).await;
    let audit = lines(&scene.stage, AUDIT, "\"build\"").await;
    let recorded = &audit[2]["parameters"];
    assert_eq!(kept(&recorded["program"].to_string()), 4000 - "// ".len(), "{}", audit[2]);
    assert_eq!(kept(&recorded["name"].to_string()), 120);
    assert_eq!(recorded["more"].as_array().unwrap().len(), 40);
}

#[tokio::test]
async fn a_wikis_answers_are_bounded_and_so_is_their_cache() {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let noted = asked.clone();
    let page = async move |Path(name): Path<String>| {
        noted.lock().unwrap().push(name);
        let content = json!({"markdown": filler(750_000)});
        Json(json!({"success": true, "data": {"page": {"content": content}}}))
    };
    let hits =
        json!({"success": true, "data": {"results": vec![json!({"snippet": filler(999)}); 99]}});
    let wiki = Router::new()
        .route("/api/search", get(async || Json(hits)))
        .route("/api/page/endless", get(async || endless_body("[", "0,")))
        .route("/api/page/{name}", get(page));
    let scene = Scene::new(json!({"agent": {"mcwiki_base_url": serve(wiki).await}})).await;
    let read = async |name: &str| {
        scene.call("mcwiki_get_page", json!({"page_name": name, "max_chars": 1_000_000})).await
    };

    let found = scene.call("mcwiki_search", json!({"query": "q".repeat(200), "limit": 99})).await;
    assert_eq!(kept(&found), 10 * 150);
    assert_has(&read("endless").await, "larger than 2 MiB");
    // The cache holds two of these pages.
    for name in ["a", "b", "a", "c", "b", "a"] {
        assert_eq!(kept(&read(name).await), 3500);
    }
    assert_eq!(*asked.lock().unwrap(), ["a", "b", "c", "a"]);
}
