//! Where the players are, and where a build can stand: on the ground, near the asker and facing them.

use serde_json::json;

use super::{Pose, Site, rescue};
use crate::{
    model::{Answer, Bounds, Cell, CommandLine, PlayerName, Result, failure},
    world::{
        World,
        queries::{self, Standpoint},
    },
};

const GAP: i32 = 4;
/// How high a hill near a player is looked over.
pub const HILL: i32 = 48;

#[derive(Clone, Copy)]
pub struct Sighted {
    cell: Cell,
    /// A wall or a treetop gives the place, and not the height.
    is_floor: bool,
}

/// Where a build goes.
#[derive(Clone, Copy, Default)]
pub struct Plot {
    pub pose: Pose,
    /// The lowest and the highest ground under it, where they differ by more than a step.
    pub uneven: Option<[i32; 2]>,
    /// How far it has moved to find free ground.
    pub detour: i32,
}

pub struct Survey {
    player: PlayerName,
    pub asker: Standpoint,
    /// The feet of the other players in that dimension.
    pub others: Vec<Cell>,
}

impl Survey {
    pub async fn take(world: &World, player: &PlayerName) -> Result<Self> {
        let (asker, everyone) = tokio::join!(
            queries::standpoint(world, player),
            world.run(CommandLine::fixed(rescue::QUERY))
        );
        let (asker, everyone) = (asker?, queries::standpoints_in(&everyone.answer()?));
        let mut others: Vec<Cell> = everyone
            .iter()
            .filter(|it| it.dimension == asker.dimension)
            .map(|it| it.cell)
            .collect();
        // The answer names nobody, so the asker is whoever is nearest to their place.
        let distance =
            |cell: Cell| (0..3).map(|i| i64::from(cell[i] - asker.cell[i]).abs()).sum::<i64>();
        if let Some(own) = (0..others.len()).min_by_key(|&it| distance(others[it])) {
            others.swap_remove(own);
        }
        Ok(Self { player: player.clone(), asker, others })
    }

    /// The block that the asker looks at, which only an add-on can tell.
    pub async fn sighted(&self, world: &World) -> Result<Sighted> {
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
            .ok_or_else(|| failure!(NotFound, "build-nothing-sighted"))
    }

    /// For a program whose cells span `bounds`: centred on what is sighted. Its height is still to be found.
    pub fn plot_at(&self, bounds: Bounds, sighted: Sighted) -> Plot {
        Plot {
            pose: self.pose(bounds, sighted.cell, -(bounds.size()[2] - 1) / 2, 0),
            ..Plot::default()
        }
    }

    /// As `plot_at`, for the nearest place ahead whose columns touch no player and none of `taken`.
    pub fn plot_clear_of(&self, bounds: Bounds, taken: &[Bounds]) -> Plot {
        let players: Vec<Bounds> = self.others.iter().map(|&it| Bounds::at(it)).collect();
        let step = self.asker.facing.step();
        let axis = if step[0] == 0 { 2 } else { 0 };
        let first_clear = |aside: i32| {
            let mut ahead = 0;
            loop {
                let columns = columns_of(
                    self.pose(bounds, self.asker.cell, GAP + ahead, aside).bounds(bounds),
                );
                let Some(hit) = taken.iter().chain(&players).find(|it| it.overlaps(columns)) else {
                    return ahead;
                };
                ahead += 1 + if step[axis] > 0 {
                    hit.high[axis] - columns.low[axis]
                } else {
                    columns.high[axis] - hit.low[axis]
                };
            }
        };
        // Beside what is in the way a build is seen, and behind it it is not.
        let cost =
            |(ahead, aside): (i32, i32)| 2 * i64::from(ahead).pow(2) + i64::from(aside).pow(2);
        let mut best = (first_clear(0), 0);
        for aside in (1..).flat_map(|it| [it, -it]) {
            if cost((0, aside)) >= cost(best) {
                break;
            }
            best = std::cmp::min_by_key(best, (first_clear(aside), aside), |&it| cost(it));
        }
        let (ahead, aside) = best;
        Plot {
            pose: self.pose(bounds, self.asker.cell, GAP + ahead, aside),
            uneven: None,
            detour: ahead.max(aside.abs()),
        }
    }

    /// It faces the asker, with the middle of its front so far from `start`.
    fn pose(&self, bounds: Bounds, start: Cell, ahead: i32, aside: i32) -> Pose {
        let facing = self.asker.facing;
        let turn = Pose { quarters: facing.quarters_from_south(), shift: [0; 3] };
        let front = turn
            .bounds(Bounds::at([bounds.low[0] + (bounds.size()[0] - 1) / 2, 0, bounds.low[2]]))
            .low;
        let (forward, right) = (facing.step(), facing.turned(1).step());
        Pose {
            shift: std::array::from_fn(|i| {
                start[i] + forward[i] * ahead + right[i] * aside - front[i]
            }),
            ..turn
        }
    }

    /// Gives a plot the height of its ground.
    pub async fn on_ground(
        &self,
        site: &Site,
        bounds: Bounds,
        mut plot: Plot,
        sighted: Option<Sighted>,
    ) -> Result<Plot> {
        let area = plot.pose.bounds(bounds);
        let mut heights = match self.heights_by_addon(&site.world, area).await {
            Some(heights) => heights,
            None => self.heights_by_commands(site, area).await?,
        };
        heights.sort_unstable();
        // The middle one, so that one tree or hole does not move the build.
        let ground = sighted
            .filter(|it| it.is_floor)
            .map(|it| it.cell[1])
            .or(heights.get(heights.len() / 2).copied());
        // A foundation, a cellar or a pool is sunk in. All else stands on its lowest layer, a ball about the origin too.
        let is_dug_in =
            bounds.low[1] < 0 && (bounds.high[1] <= 1 || bounds.high[1] > -bounds.low[1]);
        plot.pose.shift[1] = ground.unwrap_or(self.asker.cell[1] - 1) + 1
            - if is_dug_in { 0 } else { bounds.low[1] };
        plot.uneven = heights
            .first()
            .zip(heights.last())
            .map(|(&low, &high)| [low, high])
            .filter(|[low, high]| high - low > 1);
        Ok(plot)
    }

    /// An add-on looks at more columns, in any dimension, and sees past trees.
    async fn heights_by_addon(&self, world: &World, bounds: Bounds) -> Option<Vec<i32>> {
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
        site: &Site,
        Bounds { low, high }: Bounds,
    ) -> Result<Vec<i32>> {
        let (feet, top) = (self.asker.cell[1], *site.dimension.heights().end());
        let middle = [0, 2].map(|i| low[i].midpoint(high[i]));
        let spots =
            [[low[0], low[2]], [low[0], high[2]], [high[0], low[2]], [high[0], high[2]], middle];
        // From just overhead first, so that a cave's floor is found and not the hill above it.
        let [near, far] = [2, HILL].map(|up| (feet + up).min(top));
        let queries = spots
            .into_iter()
            .flat_map(|[x, z]| [near, far].map(|y| format!("gettopsolidblock {x} {y} {z}")));
        let height = |answers: &[Answer]| match queries::height_in(&answers[0])? {
            y if y < near - 1 => Some(y),
            y => Some(
                queries::height_in(&answers[1])
                    .filter(|&it| it < far - 1)
                    .unwrap_or(y.min(feet - 1)),
            ),
        };
        Ok(site.ask(queries.collect()).await?.chunks_exact(2).filter_map(height).collect())
    }
}

/// The columns of a box and those that touch it, at every height.
pub fn columns_of(bounds: Bounds) -> Bounds {
    bounds.widened([1, Bounds::FARTHEST, 1])
}
