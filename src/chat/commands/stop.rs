//! `AGENT stop`.

use super::{Caller, Response, WorldChat, command};
use crate::model::{PlayerId, PlayerName, Result, text};

command! {
    STOP, Asking, Nothing, "help-stop", ["AGENT 停止", "AGENT stop"],
    |chat, caller, typed| stop(chat, caller, typed.argument).await
}

async fn stop(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let own = &caller.asker.player_id;
    let player = PlayerName::typed(argument).filter(|name| !own.player.matches(name.as_str()));
    let stopped = match player.clone() {
        None => chat.shared.stop(own).await,
        Some(player) => {
            caller.require_admin()?;
            chat.shared.overrule(&PlayerId { world: own.world.clone(), player }).await
        }
    };
    let idle = text!("nothing-to-stop", player = player.as_ref().unwrap_or(&own.player));
    Ok(if stopped { Response::Success(text!("stopped")) } else { Response::info(idle) })
}
