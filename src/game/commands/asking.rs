//! The commands that become submissions: questions, and tool calls that a player types.

use super::{Answered, Caller, command};
use crate::{
    game::{
        connection::Connection,
        presenter::Output,
        table::{Recognised, first_word},
        voice::Response,
    },
    model::{Op, Text, ToolCall, text},
    policy::Effect,
    tools,
};

command! {
    CHAT, Asking, InGame, "help-chat", ["AGENT 聊天", "AGENT chat"],
    |connection, caller, typed| chat(connection, caller, typed)
}
command! {
    UNDO, Building, InGame, "help-undo", ["AGENT 撤销", "AGENT undo"],
    |connection, caller, typed| call(connection, caller, tools::typed_undo(false, typed.argument))
}
command! {
    REDO, Building, InGame, "help-redo", ["AGENT 重做", "AGENT redo"],
    |connection, caller, typed| call(connection, caller, tools::typed_undo(true, typed.argument))
}
command! {
    BLUEPRINT, Building, InGame, "help-blueprint", ["AGENT 蓝图", "AGENT blueprint", "AGENT blueprints"],
    |connection, caller, typed| blueprint(connection, caller, typed.argument)
}
command! {
    CHAT_SCRIPT, Tools, InGame, "help-script", ["AGENT 脚本", "AGENT script"],
    |connection, caller, typed| script(connection, caller, typed.argument)
}
command! {
    RUN_COMMAND, Tools, InGame, "help-cmd", ["运行命令", "cmd", "runcmd", "AGENT cmd"],
    |connection, caller, typed| call(connection, caller, tools::typed_command(typed.argument))
}

/// Several times what the game lets a player type.
const MAX_QUESTION_CHARACTERS: usize = 4000;

fn chat(connection: &Connection, caller: &Caller, command: &Recognised<'_>) -> Answered {
    let is_public = !command.is_private && connection.broadcast.covers(&caller.asker.seat.player);
    ask(
        connection,
        caller,
        command.argument,
        if is_public { Output::Broadcast } else { Output::Private },
    )
}

fn script(connection: &Connection, caller: &Caller, question: &str) -> Answered {
    // The answer reaches add-ons as commands, and the asker can dictate it.
    let gate = &connection.games.agent.services.gate;
    gate.judge(&caller.asker, &[Effect::Command("scriptevent server:data".into())])?;
    caller.require_admin()?;
    ask(connection, caller, question, Output::Script)
}

fn ask(connection: &Connection, caller: &Caller, question: &str, output: Output) -> Answered {
    let op = Op::Ask {
        question: checked(question)?,
        conversation: caller.session.active().name,
        is_companions: false,
    };
    connection.submit(&caller.asker, op, output)?;
    if output != Output::Script {
        connection.bridge.sync(&caller.asker.seat.player, "user", question);
    }
    Ok(Response::Nothing)
}

pub fn checked(question: &str) -> Result<String, Text> {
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
