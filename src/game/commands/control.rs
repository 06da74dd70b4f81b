//! `AGENT stop`.

use super::{Answered, Caller, command};
use crate::{
    game::{connection::Connection, voice::Response},
    model::{PlayerName, Seat, text},
};

command! {
    STOP, Asking, Anywhere, "help-stop", ["AGENT 停止", "AGENT stop"],
    |connection, caller, typed| stop(connection, caller, typed.argument).await
}

async fn stop(connection: &Connection, caller: &Caller, argument: &str) -> Answered {
    let own = &caller.asker.seat;
    let player = PlayerName::typed(argument).filter(|name| !own.player.matches(name.as_str()));
    let stopped = match player.clone() {
        None => connection.games.silence(own).await,
        Some(player) => {
            caller.require_admin()?;
            connection.games.overrule(&Seat { world: own.world.clone(), player }).await
        }
    };
    Ok(if stopped {
        Response::Success(text!("stopped"))
    } else {
        Response::info(text!("nothing-to-stop", player = player.as_ref().unwrap_or(&own.player)))
    })
}
