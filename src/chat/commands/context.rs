//! `AGENT context`: whether the model is shown earlier turns.

use super::{Caller, Response, WorldChat, command, conversation::conversation, first_word, switch};
use crate::model::{Result, text};

command! {
    CONTEXT, Conversations, Nothing, "help-context", ["AGENT 上下文", "AGENT context"],
    |chat, caller, typed| context(chat, caller, typed.argument).await
}

async fn context(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let Some(on) = switch(&first_word(argument).0) else {
        return conversation(chat, caller, argument).await;
    };
    caller.session.update(|it| it.context_off = !on);
    Ok(Response::Success(if on { text!("context-on") } else { text!("context-off") }))
}
