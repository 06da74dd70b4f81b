//! `AGENT chat` and `@ai`: a question.

use super::{Caller, ParsedCommand, Response, WorldChat, command};
use crate::{
    chat::presenter::Output,
    model::{Op, Result, failure},
};

command! {
    CHAT, Asking, Commands, "help-chat", ["AGENT 聊天", "AGENT chat"],
    |chat, caller, typed| question(chat, caller, typed)
}

/// Several times what the game lets a player type.
const MAX_QUESTION_CHARACTERS: usize = 4000;

fn question(chat: &WorldChat, caller: &Caller, command: &ParsedCommand<'_>) -> Result<Response> {
    let is_public = !command.is_private && chat.broadcast.covers(&caller.asker.player_id.player);
    ask(chat, caller, command.argument, if is_public { Output::Broadcast } else { Output::Private })
}

pub fn ask(chat: &WorldChat, caller: &Caller, question: &str, output: Output) -> Result<Response> {
    let op = Op::Ask { question: checked(question)?, conversation: caller.session.active().name };
    chat.submit(caller, op, output)?;
    if output != Output::Script {
        chat.connected.writer.add_to_history(&caller.asker.player_id.player, "user", question);
    }
    Ok(Response::Nothing)
}

pub fn checked(question: &str) -> Result<String> {
    match question.chars().count() {
        0 => Err(failure!(Invalid, "question-empty")),
        length if length > MAX_QUESTION_CHARACTERS => {
            Err(failure!(Invalid, "question-too-long", most = MAX_QUESTION_CHARACTERS))
        }
        _ => Ok(question.to_owned()),
    }
}
