//! `AGENT undo` and `AGENT redo`.

use super::{call, command, first_word, means_all};
use crate::{
    model::{Result, ToolCall, failure},
    tools,
};

command! {
    UNDO, Building, Commands, "help-undo", ["AGENT 撤销", "AGENT undo"],
    |chat, caller, typed| call(chat, caller, undo(typed.argument)?)
}

command! {
    REDO, Building, Commands, "help-redo", ["AGENT 重做", "AGENT redo"],
    |chat, caller, typed| call(chat, caller, tools::typed_undo(true, typed.argument))
}

fn undo(argument: &str) -> Result<ToolCall> {
    let (first, rest) = first_word(argument);
    let (number, unit) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let is_minutes =
        ["", "m", "min", "mins", "minute", "minutes", "分", "分钟"].contains(&unit.trim());
    match number.parse() {
        _ if !means_all(&first) => Ok(tools::typed_undo(false, argument)),
        _ if rest.is_empty() => Ok(tools::typed_undo_all(None)),
        Ok(minutes) if is_minutes => Ok(tools::typed_undo_all(Some(minutes))),
        _ => Err(failure!(Invalid, "undo-all-usage")),
    }
}
