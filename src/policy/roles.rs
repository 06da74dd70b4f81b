//! Who is who in a world.

use crate::{
    config::Settings,
    model::{PlayerId, PlayerName, Role, WorldId},
    store::Roles,
};

/// The host, and those whom the settings name.
pub fn admins(settings: &Settings, world: &WorldId, host: Option<&PlayerName>) -> Vec<PlayerName> {
    let named = settings.permissions_in(world).admins.iter();
    let named = named.filter_map(|name| PlayerName::new(name.trim()));
    let others = named.filter(|name| host.is_none_or(|host| !host.matches(name.as_str())));
    host.cloned().into_iter().chain(others).collect()
}

pub fn role_of(
    settings: &Settings,
    roles: &Roles,
    player_id: &PlayerId,
    host: Option<&PlayerName>,
) -> Role {
    let PlayerId { world, player } = player_id;
    if admins(settings, world, host).iter().any(|it| it.matches(player.as_str())) {
        return Role::Admin;
    }
    roles.of(player_id).unwrap_or(settings.permissions_in(world).default_role)
}
