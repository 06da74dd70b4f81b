//! The one place that decides whether something may happen to a world or to the host.

use super::reach::{Reach, canonical, may_harm, only_speaks, reach};
use crate::{
    config::Config,
    minecraft::{
        commands::is_self,
        syntax::{self, Parsed, Shift},
    },
    model::{Asker, PlayerName, Result, Role, Text, failure, text},
};

/// The operator's list adds to these. The last three would cut or move the connection.
const DENIED: &[&str] = &[
    "op",
    "deop",
    "stop",
    "allowlist",
    "permission",
    "wsserver",
    "closewebsocket",
    "enableencryption",
];
/// Our two packs', and the two of the Python server's add-on.
const ADDON_NAMESPACES: [&str; 4] = ["mcbeagent:", "mcbebots:", "mcbeai:", "mcbews:"];
/// The game also offers our add-on's commands with no namespace.
const ADDON_COMMANDS: [&str; 3] = ["ai", "ailink", "botlink"];
const ADDON_WHISPERS: [&str; 2] = ["mcbeai|", "mcbews|"];

/// Something that a tool call is about to do.
#[derive(Clone, Debug)]
pub enum Effect {
    /// A game command, without its slash.
    Command(String),
    /// A call to another program, which we cannot see into.
    Outside { call: String, is_harmless: bool },
    /// A call to a tool of the world's own.
    BodyTool { call: String, is_harmless: bool },
    /// Files and the shell of the machine that we run on, which no player may reach.
    Workspace,
    /// Placing the blocks of a build program.
    Build {
        shown: Text,
        /// The same without its place.
        brief: Text,
        /// It holds TNT, lava or fire.
        hazardous: bool,
        /// Small, near the one who asked, of ordinary blocks, and clear of other players.
        modest: bool,
    },
    /// Summoning the peaceful animals and villagers of a build. The text says which.
    Animals(Text),
    /// Taking back a build, or putting it back.
    Undo { shown: Text, is_own: bool },
    /// Replacing blocks that somebody made. The text says which.
    Overwrite(Text),
    /// Going on with a change that cannot be undone. The text says why not.
    WithoutUndo(Text),
    /// Waiting for a yes, since the asker wants to see a build before it is made.
    Preview,
    /// Something for which the asker's own yes is wanted, whatever their role. The text says what.
    Confirm(Text),
    /// What an approver should know of the other effects. It needs no approval by itself.
    Remark(Text),
}

impl Effect {
    /// What an approver reads. It leaves nothing out.
    pub fn shown(&self) -> Text {
        let words = match self {
            Self::Command(line) => format!("/{line}"),
            Self::Outside { call, .. } | Self::BodyTool { call, .. } => call.clone(),
            Self::Workspace => String::new(),
            Self::Preview => return text!("build-preview"),
            Self::Build { shown, .. }
            | Self::Animals(shown)
            | Self::Undo { shown, .. }
            | Self::Overwrite(shown)
            | Self::WithoutUndo(shown)
            | Self::Confirm(shown)
            | Self::Remark(shown) => return shown.clone(),
        };
        // Chat drops a `§` and the letter after it.
        let words = words.replace('§', "&");
        match self {
            Self::Command(line) if places_unseen(line) => {
                text!("command-for-good", command = words)
            }
            _ => text!("verbatim", words = words),
        }
    }

    /// What an approver reads in a list. A modest build is on free ground, so its place does not matter.
    pub fn brief(&self) -> Text {
        match self {
            Self::Build { brief, modest: true, hazardous: false, .. } => brief.clone(),
            _ => self.shown(),
        }
    }

    /// The asker may give this yes themselves.
    pub fn is_askers_choice(&self) -> bool {
        matches!(self, Self::Preview | Self::Confirm(_))
    }

    /// No standing approval skips it.
    pub fn must_be_seen(&self) -> bool {
        matches!(self, Self::Overwrite(_) | Self::WithoutUndo(_)) || self.is_askers_choice()
    }

    pub fn changes_world(&self, asker: &PlayerName) -> bool {
        match self {
            Self::Command(line) => syntax::parse(line)
                .is_none_or(|it| !only_speaks(&it) && !matches!(reach(&it, asker), Reach::Reads)),
            Self::BodyTool { is_harmless, .. } => !is_harmless,
            Self::Build { .. }
            | Self::Animals(_)
            | Self::Undo { .. }
            | Self::Overwrite(_)
            | Self::WithoutUndo(_) => true,
            Self::Outside { .. }
            | Self::Workspace
            | Self::Preview
            | Self::Confirm(_)
            | Self::Remark(_) => false,
        }
    }
}

/// The gate's answer to effects that it does not refuse.
#[derive(Debug, PartialEq)]
pub enum Verdict {
    Allow,
    /// Only with an admin's approval.
    Ask,
}

/// The rules for effects. Only commands that are listed as harmless run without approval.
pub struct Gate {
    denied_roots: Vec<String>,
    approval_roots: Vec<String>,
    addon_events: Vec<String>,
}

impl Gate {
    pub fn new(config: &Config) -> Self {
        let settings = &config.settings.agent.runtime_harness;
        let ids =
            config.dialects.iter().flat_map(|it| [&it.bridge_message_id, &it.ai_resp_message_id]);
        let addon_events = ids.map(|it| it.to_lowercase()).collect();
        let roots = |written: &[String]| -> Vec<String> {
            // The name alone, since `execute` by itself is no command.
            let name = |it: &String| {
                Some(it.split_whitespace().next()?.rsplit([':', '/']).next()?.to_lowercase())
            };
            written.iter().filter_map(name).map(|it| canonical(&it).to_owned()).collect()
        };
        let mut denied_roots = roots(&settings.hard_deny_command_roots);
        denied_roots.extend(DENIED.iter().map(|&root| root.to_owned()));
        Self { denied_roots, addon_events, approval_roots: roots(&settings.approval_command_roots) }
    }

