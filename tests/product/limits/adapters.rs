//! Adapters, their bots and skills. `adapters.rs` of the product tests has the 11th connection.

use super::{api::flood, *};
use crate::adapters::Adapter;

async fn scene_in(folder: Folder) -> Scene {
    let adapters = json!({"port": 0, "token": "shared-token", "permissions": {"admins": ["Kim"]}});
    Scene::in_folder(folder, json!({"adapters": adapters})).await
}

/// Kim asks the first bot, and the model gets this request last.
async fn ask(scene: &Scene, adapter: &mut Adapter, replies: impl Into<Vec<Reply>>) -> Request {
    scene.stage.model.script(replies);
    adapter.event("player_chat", "Kim", "@bot1 go").await;
    adapter.next(LAST_WORDS).await;
    scene.stage.model.requests().pop().unwrap()
}

async fn add_tools(adapter: &mut Adapter, tools: Value) -> Value {
    let params = json!({"mode": "merge", "tools": tools});
    adapter.send(json!({"id": 3, "method": "update_tools", "params": params})).await;
    adapter.next("registered_count").await["result"]["data"]["registered_count"].take()
}

#[tokio::test]
async fn a_long_line_or_id_ends_in_a_refusal() {
    let scene = scene_in(Folder::new()).await;
    let handshake = async |changes| Adapter::connect(&scene.stage).await.handshake(changes).await;
    assert_eq!(handshake(json!({"more": "x".repeat(16 << 10)})).await, Value::Null);
    assert_eq!(handshake(json!({"instance_id": "x".repeat(65)})).await["error"]["code"], -32602);
    assert_eq!(handshake(json!({"instance_id": "x".repeat(64)})).await["result"]["success"], true);

    flood(Adapter::join(&scene.stage).await.0.get_mut(), "", "x").await;
    scene.stage.logs("a line is longer than 1048576 bytes").await;
    scene.still_answers().await;
}

#[tokio::test]
async fn tools_are_bounded_in_number_description_and_schema() {
    let scene = scene_in(Folder::new()).await;
    let mut adapter = Adapter::join(&scene.stage).await;
    let references = json!({"enum": vec![0; 4000], "anyOf": vec![json!({"$ref": "#"}); 500]});
    let mut tools = vec![
        json!({"name": "long", "description": filler(9999)}),
        json!({"name": "large", "input_schema": {"description": "x".repeat(16 << 10)}}),
        json!({"name": "fractal", "input_schema": references}),
    ];
    tools.extend(names("tool", 5000).iter().map(|it| json!({"name": it})));
    assert_eq!(add_tools(&mut adapter, tools.into()).await, 64);
    let request = ask(&scene, &mut adapter, []).await;
    assert!(request.tools().contains(&"fractal") && !request.tools().contains(&"large"));
    assert_eq!(kept(&request.body.to_string()), 1000);
}

#[tokio::test]
async fn calls_results_and_answers_are_bounded() {
    let scene = scene_in(Folder::new()).await;
    let mut adapter = Adapter::join(&scene.stage).await;
    let patient = json!([{"name": "wait", "category": "perception", "execution": {"timeout_max_ms": u64::MAX}}]);
    add_tools(&mut adapter, patient).await;
    let batch = |count| {
        Reply::call("run_tools_in_order", json!({"calls": vec![json!({"tool": "look"}); count]}))
    };
    for (reply, words) in [
        (Reply::call("look", json!({"at": filler(1000)})), "under 2000 bytes"),
        (batch(11), "1 to 10"),
    ] {
        assert_has(ask(&scene, &mut adapter, [reply]).await.results()[0], words);
    }

    scene.stage.model.script([
        Reply::call("wait", json!({})),
        batch(2),
        Reply::ending(&filler(200)),
    ]);
    adapter.event("player_chat", "Kim", "@bot1 go").await;
    let call = adapter.next("\"tool_name\":\"wait\"").await;
    assert_eq!(call["params"]["timeout_ms"], 300_000);
    adapter.answer(&call, json!({"success": true})).await;
    let call = adapter.next("tool_call_batch").await;
    adapter.answer(&call, json!(vec![json!({"success": true, "data": filler(9999)}); 2])).await;
    let piece = adapter.next(&filler(1)).await["params"]["parameters"]["message"].take();
    assert!((1..=180).contains(&kept(piece.as_str().unwrap())), "{piece}");
    assert_eq!(kept(scene.stage.model.requests().pop().unwrap().results()[1]), 2 * 400);
}

