//! What each chat command does. None of them waits for a model or for the game.

mod approvals;
mod asking;
mod broadcast;
mod companions;
mod control;
mod conversation;
mod list;
mod memory;
mod preferences;
mod reports;
mod roles;
mod saves;

use std::sync::Arc;

pub use broadcast::Broadcast;
pub use list::{BUILT_IN, CommandKind};

use super::{connection::Connection, table::Recognised, voice::Response};
use crate::{
    model::{Asker, Role, Text, text},
    store::{Profile, Session},
    tools,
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
    let argument = command.argument;
    if let Some(bot) = &command.bot {
        match command.kind {
            CommandKind::Chat => {
                return Box::pin(companions::ask(connection, caller, bot, argument)).await;
            }
            CommandKind::Stop => return companions::stop(connection, caller, bot).await,
            _ => {}
        }
    }
    if command.kind.needs_game() && !connection.voice.is_game {
        return Err(text!("script-no-game"));
    }
    list::answer(connection, caller, command).await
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
