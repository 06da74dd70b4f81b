//! The built-in tools, as a model meets them. `tests/node/mcp.test.js` has the MCP client.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use axum::{Json, Router, extract::Query, http::Uri, routing::get};
use tokio::sync::Barrier;

use crate::support::*;

#[tokio::test]
async fn the_first_request_is_small_and_diagnostics_come_only_by_name() {
    let stage = Stage::new(json!({})).await;
    let request = stage.ask(&stage.join(&["Alex"]).await, "Alex", "hi", []).await;
    assert!(request.body.to_string().len() <= 8000);
    assert_eq!(request.tools()[0], "run_minecraft_command");
    assert!(
        request.tools().contains(&"mcwiki_search")
            && !request.tools().contains(&"list_available_providers")
    );

    let stage = Stage::new(json!({"tools": {"only": ["list_available_providers"]}})).await;
    let world = stage.join(&["Alex"]).await;
    let calls = Reply::calls(&[
        ("list_available_providers", json!({})),
        ("run_minecraft_command", json!({"command": "list"})),
    ]);
    let request = stage.ask(&world, "Alex", "hi", [calls]).await;
    assert_eq!(request.tools(), ["list_available_providers"]);
    assert!(request.results()[0].contains("deepseek") && request.results()[1].contains("no tool"));
    world.types("Alex", "cmd list", "Online").await;
}

#[tokio::test]
async fn the_prompt_names_only_tools_that_are_offered() {
    let both = ["run_minecraft_command", "build"];
    for only in [&both[..], &both[..1], &both[1..], &["remember"]] {
        let stage = Stage::new(json!({"tools": {"only": only}})).await;
        let seen = stage.ask(&stage.join(&["Alex"]).await, "Alex", "hi", []).await.transcript();
        let is_named = |tool| seen.contains(&format!("call {tool}."));
        assert_eq!(both.map(is_named), both.map(|it| only.contains(&it)), "{seen}");
    }
}

#[tokio::test]
async fn a_batch_runs_in_order_past_a_failure_or_not_at_all() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    let batch = |commands: Value| ("run_minecraft_commands", json!({"commands": commands}));
    let calls = [
        batch(json!(["time set noon", "give Nobody bread", "time add 5"])),
        batch(json!(["weather rain", "execute as @a run op Sam"])),
        batch(json!(["weather rain", "give @s diamnod", "data get"])),
        batch(json!(vec!["weather rain"; 21])),
        ("run_minecraft_command", json!({"command": "time query daytime"})),
    ];
    let request = stage.ask(&world, "Alex", "go", [Reply::calls(&calls)]).await;
    let expected =
        ["2. give Nobody bread: The command failed", "never allowed", "diamond", "1 to 20", "6005"];
    for (result, words) in request.results().iter().zip(expected) {
        assert!(result.contains(words), "{result}");
    }
    assert!(world.ran_by("weather").is_empty());
}

#[tokio::test]
async fn a_seldom_used_tool_is_offered_from_its_cue_on() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    for (player, question, is_offered) in [
        ("Alex", "hi", false),
        ("Alex", "Show a big TITLE", true),
        ("Alex", "thanks", true),
        ("Sam", "thanks", false),
        ("Sam", "给大家发个公告", true),
    ] {
        let request = stage.ask(&world, player, question, []).await;
        assert_eq!(request.tools().contains(&"send_title_message"), is_offered, "{question}");
        assert!(!request.tools().contains(&"send_script_event"));
    }
    for settings in [
        json!({"agent": {"system_prompt": "End with send_script_event."}}),
        json!({"tools": {"only": ["send_script_event"]}}),
    ] {
        let stage = Stage::new(settings).await;
        let request = stage.ask(&stage.join(&["Alex"]).await, "Alex", "hi", []).await;
        assert!(request.tools().contains(&"send_script_event"));
    }
}

