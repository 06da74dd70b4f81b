//! Keeps two jobs off the same ground, and one player's jobs in order, so that snapshots stay true.

use tokio::sync::watch;

use crate::model::{Bounds, Dimension, Seat, WorldId};

#[derive(Default)]
pub struct Claims(watch::Sender<Vec<Ground>>);

#[derive(Clone, PartialEq)]
struct Ground {
    seat: Seat,
    dimension: Dimension,
    bounds: Bounds,
}

impl Ground {
    fn is_for(&self, seat: &Seat) -> bool {
        self.seat.world == seat.world && self.seat.player.matches(seat.player.as_str())
    }

    fn hinders(&self, other: &Self) -> bool {
        self.is_for(&other.seat)
            || (self.seat.world == other.seat.world
                && self.dimension == other.dimension
                && self.bounds.overlaps(other.bounds))
    }
}

pub struct Claim<'a>(&'a Claims, Ground);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.0.send_modify(|all| all.retain(|it| *it != self.1));
    }
}

impl Claims {
    pub async fn claim(&self, seat: &Seat, dimension: Dimension, bounds: Bounds) -> Claim<'_> {
        let (wanted, mut changes) =
            (Ground { seat: seat.clone(), dimension, bounds }, self.0.subscribe());
        let take = |all: &mut Vec<Ground>| {
            let is_free = !all.iter().any(|it| it.hinders(&wanted));
            all.extend(is_free.then(|| wanted.clone()));
            is_free
        };
        while !self.0.send_if_modified(take) && changes.changed().await.is_ok() {}
        Claim(self, wanted)
    }

    /// Waits until no job of this player's runs.
    pub async fn idle(&self, seat: &Seat) {
        let _ = self.0.subscribe().wait_for(|all| !all.iter().any(|it| it.is_for(seat))).await;
    }

    pub fn any_in(&self, world: &WorldId) -> bool {
        self.0.borrow().iter().any(|it| it.seat.world == *world)
    }
}
