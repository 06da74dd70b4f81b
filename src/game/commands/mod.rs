//! What each chat command does. None of them waits for a model or for the game.

mod approvals;
mod broadcast;
mod companions;
mod conversation;
mod memory;
mod preferences;
mod reports;
mod roles;
mod saves;

use std::sync::Arc;

pub use broadcast::Broadcast;

use super::{
    connection::Connection,
    presenter::Output,
    table::{Recognised, first_word, needs_game},
    voice::Response,
};
use crate::{
    config::CommandKind,
    model::{Asker, Op, PlayerName, Role, Seat, Text, ToolCall, text},
    policy::Effect,
    store::{Profile, Session},
    tools,
};

/// Several times what the game lets a player type.
const MAX_QUESTION_CHARACTERS: usize = 4000;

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
    let (asker, argument) = (&caller.asker, command.argument);
    if let Some(bot) = &command.bot {
        match command.kind {
            CommandKind::Chat => {
                return Box::pin(companions::ask(connection, caller, bot, argument)).await;
            }
            CommandKind::Stop => return companions::stop(connection, caller, bot).await,
            _ => {}
        }
    }
    match command.kind {
        kind if needs_game(kind) && !connection.voice.is_game => Err(text!("script-no-game")),
        CommandKind::Summon => Box::pin(companions::summon(connection, caller, argument)).await,
        CommandKind::Dismiss => Box::pin(companions::dismiss(connection, caller, argument)).await,
        CommandKind::Skill => Box::pin(companions::skill(connection, caller, argument)).await,
        CommandKind::Chat
            if !command.is_private && connection.broadcast.covers(&asker.seat.player) =>
        {
            ask(connection, caller, argument, Output::Broadcast)
        }
        CommandKind::Chat => ask(connection, caller, argument, Output::Private),
        CommandKind::ChatScript => {
            // The answer reaches add-ons as commands, and the asker can dictate it.
            connection
                .games
                .agent
                .services
                .gate
                .judge(asker, &[Effect::Command("scriptevent server:data".into())])?;
            caller.require_member()?;
            ask(connection, caller, argument, Output::Script)
        }
        CommandKind::RunCommand => call(connection, caller, tools::typed_command(argument)),
        CommandKind::Undo => call(connection, caller, tools::typed_undo(false, argument)),
        CommandKind::Redo => call(connection, caller, tools::typed_undo(true, argument)),
        CommandKind::Blueprint => blueprint(connection, caller, argument),
        CommandKind::Stop => stop(connection, caller, argument).await,
        CommandKind::Help => Ok(Response::Info(
            [if connection.voice.is_game {
                text!("help-heading")
            } else {
                text!("help-heading-bots")
            }]
            .into_iter()
            .chain(connection.games.table.help(asker.language, connection.voice.is_game))
            .collect(),
        )),
        CommandKind::AiBroadcast => connection.broadcast.command(caller, argument),
        CommandKind::ContinuousMode => preferences::continuous(caller, argument),
        CommandKind::Template => preferences::template(connection, caller, argument),
        CommandKind::Setting => preferences::setting(connection, caller, argument),
        CommandKind::SwitchModel => preferences::switch_model(connection, caller, argument),
        CommandKind::Lang => preferences::language(caller, argument),
        CommandKind::Login => Ok(Response::info(text!("login-already"))),
        CommandKind::Save => saves::save(connection, caller).await,
        CommandKind::Conversation => conversation::conversation(connection, caller, argument).await,
        CommandKind::Context => conversation::context(connection, caller, argument).await,
        CommandKind::Memory => memory::memory(caller, argument),
        CommandKind::Mcp => reports::mcp(connection, caller, argument),
        CommandKind::Usage => Ok(reports::usage(connection, caller)),
        CommandKind::ToolApprove => approvals::approve(connection, caller, argument),
        CommandKind::ToolDeny => approvals::deny(connection, caller, argument),
        CommandKind::Trust | CommandKind::Untrust | CommandKind::Block | CommandKind::Unblock => {
            roles::change(connection, caller, command.kind, argument).await
        }
        CommandKind::Pause => roles::pause(connection, caller, true).await,
        CommandKind::Resume => roles::pause(connection, caller, false).await,
    }
}

fn ask(connection: &Connection, caller: &Caller, question: &str, output: Output) -> Answered {
    let op = Op::Ask { question: checked(question)?, conversation: caller.session.active().name };
    connection.submit(&caller.asker, op, output)?;
    if output != Output::Script {
        connection.bridge.sync(&caller.asker.seat.player, "user", question);
    }
    Ok(Response::Nothing)
}

fn checked(question: &str) -> Result<String, Text> {
    match question.chars().count() {
        0 => Err(text!("question-empty")),
        length if length > MAX_QUESTION_CHARACTERS => {
            Err(text!("question-too-long", most = MAX_QUESTION_CHARACTERS))
        }
        _ => Ok(question.to_owned()),
    }
}

fn call(connection: &Connection, caller: &Caller, call: ToolCall) -> Answered {
    connection.submit(&caller.asker, Op::Call(call), Output::Reply).map(|()| Response::Nothing)
}

fn blueprint(connection: &Connection, caller: &Caller, argument: &str) -> Answered {
    let (verb, name) = first_word(argument);
    let action = match verb.as_str() {
        "" | "list" | "列表" => "list",
        "build" | "建造" => "build",
        "save" | "保存" if !name.is_empty() => "save",
        "delete" | "删除" if !name.is_empty() => "delete",
        _ => return Err(text!("blueprint-usage")),
    };
    call(connection, caller, tools::typed_blueprint(action, name))
}

async fn stop(connection: &Connection, caller: &Caller, argument: &str) -> Answered {
    let own = &caller.asker.seat;
    let player = PlayerName::typed(argument).filter(|name| !own.player.matches(name.as_str()));
    if player.is_some() {
        caller.require_admin()?;
    }
    let seat =
        Seat { world: own.world.clone(), player: player.unwrap_or_else(|| own.player.clone()) };
    let stopped = connection.games.broker.stop(&seat)
        | connection.halt_bots(|master| master.matches(seat.player.as_str()));
    connection.link.hush(seat.player.clone()).await;
    Ok(if stopped {
        Response::Success(text!("stopped"))
    } else {
        Response::info(text!("nothing-to-stop", player = seat.player))
    })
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