#[tokio::test]
async fn a_guest_reads_and_messages_themselves_but_needs_a_yes_to_broadcast() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Big Sam"]).await;
    let calls = [
        ("get_player_snapshot", json!({})),
        (
            "send_colored_message",
            json!({"message": format!("\"}}]}} §k{API_KEY}"), "color": "red"}),
        ),
        ("send_title_message", json!({"title": "Hi", "subtitle": "there"})),
        ("send_script_event", json!({"content": "{}", "message_id": "mcbews:bridge_req"})),
    ];
    let request = stage.ask(&world, "Big Sam", "go", [Reply::calls(&calls)]).await;
    assert!(request.results()[0].contains(
        r#""Big Sam","location":{"x":40,"y":64,"z":0},"dimension":"overworld","facing":"south""#
    ));
    assert!(request.results()[3].contains("add-on"));
    assert!(world.lines(0).iter().any(|it| it.styled == "§c\"}]} [REDACTED]"));
    assert_eq!(world.ran_by("titleraw \"Big Sam\"").len(), 3);

    stage
        .model
        .script([Reply::call("send_game_message", json!({"message": "All", "broadcast": true}))]);
    world.types("Big Sam", "@ai shout", "Waiting").await;
    assert!(world.ran_by("tellraw @a {\"rawtext\":[{\"text\":\"§aAll").is_empty());
}

#[tokio::test]
async fn wiki_calls_run_side_by_side_and_are_cached() {
    let (both, count) = (Arc::new(Barrier::new(2)), Arc::new(AtomicUsize::new(0)));
    let asked = count.clone();
    let service = Router::new().fallback(async move |uri: Uri| {
        asked.fetch_add(1, Ordering::Relaxed);
        both.wait().await;
        let hit = json!({"title": "Bee", "url": "u", "snippet": format!("<b>{uri}</b>")});
        let page =
            json!({"title": "Bee", "content": {"markdown": format!("{uri}{}", "蜂".repeat(9000))}});
        Json(json!({"success": true, "data": {"results": [hit], "page": page}}))
    });
    let stage = Stage::new(json!({"agent": {"mcwiki_base_url": serve(service).await}})).await;
    let world = stage.join(&["Alex"]).await;
    let calls = Reply::calls(&[
        ("mcwiki_search", json!({"query": "a&b"})),
        ("mcwiki_get_page", json!({"page_name": "../x?y"})),
    ]);
    for _ in 0..2 {
        let request = stage.ask(&world, "Alex", "bees", [calls.clone()]).await;
        assert_eq!(request.results()[0], "Bee u\n/api/search?q=a%26b&limit=5");
        assert!(
            request.results()[1].contains("/api/page/..%2Fx%3Fy?")
                && request.results()[1].chars().count() < 2100
        );
    }
    assert_eq!(count.load(Ordering::Relaxed), 2);
}

