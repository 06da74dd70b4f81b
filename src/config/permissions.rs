//! `permissions`, `limits` and `prices`: who may do what, and what it may cost.

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::Settings;
use crate::model::{Asker, Role, WorldId};

/// The roles that the settings give in one world.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct Permissions {
    /// Admins besides the host.
    pub admins: Vec<String>,
    /// The role of everyone else: `blocked`, `guest`, `member` or `admin`.
    #[default(Role::Guest)]
    pub default_role: Role,
}

/// The world of `play`. Its key only keeps its data apart.
pub const PLAY_WORLD: &str = "play";

impl Settings {
    /// A world with a key of its own is someone else's: its admins have no say over the server.
    pub fn is_lent(world: &WorldId) -> bool {
        world.name().is_some_and(|name| name != PLAY_WORLD)
    }

    pub fn permissions_in(&self, world: &WorldId) -> &Permissions {
        self.separate_permissions(world).unwrap_or(&self.permissions)
    }

    /// An admin of the operator's own world.
    pub fn is_operator(&self, asker: &Asker) -> bool {
        asker.role == Role::Admin && self.separate_permissions(&asker.player_id.world).is_none()
    }

    /// A world's id says whose it is, and so which section holds its roles. `None` for the operator's own.
    fn separate_permissions(&self, world: &WorldId) -> Option<&Permissions> {
        static INVITED: Permissions = Permissions { admins: Vec::new(), default_role: Role::Guest };
        if let Some(name) = world.adapter() {
            let own = self.adapters.named.get(name);
            return Some(own.map_or(&self.adapters.permissions, |it| &it.permissions));
        }
        let name = world.name().filter(|_| Self::is_lent(world))?;
        Some(self.worlds.get(name).map_or(&INVITED, |it| &it.permissions))
    }
}

/// The `limits` settings. `None` means no limit.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct LimitSettings {
    /// Questions of one player. `null` lifts any of these limits.
    #[default(Some(20))]
    pub requests_per_minute: Option<usize>,
    /// Tokens of one player in one world.
    #[default(Some(2_000_000))]
    pub player_tokens_per_day: Option<u64>,
    /// Tokens of one world.
    #[default(Some(10_000_000))]
    pub world_tokens_per_day: Option<u64>,
    /// US dollars for the whole server.
    #[default(Some(5.0))]
    pub cost_per_day: Option<f64>,
}

/// The price of a model.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Price {
    /// US dollars for a million tokens that this model reads.
    pub input: f64,
    /// The same for tokens that it writes.
    pub output: f64,
    /// The same for cache hits, if not `input`.
    pub cache_read: Option<f64>,
    /// The same for cache writes, if not `input`.
    pub cache_write: Option<f64>,
}
