//! The cells of a schematic, whatever its format, and their way to a canvas.

use indexmap::IndexSet;

use super::{Imported, Loss, Losses, damaged, outline::Outline};
use crate::{
    build::design::Canvas,
    minecraft::block::Block,
    model::{BlockPos, Bounds, Contents, Direction, Failure, Result, failure},
};

/// The blocks along one side of an imported file's box, with its empty margins.
const MAX_SIDE: i32 = 1024;
/// The cells in an imported file's box, with its empty margins.
pub const MAX_CELLS: u64 = 32_000_000;
/// The entries in the palettes of an imported file.
const MAX_ENTRIES: usize = 50_000;
/// The cells of air that an import clears inside itself. With more, it clears none.
const MAX_AIR: usize = 1_000_000;
const UPPER: &str = "upper_block_bit";
const HINGE: &str = "door_hinge_bit";
const HEAD: &str = "head_piece_bit";

/// An entry of a file's palette.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Entry {
    /// The cell stays as it is.
    Void,
    Air,
    /// With what it has lost.
    Block(Block, Option<Loss>),
    /// It has no counterpart.
    Unknown(String),
}

impl Entry {
    /// `block` is what the file's `name` stands for.
    pub fn new(name: &str, block: Option<Block>, loss: Option<Loss>) -> Self {
        // These hold the place of a block that is moving, or that the game lacks.
        let is_real = |it: &Block| !["moving_block", "unknown", "info_update"].contains(&&*it.id);
        match block.filter(is_real) {
            Some(block) if block.is_air() => Self::Air,
            Some(block) if block.id == "structure_void" => Self::Void,
            // The editions differ in how far from a trunk leaves live.
            Some(block) if block.has("persistent_bit") => {
                Self::Block(block.with("persistent_bit", "true"), loss)
            }
            Some(block) if block.is_bed() || block.is_one_of(&["banner"]) => {
                let is_counted = !block.is_set(HEAD);
                Self::Block(block, is_counted.then_some(Loss::Colour))
            }
            Some(block) => Self::Block(block, loss),
            None => {
                // The name reaches players and the model.
                let is_plain = |c: char| c.is_ascii_alphanumeric() || "_:.-/".contains(c);
                let plain = name.chars().take(60).map(|c| if is_plain(c) { c } else { '?' });
                Self::Unknown(plain.collect())
            }
        }
    }
}

/// A place in the entries of a volume.
pub type EntryIndex = u16;
const VOID: EntryIndex = 0;
const AIR: EntryIndex = 1;

/// A box of cells that starts at the origin.
pub struct Volume {
    pub bounds: Bounds,
    size: BlockPos,
    entries: IndexSet<Entry>,
    entries_added: usize,
    /// In the order of `Bounds::cells`.
    cells: Vec<EntryIndex>,
    pub signs: Vec<(BlockPos, String)>,
    pub losses: Losses,
}

pub fn too_wide(bounds: Bounds) -> Failure {
    failure!(
        Invalid,
        "import-too-wide",
        size = bounds.shown_size(),
        side = MAX_SIDE,
        cells = MAX_CELLS
    )
}

impl Volume {
    pub fn new(size: Option<BlockPos>) -> Result<Self> {
        let size = size.filter(|it| it.to_array().iter().all(|it| (0..1 << 28).contains(it)));
        let size = size.ok_or_else(|| damaged("size"))?;
        let bounds = Bounds { low: BlockPos::ORIGIN, high: size - BlockPos::new(1, 1, 1) };
        if size.to_array().iter().any(|&it| it > MAX_SIDE) || bounds.volume() > MAX_CELLS {
            return Err(too_wide(bounds));
        }
        Ok(Self {
            bounds,
            size,
            entries: [Entry::Void, Entry::Air].into(),
            entries_added: 0,
            cells: vec![VOID; bounds.volume() as usize],
            signs: Vec::new(),
            losses: Losses::default(),
        })
    }

    pub fn add(&mut self, entry: Entry) -> Result<EntryIndex> {
        self.entries_added += 1;
        if self.entries_added > MAX_ENTRIES {
            return Err(failure!(Invalid, "import-too-varied", most = MAX_ENTRIES));
        }
        Ok(self.entries.insert_full(entry).0 as EntryIndex)
    }

    /// All cells, with x running fastest and y slowest.
    pub fn cells_mut(&mut self) -> &mut [EntryIndex] {
        &mut self.cells
    }

    fn place(&self, BlockPos { x, y, z }: BlockPos) -> Option<usize> {
        let size = self.size;
        let is_inside = x >= 0 && y >= 0 && z >= 0 && x < size.x && y < size.y && z < size.z;
        is_inside.then(|| ((y * size.z + z) * size.x + x) as usize)
    }