/// MediaWiki's `action=parse` for a page with these headings and sections. The first is the lead.
fn mediawiki(sections: Vec<(&'static str, String)>) -> axum::routing::MethodRouter {
    get(async move |Query(query): Query<HashMap<String, String>>| {
        let asked = |key: &str| query.get(key).map_or("", String::as_str);
        let listed = sections
            .iter()
            .enumerate()
            .skip(1)
            .map(|(index, (line, _))| json!({"index": index.to_string(), "line": line}));
        Json(match (asked("action"), asked("page"), asked("prop")) {
            ("parse", "Nothing", _) => json!({"error": {"code": "missingtitle"}}),
            ("parse", title, "sections") => {
                json!({"parse": {"title": title, "sections": listed.collect::<Value>()}})
            }
            ("parse", title, "text") => {
                json!({"parse": {"title": title, "text": sections[asked("section").parse::<usize>().unwrap()].1}})
            }
            _ => json!({"error": {"code": "badvalue"}}),
        })
    })
}

#[tokio::test]
async fn a_question_about_crafting_gets_the_recipe_from_one_call() {
    let slot = |name: &str| {
        format!(
            r#"<span class="invslot"><span class="invslot-item"><a title="{name}"><img></a></span></span>"#
        )
    };
    let rows = [["Glass"; 3], ["Glass", "Nether Star", "Glass"], ["Obsidian"; 3]]
        .map(|row| format!(r#"<span class="mcui-row">{}</span>"#, row.map(slot).concat()));
    let recipe = format!(
        r#"<h3>Crafting</h3><table><tr><th>Recipe<tr><td><span class="mcui"><span class="mcui-input">{}</span><span class="mcui-output">{}</span></span></table>"#,
        rows.concat(),
        slot("Beacon")
    );
    let wiki = mediawiki(vec![
        ("", "<p>A <b>beacon</b> shines.</p>".into()),
        ("Obtaining", "<p>Mine it.</p>".repeat(999)),
        ("Crafting", recipe),
        ("<i>Powers</i>", "<p>Haste</p>".into()),
    ]);
    let base = serve(Router::new().route("/", wiki)).await;
    let stage =
        Stage::new(json!({"agent": {"mcwiki_base_url": ""}, "wiki": {"en": base, "zh": ""}})).await;
    let world = stage.join(&["Alex"]).await;
    let crafting = "### Crafting\nRecipe\n[5 Glass + 1 Nether Star + 3 Obsidian → 1 Beacon; \
        rows: Glass, Glass, Glass / Glass, Nether Star, Glass / Obsidian, Obsidian, Obsidian]";
    for (question, section, words) in [
        ("how do I craft a beacon?", None, crafting),
        ("what is a beacon?", None, "A beacon shines."),
        ("how do I craft a beacon?", Some("power"), "Haste"),
    ] {
        let call =
            Reply::call("mcwiki_get_page", json!({"page_name": "Beacon", "section": section}));
        assert_eq!(
            *stage.ask(&world, "Alex", question, [call]).await.results().last().unwrap(),
            format!("Beacon {base}/w/Beacon\n{words}\nSections: Obtaining, Crafting, Powers")
        );
    }
}

#[tokio::test]
async fn the_public_wiki_stands_in_for_the_service_in_the_players_language() {
    let wiki = |words: &str| mediawiki(vec![("", format!("<p>{words}</p>"))]);
    let base =
        serve(Router::new().route("/en", wiki("Bees fly.")).route("/zh", wiki("蜜蜂会飞。"))).await;
    let urls = json!({"en": format!("{base}/en"), "zh": format!("{base}/zh")});
    let stage = Stage::new(json!({"agent": {"mcwiki_base_url": base}, "wiki": urls})).await;
    let world = stage.join(&["Alex"]).await;
    let page = |name: &str| ("mcwiki_get_page", json!({"page_name": name}));
    let calls =
        Reply::calls(&[page("Bee"), page("Nothing"), ("mcwiki_search", json!({"query": "x"}))]);
    for (question, words) in [("bees", "Bees fly."), ("蜜蜂", "蜜蜂会飞。")] {
        let request = stage.ask(&world, "Alex", question, [calls.clone()]).await;
        for (result, words) in request.results().iter().zip([words, "no page", "cannot be reached"])
        {
            assert!(result.contains(words), "{result}");
        }
    }
}

#[tokio::test]
async fn a_wiki_that_is_off_is_not_offered_or_says_so() {
    for (zh, said) in [("", "no tool"), ("http://127.0.0.1:9", "No wiki source")] {
        let config = json!({"agent": {"mcwiki_base_url": ""}, "wiki": {"en": "", "zh": zh}});
        let stage = Stage::new(config).await;
        let calls = Reply::calls(&[("mcwiki_search", json!({"query": "bee"}))]);
        let request = stage.ask(&stage.join(&["Alex"]).await, "Alex", "bees", [calls]).await;
        assert_eq!(request.tools().contains(&"mcwiki_search"), !zh.is_empty());
        assert!(request.results()[0].contains(said), "{:?}", request.results());
    }
}
