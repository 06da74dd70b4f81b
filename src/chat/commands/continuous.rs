//! `AGENT continuous`: every line is a question.

use super::{Caller, Response, command, first_word, on_or_off, switch};
use crate::model::{Result, text};

command! {
    CONTINUOUS_MODE, Conversations, Commands, "help-continuous", ["AGENT 连续模式", "AGENT continuous", "AGENT 连续", "AGENT auto"],
    |_, caller, typed| continuous(caller, typed.argument)
}

fn continuous(caller: &Caller, argument: &str) -> Result<Response> {
    let Some(on) = switch(&first_word(argument).0) else {
        let state = on_or_off(caller.preferences.continuous);
        return Ok(Response::info(text!("continuous-status").with("state", state)));
    };
    caller.session.update(|it| it.continuous = on);
    Ok(Response::Success(if on { text!("continuous-on") } else { text!("continuous-off") }))
}
