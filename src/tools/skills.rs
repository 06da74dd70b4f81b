//! Skills: the tools of a task that went well, in their order. The model supplies the arguments on each use.

use std::{collections::BTreeMap, path::Path};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Context, Plan, Tool, register, scripts::broken, typed_call, unknown_tool};
use crate::{
    config::read_json,
    model::{Failure, Message, Result, Text, ToolCall, clip, failure, text},
    store::{Skill, Turn},
    world::BodyTool,
};

/// Limit: a player's own skills, and again the skills from files.
const MAX_SKILLS: usize = 20;
/// Limit: the characters of a skill's name.
const MAX_NAME_CHARACTERS: usize = 40;
/// Limit: the characters of a skill's description.
const DESCRIPTION_CHARACTERS: usize = 150;
/// Limit: the actions in a skill's file.
const MAX_ACTIONS: usize = 50;

/// Keep the last task that went well as a named skill, or list or delete skills.
#[derive(Deserialize, JsonSchema)]
struct Skills {
    action: Action,
    name: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Save,
    List,
    Delete,
}

pub fn typed_skill(action: &str, name: &str) -> ToolCall {
    typed_call(Skills::NAME, json!({"action": action, "name": name}))
}

register!(Skills, "skill", WithBody, Change, High);
impl Tool for Skills {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let name = self.name.unwrap_or_default().trim().to_lowercase();
        Ok(Plan::reading(text!("skill-summary", name = name), context, async move {
            let done = match self.action {
                Action::Save => save(name, context).await?,
                Action::Delete if context.session.preferences().skills.contains_key(&name) => {
                    context.session.update(|it| _ = it.skills.remove(&name));
                    text!("skill-deleted", name = name)
                }
                Action::Delete => {
                    let name = clip(&name, MAX_NAME_CHARACTERS);
                    return Err(failure!(NotFound, "skill-unknown", name = name));
                }
                Action::List => match listing(context) {
                    lines if lines.is_empty() => text!("skill-none"),
                    lines => text!("verbatim", words = lines),
                },
            };
            if !matches!(self.action, Action::List) {
                context.session.confirm().await?;
            }
            Ok(context.worded(&done))
        }))
    }
}

async fn save(name: String, context: &Context) -> Result<Text> {
    let (session, tools, mut turns) = (&context.session, context.world.body_tools(), Vec::new());
    let refused =
        || failure!(Invalid, "skill-limit", most = MAX_SKILLS, length = MAX_NAME_CHARACTERS);
    if !is_name(&name) {
        return Err(refused());
    }
    let may_hold_task = |name: &str| name.starts_with('@') || name == context.conversation;
    for conversation in session.conversations().iter().filter(|it| may_hold_task(&it.name)) {
        turns.extend(session.history(&conversation.name).await?.turns);
    }
    turns.sort_by_key(|it| it.at);
    let skill = turns.iter().rev().find_map(|it| distilled(it, &tools));
    let skill = skill.ok_or_else(|| failure!(NotFound, "skill-no-task"))?;
    // Only now, since another save may have run while the histories were read.
    let skills = session.preferences().skills;
    if skills.len() >= MAX_SKILLS && !skills.contains_key(&name) {
        return Err(refused());
    }
    let saved = text!("skill-saved", name = name, steps = skill.steps());
    session.update(|it| _ = it.skills.insert(name, skill));
    Ok(saved)
}

fn is_name(name: &str) -> bool {
    (1..=MAX_NAME_CHARACTERS).contains(&name.chars().count())
        && name.chars().all(|c| c.is_alphanumeric() || " _-".contains(c))
}

/// The actions that worked, reply by reply, if the last one did and the turn came to its answer.
fn distilled(turn: &Turn, tools: &[BodyTool]) -> Option<Skill> {
    let (mut segments, mut ended_well) = (Vec::new(), false);
    for (place, message) in turn.messages.iter().enumerate() {
        let Message::Assistant(reply) = message else { continue };
        let mut segment = Vec::new();
        for (call, result) in reply.calls.iter().zip(&turn.messages[place + 1..]) {
            let Some(name) = known(&call.name, tools) else { continue };
            ended_well = matches!(result, Message::Tool(it) if !it.failed);
            segment.extend(ended_well.then_some(name));
        }
        segments.extend((!segment.is_empty()).then_some(segment));
    }
    let is_answered =
        matches!(turn.messages.last()?, Message::Assistant(it) if it.calls.is_empty());
    let description = clip(turn.messages.first()?.question()?, DESCRIPTION_CHARACTERS).into_owned();
    (ended_well && is_answered).then_some(Skill { description, segments })
}

fn known(name: &str, tools: &[BodyTool]) -> Option<String> {
    // AIPlayer's older skills ask for the position alone.
    let name = if name.eq_ignore_ascii_case("GetPosition") { "GetState" } else { name };
    tools.iter().map(|it| &it.spec.name).find(|it| it.eq_ignore_ascii_case(name)).cloned()
}

/// A line for each skill: the operator's files, and the player's own.
pub fn listing(context: &Context) -> String {
    let (tools, folders) =
        (context.world.body_tools(), std::fs::read_dir(context.config.dir.join("skills")));
    let mut paths: Vec<_> =
        folders.into_iter().flatten().flatten().map(|it| it.path().join("skill.json")).collect();
    paths.sort();
    let loaded = paths.iter().filter(|it| it.is_file()).filter_map(|path| {
        load(path, &tools).inspect_err(|reason| tracing::warn!("{reason}")).ok()
    });
    let mut skills: BTreeMap<_, _> = loaded.take(MAX_SKILLS).collect();
    skills.extend(context.session.preferences().skills);
    let line = |(name, it): (&String, &Skill)| {
        format!("{name} ({}): {}", it.description.replace('\n', " "), it.steps())
    };
    skills.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// AIPlayer's `skill.json`.
#[derive(Deserialize)]
struct SkillFile {
    name: String,
    description: Option<String>,
    #[serde(alias = "sub_actions_seq", alias = "sub_action_seq")]
    action_sequences: Vec<Segment>,
}

#[derive(Deserialize)]
struct Segment {
    actions: Vec<String>,
}

fn load(path: &Path, tools: &[BodyTool]) -> Result<(String, Skill)> {
    let file: SkillFile = read_json(path)?
        .ok_or_else(|| failure!(NotFound, "file-missing", path = path.display()))?;
    let skipped = |reason: Failure| broken(&path.display().to_string(), reason);
    let count: usize = file.action_sequences.iter().map(|it| it.actions.len()).sum();
    if !is_name(file.name.trim()) || !(1..=MAX_ACTIONS).contains(&count) {
        let (length, most) = (MAX_NAME_CHARACTERS, MAX_ACTIONS);
        return Err(skipped(failure!(Invalid, "skill-bad-file", length = length, most = most)));
    }
    let tool = |name: &String| known(name, tools).ok_or_else(|| skipped(unknown_tool(name)));
    let segments = file.action_sequences.iter().map(|it| it.actions.iter().map(tool).collect());
    let segments = segments.collect::<Result<_, _>>()?;
    let description =
        clip(&file.description.unwrap_or_default(), DESCRIPTION_CHARACTERS).into_owned();
    Ok((file.name.trim().to_lowercase(), Skill { description, segments }))
}
