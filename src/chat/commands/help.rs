//! `help`: the list of commands.

use super::{Caller, Response, WorldChat, command};
use crate::model::text;

command! {
    HELP, Help, Nothing, "help-help", ["帮助", "help", "?", "AGENT 帮助", "AGENT help"],
    |chat, caller, _| Ok(help(chat, caller))
}

fn help(chat: &WorldChat, caller: &Caller) -> Response {
    let heading = match () {
        () if chat.acts_as_bot() => text!("help-heading-bots"),
        () if chat.connected.world.hears_chat() => text!("help-heading"),
        () => text!("help-heading-slash"),
    };
    let lines = chat.shared.table.help(caller.asker.language, &chat.connected.world);
    Response::Info([heading].into_iter().chain(lines).collect())
}
