//! Keeps two jobs off the same ground, one player's jobs in order, and new builds off reserved ground.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::model::{Bounds, Dimension, PlayerId, WorldId};

/// The ground that jobs work on or have reserved, in all worlds.
#[derive(Clone, Default)]
pub struct Claims(Arc<watch::Sender<Vec<Entry>>>);

/// A box in a world, and the player for whom it is wanted.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ground {
    pub player_id: PlayerId,
    pub dimension: Dimension,
    pub bounds: Bounds,
}

impl Ground {
    fn is_for(&self, player_id: &PlayerId) -> bool {
        self.player_id.world == player_id.world
            && self.player_id.player.matches(player_id.player.as_str())
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.player_id.world == other.player_id.world
            && self.dimension == other.dimension
            && self.bounds.overlaps(other.bounds)
    }
}

struct Entry {
    id: u64,
    ground: Ground,
    /// A job works there. Otherwise a build only means to.
    is_at_work: bool,
}

/// A hold on some ground, which is free again when this is dropped.
pub struct Claim(Claims, u64);

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.0.send_modify(|all| all.retain(|it| it.id != self.1));
    }
}

impl Claims {
    /// Waits for any other job on this ground, or of this player's.
    pub async fn claim(&self, ground: Ground) -> Claim {
        let mut changes = self.0.subscribe();
        let hinders = |it: &Entry| {
            it.is_at_work && (it.ground.is_for(&ground.player_id) || it.ground.overlaps(&ground))
        };
        loop {
            match self.add(&ground, true, hinders) {
                Ok(claim) => return claim,
                // The sender is our own, so this cannot fail.
                Err(_) => _ = changes.changed().await,
            }
        }
    }

    /// Reserves ground at once. One that `yields` gets the boxes in its way instead, if there are any.
    pub fn reserve(&self, ground: &Ground, yields: bool) -> Result<Claim, Vec<Bounds>> {
        self.add(ground, false, |it| yields && it.ground.overlaps(ground))
    }

    fn add(
        &self,
        ground: &Ground,
        is_at_work: bool,
        hinders: impl Fn(&Entry) -> bool,
    ) -> Result<Claim, Vec<Bounds>> {
        let (id, mut in_the_way) = (rand::random(), Vec::new());
        self.0.send_if_modified(|all| {
            in_the_way.extend(all.iter().filter(|it| hinders(it)).map(|it| it.ground.bounds));
            if in_the_way.is_empty() {
                all.push(Entry { id, ground: ground.clone(), is_at_work });
            }
            false
        });
        if in_the_way.is_empty() { Ok(Claim(self.clone(), id)) } else { Err(in_the_way) }
    }

    /// Waits until no job of this player's runs.
    pub async fn idle(&self, player_id: &PlayerId) {
        let is_theirs = |it: &Entry| it.is_at_work && it.ground.is_for(player_id);
        let _ = self.0.subscribe().wait_for(|all| !all.iter().any(is_theirs)).await;
    }

    pub fn any_in(&self, world: &WorldId) -> bool {
        self.0.borrow().iter().any(|it| it.ground.player_id.world == *world)
    }
}