#[tokio::test]
async fn bots_players_and_their_news_are_bounded() {
    let scene = scene_in(Folder::new()).await;
    let mut adapter = Adapter::join(&scene.stage).await;
    for (kind, names) in [("bot_spawn", names("Robot", 99)), ("player_join", names("Fan", 999))] {
        for name in names {
            adapter.event(kind, &name, "").await;
        }
    }
    for kind in names("hurt", 9) {
        adapter.event(&kind, "Robot000", "").await;
    }
    for report in
        [json!({"inventory_summary": filler(3000), "food": 7}), json!({"food": filler(4000)})]
    {
        let mut params = json!({"bot_id": "Robot000"});
        merge(&mut params, report);
        adapter.send(json!({"method": "status_report", "params": params})).await;
    }
    let seen = ask(&scene, &mut adapter, []).await.transcript();
    let state = seen.split_once("Your body now: ").unwrap().1.trim_end();
    assert!(state.contains("food 7") && state.chars().count() == 1500 + 1, "{state}");
    assert!(state.contains("hurt008") && state.matches("hurt").count() == 3, "{state}");

    let worlds = crate::api::call_tool(&scene.stage, "list_worlds", json!({})).await.1;
    assert_eq!(worlds.matches("Fan").count(), 500, "{worlds:.500}");
    adapter.event("player_chat", "Kim", "@Robot032 ignored").await;
    adapter.event("player_chat", "Kim", "@Robot031 last").await;
    adapter.next(LAST_WORDS).await;
    assert_eq!(scene.stage.model.requests().len(), 2);
}

#[tokio::test]
async fn skills_are_bounded_from_files_and_from_a_player() {
    let folder = Folder::new();
    let write = |place: &str, name: &str, description: &str, actions: usize| {
        let steps = json!([{"actions": vec!["look"; actions]}]);
        let skill = json!({"name": name, "description": description, "action_sequences": steps});
        folder.write(&format!("skills/{place}/skill.json"), skill.to_string());
    };
    write("a", &"n".repeat(41), "", 1);
    write("b", "busy", "", 51);
    write("c", "wordy", &filler(999), 50);
    names("filed", 30).iter().for_each(|it| write(it, it, "", 1));
    let scene = scene_in(folder).await;
    let mut adapter = Adapter::join(&scene.stage).await;
    scene.stage.model.script([Reply::call("look", json!({}))]);
    adapter.event("player_chat", "Kim", "@bot1 look").await;
    let call = adapter.next("\"tool_name\":\"look\"").await;
    adapter.answer(&call, json!({"success": true})).await;
    adapter.next(LAST_WORDS).await;
    let seen = scene.stage.model.requests()[0].transcript();
    assert_eq!((kept(&seen), seen.matches("filed0").count()), (150, 19));
    assert!(!seen.contains("nnn") && !seen.contains("busy ("));

    let own = names("own", 20).into_iter().map(|it| (it, "Saved"));
    let all =
        [(filler(41), "1 to 40")].into_iter().chain(own).chain([("more".into(), "20 skills")]);
    for (name, words) in all {
        adapter.event("player_chat", "Kim", &format!("AGENT skill save {name}")).await;
        assert_ne!(adapter.next(words).await, Value::Null);
    }
}

#[tokio::test]
async fn after_a_flood_of_chat_a_question_is_answered() {
    let scene = scene_in(Folder::new()).await;
    let mut adapter = Adapter::join(&scene.stage).await;
    let talk = "x".repeat(4000);
    for _ in 0..2000 {
        adapter.event("player_chat", "Sam", &talk).await;
    }
    // A question sent within the flood may be dropped with it.
    add_tools(&mut adapter, json!([])).await;
    scene.still_answers().await;
    assert_eq!(ask(&scene, &mut adapter, []).await.last_word(), "go");
}
