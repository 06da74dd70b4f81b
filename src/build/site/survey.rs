//! Where the players are, and where a build can stand: on the ground, near the asker and facing them.

use serde::Deserialize;
use serde_json::json;

use crate::{
    build::{JobLink, design::Pose, place::rescue},
    model::{Answer, Axis, BlockPos, Bounds, CommandLine, PlayerName, Result, Vec3, failure},
    world::{
        World,
        queries::{self, Standpoint},
        sight::WorldAccess,
    },
};

/// The cells between the asker and the front of a build.
const GAP: i32 = 4;
/// How high a hill near a player is looked over.
pub const HILL: i32 = 48;

/// The block that a player looks at.
#[derive(Clone, Copy)]
pub struct TargetBlock {
    cell: BlockPos,
    /// A wall or a treetop gives the place, and not the height.
    is_floor: bool,
}

/// The place that is chosen for a build.
#[derive(Clone, Copy, Default)]
pub struct Plot {
    pub pose: Pose,
    /// The lowest and the highest ground under it, where they differ by more than a step.
    pub uneven: Option<[i32; 2]>,
    /// How far it has moved to find free ground.
    pub detour: i32,
}

/// The positions of the asker and of the players around them.
pub struct Survey {
    player: PlayerName,
    pub asker: Standpoint,
    /// The feet of the other players in that dimension.
    pub others: Vec<BlockPos>,
}

impl Survey {
    pub async fn take(world: &World, player: &PlayerName) -> Result<Self> {
        let (asker, everyone) = tokio::join!(
            queries::standpoint(world, player),
            world.run(CommandLine::fixed(rescue::QUERY))
        );
        let (asker, everyone) = (asker?, queries::standpoints_in(&everyone.answer()?));
        let here = everyone.iter().filter(|it| it.dimension == asker.dimension);
        let mut others: Vec<BlockPos> = here.map(|it| it.cell).collect();
        // The answer names nobody, so the asker is whoever is nearest to their place.
        if let Some(own) = (0..others.len()).min_by_key(|&it| others[it].steps_to(asker.cell)) {
            others.swap_remove(own);
        }
        Ok(Self { player: player.clone(), asker, others })
    }

    /// The block that the asker looks at, which only an add-on can tell.
    pub async fn target_block(&self, world: &World) -> Result<TargetBlock> {
        let payload = json!({"target": self.player, "max_distance": 64, "include_liquid_blocks": true, "include_passable_blocks": false});
        let answer = world.ask_addon("get_look_block", payload).await?;
        let is_floor = answer["face"] == "Up"
            && !answer["block"]["typeId"].as_str().is_some_and(|it| it.contains("leaves"));
        let is_in_world =
            |it: &Vec3| [it.x, it.y, it.z].iter().all(|it| it.abs() < Bounds::FARTHEST.into());
        let location = Vec3::deserialize(&answer["block"]["location"]).ok().filter(is_in_world);
        let location = location.ok_or_else(|| failure!(NotFound, "build-nothing-sighted"))?;
        Ok(TargetBlock { cell: location.cell(), is_floor })
    }

    /// For a program whose cells span `bounds`: centred on what is sighted. Its height is still to be found.
    pub fn plot_at(&self, bounds: Bounds, target: TargetBlock) -> Plot {
        let pose = self.pose(bounds, target.cell, -(bounds.size().z - 1) / 2, 0);
        Plot { pose, ..Plot::default() }
    }

