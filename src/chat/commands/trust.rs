//! `AGENT trust`, `AGENT block` and their opposites: a player's role.

use serde_json::json;

use super::{Caller, ParsedCommand, Response, WorldChat, command, list_or_none, stored};
use crate::{
    model::{PlayerId, PlayerName, Result, Role, failure, text},
    policy,
};

command! {
    TRUST, Permissions, Nothing, "help-trust", ["AGENT 信任", "AGENT trust"],
    |chat, caller, typed| change(chat, caller, typed).await
}

command! {
    UNTRUST, Permissions, Nothing, "help-untrust", ["AGENT 取消信任", "AGENT untrust"],
    |chat, caller, typed| change(chat, caller, typed).await
}

command! {
    BLOCK, Permissions, Nothing, "help-block", ["AGENT 屏蔽", "AGENT block"],
    |chat, caller, typed| change(chat, caller, typed).await
}

command! {
    UNBLOCK, Permissions, Nothing, "help-unblock", ["AGENT 取消屏蔽", "AGENT unblock"],
    |chat, caller, typed| change(chat, caller, typed).await
}

/// With no name, it lists the roles.
async fn change(chat: &WorldChat, caller: &Caller, typed: &ParsedCommand<'_>) -> Result<Response> {
    let (kind, name) = (typed.kind, typed.argument);
    caller.require_admin()?;
    let (agent, world) = (chat.agent(), caller.world());
    let admins = policy::admins(&agent.config.settings, world, &caller.asker.game_admins);
    if name.is_empty() {
        let holders = |role| list_or_none(agent.store.roles.holders(world, role));
        let admins = list_or_none(admins.iter().map(PlayerName::to_string).collect());
        let list =
            text!("roles-list").with("admins", admins).with("members", holders(Role::Member));
        return Ok(Response::info(list.with("blocked", holders(Role::Blocked))));
    }
    let is_selector =
        name.starts_with('@') && name.split('[').next().is_some_and(|it| it.len() == 2);
    let player = PlayerName::typed(name)
        .filter(|_| !is_selector)
        .ok_or_else(|| failure!(Invalid, "bad-player-name", name = name))?;
    if admins.iter().any(|it| it.matches(player.as_str())) {
        return Err(failure!(Conflict, "role-is-admin", player = player));
    }
    let player_id = PlayerId { world: world.clone(), player };
    let before = chat.role_of(&player_id.player);
    let default_role = agent.config.settings.permissions_in(world).default_role;
    let roles = &agent.store.roles;
    if kind == TRUST {
        roles.set(&player_id, Some(Role::Member));
    } else if kind == BLOCK {
        roles.set(&player_id, Some(Role::Blocked));
    } else if kind == UNTRUST && before != Role::Blocked {
        roles.set(&player_id, Some(Role::Guest));
    } else if kind == UNBLOCK && before == Role::Blocked {
        roles.set(&player_id, (default_role == Role::Blocked).then_some(Role::Guest));
    }
    let role = chat.role_of(&player_id.player);
    if role != before {
        let change = json!({"player": player_id.player, "role": role, "before": before});
        chat.shared.broker.observer.note_admin(&caller.asker.player_id, "set_role", change);
    }
    // A turn keeps the role with which it began, so a lower role must stop the player's turns.
    if role < before {
        chat.shared.overrule(&player_id).await;
    }
    let message = match role {
        Role::Blocked => text!("role-blocked", player = player_id.player),
        Role::Guest => text!("role-guest", player = player_id.player),
        Role::Member => text!("role-member", player = player_id.player),
        Role::Admin => text!("role-is-admin", player = player_id.player),
    };
    stored(chat, message).await
}
