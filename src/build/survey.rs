//! Finds the place for a build: on the ground, in front of the asker, and clear of every player.

use futures_util::future::join_all;

use serde_json::json;

use super::Pose;
use crate::{
    bedrock::queries::{self, Standpoint},
    model::{Asker, Bounds, Cell, PlayerName, Text, World, text},
};

const GAP: i32 = 4;
const MAX_PLAYERS: usize = 40;
/// How high a hill ahead is looked over.
const HILL: i32 = 48;

#[derive(Clone, Copy)]
pub struct Sighted {
    cell: Cell,
    /// A wall or a treetop gives the place, and not the height.
    is_floor: bool,
}

/// Where a build goes.
pub struct Plot {
    pub pose: Pose,
    /// The lowest and the highest ground under it, where they differ by more than a step.
    pub uneven: Option<[i32; 2]>,
}

pub struct Survey {
    player: PlayerName,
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
            player: asker.seat.player.clone(),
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

    /// The block that the asker looks at, which only an add-on can tell.
    pub async fn sighted(&self, world: &dyn World) -> Result<Sighted, Text> {
        let payload = json!({"target": self.player, "max_distance": 64, "include_liquid_blocks": true, "include_passable_blocks": false});
        let answer = world.ask_addon("get_look_block", payload).await?;
        let is_floor = answer["face"] == "Up"
            && !answer["block"]["typeId"].as_str().is_some_and(|it| it.contains("leaves"));
        let axis = |name: &str| {
            answer["block"]["location"][name]
                .as_f64()
                .filter(|it| it.abs() < Bounds::FARTHEST.into())
                .map(|it| it.floor() as i32)
        };
        axis("x")
            .zip(axis("y"))
            .zip(axis("z"))
            .map(|((x, y), z)| Sighted { cell: [x, y, z], is_floor })
            .ok_or_else(|| text!("build-nothing-sighted"))
    }

    /// For a program whose cells span `bounds`. It is centred on `sighted`, or else stands ahead.
    pub async fn plot(
        &self,
        world: &dyn World,
        bounds: Bounds,
        sighted: Option<Sighted>,
        mut built: Vec<Bounds>,
    ) -> Plot {
        let mut taken: Vec<Bounds> =
            self.others.iter().chain([&self.asker.cell]).map(|&it| Bounds::at(it)).collect();
        let (mut pose, heights) = loop {
            let pose = self.level_pose(bounds, sighted.map(|it| it.cell), &taken);
            let (column, heights) = (
                pose.bounds(bounds).widened([0, Bounds::FARTHEST, 0]),
                self.heights(world, pose.bounds(bounds)).await,
            );
            // An earlier build's roof is no ground. One that cannot be seen is of another save, or gone.
            let is_underfoot = |it: &mut Bounds| {
                sighted.is_none()
                    && it.overlaps(column)
                    && heights.last().is_some_and(|&top| top > it.low[1])
            };
            let before = taken.len();
            taken.extend(built.extract_if(.., is_underfoot));
            if taken.len() == before {
                break (pose, heights);
            }
        };
        // The middle one, so that one tree or hole does not move the build.
        let ground = sighted
            .filter(|it| it.is_floor)
            .map(|it| it.cell[1])
            .or(heights.get(heights.len() / 2).copied())
            .unwrap_or(self.asker.cell[1] - 1);
        // A foundation, a cellar or a pool is sunk in. All else stands on its lowest layer, a ball about the origin too.
        let is_dug_in =
            bounds.low[1] < 0 && (bounds.high[1] <= 1 || bounds.high[1] > -bounds.low[1]);
        pose.shift[1] = ground + 1 - if is_dug_in { 0 } else { bounds.low[1] };
        Plot {
            pose,
            uneven: heights
                .first()
                .zip(heights.last())
                .map(|(&low, &high)| [low, high])
                .filter(|[low, high]| high - low > 1),
        }
    }

    fn level_pose(&self, bounds: Bounds, sighted: Option<Cell>, taken: &[Bounds]) -> Pose {
        let (start, gap) =
            sighted.map_or((self.asker.cell, GAP), |cell| (cell, -(bounds.size()[2] - 1) / 2));
        let facing = self.asker.facing;
        let turn = Pose { quarters: facing.quarters_from_south(), shift: [0; 3] };
        let front = turn
            .bounds(Bounds::at([bounds.low[0] + (bounds.size()[0] - 1) / 2, 0, bounds.low[2]]))
            .low;
        let at_distance = |distance: i32| Pose {
            shift: std::array::from_fn(|i| start[i] + facing.step()[i] * distance - front[i]),
            ..turn
        };
        let is_clear = |pose: &Pose| {
            let footprint = pose.bounds(bounds).widened([1, Bounds::FARTHEST, 1]);
            !taken.iter().any(|it| it.overlaps(footprint))
        };
        (gap..).map(at_distance).find(is_clear).unwrap_or(turn)
    }

    /// Of the ground under a box, lowest first.
    async fn heights(&self, world: &dyn World, bounds: Bounds) -> Vec<i32> {
        let mut heights = match self.heights_by_addon(world, bounds).await {
            Some(heights) => heights,
            None => self.heights_by_commands(world, bounds).await,
        };
        heights.sort_unstable();
        heights
    }

    /// An add-on looks at more columns, in any dimension, and sees past trees.
    async fn heights_by_addon(&self, world: &dyn World, bounds: Bounds) -> Option<Vec<i32>> {
        world.can("ground").then_some(())?;
        let steps =
            |i: usize| (0..5).map(move |step| bounds.low[i] + (bounds.size()[i] - 1) * step / 4);
        let columns: Vec<[i32; 2]> = steps(0).flat_map(|x| steps(2).map(move |z| [x, z])).collect();
        let answer = world
            .ask_addon("ground", json!({"target": self.player, "columns": columns}))
            .await
            .ok()?;
        Some(
            answer["heights"]
                .as_array()?
                .iter()
                .filter_map(|it| Some(i32::from(i16::try_from(it.as_i64()?).ok()?)))
                .collect(),
        )
    }

    async fn heights_by_commands(
        &self,
        world: &dyn World,
        Bounds { low, high }: Bounds,
    ) -> Vec<i32> {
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
        join_all(asked).await.into_iter().flatten().collect()
    }
}
