//! `AGENT script`: a question whose answer goes to add-ons.

use super::{Caller, Output, Response, WorldChat, chat::ask, command};
use crate::{
    model::Result,
    policy::{Effect, Gate},
};

command! {
    CHAT_SCRIPT, Tools, Commands, "help-script", ["AGENT 脚本", "AGENT script"],
    |chat, caller, typed| script(chat, caller, typed.argument)
}

fn script(chat: &WorldChat, caller: &Caller, question: &str) -> Result<Response> {
    // The answer reaches add-ons as commands, and the asker can dictate it.
    let gate = Gate::new(&chat.config());
    gate.refuse_early(&caller.asker, &[Effect::Command("scriptevent server:data".into())])?;
    caller.require_admin()?;
    ask(chat, caller, question, Output::Script)
}
