//! Moves players out of the way of an edit, to ground that is safe.

use super::{
    Edit, Site, Way,
    sight::{self, Detail, conditions::test},
    survey::HILL,
};
use crate::{
    minecraft::{
        block::{Block, Nature},
        commands::target,
    },
    model::{Answer, Bounds, Cell, Grid, PlayerName, Result, failure, moved, spaced, text},
    world::queries::{self, Standpoint},
};

pub const QUERY: &str = "querytarget @a";
/// Half a player's width, and their height.
const BODY: [f64; 2] = [0.29, 1.78];
/// The furthest fall that does no damage.
const SAFE_FALL: i32 = 3;
/// How far outside the box ground is looked for.
const DISTANCES: [i32; 3] = [2, 5, 9];
/// What feet can stand in.
const AT_FEET: [&str; 3] = ["air", "short_grass", "snow_layer"];
const NO_GROUND: [&str; 5] = ["air", "lava", "flowing_lava", "magma", "cactus"];

/// Who is moved. Each takes in those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Care {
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

#[derive(Clone, Copy)]
pub struct Danger<'a> {
    pub edit: &'a Edit,
    pub way: Way,
    pub bounds: Bounds,
    pub care: Care,
}

fn body(player: &Standpoint) -> Bounds {
    let ([x, y, z], [half, height]) = (player.position, BODY);
    let cell = |point: [f64; 3]| point.map(|it| it.floor() as i32);
    Bounds::between(cell([x - half, y, z - half]), cell([x + half, y + height, z + half]))
}

impl Danger<'_> {
    /// The block that a cell gets.
    fn new_block(&self, cell: Cell) -> Option<&Block> {
        let change = self.edit.get(cell).filter(|it| it.before != it.after)?;
        Some(self.edit.block(self.edit.ends(change, self.way).1))
    }

    fn buries(&self, player: &Standpoint) -> bool {
        let mut body = body(player);
        if self.care == Care::Inside {
            return body.overlaps(self.bounds);
        } else if self.care == Care::Enclosed && body.overlaps(self.bounds) {
            body.high[1] = body.high[1].max(self.bounds.high[1]);
        }
        let harms = |it: &Block| is_harmful(it) || (self.care > Care::Harmed && !it.is_air());
        body.cells().any(|cell| self.new_block(cell).is_some_and(harms))
    }

    /// Whether their floor goes, or becomes lava, with nothing of the edit's to land on.
    fn drops(&self, player: &Standpoint) -> bool {
        let below = |depth: i32| self.new_block(moved(player.cell, [0, -depth, 0]));
        let lands =
            (2..=SAFE_FALL + 1).filter_map(below).any(|it| !it.is_air() && !it.is_hazardous());
        self.care >= Care::Falling && below(1).is_some_and(|it| it.is_air()) && !lands
    }

    fn burns(&self, player: &Standpoint) -> bool {
        self.new_block(moved(player.cell, [0, -1, 0]))
            .is_some_and(|it| it.is_one_of(&["lava", "fire"]))
    }

    async fn threatens(&self, site: &Site, player: &Standpoint) -> Result<bool> {
        if player.dimension != site.dimension {
            return Ok(false);
        } else if self.buries(player) || self.burns(player) {
            return Ok(true);
        } else if !self.drops(player) {
            return Ok(false);
        }
        let [x, feet, z] = player.cell;
        let ground =
            site.ask(vec![format!("gettopsolidblock {x} {} {z}", self.bounds.low[1])]).await?;
        Ok(ground.first().and_then(queries::height_in).is_none_or(|y| feet - 1 - y > SAFE_FALL))
    }
}

/// Those in the site's dimension.
pub async fn players(site: &Site) -> Result<Vec<(PlayerName, Standpoint)>> {
    let list = site.ask(vec!["list".into()]).await?;
    let names: Vec<PlayerName> =
        list.iter().flat_map(queries::listed).filter_map(PlayerName::new).collect();
    let answers = site.ask(names.iter().map(queries::standpoint_query).collect()).await?;
    let found = names
        .into_iter()
        .zip(answers)
        .filter_map(|(name, it)| Some((name, queries::standpoints_in(&it).pop()?)));
    Ok(found.filter(|(_, it)| it.dimension == site.dimension).collect())
}

