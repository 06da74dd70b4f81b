//! `AGENT chat` and `@ai`: a question.

use super::{Caller, Output, ParsedCommand, Response, WorldChat, command};
use crate::model::{Op, Result, failure};

command! {
    CHAT, Asking, Commands, "help-chat", ["AGENT 聊天", "AGENT chat"],
    |chat, caller, typed| question(chat, caller, typed)
}

/// Limit: the characters of a question in chat.
const MAX_QUESTION_CHARACTERS: usize = 4000;

fn question(chat: &WorldChat, caller: &Caller, command: &ParsedCommand<'_>) -> Result<Response> {
    let output = if command.is_private {
        Output::Private
    } else {
        chat.broadcast.output_for(caller.player())
    };
    ask(chat, caller, command.argument, output)
}

pub fn ask(chat: &WorldChat, caller: &Caller, question: &str, output: Output) -> Result<Response> {
    let op = Op::Ask { question: checked(question)?, conversation: caller.session.active().name };
    chat.submit(caller, op, output)?;
    if output != Output::Script {
        chat.connected.writer.add_to_history(caller.player(), "user", question);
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
