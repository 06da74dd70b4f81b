//! What the brain does for any body: progress, stopping, roles and skills.

use crate::{adapters::Adapter, support::*};

async fn start(folder: Folder) -> (Stage, Adapter) {
    let adapters = json!({"port": 0, "token": "shared-token", "permissions": {"admins": ["Kim"]}});
    let stage = Stage::in_folder(folder, json!({"adapters": adapters})).await;
    let mut body = Adapter::join(&stage).await;
    let walk = json!([{"name": "Walk", "category": "movement"}]);
    body.send(json!({"method": "update_tools", "params": {"mode": "merge", "tools": walk}})).await;
    body.event("bot_online", "AIPlayer1", "").await;
    body.event("bot_online", "AIPlayer2", "").await;
    (stage, body)
}

#[tokio::test]
async fn two_bots_work_for_a_guest_at_once_and_each_is_stopped_by_itself() {
    let (stage, mut body) = start(Folder::new()).await;
    let mut calls = Vec::new();
    for bot in ["@bot1", "@bot2"] {
        stage.model.script([Reply::call("walk", json!({}))]);
        body.event("player_chat", "Sam", &format!("{bot} walk")).await;
        calls.push(body.next("\"tool_name\":\"Walk\"").await);
    }
    assert_eq!(calls[1]["params"]["bot_id"], "AIPlayer2");
    let progress = json!({"id": calls[1]["id"], "phase": "fleeing", "threat": "zombie"});
    body.send(json!({"method": "progress", "params": progress})).await;
    assert_eq!(body.next("Running from a zombie").await["params"]["bot_id"], "AIPlayer2");

    body.event("player_chat", "Robin", "@bot1 stop").await;
    body.next("orders from Sam").await;
    body.event("player_chat", "Kim", "@bot1 stop").await;
    assert_eq!(body.next("\"cancel\"").await["params"]["id"], calls[0]["id"]);
    body.answer(&calls[1], json!({"success": true})).await;
    body.next(LAST_WORDS).await;
    assert_eq!(stage.model.requests().len(), 3);
    body.event("player_chat", "Sam", "AGENT stop").await;
    body.next("\"halt\"").await;
}

#[tokio::test]
async fn skills_are_saved_loaded_offered_and_deleted() {
    let folder = Folder::new();
    let file = |name: &str, action: &str| {
        format!(
            "\u{feff}{}",
            json!({"name": name, "description": "d", "sub_actions_seq": [{"step": 4, "actions": [action]}]})
        )
    };
    folder.write("skills/a/skill.json", file("stroll", "walk"));
    folder.write("skills/b/skill.json", file("fly", "Fly"));
    folder.write("skills/c/skill.json", file("../up", "walk"));
    let (mut stage, mut body) = start(folder).await;
    body.event("player_chat", "Kim", "AGENT skill save none").await;
    body.next("No companion has finished").await;
    for (question, success) in [("dig a hole", true), ("dig bedrock", false)] {
        stage.model.script([Reply::calls(&[("Walk", json!({})), ("dig", json!({}))])]);
        body.event("player_chat", "Kim", &format!("@bot2 {question}")).await;
        for (tool, success) in [("Walk", true), ("dig", success)] {
            let call = body.next(&format!("\"tool_name\":\"{tool}\"")).await;
            body.answer(&call, json!({"success": success})).await;
        }
        body.next(LAST_WORDS).await;
    }
    body.send(json!({"method": "save_skill", "params": {"bot_id": "AIPlayer2", "name": "挖坑"}}))
        .await;
    body.next("Saved 挖坑: Walk, dig").await;
    stage.has_stored("挖坑").await;
    stage.restart().await;

    let mut body = Adapter::join(&stage).await;
    body.send(
        json!({"method": "update_tools", "params": {"mode": "merge", "tools": [{"name": "Walk"}]}}),
    )
    .await;
    body.event("player_chat", "Kim", "@bot1 again").await;
    body.next(LAST_WORDS).await;
    let request = stage.model.requests().pop().unwrap().body.to_string();
    assert!(
        request.contains("replies:\\nstroll (d): Walk\\n挖坑 (dig a hole): Walk, dig\\nAnswer"),
        "{request}"
    );
    assert!(stage.logs("skill.json").await.contains("Fly"));
    for answer in ["is deleted", "no skill named"] {
        body.event("player_chat", "Kim", "AGENT skill delete 挖坑").await;
        body.next(answer).await;
    }
}