/// `everyone` is the answer to `QUERY`. It fails if somebody is in danger and cannot be moved.
pub async fn move_clear(site: &Site, danger: Danger<'_>, everyone: &Answer) -> Result<()> {
    let mut is_anyone = false;
    for player in queries::standpoints_in(everyone) {
        is_anyone = is_anyone || danger.threatens(site, &player).await?;
    }
    if !is_anyone {
        return Ok(());
    }
    for (name, player) in players(site).await? {
        if danger.threatens(site, &player).await? {
            move_and_tell(site, &name, &player, danger.bounds).await?;
        }
    }
    Ok(())
}

/// Moves the asker if their head is in a solid block.
pub async fn free_asker(site: &mut Site) -> Result<()> {
    let name = site.player_id.player.clone();
    let answers = site.ask(vec![queries::standpoint_query(&name)]).await?;
    let Some(player) = answers.iter().flat_map(queries::standpoints_in).next() else {
        return Ok(());
    };
    site.enter(player.dimension, None)?;
    let head = moved(player.cell, [0, 1, 0]);
    let view = sight::look(site, &Grid::from_iter([head]), Detail::Ids).await?;
    if view.block(head).is_some_and(is_harmful) {
        move_and_tell(site, &name, &player, body(&player)).await?;
    }
    Ok(())
}

fn is_harmful(block: &Block) -> bool {
    !block.is_air() && (block.nature() <= Nature::Loose || block.is_hazardous())
}

async fn move_and_tell(
    site: &Site,
    name: &PlayerName,
    player: &Standpoint,
    bounds: Bounds,
) -> Result<()> {
    let place = spaced(move_out(site, name, player, bounds).await?);
    site.notify(text!("rescue-moved", player = name, place = place)).await;
    if !name.matches(site.player_id.player.as_str()) {
        site.tell(name, &text!("rescue-you", player = site.player_id.player, place = place)).await;
    }
    Ok(())
}

async fn move_out(
    site: &Site,
    name: &PlayerName,
    player: &Standpoint,
    bounds: Bounds,
) -> Result<Cell> {
    let (feet, top) = (player.cell, *site.dimension.heights().end());
    let beside = |axis: usize, at: i32| Bounds::at(feet).between_on(axis, at, at).low;
    let sides = |far: i32| {
        [0, 2].map(|axis| {
            [beside(axis, bounds.low[axis] - far), beside(axis, bounds.high[axis] + far)]
        })
    };
    let columns: Vec<Cell> = DISTANCES.into_iter().flat_map(sides).flatten().collect();
    // From just overhead too, so that a cave's floor is found as well as the hill above it and the surface.
    let starts: Vec<Cell> = columns
        .iter()
        .flat_map(|&[x, y, z]| [y + 2, y + HILL, top].map(|y| [x, y.min(top), z]))
        .collect();
    let tops = site
        .ask(starts.iter().map(|&it| format!("gettopsolidblock {}", spaced(it))).collect())
        .await?;
    let on_ground = starts
        .iter()
        .zip(&tops)
        .filter_map(|(&[x, _, z], it)| Some([x, queries::height_in(it)? + 1, z]));
    let mut spots: Vec<Cell> = on_ground.chain(columns).collect();
    spots.sort_by_key(|&spot| ((0..3).map(|i| (spot[i] - feet[i]).abs()).sum::<i32>(), spot));
    spots.dedup();

    let guards: Vec<(Cell, String)> =
        spots.into_iter().flat_map(|spot| AT_FEET.map(|id| (spot, is_safe(spot, id)))).collect();
    for guards in guards.chunks(4 * AT_FEET.len()) {
        let answers = site.ask(guards.iter().map(|(_, it)| test(it)).collect()).await?;
        for ((spot @ [x, y, z], guard), _) in
            guards.iter().zip(answers).filter(|(_, it)| it.succeeded())
        {
            let teleport = format!(
                "{} run tp {} {} {y} {}",
                test(guard),
                target(name),
                f64::from(*x) + 0.5,
                f64::from(*z) + 0.5
            );
            if site.ask(vec![teleport]).await?.iter().all(Answer::succeeded) {
                return Ok(*spot);
            }
        }
    }
    Err(failure!(Incomplete, "rescue-impossible", player = name))
}

fn is_safe(feet: Cell, id: &str) -> String {
    let [below, at, head] = [-1, 0, 1].map(|up| spaced(moved(feet, [0, up, 0])));
    NO_GROUND.iter().fold(format!("if block {at} {id} if block {head} air"), |all, it| {
        format!("{all} unless block {below} {it}")
    })
}
