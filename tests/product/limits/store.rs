//! What one player may keep, and what may wait for the database.

use sqlx::Executor;

use super::*;

#[tokio::test]
async fn conversations_are_bounded_in_name_title_and_number() {
    let scene = Scene::new(json!({})).await;
    scene.stage.ask(&scene.world, "Alex", &filler(100), []).await;
    assert_eq!(kept(&scene.types("AGENT conv list", "messages").await), 24);
    for name in [filler(65), "#1".into()] {
        scene.types(&format!("AGENT conv new {name}"), "at most 64 characters").await;
    }
    scene.types(&format!("AGENT conv new {}", filler(64)), "#2").await;
    (3..200).for_each(|_| scene.world.chat("Alex", "AGENT conv new"));
    scene.types("AGENT conv new", "#200").await;
    scene.types("AGENT conv new", "200 conversations").await;
    assert_eq!(scene.types("AGENT conv list", "Page 1 of 10").await.matches('•').count(), 20);
}

#[tokio::test]
async fn the_201st_save_is_refused_also_in_a_restore() {
    let scene = Scene::new(json!({"agent": {"max_history_turns": 1000}})).await;
    for number in 1..=200 {
        scene.types("AGENT conv clear", "empty").await;
        scene.stage.model.script([Reply::text(&format!("{number}.")).whole()]);
        scene.types("@ai count", &format!("{number}.")).await;
        scene.stage.model.forget_requests();
        scene.types("AGENT save", &format!("[s{number}]")).await;
    }
    scene.still_answers().await;
    scene.types("AGENT save", "200 saves").await;
    scene.types("AGENT conv restore s1", "200 saves").await;
    assert_eq!(scene.types("AGENT conv saved", "Page 1 of 20").await.matches("[s").count(), 10);
}

#[tokio::test]
async fn facts_are_bounded_in_length_and_number_and_few_go_with_a_question() {
    let scene = Scene::new(json!({})).await;
    let fact = |words: String| ("remember", json!({"fact": words}));
    let results = scene.calls(&[301, 300].map(|it| fact(filler(it)))).await;
    assert_has(&results[0], "1 to 300 characters");
    assert_has(&results[1], "Remembered");

    let (facts, mut results) = (names("quartz ", 1000).into_iter().map(fact), Vec::new());
    for some in facts.collect::<Vec<_>>().chunks(250) {
        results.extend(scene.calls(some).await);
    }
    assert_has(&results[998], "Remembered");
    assert_has(&results[999], "full at 1000");
    assert_has(&scene.types("AGENT memory", "Page 1 of 67").await, "quartz");
    scene.types("AGENT conv new", "#2").await;
    let request = scene.stage.ask(&scene.world, "Alex", "quartz?", []).await;
    assert_eq!(request.transcript().matches("quartz ").count(), 10);
}

#[tokio::test]
async fn a_filed_turn_is_clipped() {
    let scene = Scene::new(json!({})).await;
    scene.stage.model.script([Reply::text(&filler(500))]);
    for (session, words) in [("a", format!("quartz {}", filler(500))), ("b", "quartz".into())] {
        scene.stage.call("POST /run", question("mcbe_agent", session, &words)).await;
    }
    let recalled = scene.stage.model.requests()[1].transcript();
    assert_eq!(kept(&recalled), 400 - "quartz ".len() + 400);
}

#[tokio::test]
async fn blueprints_are_bounded_in_name_and_number() {
    let scene = Scene::new(json!({})).await;
    scene.call("build", json!({"program": "block(0,0,0,'stone')"})).await;
    let all = [vec![filler(41), filler(40)], names("hut", 100)].concat();
    let save = |name| ("blueprint", json!({"action": "save", "name": name}));
    let results = scene.calls(&all.iter().map(save).collect::<Vec<_>>()).await;
    assert_has(&results[0], "1 to 40 characters");
    assert_eq!(results.iter().filter(|it| it.starts_with("Saved")).count(), 100);
    assert_has(&results[101], "100 blueprints");
}

#[tokio::test]
async fn a_summary_and_what_it_is_made_of_fit_the_window() {
    let providers = json!({"deepseek": {"context_window": 8000}});
    let agent = json!({"compression_keep_recent_turns": 1});
    let scene = Scene::new(json!({"providers": providers, "agent": agent})).await;
    scene.stage.model.summarise_with(Reply::text(&filler(3000)).whole());
    scene.stage.ask(&scene.world, "Alex", &filler(1000), []).await;
    scene.still_answers().await;
    scene.types("AGENT conv compress", "Summarised").await;
    let request = scene.stage.model.requests().pop().unwrap().transcript();
    let message = &request[request.find("Player: ").unwrap()..request.rfind('é').unwrap()];
    assert_eq!(message.chars().count() + 1, 600);
    assert_eq!(kept(&scene.stage.ask(&scene.world, "Alex", "next", []).await.transcript()), 1000);
}

#[tokio::test]
async fn in_sqlite_a_lock_is_reported_to_callers_and_their_changes_cannot_fill_the_memory() {
    let scene = Scene::new(json!({})).await;
    let (stage, sessions) = (&scene.stage, "/apps/mcbe_agent/users/u/sessions");
    stage.call(&format!("POST {sessions}/old"), json!({})).await;
    let mut database = stage.folder.database().await;
    database.execute("BEGIN IMMEDIATE").await.unwrap();
    stage.call(&format!("POST {sessions}/new"), json!({})).await;
    stage.logs("locked").await;

    // Each is kept twice, as state and as an event.
    let change = json!({"stateDelta": {"notes": "x".repeat(1_000_000)}}).to_string();
    for _ in 0..150 {
        let request = stage.request(&format!("PATCH {sessions}/old")).bearer_auth(API_TOKEN);
        let answer = request.body(change.clone()).send().await.unwrap().text().await.unwrap();
        assert_has(&answer, "locked");
    }
    let refusal = stage.call(&format!("POST {sessions}/newer"), json!({})).await.1;
    assert_has(&refusal.to_string(), "locked");
    stage.logs("some changes were not stored").await;
    scene.still_answers().await;

    database.execute("ROLLBACK").await.unwrap();
    stage.logs("has caught up").await;
    assert_eq!(stage.call(&format!("GET {sessions}/new"), json!({})).await.0, 200);
}
