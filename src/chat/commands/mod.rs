//! The chat commands, each in a file of its own or with its opposite. None waits for a model.

mod approve;
mod blueprint;
mod bot;
mod broadcast;
mod builds;
mod chat;
mod cmd;
mod command;
mod context;
mod continuous;
mod conversation;
mod help;
mod lang;
mod login;
mod mcp;
mod memory;
mod model;
mod orders;
mod pause;
mod plots;
mod rules;
mod save;
mod script;
mod setting;
mod skill;
mod stop;
mod summon;
mod template;
mod trust;
mod undo;
mod usage;

use std::sync::Arc;

use self::command::command;
pub use self::{
    approve::{TOOL_APPROVE, TOOL_DENY},
    broadcast::Broadcast,
    chat::CHAT,
    command::{Command, Topic},
    context::CONTEXT,
    conversation::CONVERSATION,
    help::HELP,
    lang::LANG,
    login::LOGIN,
    mcp::MCP,
    model::SWITCH_MODEL,
    script::CHAT_SCRIPT,
    skill::SKILL,
    stop::STOP,
    template::TEMPLATE,
    undo::UNDO,
};
use super::{
    ParsedCommand, Response, WorldChat,
    presenter::Output,
    table::{first_word, means_all},
};
use crate::{
    model::{Asker, Op, PlayerName, Result, Role, Text, ToolCall, WorldId, failure, text},
    store::{PlayerSession, Preferences},
};

/// The player who has typed a command.
pub struct Caller {
    pub asker: Asker,
    /// As it was when the line was typed.
    pub preferences: Preferences,
    pub session: Arc<PlayerSession>,
}

impl Caller {
    fn require_admin(&self) -> Result<()> {
        if self.asker.role == Role::Admin { Ok(()) } else { Err(failure!(Forbidden, "admin-only")) }
    }

    fn require_member(&self) -> Result<()> {
        let is_member = self.asker.role >= Role::Member;
        if is_member { Ok(()) } else { Err(failure!(Forbidden, "member-only")) }
    }

    fn player(&self) -> &PlayerName {
        &self.asker.player_id.player
    }

    fn world(&self) -> &WorldId {
        &self.asker.player_id.world
    }
}

pub async fn run(
    chat: &mut WorldChat,
    caller: &Caller,
    command: &ParsedCommand<'_>,
) -> Result<Response> {
    match &command.bot {
        Some(bot) if command.kind == CHAT => {
            Box::pin(bot::ask(chat, caller, bot, command.argument)).await
        }
        Some(bot) if command.kind == STOP => bot::stop(chat, caller, bot).await,
        _ if command.kind.needs_commands() && !chat.connected.world.runs_commands() => {
            Err(failure!(NotFound, "script-no-game"))
        }
        _ => {
            let before = caller.session.mark();
            let response = (command.kind.answer)(chat, caller, command).await?;
            if command.kind.saves() && caller.session.mark() != before {
                caller.session.confirm().await?;
            }
            Ok(response)
        }
    }
}

/// Reads "on" or "off" in any of its spellings.
fn switch(word: &str) -> Option<bool> {
    match word {
        "开启" | "启用" | "开" | "on" | "enable" => Some(true),
        "关闭" | "关" | "off" | "disable" => Some(false),
        _ => None,
    }
}

fn on_or_off(on: bool) -> Text {
    if on { text!("on") } else { text!("off") }
}

/// Runs a tool for the player, whose result is the whole answer.
fn call(chat: &WorldChat, caller: &Caller, call: ToolCall) -> Result<Response> {
    chat.submit(caller, Op::Call(call), Output::Reply)
}

/// Confirms a change once it is in the database.
async fn stored(chat: &WorldChat, message: Text) -> Result<Response> {
    Ok(match chat.agent().store.flush().await {
        Ok(()) => Response::Success(message),
        Err(reason) => Response::Info(vec![message, text!("not-stored").with("reason", reason)]),
    })
}

fn list_or_none(names: Vec<String>) -> Text {
    if names.is_empty() { text!("none") } else { text!("verbatim", words = names.join(", ")) }
}
