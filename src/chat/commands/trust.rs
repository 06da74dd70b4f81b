//! `AGENT trust`, `AGENT block` and their opposites: a player's role.

use super::{Caller, ParsedCommand, Response, WorldChat, command, list_or_none, means_all, stored};
use crate::{
    model::{PlayerName, Result, Role, failure, text},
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
    let admins = policy::admins(&agent.config.now().settings, world, &caller.asker.game_admins);
    if name.is_empty() {
        let holders = |role| list_or_none(agent.store.roles.holders(world, role));
        let admins = list_or_none(admins.iter().map(PlayerName::to_string).collect());
        let list =
            text!("roles-list").with("admins", admins).with("members", holders(Role::Member));
        return Ok(Response::info(list.with("blocked", holders(Role::Blocked))));
    }
    if means_all(name) {
        return change_all(chat, caller, typed).await;
    }
    let is_selector =
        name.starts_with('@') && name.split('[').next().is_some_and(|it| it.len() == 2);
    let player = PlayerName::typed(name)
        .filter(|_| !is_selector)
        .ok_or_else(|| failure!(Invalid, "bad-player-name", name = name))?;
    if admins.iter().any(|it| it.matches(player.as_str())) {
        return Err(failure!(Conflict, "role-is-admin", player = player));
    }
    let before = chat.role_of(&player);
    let default_role = agent.config.now().settings.permissions_in(world).default_role;
    let wanted = match () {
        () if kind == TRUST => Some(Some(Role::Member)),
        () if kind == BLOCK => Some(Some(Role::Blocked)),
        () if kind == UNTRUST => (before != Role::Blocked).then_some(Some(Role::Guest)),
        () => (before == Role::Blocked)
            .then_some((default_role == Role::Blocked).then_some(Role::Guest)),
    };
    let role = match wanted {
        Some(role) => chat.shared.set_role(&chat.connected, caller.player(), &player, role).await,
        None => before,
    };
    let message = match role {
        Role::Blocked => text!("role-blocked", player = player),
        Role::Guest => text!("role-guest", player = player),
        Role::Member => text!("role-member", player = player),
        Role::Admin => text!("role-is-admin", player = player),
    };
    stored(chat, message).await
}

async fn change_all(
    chat: &WorldChat,
    caller: &Caller,
    typed: &ParsedCommand<'_>,
) -> Result<Response> {
    let (role, key) = match () {
        () if typed.kind == TRUST => (Role::Member, "roles-members"),
        () if typed.kind == UNTRUST => (Role::Guest, "roles-guests"),
        () => return Err(failure!(Invalid, "roles-one-by-one")),
    };
    let class = chat.shared.set_roles(&chat.connected, caller.player(), role).await?;
    stored(
        chat,
        text!(key).with("players", list_or_none(class.iter().map(PlayerName::to_string).collect())),
    )
    .await
}
