//! The blocks of a simulated world: its landscape and what was changed, loaded near players and in ticking areas.

use std::{
    collections::{BTreeMap, HashMap},
    ops::RangeInclusive,
    time::{Duration, Instant},
};

use serde_json::json;

use super::{
    Oddity,
    grammar::{Argument, Argument::*, BlockState},
    landscape::Landscape,
    world::{Origin, Ran, Refused, done, failed},
};
use crate::{
    minecraft::{block, block::Physics, ids::Kind},
    model::{BlockPos, Bounds},
};

const HEIGHTS: RangeInclusive<i32> = -64..=319;
const MAX_FILL: u64 = 32_768;
/// For `clone` and `if blocks`.
const MAX_PAIRED: u64 = 524_288;
const TREE_HEIGHT: i32 = 8;
const LOADED_RADIUS: i32 = 64;
const MAX_AREAS: usize = 10;
const MAX_AREA_CHUNKS: u64 = 100;
const AREA_LOAD_TIME: Duration = Duration::from_millis(50);

/// The blocks of a world, with its saved structures and ticking areas.
#[derive(Clone, Default)]
pub struct Terrain {
    pub landscape: Landscape,
    /// The blocks that differ from the landscape, as a command writes them.
    pub changed: BTreeMap<BlockPos, String>,
    /// How often a cell has got another block.
    pub changes: u64,
    pub last_changed: Option<BlockPos>,
    pub players: Vec<BlockPos>,
    pub oddities: Vec<Oddity>,
    structures: HashMap<String, Structure>,
    /// In chunks, with the time from which they are loaded.
    areas: BTreeMap<String, (Bounds, Instant)>,
}

#[derive(Clone)]
struct Structure {
    bounds: Bounds,
    blocks: Vec<String>,
    is_on_disk: bool,
}

fn id_of(block: &str) -> &str {
    block.split(' ').next().unwrap_or_default()
}

fn states_of(block: &str) -> impl Iterator<Item = &str> {
    block.split(['[', ',', ']']).skip(1).filter(|it| !it.is_empty())
}

/// States that the pattern leaves out may be anything.
fn is_like(block: &str, pattern: &str) -> bool {
    id_of(block) == id_of(pattern)
        && states_of(pattern).all(|state| states_of(block).any(|it| it == state))
}

fn chunk_of(cell: BlockPos) -> BlockPos {
    BlockPos::new(cell.x.div_euclid(16), 0, cell.z.div_euclid(16))
}

