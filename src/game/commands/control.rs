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
    let seat = player.map_or_else(|| own.clone(), |player| Seat { player, ..own.clone() });
    let stopped = if seat == *own {
        connection.games.silence(&seat).await
    } else {
        caller.require_admin()?;
        connection.games.overrule(&seat).await
    };
    Ok(if stopped {
        Response::Success(text!("stopped"))
    } else {
        Response::info(text!("nothing-to-stop", player = seat.player))
    })
}
