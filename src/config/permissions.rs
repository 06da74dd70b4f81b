//! `permissions`, `limits` and `prices`: who may do what, and what it may cost.

use serde::Deserialize;
use smart_default::SmartDefault;

use super::{Settings, WorldSettings};
use crate::model::{Asker, Role, WorldId};

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct Permissions {
    pub admins: Vec<String>,
    #[default(Role::Guest)]
    pub default_role: Role,
}

/// The world of `play`. Its key only keeps its data apart.
pub const PLAY_WORLD: &str = "play";

impl Settings {
    /// A world with a key of its own is someone else's: its admins have no say over the server.
    pub fn hosted(&self, world: &WorldId) -> Option<&WorldSettings> {
        self.worlds.get(world.name().filter(|&name| name != PLAY_WORLD)?)
    }

    pub fn permissions_in(&self, world: &WorldId) -> &Permissions {
        match world.adapter() {
            Some(name) => self
                .adapters
                .named
                .get(name)
                .map_or(&self.adapters.permissions, |it| &it.permissions),
            None => self.hosted(world).map_or(&self.permissions, |it| &it.permissions),
        }
    }

    /// An admin of the operator's own world.
    pub fn is_operator(&self, asker: &Asker) -> bool {
        asker.role == Role::Admin
            && self.hosted(&asker.seat.world).is_none()
            && asker.seat.world.adapter().is_none()
    }
}

/// `None` means no limit.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct LimitSettings {
    #[default(Some(20))]
    pub requests_per_minute: Option<usize>,
    #[default(Some(2_000_000))]
    pub player_tokens_per_day: Option<u64>,
    #[default(Some(10_000_000))]
    pub world_tokens_per_day: Option<u64>,
    #[default(Some(5.0))]
    pub cost_per_day: Option<f64>,
}

/// US dollars for a million tokens. A cache price that is left out is that of `input`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: Option<f64>,
    pub cache_write: Option<f64>,
}