impl Terrain {
    /// A command that is not about blocks succeeds, and changes nothing.
    pub fn run(&mut self, name: &str, arguments: &[Argument<'_>], origin: Origin) -> Ran {
        let between = |from, to| Bounds::between(origin.cell(from), origin.cell(to));
        let missing = || failed("The structure cannot be found");
        match (name, arguments) {
            ("setblock", [Position(at), Block(new), mode @ ..]) => {
                return self.set_block(origin.cell(at), new, mode);
            }
            ("fill", [Position(from), Position(to), Block(new), mode @ ..]) => {
                return self.fill(between(from, to), &new.to_string(), mode);
            }
            ("gettopsolidblock", [Position(at)]) => return self.top_block(origin.cell(at)),
            ("clone", [Position(from), Position(to), Position(corner), modes @ ..]) => {
                return self.clone_box(between(from, to), origin.cell(corner), modes);
            }
            ("structure", [Word("save"), Text(name), Position(from), Position(to), rest @ ..]) => {
                let is_on_disk = rest.iter().any(|it| matches!(it, Word("disk")));
                let structure = Structure { is_on_disk, ..self.copy(between(from, to))? };
                self.structures.insert(name.clone(), structure);
            }
            ("structure", [Word("load"), Text(name), Position(corner), ..]) => {
                let structure = self.structures.get(name).cloned().ok_or_else(missing)?;
                self.paste(&structure, origin.cell(corner))?
            }
            ("structure", [_, Text(name)]) => {
                _ = self.structures.remove(name).ok_or_else(missing)?
            }
            ("tickingarea", _) => return self.ticking_area(arguments, origin),
            _ => {}
        }
        done("Done")
    }

    /// Whether a condition of `execute if` is about blocks, and true.
    pub fn holds(&self, condition: &[Argument<'_>], origin: Origin) -> Result<bool, Refused> {
        match condition {
            [_, Position(at), Block(wanted)] => {
                let cell = origin.cell(at);
                self.require_loaded(Bounds::at(cell))?;
                Ok(is_like(self.get(cell), &wanted.to_string()))
            }
            [_, Position(from), Position(to), Position(corner), Word(mode)] => {
                let bounds = Bounds::between(origin.cell(from), origin.cell(to));
                let other = self.second_box(bounds, origin.cell(corner))?;
                let is_masked = |cell| *mode == "masked" && self.get(cell) == "air";
                let mut pairs = bounds.cells().zip(other.cells());
                Ok(pairs.all(|(a, b)| is_masked(a) || self.get(a) == self.get(b)))
            }
            _ => Ok(false),
        }
    }

    /// The world is closed and opened again.
    pub fn reopen(&mut self) {
        self.structures.retain(|_, it| it.is_on_disk);
    }

    pub fn get(&self, cell: BlockPos) -> &str {
        self.changed.get(&cell).map_or_else(|| self.landscape.block(cell), String::as_str)
    }

    /// The highest soil of the landscape.
    pub fn surface(&self, x: i32, z: i32) -> BlockPos {
        BlockPos::new(x, self.landscape.height(x, z), z)
    }

    /// The same columns, high and deep enough to hold their ground and their trees too.
    pub fn with_its_land(&self, area: Bounds) -> Bounds {
        let land = area.columns().map(|it| self.surface(it.x, it.z));
        land.fold(area, |all, it| all.joined(Bounds::between(it.below(2), it.above(TREE_HEIGHT))))
    }

    fn put(&mut self, cell: BlockPos, block: &str) -> bool {
        let differs = self.get(cell) != block;
        if differs {
            (self.changes, self.last_changed) = (self.changes + 1, Some(cell));
        }
        if differs && block == self.landscape.block(cell) {
            self.changed.remove(&cell);
        } else if differs {
            self.changed.insert(cell, block.to_owned());
        }
        differs
    }

    fn require_loaded(&self, bounds: Bounds) -> Result<(), Refused> {
        let Bounds { low, high } = bounds;
        let is_loaded = |cell: BlockPos| {
            let in_area = |(chunks, from): &(Bounds, Instant)| {
                chunks.contains(chunk_of(cell)) && *from <= Instant::now()
            };
            let is_near = |&it: &BlockPos| Bounds::at(cell).reach_from(it) <= LOADED_RADIUS;
            HEIGHTS.contains(&cell.y)
                && (self.players.iter().any(is_near) || self.areas.values().any(in_area))
        };
        let corners = [low, high, BlockPos { z: high.z, ..low }, BlockPos { x: high.x, ..low }];
        let all = corners.into_iter().all(is_loaded);
        if all { Ok(()) } else { Err(failed("Cannot reach blocks outside of the world")) }
    }

    /// A bed comes whole, with its head in this cell.
    fn set_block(&mut self, cell: BlockPos, new: &BlockState<'_>, mode: &[Argument<'_>]) -> Ran {
        let done = self.fill(Bounds::at(cell), &new.to_string(), mode)?;
        if new.id == "bed" {
            let (BlockPos { x, y, z }, mut half) = (cell, new.clone());
            // It points to the south, west, north or east.
            let foot = match new.states.get("direction").copied() {
                Some("1") => [x + 1, y, z],
                Some("2") => [x, y, z + 1],
                Some("3") => [x - 1, y, z],
                _ => [x, y, z - 1],
            };
            let mut halves = [cell, foot.into()];
            if self.oddities.contains(&Oddity::BedAtFoot) {
                halves = [cell + (cell - foot.into()), cell];
            }
            for (cell, is_head) in halves.into_iter().zip(["true", "false"]) {
                half.states.insert("head_piece_bit", is_head);
                self.put(cell, &half.to_string());
            }
        }
        Ok(json!({"statusMessage": done["statusMessage"]}))
    }

    fn fill(&mut self, bounds: Bounds, new: &str, mode: &[Argument<'_>]) -> Ran {
        let only = match mode {
            [Word("keep")] if !self.oddities.contains(&Oddity::IgnoresKeep) => {
                Some("air".to_owned())
            }
            [_, Block(old)] => Some(old.to_string()),
            _ => None,
        };
        if bounds.volume() > MAX_FILL {
            return Err(failed("Too many blocks in the specified area"));
        }
        self.require_loaded(bounds)?;
        let is_changed = |&cell: &BlockPos| match bounds.widened(-1, -1).contains(cell) {
            true if matches!(mode, [Word("outline")]) => false,
            true if matches!(mode, [Word("hollow")]) => self.put(cell, "air"),
            _ => only.as_ref().is_none_or(|it| is_like(self.get(cell), it)) && self.put(cell, new),
        };
        match bounds.cells().filter(is_changed).count() {
            0 => Err(failed("0 blocks filled")),
            count => {
                Ok(json!({"fillCount": count, "statusMessage": format!("{count} blocks filled")}))
            }
        }
    }

    /// The box of the same size at a corner, if a command may take both.
    fn second_box(&self, bounds: Bounds, corner: BlockPos) -> Result<Bounds, Refused> {
        let other = bounds.moved(corner - bounds.low);
        if bounds.volume() > MAX_PAIRED {
            return Err(failed("Too many blocks in the specified area"));
        }
        self.require_loaded(bounds).and(self.require_loaded(other)).map(|()| other)
    }

    fn clone_box(&mut self, source: Bounds, corner: BlockPos, modes: &[Argument<'_>]) -> Ran {
        let target = self.second_box(source, corner)?;
        let has = |mode: &str| modes.iter().any(|it| matches!(it, Word(word) if *word == mode));
        if source.overlaps(target) && !has("force") {
            return Err(failed("Source and destination can not overlap"));
        }
        let only = if let [.., Block(only)] = modes { Some(only.to_string()) } else { None };
        let only = only.filter(|_| !self.oddities.contains(&Oddity::IgnoresCloneFilter));
        let is_masked = has("masked");
        let is_taken = |block: &str| {
            !(is_masked && block == "air") && only.as_ref().is_none_or(|it| is_like(block, it))
        };
        let blocks = source.cells().map(|cell| (cell, self.get(cell))).filter(|it| is_taken(it.1));
        let blocks: Vec<_> = blocks.map(|(cell, block)| (cell, block.to_owned())).collect();
        if blocks.is_empty() {
            return Err(failed("No blocks cloned"));
        } else if has("move") {
            blocks.iter().for_each(|(cell, _)| _ = self.put(*cell, "air"));
        }
        blocks.iter().for_each(|(cell, block)| _ = self.put(*cell + corner - source.low, block));
        done(format!("{} blocks cloned", blocks.len()))
    }

    fn copy(&self, bounds: Bounds) -> Result<Structure, Refused> {
        if bounds.size().x.max(bounds.size().z) > 64 {
            return Err(failed("The area is too large"));
        }
        self.require_loaded(bounds)?;
        let blocks = bounds.cells().map(|cell| self.get(cell).to_owned()).collect();
        Ok(Structure { bounds, blocks, is_on_disk: false })
    }

    fn paste(&mut self, structure: &Structure, corner: BlockPos) -> Result<(), Refused> {
        let bounds = structure.bounds.moved(corner - structure.bounds.low);
        self.require_loaded(bounds)?;
        bounds.cells().zip(&structure.blocks).for_each(|(cell, block)| _ = self.put(cell, block));
        Ok(())
    }

    fn ticking_area(&mut self, arguments: &[Argument<'_>], origin: Origin) -> Ran {
        match arguments {
            [Word("add"), Position(from), Position(to), rest @ ..] => {
                let chunks =
                    Bounds::between(chunk_of(origin.cell(from)), chunk_of(origin.cell(to)));
                if self.areas.len() >= MAX_AREAS || chunks.volume() > MAX_AREA_CHUNKS {
                    return Err(failed("The ticking area cannot be added"));
                }
                let name = if let [Text(name), ..] = rest { name } else { "" };
                self.areas.insert(name.to_owned(), (chunks, Instant::now() + AREA_LOAD_TIME));
            }
            [Word("remove"), Text(name)] => {
                _ = self.areas.remove(name).ok_or_else(|| failed("No such ticking area"))?
            }
            _ => {}
        }
        done(format!("{} ticking areas", self.areas.len()))
    }

    fn top_block(&self, start: BlockPos) -> Ran {
        self.require_loaded(Bounds::at(BlockPos { y: 0, ..start }))?;
        // The real game may pass over plants, torches and water, so this one does.
        let is_solid = |id: &str| {
            id != "air"
                && Kind::Block
                    .exact(id)
                    .is_some_and(|it| block::Block::plain(it).physics() <= Physics::Loose)
        };
        let column =
            (*HEIGHTS.start()..start.y.min(HEIGHTS.end() + 1)).map(|y| BlockPos { y, ..start });
        let top = column.rev().find(|&it| is_solid(id_of(self.get(it))));
        let top @ BlockPos { x, y, z } = top.ok_or_else(|| failed("No solid block"))?;
        Ok(json!({"blockName": id_of(self.get(top)), "position": {"x": x, "y": y, "z": z}}))
    }
}
