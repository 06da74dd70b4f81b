//! `AGENT memory`: what is remembered of a player.

use super::{Caller, Response, command, first_word};
use crate::model::{Result, failure, text};

command! {
    MEMORY, Conversations, Nothing, "help-memory", ["AGENT 记忆", "AGENT memory"],
    |_, caller, typed| memory(caller, typed.argument)
}

/// The memories on one page of their list.
const PAGE: usize = 15;

fn memory(caller: &Caller, argument: &str) -> Result<Response> {
    let (verb, rest) = first_word(argument);
    match verb.as_str() {
        "forget" | "delete" | "忘记" | "遗忘" | "删除" => forget(caller, &first_word(rest).0),
        "" | "list" | "列表" => Ok(list(caller, rest)),
        page if page.parse::<usize>().is_ok() => Ok(list(caller, page)),
        _ => Err(failure!(Invalid, "memory-usage")),
    }
}

fn list(caller: &Caller, page: &str) -> Response {
    let memories = caller.session.memories();
    let heading = if memories.is_empty() { text!("memory-none") } else { text!("memory-heading") };
    let lines = memories.iter().rev().map(|it| format!("{}. {}", it.number, it.fact));
    let lines = lines.map(|it| text!("verbatim", words = it));
    Response::page(heading, lines.collect(), PAGE, page)
}

fn forget(caller: &Caller, which: &str) -> Result<Response> {
    let count = match (which, which.trim_start_matches('#').parse()) {
        ("all" | "全部" | "所有", _) => caller.session.forget(0..=i64::MAX),
        (_, Ok(number)) => match caller.session.forget(number..=number) {
            0 => return Err(failure!(NotFound, "memory-unknown", number = number)),
            count => count,
        },
        _ => return Err(failure!(Invalid, "memory-usage")),
    };
    Ok(Response::Success(text!("memory-forgotten", count = count)))
}