    /// As `plot_at`, for the nearest place ahead whose columns touch no player and none of `taken`.
    pub fn plot_clear_of(&self, bounds: Bounds, taken: &[Bounds]) -> Plot {
        let players: Vec<Bounds> = self.others.iter().map(|&it| Bounds::at(it)).collect();
        let (step, axis) = (self.asker.facing.step(), self.asker.facing.axis());
        let pose = |ahead, aside| self.pose(bounds, self.asker.cell, GAP + ahead, aside);
        let first_clear = |aside: i32| {
            let mut ahead = 0;
            loop {
                let columns = columns_of(pose(ahead, aside).bounds(bounds));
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
        // Going ahead costs more, since a build behind an obstacle is hidden from the asker.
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
        Plot { pose: pose(ahead, aside), uneven: None, detour: ahead.max(aside.abs()) }
    }

    /// It faces the asker, with the middle of its front so far from `start`.
    fn pose(&self, bounds: Bounds, start: BlockPos, ahead: i32, aside: i32) -> Pose {
        let facing = self.asker.facing;
        let turn = Pose { quarters: facing.quarters_from_south(), shift: BlockPos::ORIGIN };
        let front = BlockPos::new(bounds.low.x + (bounds.size().x - 1) / 2, 0, bounds.low.z);
        let wanted = start + facing.step() * ahead + facing.turned(1).step() * aside;
        Pose { shift: wanted - turn.cell(front), ..turn }
    }

    /// Gives a plot the height of its ground.
    pub async fn on_ground(
        &self,
        link: &JobLink,
        bounds: Bounds,
        mut plot: Plot,
        target: Option<TargetBlock>,
    ) -> Result<Plot> {
        let area = plot.pose.bounds(bounds);
        let mut heights = match self.heights_by_addon(&link.world, area).await {
            Some(heights) => heights,
            None => self.heights_by_commands(link, area).await?,
        };
        heights.sort_unstable();
        // The middle one, so that one tree or hole does not move the build.
        let median = heights.get(heights.len() / 2).copied();
        let ground = target.filter(|it| it.is_floor).map(|it| it.cell.y).or(median);
        // A foundation, a cellar or a pool is sunk in. All else stands on its lowest layer, a ball about the origin too.
        let is_dug_in = bounds.low.y < 0 && (bounds.high.y <= 1 || bounds.high.y > -bounds.low.y);
        plot.pose.shift.y =
            ground.unwrap_or(self.asker.cell.y - 1) + 1 - if is_dug_in { 0 } else { bounds.low.y };
        let range = heights.first().zip(heights.last()).map(|(&low, &high)| [low, high]);
        plot.uneven = range.filter(|[low, high]| high - low > 1);
        Ok(plot)
    }

    /// An add-on looks at more columns, in any dimension, and sees past trees.
    async fn heights_by_addon(&self, world: &World, bounds: Bounds) -> Option<Vec<i32>> {
        world.can("ground").then_some(())?;
        let steps =
            |axis| (0..5).map(move |step| bounds.low[axis] + (bounds.size()[axis] - 1) * step / 4);
        let columns: Vec<_> =
            steps(Axis::X).flat_map(|x| steps(Axis::Z).map(move |z| [x, z])).collect();
        let payload = json!({"target": self.player, "columns": columns});
        let answer = world.ask_addon("ground", payload).await.ok()?;
        let height = |it: &serde_json::Value| Some(i32::from(i16::try_from(it.as_i64()?).ok()?));
        Some(answer["heights"].as_array()?.iter().filter_map(height).collect())
    }

    async fn heights_by_commands(&self, link: &JobLink, area: Bounds) -> Result<Vec<i32>> {
        let (feet, top) = (self.asker.cell.y, *link.dimension.heights().end());
        let Bounds { low, high } = area;
        let middle = (low.x.midpoint(high.x), low.z.midpoint(high.z));
        let spots = [(low.x, low.z), (low.x, high.z), (high.x, low.z), (high.x, high.z), middle];
        // From just overhead first, so that a cave's floor is found and not the hill above it.
        let [near, far] = [2, HILL].map(|up| (feet + up).min(top));
        let starts = spots.into_iter().flat_map(|(x, z)| [near, far].map(|y| BlockPos { x, y, z }));
        let queries = starts.map(queries::height_query);
        let height = |answers: &[Answer]| match queries::height_in(&answers[0])? {
            y if y < near - 1 => Some(y),
            y => {
                queries::height_in(&answers[1]).filter(|&it| it < far - 1).or(Some(y.min(feet - 1)))
            }
        };
        Ok(link.ask(queries.collect()).await?.chunks_exact(2).filter_map(height).collect())
    }
}

/// The columns of a box and those that touch it, at every height.
pub fn columns_of(bounds: Bounds) -> Bounds {
    bounds.widened(1, Bounds::FARTHEST)
}
