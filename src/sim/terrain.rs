//! The blocks of a simulated world: its landscape and what was changed, loaded near players and in ticking areas.

use std::{
    collections::{BTreeMap, HashMap},
    time::{Duration, Instant},
};

use serde_json::json;

use super::{
    landscape::{Cell, Landscape},
    world::{Origin, Ran, Refused, done, failed, unexpected},
};
use crate::{
    minecraft::{
        block::{Block, Physics},
        ids::Kind,
        mend::MAX_FILL,
        syntax::Words,
    },
    model::{BlockPos, Bounds, Dimension},
};

const LOADED_RADIUS: i32 = 64;
const MAX_AREAS: usize = 10;
const MAX_AREA_CHUNKS: i32 = 100;
const AREA_LOAD_TIME: Duration = Duration::from_millis(50);

#[derive(Clone, Default)]
pub struct Terrain {
    pub landscape: Landscape,
    /// The blocks that differ from the landscape, as a command writes them.
    pub changed: BTreeMap<Cell, String>,
    pub players: Vec<Cell>,
    structures: HashMap<String, Structure>,
    /// In chunks, with the time from which they are loaded.
    areas: BTreeMap<String, (Bounds, Instant)>,
}

#[derive(Clone)]
struct Structure {
    /// With its lowest corner at the origin.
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

fn corners(words: &mut Words<'_>, origin: Origin) -> Result<Bounds, Refused> {
    Ok(Bounds::between(origin.cell(words)?.into(), origin.cell(words)?.into()))
}

/// Only the game's own spelling is taken.
fn block(words: &mut Words<'_>) -> Result<String, Refused> {
    let name = words.next();
    let id = name
        .and_then(|it| Kind::Block.exact(it.trim_start_matches("minecraft:")))
        .ok_or_else(|| unexpected(name))?;
    let states = words.accept_if(|it| it.starts_with('[')).unwrap_or_default();
    let block = Block::parse(&format!("{id}{states}"))
        .ok()
        .filter(|it| it.states().all(|(name, _)| states.contains(&format!("\"{name}\""))));
    block.map(|it| it.to_string()).ok_or_else(|| unexpected(Some(states)))
}

impl Terrain {
    /// `None` for a command that is not about blocks.
    pub fn run(&mut self, name: &str, words: &mut Words<'_>, origin: Origin) -> Option<Ran> {
        Some(match name {
            "setblock" => origin.cell(words).and_then(|cell| self.set_block(cell, words)),
            "clone" => self.clone_blocks(words, origin),
            "fill" => corners(words, origin).and_then(|bounds| self.fill(bounds, words)),
            "structure" => self.structure(words, origin),
            "tickingarea" => self.ticking_area(words, origin),
            "gettopsolidblock" => self.top_block(words, origin),
            _ => return None,
        })
    }

    pub fn is_block(&self, words: &mut Words<'_>, origin: Origin) -> Result<bool, Refused> {
        let (cell, wanted) = (origin.cell(words)?, block(words)?);
        self.require_loaded(Bounds::at(cell.into()))?;
        Ok(is_like(self.get(cell), &wanted))
    }

    pub fn are_alike(&self, words: &mut Words<'_>, origin: Origin) -> Result<bool, Refused> {
        let (bounds, corner) = (corners(words, origin)?, origin.cell(words)?);
        words.next();
        let other = bounds.moved(BlockPos::from(corner) - bounds.low);
        self.require_loaded(bounds).and(self.require_loaded(other))?;
        Ok(bounds.cells().zip(other.cells()).all(|(a, b)| self.get(a.into()) == self.get(b.into())))
    }

    /// The world is closed and opened again.
    pub fn reopen(&mut self) {
        self.structures.retain(|_, it| it.is_on_disk);
    }

    pub fn get(&self, cell: Cell) -> &str {
        self.changed.get(&cell).map_or_else(|| self.landscape.block(cell), String::as_str)
    }

    fn put(&mut self, cell: Cell, block: &str) -> bool {
        let differs = self.get(cell) != block;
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
            Dimension::Overworld.heights().contains(&cell.y)
                && (self
                    .players
                    .iter()
                    .any(|&it| Bounds::at(cell).reach_from(it.into()) <= LOADED_RADIUS)
                    || self.areas.values().any(in_area))
        };
        let all = [low, high, BlockPos { z: high.z, ..low }, BlockPos { x: high.x, ..low }]
            .into_iter()
            .all(is_loaded);
        if all { Ok(()) } else { Err(failed("Cannot reach blocks outside of the world")) }
    }

    /// A bed comes whole, with its head in this cell.
    fn set_block(&mut self, cell: Cell, words: &mut Words<'_>) -> Ran {
        let bed = Block::parse(&block(&mut words.clone())?).ok().filter(Block::is_bed);
        let done = self.fill(Bounds::at(cell.into()), words)?;
        if let Some(bed) = bed {
            let foot = (BlockPos::from(cell)
                - bed.facing().map_or([0, 0, 1].into(), |it| it.step()))
            .into();
            for (cell, is_head) in [(cell, "true"), (foot, "false")] {
                self.put(cell, &bed.clone().with("head_piece_bit", is_head).to_string());
            }
        }
        Ok(json!({"statusMessage": done["statusMessage"]}))
    }

