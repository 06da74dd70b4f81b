//! What add-ons send up, and what their panels are sent.

use mcbe_agent::sim::Options;

use super::*;
use crate::addon::{
    legacy::{events, prove, whisper},
    pack::Pack,
};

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
    prove(&world, TOOL_PLAYER, "MCBEAI|RESP", "mcbeai:bridge_request").await;

    let frames = events(&world, "mcbeai:ai_resp", 2).await[1]["n"].as_u64().unwrap() as usize;
    assert_eq!(kept(&json!(events(&world, "mcbeai:ai_resp", 1 + frames).await).to_string()), 4000);
    assert_eq!(scene.stage.model.requests()[0].last_word(), "largest");
}

/// An add-on that sends its pages and never takes a part.
struct DeafAddon {
    world: World,
    /// Each with its offset, since a poll may ask for one again.
    pages: Vec<(usize, String)>,
}

impl DeafAddon {
    async fn join(scene: &Scene) -> Self {
        let mut options = Options::with_players(&["Kim"]);
        options.has_addon = true;
        Self { world: World::connect(&scene.stage.address, options).await, pages: Vec::new() }
    }

    fn send(&mut self, page: String) {
        let offset = self.pages.iter().map(|(_, page)| page.len()).sum();
        self.pages.push((offset, page));
    }

    async fn answers_until(&self, holds: impl Fn() -> bool) {
        let answer_commands = || {
            for (id, line) in self.world.take_addon_commands() {
                let offset = line.rsplit(' ').next().unwrap().parse().unwrap_or(0);
                let data = self.pages.iter().find(|it| it.0 == offset).map_or("", |it| &it.1);
                let page = json!({"version": 1, "world": "w", "run": "r", "next": 0, "offset": offset, "data": data, "more": false});
                self.world.answer(&id, json!({"statusCode": 0, "statusMessage": page.to_string()}));
            }
            holds()
        };
        eventually(|| format!("more than {}", self.world.screen("Kim")), answer_commands).await;
    }
}

fn from_panel(action: &str, words: &str) -> String {
    json!({"action": action, "player": "Kim", "text": words}).to_string()
}

#[tokio::test]
async fn an_endless_message_of_the_addon_is_dropped() {
    let scene = Scene::new(json!({})).await;
    let (model, mut addon) = (&scene.stage.model, DeafAddon::join(&scene).await);
    addon.send(from_panel("ask", "dropped") + &" ".repeat(129 << 10));
    addon.send(format!("\n{}\n", from_panel("ask", "taken")));
    addon.answers_until(|| !model.requests().is_empty()).await;
    assert_eq!(model.requests()[0].last_word(), "taken");
}

#[tokio::test]
async fn a_call_is_not_queued_behind_512_parts() {
    let scene = Scene::new(json!({})).await;
    let (model, mut addon) = (&scene.stage.model, DeafAddon::join(&scene).await);
    let lines = json!({"content": "A line for the panel.\n".repeat(512) + LAST_WORDS});
    model.script([
        Reply::deltas([lines]).finish("stop").whole(),
        Reply::call("get_look_block", json!({})),
    ]);
    addon.send(format!("{}\n{}\n", from_panel("open", ""), from_panel("ask", "talk")));
    addon.answers_until(|| addon.world.screen("Kim").contains(LAST_WORDS)).await;

    addon.send(from_panel("ask", "look") + "\n");
    let result = || Some(model.requests().last()?.results().first()?.to_string());
    addon.answers_until(|| result().is_some()).await;
    assert_has(&result().unwrap(), "did not answer");
    assert!(!result().unwrap().contains("Outcome unknown"));
}

#[tokio::test]
async fn a_panel_shows_the_newest_turns_clipped_and_the_newest_lines() {
    let scene = Scene::new(json!({})).await;
    let pack = Pack::join(&scene.stage, &["Kim"], &[]).await;
    for question in names("question", 5).into_iter().chain([filler(200)]) {
        let answer = Reply::ending(&"ü".repeat(400)).whole();
        scene.stage.ask(&pack.world, "Kim", &question, [answer]).await;
    }
    pack.call("command", json!(["Kim", "mcbeagent:ai"]));
    pack.shows("Kim", "question004").await;
    let screen = pack.call("screen", json!(["Kim"]));
    assert!(screen.contains("question001") && !screen.contains("question000"), "{screen}");
    assert_eq!([kept(&screen), screen.matches('ü').count()], [100, 5 * 300]);

    scene.stage.model.script([Reply::ending(&names("line", 40).join(".\n")).whole()]);
    pack.world.chat("Kim", "@ai count");
    pack.shows("Kim", "line039").await;
    let screen = pack.call("screen", json!(["Kim"]));
    assert!(screen.contains("line015") && !screen.contains("line009"), "{screen}");
}
