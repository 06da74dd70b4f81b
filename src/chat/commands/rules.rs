//! `AGENT rules`: the house rules, which the model follows for every player of the world.

use super::{Caller, Response, WorldChat, command, switch};
use crate::model::{Result, text};

command! {
    RULES, Class, Nothing, "help-rules", ["AGENT 规则", "AGENT rules"],
    |chat, caller, typed| rules(chat, caller, typed.argument).await
}

async fn rules(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    if !argument.is_empty() {
        caller.require_admin()?;
        let word = argument.to_lowercase();
        let ends_them = switch(&word) == Some(false)
            || ["no", "none", "remove", "clear", "清除", "无"].contains(&word.as_str());
        chat.shared
            .set_house_rules(&caller.asker.player_id, if ends_them { "" } else { argument })
            .await?;
    }
    let shown = match &*chat.agent().store.notes(caller.world()).await?.rules {
        "" => text!("rules-none"),
        rules => text!("rules-shown", rules = rules),
    };
    Ok(if argument.is_empty() { Response::info(shown) } else { Response::Success(shown) })
}
