//! Keeps a small model to the few tools that a question calls for, each of them once.

mod primers;
mod sorted_line;

use serde_json::{Map, Value};

use super::calls::CallOutcome;
use crate::{
    llm::SmallModelGuide,
    model::{Failure, FailureKind, Intent, Message, PhraseMatcher, ToolCall, ToolSpec},
    store::{History, Memories, Memory},
    tools::{ToolError, label_of},
};
use primers::{ANSWERS, BUILD, BUILD_REPORT, COMMAND, COMMANDS, PRIMERS, Primer, SMALL_TALK};
use sorted_line::SortedLine;

/// The script and MCP tools that a small model is offered in one turn.
const MAX_ADDED_TOOLS: usize = 3;
/// One failure may be mended. After a second, the model can only tell the player.
const MAX_FAILED_ROUNDS: u32 = 2;

/// The tools and examples that a small model gets in one turn, as they narrow round by round.
pub struct Focus {
    pub guide: SmallModelGuide,
    offered: Vec<String>,
    /// The tools that the line itself points to, and that have not done their part yet.
    wanted: Vec<String>,
    failed_rounds: u32,
    /// Why the latest round has failed, where the player has not been told.
    pub failure: Option<Failure>,
}

impl Focus {
    /// Also gives the chosen `tools`. `is_handpicked` says that the operator has chosen among them already.
    pub fn on(
        line: &str,
        history: &History,
        tools: Vec<ToolSpec>,
        is_handpicked: bool,
    ) -> (Self, Vec<ToolSpec>) {
        let sorted = SortedLine::of(line);
        let has_batches = tools.iter().any(|it| it.name == COMMANDS);
        let primer_of = |tool: &ToolSpec| {
            let name = if tool.name == COMMAND && !has_batches { COMMANDS } else { &tool.name };
            PRIMERS.iter().find(|it| it.tool == name)
        };
        let is_ordered = |it: &Primer| match it.acts {
            true => sorted.orders.begins_with(it.orders),
            false => sorted.whole.holds(it.orders),
        };
        let is_named = |it: &Primer| {
            let phrases = if it.acts { &sorted.statements } else { &sorted.whole };
            phrases.holds(it.orders) || phrases.holds(it.topics)
        };
        let primed: Vec<_> = tools.iter().filter_map(|it| Some((it, primer_of(it)?))).collect();
        let may_act =
            !sorted.ends_by_asking || primed.iter().any(|(_, it)| it.acts && is_named(it));
        let has_order = primed.iter().any(|(_, it)| is_ordered(it));

        let (mut chosen, mut wanted, mut guide) =
            (Vec::new(), Vec::new(), SmallModelGuide::default());
        for (tool, primer) in primed {
            let is_wanted = is_ordered(primer)
                || is_named(primer) && (!has_order || sorted.may_have_several_parts);
            // A line such as "bigger" goes on with the last build.
            let is_likely =
                primer.tool == COMMANDS || primer.tool == BUILD && has_just_built(history);
            if is_wanted || is_likely && may_act && !has_order {
                let name = || tool.name.clone();
                wanted.extend((is_wanted && sorted.may_have_several_parts).then(name));
                guide.withdrawn.extend((has_order && !is_ordered(primer)).then(name));
                chosen.push(primed_tool(tool, primer, &sorted.whole, &mut guide));
            }
        }
        guide.must_call = has_order;
        let talk = if may_act { SMALL_TALK } else { ANSWERS };
        let report = chosen.iter().any(|it| it.name == BUILD).then_some(&BUILD_REPORT);
        let replies = talk.iter().chain(report).map(|&(line, reply)| (line, reply.to_owned()));
        guide.examples.extend(replies);

        let is_added = |it: &&ToolSpec| match label_of(&it.name).0 {
            Intent::Unknown => true,
            _ => is_handpicked && primer_of(it).is_none() && it.name != COMMAND,
        };
        chosen.extend(matching(line, tools.iter().filter(is_added).collect()));
        let offered = chosen.iter().map(|it| it.name.clone()).collect();
        (Self { guide, offered, wanted, failed_rounds: 0, failure: None }, chosen)
    }

    /// Withdraws the tools that have done their part, so that the model cannot repeat itself.
    pub fn note_round(&mut self, line: &str, calls: &[ToolCall], ended: &[CallOutcome]) {
        self.guide.must_call = false;
        let error = ended.iter().find_map(|it| it.error.as_ref());
        // After a long result it has lost sight of the question. After an act, it would answer that anew.
        let has_only_looked = error.is_none() && ended.iter().all(|it| !it.has_changed);
        self.guide.reminder = has_only_looked.then(|| line.to_owned());
        self.failure = error.and_then(|it| match it {
            ToolError::Failed(reason) | ToolError::Malformed(reason) => Some(reason.clone()),
            _ => None,
        });
        let is_denied = |it: &ToolError| it.reason().kind == FailureKind::Declined;
        self.failed_rounds += u32::from(error.is_some());
        self.wanted.retain(|name| error.is_some() || calls.iter().all(|it| it.name != *name));
        match error {
            Some(error) if is_denied(error) || self.failed_rounds >= MAX_FAILED_ROUNDS => {
                self.guide.withdrawn = self.offered.clone()
            }
            Some(_) => {}
            None => {
                let done = self.offered.iter().filter(|it| !self.wanted.contains(it));
                self.guide.withdrawn = done.cloned().collect();
            }
        }
    }
}

fn has_just_built(history: &History) -> bool {
    let mut messages = history.turns.last().into_iter().flat_map(|it| it.messages.iter());
    messages.any(|it| matches!(it, Message::Assistant(reply) if reply.calls.iter().any(|it| it.name == BUILD)))
}

/// The tool with only the arguments that its examples show. Those are added to `guide`.
fn primed_tool(
    tool: &ToolSpec,
    primer: &Primer,
    phrases: &PhraseMatcher,
    guide: &mut SmallModelGuide,
) -> ToolSpec {
    let mut shown = Map::new();
    let special = primer.special.iter().filter(|(cues, _)| phrases.holds(cues));
    for &(line, written) in primer.examples.iter().chain(special.map(|(_, it)| it)) {
        let mut arguments: Map<String, Value> = serde_json::from_str(written).unwrap_or_default();
        let mut written = written.to_owned();
        if tool.name == COMMAND {
            let Some([only]) = arguments["commands"].as_array().map(Vec::as_slice) else {
                continue;
            };
            written = format!("{{\"command\": {only}}}");
            arguments = Map::from_iter([("command".into(), Value::Null)]);
        }
        guide.examples.push((line, format!("{{\"{}\": {written}}}", tool.name)));
        shown.extend(arguments);
    }
    let mut parameters = Value::clone(&tool.parameters);
    if let (Some(properties), [_, ..]) = (parameters["properties"].as_object_mut(), primer.examples)
    {
        properties.retain(|name, _| shown.contains_key(name));
    }
    ToolSpec { parameters: parameters.into(), ..tool.clone() }
}

/// All of a few tools, or of many those that share most words with the line.
fn matching(line: &str, tools: Vec<&ToolSpec>) -> Vec<ToolSpec> {
    if tools.len() <= MAX_ADDED_TOOLS {
        return tools.into_iter().cloned().collect();
    }
    let described = (0..).zip(&tools).map(|(number, it)| Memory {
        number,
        at: 0,
        fact: format!("{} {}", it.name, it.description),
    });
    let index = Memories::new(described.collect());
    index.search(line).take(MAX_ADDED_TOOLS).map(|it| tools[it.number as usize].clone()).collect()
}

#[cfg(test)]
mod tests;
