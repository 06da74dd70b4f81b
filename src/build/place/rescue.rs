//! Moves players out of the way of an edit, to ground that is safe.

use super::{Edit, EditDirection};
use crate::{
    build::{JobLink, site::HILL},
    minecraft::{
        block::{Block, Physics},
        commands::target,
    },
    model::{Answer, Axis, BlockPos, Bounds, Grid, PlayerName, Result, Vec3, failure, text},
    world::{
        queries::{self, Standpoint},
        sight::{self, Detail, WorldAccess, conditions::test},
    },
};

pub const QUERY: &str = "querytarget @a";
const HALF_BODY_WIDTH: f64 = 0.29;
const BODY_HEIGHT: f64 = 1.78;
/// The furthest fall that does no damage.
const SAFE_FALL: i32 = 3;
/// The blocks outside a build's box within which a player in its way must have safe ground.
const MAX_DISTANCE: i32 = 9;
/// What feet can stand in.
const AT_FEET: [&str; 3] = ["air", "short_grass", "snow_layer"];
const NO_GROUND: [&str; 5] = ["air", "lava", "flowing_lava", "magma", "cactus"];

/// The players who are moved out of an edit's way. Each variant includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum RescueScope {
    /// Whoever gets a solid block, lava or fire in their body.
    Harmed,
    /// Whoever gets any block in their body.
    Touched,
    /// Whoever loses their floor over a drop.
    Falling,
    /// Whoever gets a roof over their head, since the program may have forgotten the door.
    Enclosed,
    /// Whoever is in the box.
    Inside,
}

/// The place where an edit can hurt players, and which of them it concerns.
#[derive(Clone, Copy)]
pub struct DangerZone<'a> {
    pub edit: &'a Edit,
    pub way: EditDirection,
    pub bounds: Bounds,
    pub scope: RescueScope,
}

/// The cells that a player's body touches.
fn body(player: &Standpoint) -> Bounds {
    let Vec3 { x, y, z } = player.position;
    let corner = |aside: f64, up: f64| Vec3 { x: x + aside, y: y + up, z: z + aside }.cell();
    Bounds::between(corner(-HALF_BODY_WIDTH, 0.0), corner(HALF_BODY_WIDTH, BODY_HEIGHT))
}

impl DangerZone<'_> {
    /// The block that a cell gets.
    fn new_block(&self, cell: BlockPos) -> Option<&Block> {
        let change = self.edit.get(cell).filter(|it| it.before != it.after)?;
        Some(self.edit.block(self.edit.ends(change, self.way).1))
    }

    fn buries(&self, player: &Standpoint) -> bool {
        let mut body = body(player);
        if self.scope == RescueScope::Inside {
            return body.overlaps(self.bounds);
        } else if self.scope == RescueScope::Enclosed && body.overlaps(self.bounds) {
            body.high.y = body.high.y.max(self.bounds.high.y);
        }
        let harms =
            |it: &Block| is_harmful(it) || (self.scope > RescueScope::Harmed && !it.is_air());
        body.cells().any(|cell| self.new_block(cell).is_some_and(harms))
    }

    /// Whether their floor goes, or becomes lava, with nothing of the edit's to land on.
    fn drops(&self, player: &Standpoint) -> bool {
        let below = |depth: i32| self.new_block(player.cell.below(depth));
        let lands =
            (2..=SAFE_FALL + 1).filter_map(below).any(|it| !it.is_air() && !it.is_hazardous());
        self.scope >= RescueScope::Falling && below(1).is_some_and(|it| it.is_air()) && !lands
    }

    fn burns(&self, player: &Standpoint) -> bool {
        self.new_block(player.cell.below(1)).is_some_and(|it| it.is_one_of(&["lava", "fire"]))
    }

    async fn threatens(&self, link: &JobLink, player: &Standpoint) -> Result<bool> {
        if player.dimension != link.dimension {
            return Ok(false);
        } else if self.buries(player) || self.burns(player) {
            return Ok(true);
        } else if !self.drops(player) {
            return Ok(false);
        }
        let query = queries::height_query(player.cell.with(Axis::Y, self.bounds.low.y));
        let ground = queries::height_in(&link.ask_one(query).await?);
        Ok(ground.is_none_or(|y| player.cell.y - 1 - y > SAFE_FALL))
    }
}

/// The players in the link's dimension.
pub async fn players(link: &JobLink) -> Result<Vec<(PlayerName, Standpoint)>> {
    let list = link.ask_one("list").await?;
    let names: Vec<_> = queries::listed(&list).filter_map(PlayerName::new).collect();
    let answers = link.ask(names.iter().map(queries::standpoint_query).collect()).await?;
    let locate =
        |(name, answer)| Some((name, queries::standpoints_in(&answer, &link.world).pop()?));
    let found = names.into_iter().zip(answers).filter_map(locate);
    Ok(found.filter(|(_, it)| it.dimension == link.dimension).collect())
}

