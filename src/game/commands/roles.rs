//! An admin's say over the other players: `trust`, `block`, `pause` and their opposites.

use super::CommandKind;
use super::{Answered, Caller};
use crate::{
    game::{connection::Connection, table::Recognised, voice::Response},
    model::{PlayerName, Role, Seat, Text, text},
    policy,
};

/// With no name, it lists the roles.
pub async fn change(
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
    match kind {
        CommandKind::Trust => agent.store.roles.set(&seat, Some(Role::Member)),
        CommandKind::Block => agent.store.roles.set(&seat, Some(Role::Blocked)),
        CommandKind::Untrust if before != Role::Blocked => {
            agent.store.roles.set(&seat, Some(Role::Guest))
        }
        CommandKind::Unblock if before == Role::Blocked => {
            agent.store.roles.set(&seat, (default_role == Role::Blocked).then_some(Role::Guest))
        }
        _ => {}
    }
    let role = connection.role_of(&seat);
    // A turn keeps the role with which it began.
    if role < before {
        connection.games.silence(&seat).await;
    }
    let message = match role {
        Role::Blocked => text!("role-blocked", player = seat.player),
        Role::Guest => text!("role-guest", player = seat.player),
        Role::Member => text!("role-member", player = seat.player),
        Role::Admin => text!("role-is-admin", player = seat.player),
    };
    stored(connection, message).await
}

pub async fn pause(connection: &Connection, caller: &Caller, paused: bool) -> Answered {
    caller.require_admin()?;
    connection.games.agent.store.roles.set_paused(&caller.asker.seat.world, paused);
    if paused {
        connection.games.broker.stop_all_but_admins(&caller.asker.seat.world);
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
