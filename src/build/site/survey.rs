//! Where the players are, and where a build can stand: on the ground, near the asker and facing them.

use serde::Deserialize;
use serde_json::json;

use crate::{
    build::{design::Pose, place::rescue, plots},
    minecraft::ids,
    model::{BlockPos, Bounds, CommandLine, PlayerName, Result, Vec3, failure},
    world::{
        World,
        queries::{self, Standpoint},
    },
};

/// The cells between the asker and the front of a build.
const GAP: i32 = 4;

/// The block that a player looks at.
pub struct TargetBlock {
    pub cell: BlockPos,
    pub id: String,
    /// A wall or a treetop gives the place, and not the height.
    pub is_floor: bool,
}

/// The place that is chosen for a build.
#[derive(Clone, Copy, Default)]
pub struct Plot {
    pub pose: Pose,
    /// How far it has moved to find free ground.
    pub detour: i32,
}

/// The positions of the asker and of the players around them.
pub struct Survey {
    pub player: PlayerName,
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
        let (asker, everyone) = (asker?, queries::standpoints_in(&everyone.answer()?, world));
        let here = everyone.iter().filter(|it| it.dimension == asker.dimension);
        let mut others: Vec<BlockPos> = here.map(|it| it.cell).collect();
        // The answer names nobody, so the asker is whoever is nearest to their place.
        if let Some(own) = (0..others.len()).min_by_key(|&it| others[it].steps_to(asker.cell)) {
            others.swap_remove(own);
        }
        Ok(Self { player: player.clone(), asker, others })
    }

    /// The block that the asker looks at, which only an add-on can tell.
    pub async fn target_block(&self, world: &World, reach: i32) -> Result<TargetBlock> {
        let payload = json!({"target": self.player, "max_distance": reach, "include_liquid_blocks": true, "include_passable_blocks": false});
        let answer = world.ask_addon("get_look_block", payload).await?;
        let id = ids::bare(answer["block"]["typeId"].as_str().unwrap_or_default());
        let is_floor = answer["face"] == "Up" && !id.contains("leaves");
        let is_in_world =
            |it: &Vec3| [it.x, it.y, it.z].iter().all(|it| it.abs() < Bounds::FARTHEST.into());
        let location = Vec3::deserialize(&answer["block"]["location"]).ok().filter(is_in_world);
        let location = location.ok_or_else(|| failure!(NotFound, "build-nothing-sighted"))?;
        Ok(TargetBlock { cell: location.cell(), id, is_floor })
    }

    /// As if the asker stood at this cell, for a build that is to be there. They themselves are in its way like anyone.
    pub fn seen_from(&self, cell: BlockPos) -> Self {
        let others = self.others.iter().copied().chain([self.asker.cell]).collect();
        Self { player: self.player.clone(), asker: Standpoint { cell, ..self.asker }, others }
    }

    /// The place nearest to the middle of an area that lies within it, and clear of `taken` and if possible of players.
    pub fn plot_within(&self, bounds: Bounds, area: Bounds, taken: &[Bounds]) -> Option<Plot> {
        let fitting = area
            .cells()
            .map(|it| (it, self.plot_at(bounds, it)))
            .map(|(cell, it)| (cell, it, it.pose.bounds(bounds)));
        let is_free = |extent: Bounds| {
            plots::holds(area, extent) && !taken.iter().any(|it| it.overlaps(columns_of(extent)))
        };
        let free = fitting.filter(|it| is_free(it.2));
        free.min_by_key(|&(cell, _, extent)| {
            (!self.is_clear(extent, &[]), cell.steps_to(area.middle()))
        })
        .map(|it| it.1)
    }

    /// For a program whose cells span `bounds`: centred on a cell. Its height is still to be found.
    pub fn plot_at(&self, bounds: Bounds, middle: BlockPos) -> Plot {
        Plot { pose: self.pose(bounds, middle, -(bounds.size().z - 1) / 2, 0), detour: 0 }
    }

    /// Whether a box is, with all its columns, clear of other players and of `taken`.
    pub fn is_clear(&self, area: Bounds, taken: &[Bounds]) -> bool {
        let columns = columns_of(area);
        !self.others.iter().any(|&it| columns.contains(it))
            && !taken.iter().any(|it| it.overlaps(columns))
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
        Plot { pose: pose(ahead, aside), detour: ahead.max(aside.abs()) }
    }

    /// It faces the asker, with the middle of its front so far from `start`.
    pub fn pose(&self, bounds: Bounds, start: BlockPos, ahead: i32, aside: i32) -> Pose {
        let facing = self.asker.facing;
        let turn = Pose { quarters: facing.quarters_from_south(), shift: BlockPos::ORIGIN };
        let front = BlockPos::new(bounds.low.x + (bounds.size().x - 1) / 2, 0, bounds.low.z);
        let wanted = start + facing.step() * ahead + facing.turned(1).step() * aside;
        Pose { shift: wanted - turn.cell(front), ..turn }
    }
}

/// The columns of a box and those that touch it, at every height.
pub fn columns_of(bounds: Bounds) -> Bounds {
    bounds.widened(1, Bounds::FARTHEST)
}
