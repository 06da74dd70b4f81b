//! Who is who in a world.

use crate::{
    config::Settings,
    model::{PlayerName, Role, Seat, WorldId},
    store::Roles,
};

/// The host, and those whom the settings name.
pub fn admins(settings: &Settings, world: &WorldId, host: Option<&PlayerName>) -> Vec<PlayerName> {
    let named = settings
        .permissions_in(world)
        .admins
        .iter()
        .filter_map(|name| PlayerName::new(name.trim()));
    let others = named.filter(|name| host.is_none_or(|host| !host.matches(name.as_str())));
    host.cloned().into_iter().chain(others).collect()
}

pub fn role_of(settings: &Settings, roles: &Roles, seat: &Seat, host: Option<&PlayerName>) -> Role {
    if admins(settings, &seat.world, host).iter().any(|it| it.matches(seat.player.as_str())) {
        return Role::Admin;
    }
    roles.of(seat).unwrap_or(settings.permissions_in(&seat.world).default_role)
}
