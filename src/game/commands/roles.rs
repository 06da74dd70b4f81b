//! An admin's say over the other players: `trust`, `block`, `pause` and their opposites.

use serde_json::json;

use super::{Answered, Caller, command};
use crate::{
    game::{connection::Connection, table::Recognised, voice::Response},
    model::{PlayerName, Role, Seat, Text, text},
    policy,
};

command! {
    TRUST, Permissions, Anywhere, "help-trust", ["AGENT 信任", "AGENT trust"],
    |connection, caller, typed| change(connection, caller, typed).await
}
command! {
    UNTRUST, Permissions, Anywhere, "help-untrust", ["AGENT 取消信任", "AGENT untrust"],
    |connection, caller, typed| change(connection, caller, typed).await
}
command! {
    BLOCK, Permissions, Anywhere, "help-block", ["AGENT 屏蔽", "AGENT block"],
    |connection, caller, typed| change(connection, caller, typed).await
}
command! {
    UNBLOCK, Permissions, Anywhere, "help-unblock", ["AGENT 取消屏蔽", "AGENT unblock"],
    |connection, caller, typed| change(connection, caller, typed).await
}
command! {
    PAUSE, Permissions, Anywhere, "help-pause", ["AGENT 暂停", "AGENT pause"],
    |connection, caller, _| pause(connection, caller, true).await
}
command! {
    RESUME, Permissions, Anywhere, "help-resume", ["AGENT 继续", "AGENT resume"],
    |connection, caller, _| pause(connection, caller, false).await
}
command! {
    LOGIN, Permissions, InGame, "help-login", ["#登录", "#login"],
    |_, _, _| Ok(Response::info(text!("login-already")))
}

/// With no name, it lists the roles.
async fn change(
    connection: &Connection,
    caller: &Caller,
    &Recognised { kind, argument: name, .. }: &Recognised<'_>,
) -> Answered {
    caller.require_admin()?;
    let (agent, world) = (&connection.games.agent, &caller.asker.seat.world);
    let admins = policy::admins(&agent.config.settings, world, connection.host.as_ref());
    if name.is_empty() {
        let listed = |names: Vec<String>| {
            if names.is_empty() {
                text!("none")
            } else {
                text!("verbatim", words = names.join(", "))
            }
        };
        let list = text!("roles-list")
            .with("admins", listed(admins.iter().map(PlayerName::to_string).collect()));
        let holders = |role| listed(agent.store.roles.holders(world, role));
        return Ok(Response::info(
            list.with("members", holders(Role::Member)).with("blocked", holders(Role::Blocked)),
        ));
    }
    let is_selector =
        name.starts_with('@') && name.split('[').next().is_some_and(|it| it.len() == 2);
    let player = PlayerName::typed(name)
        .filter(|_| !is_selector)
        .ok_or_else(|| text!("bad-player-name", name = name))?;
    if admins.iter().any(|it| it.matches(player.as_str())) {
        return Err(text!("role-is-admin", player = player));
    }
    let seat = Seat { world: world.clone(), player };
    let before = connection.role_of(&seat);
    let default_role = agent.config.settings.permissions_in(world).default_role;
    let roles = &agent.store.roles;
    if kind == TRUST {
        roles.set(&seat, Some(Role::Member));
    } else if kind == BLOCK {
        roles.set(&seat, Some(Role::Blocked));
    } else if kind == UNTRUST && before != Role::Blocked {
        roles.set(&seat, Some(Role::Guest));
    } else if kind == UNBLOCK && before == Role::Blocked {
        roles.set(&seat, (default_role == Role::Blocked).then_some(Role::Guest));
    }
    let role = connection.role_of(&seat);
    if role != before {
        let change = json!({"player": seat.player, "role": role, "before": before});
        connection.games.broker.observer.note_admin(&caller.asker.seat, "set_role", change);
    }
    // A turn keeps the role with which it began.
    if role < before {
        connection.games.overrule(&seat).await;
    }
    let message = match role {
        Role::Blocked => text!("role-blocked", player = seat.player),
        Role::Guest => text!("role-guest", player = seat.player),
        Role::Member => text!("role-member", player = seat.player),
        Role::Admin => text!("role-is-admin", player = seat.player),
    };
    stored(connection, message).await
}

async fn pause(connection: &Connection, caller: &Caller, paused: bool) -> Answered {
    caller.require_admin()?;
    connection.games.agent.store.roles.set_paused(&caller.asker.seat.world, paused);
    let action = if paused { "pause" } else { "resume" };
    connection.games.broker.observer.note_admin(&caller.asker.seat, action, json!({}));
    if paused {
        for seat in connection.games.broker.stop_all_but_admins(&caller.asker.seat.world) {
            connection.games.tell(&seat, text!("paused")).await;
        }
        connection
            .bodies
            .iter()
            .for_each(|it| _ = it.halt_for(|master| *master != caller.asker.seat.player));
    }
    stored(connection, if paused { text!("paused") } else { text!("resumed") }).await
}

async fn stored(connection: &Connection, message: Text) -> Answered {
    Ok(match connection.games.agent.store.flush().await {
        Ok(()) => Response::Success(message),
        Err(reason) => Response::Info(vec![message, text!("not-stored").with("reason", reason)]),
    })
}