    /// Fails for what no approval could allow, so that a caller can spare itself the rest of its work.
    pub fn refuse_early(&self, asker: &Asker, effects: &[Effect]) -> Result<()> {
        self.judge(asker, effects).map(drop)
    }

    /// The verdict on all that one call would do. An error is a refusal that no approval overrides.
    pub fn judge(&self, asker: &Asker, effects: &[Effect]) -> Result<Verdict> {
        if asker.role == Role::Blocked {
            return Err(failure!(Forbidden, "blocked"));
        }
        let mut runs_at_once = true;
        for effect in effects {
            runs_at_once &= match effect {
                Effect::Command(line) => self
                    .least_role(line, &asker.player_id.player)?
                    .is_some_and(|least| asker.role >= least),
                Effect::Outside { is_harmless, .. } => *is_harmless,
                Effect::BodyTool { is_harmless, .. } => *is_harmless || asker.role >= Role::Member,
                Effect::Workspace if asker.has_workspace => true,
                Effect::Workspace => return Err(failure!(Forbidden, "denied-workspace")),
                Effect::Build { hazardous, modest, .. } => {
                    let places_blocks =
                        |root: &&String| ["fill", "setblock"].contains(&root.as_str());
                    if let Some(root) = self.denied_roots.iter().find(places_blocks) {
                        return Err(failure!(Forbidden, "denied-command", root = root));
                    }
                    !hazardous && asker.role >= if *modest { Role::Member } else { Role::Admin }
                }
                // A member may give themselves the spawn eggs too.
                Effect::Animals(_) => {
                    let has_summon = |roots: &[String]| roots.iter().any(|it| it == "summon");
                    if has_summon(&self.denied_roots) {
                        return Err(failure!(Forbidden, "animal-denied"));
                    }
                    asker.role >= Role::Member && !has_summon(&self.approval_roots)
                }
                Effect::Undo { is_own, .. } => *is_own || asker.role == Role::Admin,
                Effect::Overwrite(_)
                | Effect::WithoutUndo(_)
                | Effect::Preview
                | Effect::Confirm(_) => false,
                Effect::Remark(_) => true,
            };
        }
        Ok(if runs_at_once { Verdict::Allow } else { Verdict::Ask })
    }

    /// Whether it is harmless to the asker, and a member could have it at once. Only that may happen
    /// on the word of a fact that a member wrote.
    pub fn is_everyday(&self, asker: &Asker, effect: &Effect) -> bool {
        let member = Asker { role: Role::Member, ..asker.clone() };
        let harms_asker = match effect {
            Effect::Command(line) => may_harm(line),
            Effect::Undo { .. } | Effect::Workspace => true,
            _ => false,
        };
        !harms_asker && self.judge(&member, std::slice::from_ref(effect)) == Ok(Verdict::Allow)
    }

    /// Who may run this without asking, if anyone. The innermost command is judged, and what cannot
    /// be parsed is refused, so that no `execute`, slash, letter case or namespace hides a command.
    fn least_role(&self, line: &str, asker: &PlayerName) -> Result<Option<Role>> {
        let command = syntax::parse(line).ok_or_else(|| failure!(Forbidden, "denied-unparsed"))?;
        let is_wrapped = command.command.len()
            < line.trim_start_matches(|c: char| c == '/' || c.is_whitespace()).trim_end().len();
        let listed = |roots: &[String]| {
            roots.iter().any(|root| {
                root == canonical(command.bare_root()) || (root == "execute" && is_wrapped)
            })
        };
        if listed(&self.denied_roots) {
            return Err(failure!(Forbidden, "denied-command", root = command.root));
        }
        if speaks_as_addon(&command, asker, &self.addon_events) {
            return Err(failure!(Forbidden, "denied-addon"));
        }
        Ok(match reach(&command, asker) {
            _ if listed(&self.approval_roots) => None,
            Reach::Reads => Some(Role::Guest),
            Reach::Everyday => Some(Role::Member),
            Reach::Further => Some(Role::Admin),
            Reach::Destroys => None,
        })
    }
}

/// Whether a command can change blocks that nobody can name beforehand, so that there is no undo.
fn places_unseen(line: &str) -> bool {
    syntax::parse(line).is_some_and(|it| match it.bare_root() {
        "structure" => syntax::Words::new(it.arguments).accept("load"),
        root => ["place", "function", "schedule"].contains(&root),
    })
}

fn speaks_as_addon(command: &Parsed<'_>, asker: &PlayerName, events: &[String]) -> bool {
    let words = command.arguments.to_lowercase();
    let in_namespace = |name: &str| ADDON_NAMESPACES.iter().any(|it| name.starts_with(it));
    let is_another = |it: &Shift<'_>| matches!(it, Shift::Executor(who) if !is_self(who, asker));
    let as_another = command.shifts.iter().any(is_another);
    match canonical(command.bare_root()) {
        "scriptevent" => {
            let id = syntax::Words::new(&words).next().unwrap_or_default().trim_matches('"');
            in_namespace(id) || events.iter().any(|it| it == id)
        }
        "tell" | "say" | "me" | "tellraw" if ADDON_WHISPERS.iter().any(|it| words.contains(it)) => {
            true
        }
        // A selector in the message could spell the prefix from an entity's name.
        "tell" => {
            as_another && syntax::Words::new(&words).skip(1).any(|word| word.contains(['@', '|']))
        }
        root => in_namespace(&command.root) || ADDON_COMMANDS.contains(&root),
    }
}

#[cfg(test)]
mod tests;
