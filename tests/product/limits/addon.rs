//! What add-ons send up, and what their panels are sent.

use mcbe_agent::sim::Options;

use super::*;
use crate::addon::legacy::{events, whisper};

const TOOL_PLAYER: &str = "MCBEAI_TOOL";

#[tokio::test]
async fn the_python_addons_messages_are_bounded_both_ways() {
    let delays = json!({"ai_resp": 0.001, "ai_resp_prelude": 0.001});
    let scene = Scene::new(json!({"flow_control": {"chunk_delays": delays}})).await;
    let world = Scene::join(&scene.stage, &["Kim", TOOL_PLAYER]).await;
    // The first chunk has the question, which is its id. The others are blank.
    let send = |id: &str, chunks: std::ops::RangeInclusive<usize>, total: usize, width: usize| {
        for index in chunks {
            let text = json!({"player": "Kim", "message": id}).to_string();
            let text = if index == 1 { &text } else { "" };
            let chunk = format!("{id}|{index}/{total}|{text}");
            whisper(&world, TOOL_PLAYER, &format!("MCBEAI|UI_CHAT|{chunk:<width$}"));
        }
    };
    scene.stage.model.script([Reply::text(&filler(5000)).whole()]);
    send("many", 1..=65, 65, 0);
    send("wide", 1..=1, 1, 1025);
    names("open", 17).iter().for_each(|id| send(id, 1..=1, 2, 0));
    send("open000", 2..=2, 2, 0);
    send("largest", 1..=64, 64, 1024);

    let frames = events(&world, "mcbeai:ai_resp", 2).await[1]["n"].as_u64().unwrap() as usize;
    assert_eq!(kept(&json!(events(&world, "mcbeai:ai_resp", 1 + frames).await).to_string()), 4000);
    assert_eq!(scene.stage.model.requests()[0].last_word(), "largest");
}

#[tokio::test]
async fn an_endless_message_of_the_addon_is_dropped() {
    let scene = Scene::new(json!({})).await;
    let mut options = Options::with_players(&["Kim"]);
    options.has_addon = true;
    let world = World::connect(&scene.stage.address, options).await;
    let ask = |words: &str| json!({"action": "ask", "player": "Kim", "text": words}).to_string();
    let padding = " ".repeat(129 << 10);
    let (mut pages, mut offset) =
        ([ask("dropped") + &padding, format!("\n{}\n", ask("taken"))].into_iter(), 0);
    let mut answer_polls = || {
        for (id, _) in world.take_addon_commands().iter().filter(|it| it.1.contains(":ailink")) {
            let data = pages.next().unwrap_or_default();
            let page = json!({"version": 1, "world": "w", "run": "r", "next": 0, "offset": offset, "data": data, "more": false});
            offset += data.len();
            let header = json!({"messagePurpose": "commandResponse", "requestId": id});
            let body = json!({"statusCode": 0, "statusMessage": page.to_string()});
            world.send_raw(&json!({"header": header, "body": body}).to_string());
        }
        !scene.stage.model.requests().is_empty()
    };
    eventually(|| "a question".into(), &mut answer_polls).await;
    assert_eq!(scene.stage.model.requests()[0].last_word(), "taken");
}
