//! Finds the place for a build: on the ground, in front of the asker, and clear of every player.

use futures_util::future::join_all;

use super::Pose;
use crate::{
    bedrock::queries::{self, Standpoint},
    model::{Asker, Bounds, Cell, Text, World},
};

const GAP: i32 = 4;
const MAX_PLAYERS: usize = 40;
/// How high a hill ahead is looked over.
const HILL: i32 = 48;

pub struct Survey {
    pub asker: Standpoint,
    /// The feet of the other players in that dimension.
    pub others: Vec<Cell>,
    /// Only there can the game be asked for the ground.
    is_hosts_dimension: bool,
}

impl Survey {
    pub async fn take(world: &dyn World, asker: &Asker) -> Result<Self, Text> {
        let (own, players) =
            tokio::join!(queries::standpoint(world, &asker.seat.player), queries::players(world));
        let (own, mut players) = (own?, players?);
        players.retain(|it| *it != asker.seat.player);
        players.truncate(MAX_PLAYERS);
        let found = join_all(players.iter().map(|it| queries::standpoint(world, it))).await;
        let here: Vec<_> = players
            .iter()
            .zip(found)
            .filter_map(|(name, it)| {
                Some((name, it.ok().filter(|it| it.dimension == own.dimension)?.cell))
            })
            .collect();
        let is_hosts_dimension =
            asker.owns_socket || here.iter().any(|(name, _)| asker.host.as_ref() == Some(name));
        Ok(Self {
            asker: own,
            others: here.into_iter().map(|(_, cell)| cell).collect(),
            is_hosts_dimension,
        })
    }

    /// The cells that players' bodies are in.
    pub fn occupied(&self) -> Vec<Cell> {
        self.others
            .iter()
            .chain([&self.asker.cell])
            .flat_map(|&[x, y, z]| [[x, y, z], [x, y + 1, z]])
            .collect()
    }

    /// For a program whose cells span `bounds`.
    pub async fn pose(&self, world: &dyn World, bounds: Bounds) -> Pose {
        let mut pose = self.level_pose(bounds);
        let ground = self.ground(world, pose.bounds(bounds)).await;
        // A floor at -1 is sunk in, and so is a pool or a pit. All else stands on its lowest layer.
        let is_dug_in = bounds.low[1] == -1 || (bounds.low[1] < 0 && bounds.high[1] <= 1);
        pose.shift[1] = ground + 1 - if is_dug_in { 0 } else { bounds.low[1] };
        pose
    }

    fn level_pose(&self, bounds: Bounds) -> Pose {
        let (facing, feet) = (self.asker.facing, self.asker.cell);
        let turn = Pose { quarters: facing.quarters_from_south(), shift: [0; 3] };
        let front = turn
            .bounds(Bounds::at([bounds.low[0] + (bounds.size()[0] - 1) / 2, 0, bounds.low[2]]))
            .low;
        let at_distance = |distance: i32| Pose {
            shift: std::array::from_fn(|i| feet[i] + facing.step()[i] * distance - front[i]),
            ..turn
        };
        let is_clear = |pose: &Pose| {
            let footprint = pose.bounds(bounds).widened([1, Bounds::FARTHEST, 1]);
            !self.others.iter().any(|&cell| footprint.contains(cell))
        };
        (GAP..).map(at_distance).find(is_clear).unwrap_or(turn)
    }

    /// The middle one of five heights, so that one tree or hole does not move the build.
    async fn ground(&self, world: &dyn World, Bounds { low, high }: Bounds) -> i32 {
        let (feet, top) = (self.asker.cell[1], *self.asker.dimension.heights().end());
        let height = |(x, z): (i32, i32)| async move {
            // From just overhead first, so that a cave's floor is found and not the hill above it.
            let start = (feet + 2).min(top);
            match queries::ground_below(world, [x, start, z]).await? {
                y if y < start - 1 => Some(y),
                y => Some(
                    queries::ground_below(world, [x, (feet + HILL).min(top), z])
                        .await
                        .filter(|&it| it < (feet + HILL).min(top) - 1)
                        .unwrap_or(y.min(feet - 1)),
                ),
            }
        };
        let spots = [
            (low[0], low[2]),
            (low[0], high[2]),
            (high[0], low[2]),
            (high[0], high[2]),
            (low[0].midpoint(high[0]), low[2].midpoint(high[2])),
        ];
        let asked = spots.into_iter().filter(|_| self.is_hosts_dimension).map(height);
        let mut heights: Vec<i32> = join_all(asked).await.into_iter().flatten().collect();
        heights.sort_unstable();
        heights.get(heights.len() / 2).copied().unwrap_or(feet - 1)
    }
}