/// `everyone` is the answer to `QUERY`. It fails if somebody is in danger and cannot be moved.
pub async fn move_clear(link: &JobLink, danger: DangerZone<'_>, everyone: &Answer) -> Result<()> {
    let mut is_anyone = false;
    for player in queries::standpoints_in(everyone, &link.world) {
        is_anyone = is_anyone || danger.threatens(link, &player).await?;
    }
    if !is_anyone {
        return Ok(());
    }
    for (name, player) in players(link).await? {
        if danger.threatens(link, &player).await? {
            move_and_tell(link, &name, &player, danger.bounds).await?;
        }
    }
    Ok(())
}

/// Moves the asker if their head is in a solid block.
pub async fn free_asker(link: &mut JobLink) -> Result<()> {
    let name = link.player_id.player.clone();
    let answer = link.ask_one(queries::standpoint_query(&name)).await?;
    let Some(&player) = queries::standpoints_in(&answer, &link.world).first() else {
        return Ok(());
    };
    link.enter(player.dimension, None)?;
    let head = player.cell.above(1);
    let view = sight::look(link, &Grid::from_iter([head]), Detail::Ids).await?;
    if view.block(head).is_some_and(is_harmful) {
        move_and_tell(link, &name, &player, body(&player)).await?;
    }
    Ok(())
}

fn is_harmful(block: &Block) -> bool {
    !block.is_air() && (block.physics() <= Physics::Loose || block.is_hazardous())
}

async fn move_and_tell(
    link: &JobLink,
    name: &PlayerName,
    player: &Standpoint,
    bounds: Bounds,
) -> Result<()> {
    let place = move_out(link, name, player, bounds).await?;
    link.notify(text!("rescue-moved", player = name, place = place)).await;
    if !name.matches(link.player_id.player.as_str()) {
        link.tell(name, &text!("rescue-you", player = link.player_id.player, place = place)).await;
    }
    Ok(())
}

async fn move_out(
    link: &JobLink,
    name: &PlayerName,
    player: &Standpoint,
    bounds: Bounds,
) -> Result<BlockPos> {
    let (feet, top) = (player.cell, *link.dimension.heights().end());
    let beside = |far: i32| {
        Axis::HORIZONTAL
            .map(|it| [feet.with(it, bounds.low[it] - far), feet.with(it, bounds.high[it] + far)])
    };
    let columns: Vec<BlockPos> =
        [2, 5, MAX_DISTANCE].into_iter().flat_map(beside).flatten().collect();
    // From just overhead too, so that a cave's floor is found as well as the hill above it and the surface.
    let heights = [feet.y + 2, feet.y + HILL, top].map(|y| y.min(top));
    let starts: Vec<BlockPos> =
        columns.iter().flat_map(|it| heights.map(|y| it.with(Axis::Y, y))).collect();
    let tops = link.ask(starts.iter().copied().map(queries::height_query).collect()).await?;
    let on_ground = |(start, top): (&BlockPos, &Answer)| {
        Some(start.with(Axis::Y, queries::height_in(top)? + 1))
    };
    let mut spots: Vec<BlockPos> =
        starts.iter().zip(&tops).filter_map(on_ground).chain(columns).collect();
    spots.sort_by_key(|&spot| (spot.steps_to(feet), spot));
    spots.dedup();
    let guards_of = |spot| AT_FEET.map(|id| (spot, safety_test(spot, id)));
    let guards: Vec<(BlockPos, String)> = spots.into_iter().flat_map(guards_of).collect();
    for guards in guards.chunks(4 * AT_FEET.len()) {
        let answers = link.ask(guards.iter().map(|(_, it)| it.clone()).collect()).await?;
        for ((spot, guard), _) in guards.iter().zip(answers).filter(|(_, it)| it.succeeded()) {
            let (x, y, z) = (f64::from(spot.x) + 0.5, spot.y, f64::from(spot.z) + 0.5);
            let teleport = format!("{guard} run tp {} {x} {y} {z}", target(name));
            if link.ask_one(teleport).await?.succeeded() {
                return Ok(*spot);
            }
        }
    }
    Err(failure!(Incomplete, "rescue-impossible", player = name))
}

/// The command that succeeds if a player can stand with their feet in this cell, which holds `id`.
fn safety_test(feet: BlockPos, id: &str) -> String {
    let room = test(&format!("if block {feet} {id} if block {} air", feet.above(1)));
    NO_GROUND.iter().fold(room, |all, it| format!("{all} unless block {} {it}", feet.below(1)))
}
