//! The blocks of a simulated world: flat ground, loaded near players and in ticking areas.

use std::{
    collections::{BTreeMap, HashMap},
    time::{Duration, Instant},
};

use serde_json::json;

use super::world::{Origin, Ran, Refused, done, failed, unexpected};
use crate::{
    bedrock::{block::Block, ids::Kind, mend::MAX_FILL, syntax::Words},
    model::{Bounds, Cell, Dimension},
};

const GROUND: i32 = 63;
const LOADED_RADIUS: i32 = 64;
const MAX_AREAS: usize = 10;
const MAX_AREA_CHUNKS: i32 = 100;
const AREA_LOAD_TIME: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Terrain {
    /// The blocks that differ from the flat ground, as a command writes them.
    pub changed: BTreeMap<Cell, String>,
    pub players: Vec<Cell>,
    /// Each one's box, and what in it is not the flat ground.
    structures: HashMap<String, (Bounds, Vec<(Cell, String)>)>,
    /// In chunks, with the time from which they are loaded.
    areas: BTreeMap<String, (Bounds, Instant)>,
}

fn natural(cell: Cell) -> &'static str {
    ["dirt", "grass_block", "air"][(cell[1].cmp(&GROUND) as i8 + 1) as usize]
}

fn chunk_of([x, _, z]: Cell) -> Cell {
    [x.div_euclid(16), 0, z.div_euclid(16)]
}

fn corners(words: &mut Words<'_>, origin: Origin) -> Result<Bounds, Refused> {
    Ok(Bounds::between(origin.cell(words)?, origin.cell(words)?))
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
            "setblock" => origin.cell(words).and_then(|cell| self.fill(Bounds::at(cell), words)),
            "fill" => corners(words, origin).and_then(|bounds| self.fill(bounds, words)),
            "structure" => self.structure(words, origin),
            "tickingarea" => self.ticking_area(words, origin),
            "gettopsolidblock" => self.top_block(words, origin),
            _ => return None,
        })
    }

    pub fn is_block(&self, words: &mut Words<'_>, origin: Origin) -> Result<bool, Refused> {
        let cell = origin.cell(words)?;
        self.require_loaded(Bounds::at(cell))?;
        let wanted = block(words)?;
        Ok(self.get(cell) == wanted || self.get(cell).split(' ').next() == Some(&wanted))
    }

    pub fn are_alike(&self, words: &mut Words<'_>, origin: Origin) -> Result<bool, Refused> {
        let (bounds, corner) = (corners(words, origin)?, origin.cell(words)?);
        words.next();
        let other = bounds.moved(std::array::from_fn(|i| corner[i] - bounds.low[i]));
        self.require_loaded(bounds).and(self.require_loaded(other))?;
        Ok(bounds.cells().zip(other.cells()).all(|(a, b)| self.get(a) == self.get(b)))
    }

    fn get(&self, cell: Cell) -> &str {
        self.changed.get(&cell).map_or(natural(cell), String::as_str)
    }

    fn put(&mut self, cell: Cell, block: &str) -> bool {
        let differs = self.get(cell) != block;
        if differs && block == natural(cell) {
            self.changed.remove(&cell);
        } else if differs {
            self.changed.insert(cell, block.to_owned());
        }
        differs
    }

    fn require_loaded(&self, bounds: Bounds) -> Result<(), Refused> {
        let Bounds { low, high } = bounds;
        let is_loaded = |cell: Cell| {
            let in_area = |(chunks, from): &(Bounds, Instant)| {
                chunks.contains(chunk_of(cell)) && *from <= Instant::now()
            };
            Dimension::Overworld.heights().contains(&cell[1])
                && (self.players.iter().any(|&it| Bounds::at(cell).reach_from(it) <= LOADED_RADIUS)
                    || self.areas.values().any(in_area))
        };
        let all = [low, high, [low[0], low[1], high[2]], [high[0], low[1], low[2]]]
            .into_iter()
            .all(is_loaded);
        if all { Ok(()) } else { Err(failed("Cannot reach blocks outside of the world")) }
    }

    fn fill(&mut self, bounds: Bounds, words: &mut Words<'_>) -> Ran {
        let block = block(words)?;
        if bounds.volume() > MAX_FILL {
            return Err(failed("Too many blocks in the specified area"));
        }
        self.require_loaded(bounds)?;
        match bounds.cells().filter(|&cell| self.put(cell, &block)).count() {
            0 => Err(failed("0 blocks filled")),
            count => done(format!("{count} blocks filled")),
        }
    }

    fn structure(&mut self, words: &mut Words<'_>, origin: Origin) -> Ran {
        let (verb, name) = (words.next(), words.next().unwrap_or_default());
        let missing = || failed("The structure cannot be found");
        match verb {
            Some("save") => {
                let bounds = corners(words, origin)?;
                if bounds.size()[0].max(bounds.size()[2]) > 64 {
                    return Err(failed("The structure is too large"));
                }
                self.require_loaded(bounds)?;
                let within = self
                    .changed
                    .range(bounds.low..=bounds.high)
                    .filter(|(cell, _)| bounds.contains(**cell));
                self.structures.insert(
                    name.to_owned(),
                    (bounds, within.map(|(&cell, block)| (cell, block.clone())).collect()),
                );
            }
            Some("load") => {
                let (bounds, blocks) = self.structures.get(name).cloned().ok_or_else(missing)?;
                if origin.cell(words)? != bounds.low {
                    return Err(failed("The simulation loads a structure only where it was saved"));
                }
                self.require_loaded(bounds)?;
                self.changed.retain(|&cell, _| !bounds.contains(cell));
                self.changed.extend(blocks);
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
        self.require_loaded(Bounds::at([x, start, z]))?;
        let y = (-64..start)
            .rfind(|&y| self.get([x, y, z]) != "air")
            .ok_or_else(|| failed("No solid block"))?;
        Ok(json!({"blockName": self.get([x, y, z]), "position": {"x": x, "y": y, "z": z}}))
    }
}
