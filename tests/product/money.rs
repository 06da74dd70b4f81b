//! Every model request is booked, at the price of its moment.

use crate::support::*;

async fn total(stage: &Stage) -> Value {
    serde_json::from_str::<Value>(&stage.folder.run(&["usage", "--json"]).await.1).unwrap()["total"]
        .take()
}

#[tokio::test]
async fn one_guest_leaves_the_day_to_the_others_also_after_a_restart() {
    let mut stage =
        Stage::new(json!({"prices": {"deepseek-flash": {"input": 200, "output": 200}}})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage.model.script(vec![Reply::run("list"); 3]);
    world.types("Sam", "@ai go", "used up: one guest's part of the server's $5").await;
    stage.restart().await;
    let world = stage.join(&["Alex", "Sam", "Kim"]).await;
    world.types("Sam", "@ai more", "used up").await;
    stage.ask(&world, "Kim", "hi", []).await;
    stage.ask(&world, "Alex", "hi", []).await;
}

#[tokio::test]
async fn a_price_comes_from_the_list_and_a_new_one_leaves_the_past_alone() {
    let listed = json!({"acme": {"models": {"closed": {"limit": {"context": 99_000}, "cost": {"input": 1000, "output": 2000}}}}});
    let metadata = json!({"enabled": true, "source_url": serve_json("/", listed).await});
    let mut stage = Stage::new(
        json!({"model_metadata": metadata, "providers": {"deepseek": {"model": "closed"}}}),
    )
    .await;
    eventually(
        || "the list".into(),
        || stage.folder.read("data/model_metadata_cache.json").contains("closed"),
    )
    .await;
    stage.ask(&stage.join(&["Alex"]).await, "Alex", "hi", []).await;
    stage.has_stored(LAST_WORDS).await;
    assert_eq!(total(&stage).await["cost"], 1.2);

    let mut config: Value = serde_json::from_str(&stage.folder.read("config.json")).unwrap();
    config["prices"] = json!({"closed": {"input": 0, "output": 0}});
    stage.folder.write("config.json", config.to_string());
    stage.restart().await;
    stage.join(&["Alex"]).await.types("Alex", "AGENT usage", "spent $1.2000").await;
    assert_eq!(total(&stage).await["cost"], 1.2);
}

#[tokio::test]
async fn retries_a_stopped_summary_and_the_verbs_are_booked() {
    let stage = Stage::new(json!({"agent": {"compression_keep_recent_turns": 0}})).await;
    let world = stage.join(&["Alex"]).await;
    let cut = Reply::deltas([json!({"content": "Hm"})]);
    stage.ask(&world, "Alex", "hi", [Reply::status(500, ""), cut, Reply::run("list")]).await;
    stage.model.summarise_with(Reply::hanging("So"));
    world.chat("Alex", "AGENT conv compress");
    stage.model.has_requests(5).await;
    world.types("Alex", "AGENT stop", "Stopped").await;
    stage.has_stored("\"turn\": 0").await;
    stage.model.summarise_with(Reply::text("OK"));
    for verb in
        [&["test-provider"][..], &["runtime-harness", "analyze"], &["eval", "--only", "night"]]
    {
        let before = stage.model.requests().len();
        let (succeeded, said) = stage.folder.run(verb).await;
        assert!(succeeded && stage.model.requests().len() > before, "{said}");
        assert_eq!(total(&stage).await["requests"], stage.model.requests().len(), "{verb:?}");
    }
}

#[tokio::test]
async fn the_days_cap_holds_for_eval_too() {
    let stage =
        Stage::new(json!({"prices": {"deepseek-flash": {"input": 9000, "output": 0}}})).await;
    assert!(stage.folder.run(&["test-provider"]).await.0);
    let (succeeded, said) = stage.folder.run(&["eval"]).await;
    assert!(!succeeded && said.contains("used up") && stage.model.requests().len() == 1, "{said}");
}
