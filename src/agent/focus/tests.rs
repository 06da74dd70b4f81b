//! Tests of the tools that a small model is offered.

use serde_json::json;

use super::*;
use crate::{model::failure, tools::Registry};

fn built_in(names: &[&str]) -> Vec<ToolSpec> {
    let registry = Registry::new();
    names.iter().map(|it| registry.spec(it).expect(it).clone()).collect()
}

fn all_tools() -> Vec<ToolSpec> {
    built_in(
        &PRIMERS.iter().map(|it| it.tool).chain([COMMAND, "send_game_message"]).collect::<Vec<_>>(),
    )
}

fn focus_on(line: &str) -> Focus {
    Focus::on(line, &History::default(), all_tools(), false).0
}

/// The tools that may be called now, with a `!` if one of them must be.
fn choices(focus: &Focus) -> String {
    let callable = focus.offered.iter().filter(|it| !focus.guide.withdrawn.contains(it));
    callable
        .map(String::as_str)
        .chain(focus.guide.must_call.then_some("!"))
        .collect::<Vec<_>>()
        .join(" ")
}

fn after_round(focus: &mut Focus, tool: &str, error: Option<ToolError>) -> String {
    let call = ToolCall { name: tool.into(), ..ToolCall::default() };
    focus.note_round("", &[call], &[CallOutcome { has_changed: error.is_none(), error }]);
    choices(focus)
}

#[test]
fn a_line_gets_the_tools_that_it_calls_for() {
    let cases = [
        ("I could use some arrows", COMMANDS),
        ("How about a boat?", COMMANDS),
        ("Please summon a parrot", "run_minecraft_commands !"),
        ("给我几个钻石", COMMANDS),
        ("Give me a sword. What is the best enchantment?", COMMANDS),
        ("I found a cave. What should I bring?", ""),
        ("Undo.", "undo_build !"),
        ("Can you undo that?", "run_minecraft_commands undo_build"),
        ("Undo doesn't work for my friend", COMMANDS),
        ("撤销功能能用吗？", COMMANDS),
        ("Build a house?", "run_minecraft_commands build"),
        ("take me to my castle", "run_minecraft_commands go_to !"),
        ("请帮我建一座桥", "build !"),
        ("two towers over there", "run_minecraft_commands build"),
        ("Don't build anything", "run_minecraft_commands build"),
        ("Move it 5 to the left", "edit_build !"),
        ("What is this made of?", "inspect !"),
        ("Where am I?", "get_player_snapshot !"),
        ("How do I build a beacon?", "mcwiki_get_page"),
        ("末影龙有多少血量？", ""),
        ("Do you remember my cat?", ""),
        ("The withdrawal of a builder", COMMANDS),
    ];
    for (line, tools) in cases {
        assert_eq!(choices(&focus_on(line)), tools, "{line}");
    }
}

#[test]
fn a_tool_is_withdrawn_once_it_has_done_its_part_or_failed_twice() {
    let mut focus = focus_on("Build a hut, give me a bed");
    assert_eq!(choices(&focus), "build !");
    assert_eq!(after_round(&mut focus, "build", None), COMMANDS);
    assert_eq!(after_round(&mut focus, COMMANDS, None), "");

    let (mut focus, failed) =
        (focus_on("a bed"), || Some(ToolError::Failed(failure!(Invalid, "command-empty"))));
    assert_eq!(after_round(&mut focus, COMMANDS, failed()), COMMANDS);
    assert_eq!(after_round(&mut focus, COMMANDS, failed()), "");
    assert!(focus.failure.is_some());

    let denied = Some(ToolError::Refused(failure!(Declined, "call-denied")));
    assert_eq!(after_round(&mut focus_on("a bed"), COMMANDS, denied), "");
}

#[test]
fn every_example_fits_the_tool_that_is_offered_with_it() {
    let offers = PRIMERS.iter().map(|it| (it.tool, it)).chain([(COMMAND, &PRIMERS[0])]);
    for (name, primer) in offers {
        let mut guide = SmallModelGuide::default();
        let tool = primed_tool(
            &built_in(&[name])[0],
            primer,
            &PhraseMatcher::of("redo here at 1 2 3"),
            &mut guide,
        );
        let mut schema = Value::clone(&tool.parameters);
        schema["additionalProperties"] = false.into();
        assert_eq!(guide.examples.is_empty(), primer.examples.is_empty());
        for (_, reply) in guide.examples {
            assert!(
                jsonschema::is_valid(&schema, &reply.parse::<Value>().unwrap()[name]),
                "{reply}"
            );
        }
    }
}

#[test]
fn of_many_added_tools_those_are_offered_that_share_words_with_the_line() {
    let added = |name: &str| ToolSpec {
        name: name.into(),
        description: String::new(),
        parameters: json!({}).into(),
    };
    let offered = |names: &[&str]| {
        let tools = names.iter().map(|it| added(it)).collect();
        Focus::on("roll two dice", &History::default(), tools, false).0.offered
    };
    assert_eq!(offered(&["weather", "throw_dice", "mail", "clock"]), ["throw_dice"]);
    assert_eq!(offered(&["weather", "mail"]), ["weather", "mail"]);
}

#[test]
fn a_place_is_added_to_a_memory_only_if_the_line_points_to_it() {
    let offers_here = |line: &str| {
        let tools = Focus::on(line, &History::default(), all_tools(), false).1;
        tools[0].parameters["properties"].get("here").is_some()
    };
    assert_eq!(["Remember my mine is at 1 2 3", "记住这里是矿洞"].map(offers_here), [false, true]);
}
