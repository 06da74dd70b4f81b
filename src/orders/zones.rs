//! Who is within the zone that an order watches.

use crate::{
    model::{Dimension, PlayerName, Zone},
    world::queries::Standpoint,
};

/// How much further a player must go to have left, so that one on the edge does not come again and again.
const LEEWAY: f64 = 1.5;

/// One order's zone, with those who were in it at the last look.
pub struct WatchedZone {
    pub order: i64,
    pub zone: Zone,
    dimension: Dimension,
    /// `None` if the next look only finds out who is there, and counts nobody as coming.
    inside: Option<Vec<PlayerName>>,
    /// For each unnamed player of the last look, whether they were within the zone, and within its leeway.
    pattern: Vec<[bool; 2]>,
}

impl WatchedZone {
    pub fn new(order: i64, zone: Zone, dimension: Dimension, counts_present: bool) -> Self {
        Self { order, zone, dimension, inside: counts_present.then(Vec::new), pattern: Vec::new() }
    }

    pub fn forget(&mut self) {
        (self.inside, self.pattern) = (None, Vec::new());
    }

    /// How far a player is outside it.
    pub fn gap_to(&self, player: &Standpoint) -> f64 {
        let (Zone { x, y, z, radius }, feet) = (self.zone, player.position);
        let rise = y.map_or(0.0, |y| feet.y - f64::from(y));
        let distance = (feet.x - f64::from(x) - 0.5).hypot(feet.z - f64::from(z) - 0.5).hypot(rise);
        if player.dimension == self.dimension {
            distance - f64::from(radius)
        } else {
            f64::INFINITY
        }
    }

    /// Takes a look that names nobody. Returns whether names are needed, which cost a command for each player.
    pub fn glance(&mut self, everyone: &[Standpoint]) -> bool {
        let pattern =
            everyone.iter().map(|it| [0.0, LEEWAY].map(|most| self.gap_to(it) <= most)).collect();
        let before = std::mem::replace(&mut self.pattern, pattern);
        if self.pattern.iter().all(|[_, is_close]| !is_close) {
            self.inside = Some(Vec::new());
            return false;
        }
        before != self.pattern
    }

    /// Those who have come since the last look, the deepest in first.
    pub fn arrivals(&mut self, players: &[(PlayerName, Standpoint)]) -> Vec<PlayerName> {
        let before = self.inside.take();
        let was_in = |name: &PlayerName| before.as_ref().is_some_and(|it| it.contains(name));
        let mut now: Vec<_> = players.iter().map(|(name, it)| (name, self.gap_to(it))).collect();
        now.retain(|&(name, gap)| gap <= if was_in(name) { LEEWAY } else { 0.0 });
        now.sort_by(|a, b| a.1.total_cmp(&b.1));
        let inside = self.inside.insert(now.into_iter().map(|it| it.0.clone()).collect());
        inside.iter().filter(|it| before.is_some() && !was_in(it)).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Direction, Vec3};

    #[test]
    fn a_player_comes_once_until_they_have_clearly_left() {
        let mut watched = WatchedZone::new(
            0,
            Zone { x: 0, y: Some(64), z: 0, radius: 5 },
            Dimension::Overworld,
            false,
        );
        let mut comes_at = |x: f64, dimension| {
            let position = Vec3 { x: x + 0.5, y: 64.0, z: 0.5 };
            let player =
                Standpoint { dimension, cell: position.cell(), position, facing: Direction::South };
            watched.glance(&[player])
                && !watched.arrivals(&[(PlayerName::operator(), player)]).is_empty()
        };
        let comings = [1.0, 20.0, 6.0, 4.0, 6.0, 4.0, 7.0, 0.0]
            .map(|x| u8::from(comes_at(x, Dimension::Overworld)));
        assert_eq!(comings, [0, 0, 0, 1, 0, 0, 0, 1]);
        assert!(!comes_at(20.0, Dimension::Overworld) && !comes_at(0.0, Dimension::Nether));
    }
}