    fn fill(&mut self, bounds: Bounds, words: &mut Words<'_>) -> Ran {
        let (new, mode) = (block(words)?, words.next().unwrap_or("replace"));
        let only = match mode {
            "keep" => Some("air".to_owned()),
            "replace" if words.peek().is_some() => Some(block(words)?),
            "replace" | "destroy" | "hollow" | "outline" => None,
            _ => return Err(unexpected(Some(mode))),
        };
        if bounds.volume() > MAX_FILL {
            return Err(failed("Too many blocks in the specified area"));
        }
        self.require_loaded(bounds)?;
        let is_changed = |&cell: &Cell| match bounds.widened(-1, -1).contains(cell.into()) {
            true if mode == "outline" => false,
            true if mode == "hollow" => self.put(cell, "air"),
            _ => only.as_ref().is_none_or(|it| is_like(self.get(cell), it)) && self.put(cell, &new),
        };
        match bounds.cells().map(Cell::from).filter(is_changed).count() {
            0 => Err(failed("0 blocks filled")),
            count => {
                Ok(json!({"fillCount": count, "statusMessage": format!("{count} blocks filled")}))
            }
        }
    }

    fn copy(&self, bounds: Bounds) -> Result<Structure, Refused> {
        if bounds.size().x.max(bounds.size().z) > 64 {
            return Err(failed("The area is too large"));
        }
        self.require_loaded(bounds)?;
        let blocks = bounds.cells().map(|cell| self.get(cell.into()).to_owned()).collect();
        Ok(Structure { bounds: bounds.moved(bounds.low * -1), blocks, is_on_disk: false })
    }

    fn paste(&mut self, structure: &Structure, corner: Cell) -> Ran {
        let bounds = structure.bounds.moved(corner.into());
        self.require_loaded(bounds)?;
        bounds
            .cells()
            .zip(&structure.blocks)
            .for_each(|(cell, block)| _ = self.put(cell.into(), block));
        done("Done")
    }

    /// Only in its plain form.
    fn clone_blocks(&mut self, words: &mut Words<'_>, origin: Origin) -> Ran {
        let (source, corner) = (corners(words, origin)?, origin.cell(words)?);
        match words.next() {
            None => self.paste(&self.copy(source)?, corner),
            other => Err(unexpected(other)),
        }
    }

    fn structure(&mut self, words: &mut Words<'_>, origin: Origin) -> Ran {
        let (verb, name) = (words.next(), words.next().unwrap_or_default());
        let missing = || failed("The structure cannot be found");
        match verb {
            Some("save") => {
                let copy = self.copy(corners(words, origin)?)?;
                self.structures.insert(
                    name.to_owned(),
                    Structure { is_on_disk: words.any(|it| it == "disk"), ..copy },
                );
            }
            Some("load") => {
                _ = self.paste(
                    &self.structures.get(name).cloned().ok_or_else(missing)?,
                    origin.cell(words)?,
                )?
            }
            Some("delete") => _ = self.structures.remove(name).ok_or_else(missing)?,
            other => return Err(unexpected(other)),
        }
        done("Done")
    }

    fn ticking_area(&mut self, words: &mut Words<'_>, origin: Origin) -> Ran {
        match words.next() {
            Some("add") => {
                let bounds = corners(words, origin)?;
                let chunks = Bounds::between(chunk_of(bounds.low), chunk_of(bounds.high));
                if self.areas.len() >= MAX_AREAS || chunks.volume() > MAX_AREA_CHUNKS as u64 {
                    return Err(failed("The ticking area cannot be added"));
                }
                self.areas
                    .insert(words.rest().to_owned(), (chunks, Instant::now() + AREA_LOAD_TIME));
            }
            Some("remove") => {
                _ = self.areas.remove(words.rest()).ok_or_else(|| failed("No such ticking area"))?
            }
            Some("list") => {}
            other => return Err(unexpected(other)),
        }
        done(format!("{} ticking areas", self.areas.len()))
    }

    fn top_block(&self, words: &mut Words<'_>, origin: Origin) -> Ran {
        let [x, start, z] = origin.cell(words)?;
        self.require_loaded(Bounds::at([x, 0, z].into()))?;
        // The real game may pass over plants, torches and water, so this one does.
        let is_solid = |id: &str| {
            id != "air"
                && Kind::Block
                    .exact(id)
                    .is_some_and(|it| Block::plain(it).physics() <= Physics::Loose)
        };
        let y = (-64..start)
            .rfind(|&y| is_solid(id_of(self.get([x, y, z]))))
            .ok_or_else(|| failed("No solid block"))?;
        Ok(json!({"blockName": id_of(self.get([x, y, z])), "position": {"x": x, "y": y, "z": z}}))
    }
}