    /// Where regions overlap, air does not replace a block.
    pub fn set(&mut self, cell: BlockPos, index: EntryIndex) -> Result<()> {
        let place = self.place(cell).ok_or_else(|| damaged("pos"))?;
        if index > AIR || self.cells[place] == VOID {
            self.cells[place] = index;
        }
        Ok(())
    }

    pub fn block(&self, cell: BlockPos) -> Option<&Block> {
        match &self.entries[usize::from(self.cells[self.place(cell)?])] {
            Entry::Block(block, _) => Some(block),
            _ => None,
        }
    }

    /// The cells that hold neither air nor void.
    fn filled(&self) -> impl Iterator<Item = (BlockPos, EntryIndex)> {
        let BlockPos { x: width, z: depth, .. } = self.size;
        let filled = self.cells.iter().zip(0..).filter(|(index, _)| **index > AIR);
        filled.map(move |(&index, at)| {
            (BlockPos::new(at % width, at / width / depth, at / width % depth), index)
        })
    }

    pub fn finish(mut self) -> Result<Imported> {
        let mut canvas = Canvas::default();
        let (mut counts, mut painted) =
            (vec![0; self.entries.len()], vec![None; self.entries.len()]);
        let mut outline = Outline::new(self.size);
        for (cell, index) in self.filled() {
            let index = usize::from(index);
            counts[index] += 1;
            outline.add(cell);
            if let Entry::Block(block, _) = &self.entries[index] {
                let index = *painted[index].get_or_insert_with(|| canvas.intern(block.clone()));
                canvas.set(cell, index)?;
            }
        }
        for (entry, count) in self.entries.iter().zip(counts).filter(|it| it.1 > 0) {
            match entry {
                Entry::Block(_, Some(loss)) => self.losses.add(*loss, count),
                Entry::Unknown(name) => self.losses.add_block(name, count),
                _ => {}
            }
        }
        join_halves(&mut canvas);
        self.complete_beds(&mut canvas);
        if !canvas.cells.is_empty() {
            self.clear_rooms(&mut canvas, &outline)?;
        }
        let signs = self.signs.into_iter().map(|(cell, words)| (cell, Contents::Text(words)));
        canvas.contents = signs.collect();
        Ok(Imported { canvas, losses: self.losses })
    }

    /// A file's box is mostly air. Only that within the build is set, so the land around it stays.
    fn clear_rooms(&mut self, canvas: &mut Canvas, outline: &Outline) -> Result<()> {
        let is_air = |&it: &BlockPos| self.place(it).is_some_and(|it| self.cells[it] == AIR);
        let rooms = || outline.enclosed().filter(is_air);
        let count = rooms().count();
        if count > MAX_AIR {
            self.losses.add(Loss::Air, count as u64);
            return Ok(());
        }
        let air = canvas.intern(Block::AIR);
        rooms()
            .try_for_each(|it| if canvas.cells.contains(it) { Ok(()) } else { canvas.set(it, air) })
    }

    /// The game has no half beds. One gets its other half if there is room, and else is left out.
    fn complete_beds(&mut self, canvas: &mut Canvas) {
        for cell in canvas.cells_with(Block::is_bed) {
            let Some(mut bed) = canvas.block(cell).cloned() else { continue };
            let facing = bed.facing().unwrap_or(Direction::South);
            let is_head = bed.is_set(HEAD);
            bed.face(facing.name());
            let other_cell = cell + bed.to_other_half().step();
            let is_other_half = |it: &Block| {
                let has_same_way = it.facing().unwrap_or(Direction::South) == facing;
                it.is_bed() && has_same_way && it.is_set(HEAD) != is_head
            };
            if canvas.block(other_cell).is_none_or(is_other_half) {
                canvas.put(other_cell, bed.clone().with(HEAD, &(!is_head).to_string()));
                canvas.put(cell, bed.with(HEAD, &is_head.to_string()));
            } else {
                canvas.cells.remove(cell);
                self.losses.add(Loss::HalfBed, 1);
            }
        }
    }
}

/// In old files the upper half of a door knows only its hinge, and that of a tall plant nothing.
fn join_halves(canvas: &mut Canvas) {
    for cell in canvas.cells_with(|it| it.is_set(UPPER)) {
        let Some((upper, lower)) = canvas.block(cell).zip(canvas.block(cell.below(1))) else {
            continue;
        };
        let is_same_kind = if upper.has(HINGE) { upper.id == lower.id } else { !lower.has(HINGE) };
        if is_same_kind && lower.state(UPPER) == Some("false") {
            let mut lower = lower.clone();
            upper.state(HINGE).into_iter().for_each(|it| lower.put(HINGE, it));
            canvas.put(cell, lower.clone().with(UPPER, "true"));
            canvas.put(cell.below(1), lower);
        }
    }
}
