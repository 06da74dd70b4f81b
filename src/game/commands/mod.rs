//! What each chat command does. None of them waits for a model or for the game.

mod approvals;
mod asking;
mod broadcast;
mod command;
mod companions;
mod control;
mod conversation;

mod memory;
mod preferences;
mod reports;
mod roles;
mod saves;

use std::sync::Arc;

pub use approvals::{TOOL_APPROVE, TOOL_DENY};
pub use asking::{CHAT, CHAT_SCRIPT, UNDO};
pub use broadcast::Broadcast;
pub use command::Command;
use command::command;
pub use companions::SKILL;
pub use control::STOP;
pub use conversation::{CONTEXT, CONVERSATION};
pub use preferences::{LANG, SWITCH_MODEL, TEMPLATE};
pub use reports::{HELP, MCP};
pub use roles::LOGIN;

use super::{connection::Connection, table::Recognised, voice::Response};
use crate::{
    model::{Asker, Role, Text, text},
    store::{Profile, Session},
};

pub struct Caller {
    pub asker: Asker,
    /// As it was when the line was typed.
    pub profile: Profile,
    pub session: Arc<Session>,
}

impl Caller {
    fn require_admin(&self) -> Result<(), Text> {
        if self.asker.role == Role::Admin { Ok(()) } else { Err(text!("admin-only")) }
    }

    fn require_member(&self) -> Result<(), Text> {
        if self.asker.role >= Role::Member { Ok(()) } else { Err(text!("member-only")) }
    }
}

type Answered = Result<Response, Text>;

pub async fn run(
    connection: &mut Connection,
    caller: &Caller,
    command: &Recognised<'_>,
) -> Answered {
    match &command.bot {
        Some(bot) if command.kind == CHAT => {
            Box::pin(companions::ask(connection, caller, bot, command.argument)).await
        }
        Some(bot) if command.kind == STOP => companions::stop(connection, caller, bot).await,
        _ if command.kind.needs_game() && !connection.voice.is_game => Err(text!("script-no-game")),
        _ => {
            let before = caller.session.mark();
            let response = (command.kind.answer)(connection, caller, command).await?;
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
