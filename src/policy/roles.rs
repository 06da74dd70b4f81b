//! Who is who in a world.

use crate::{
    config::Settings,
    model::{PlayerId, PlayerName, Role, WorldId},
    store::Roles,
};

/// Those whom the game makes admins, and those whom the settings name.
pub fn admins(settings: &Settings, world: &WorldId, game_admins: &[PlayerName]) -> Vec<PlayerName> {
    let named = settings.permissions_in(world).admins.iter();
    let named = named.filter_map(|name| PlayerName::new(name.trim()));
    let others = named.filter(|name| game_admins.iter().all(|it| !it.matches(name.as_str())));
    game_admins.iter().cloned().chain(others).collect()
}

pub fn role_of(
    settings: &Settings,
    roles: &Roles,
    player_id: &PlayerId,
    game_admins: &[PlayerName],
) -> Role {
    let PlayerId { world, player } = player_id;
    if admins(settings, world, game_admins).iter().any(|it| it.matches(player.as_str())) {
        return Role::Admin;
    }
    roles.of(player_id).unwrap_or(settings.permissions_in(world).default_role)
}
