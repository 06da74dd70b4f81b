//! A rough idea of the land from single columns, in two or three rounds of commands.

use std::collections::HashMap;

use crate::{
    minecraft::{
        block::Block,
        ids::{self, Kind},
    },
    model::{Answer, BlockPos, Column, Dimension, Result},
    world::{
        queries,
        sight::{
            WorldAccess,
            conditions::{packed, test},
        },
    },
};

/// How high a hill near a player is looked over.
pub const HILL: i32 = 48;
/// How far above a player's feet a look begins that is to find a cave's floor, and not the hill above it.
pub const OVERHEAD: i32 = 2;
/// From the top of a crown to the free cells under it.
const CROWN: i32 = 3;

/// The further crowns that a scout looks through.
const MAX_DESCENTS: usize = 8;

/// The highest block of a column, in its cell.
type Top = (BlockPos, Block);

/// What a scout has found in one column.
#[derive(Clone, Default)]
pub struct Spot {
    /// The highest block that is no tree, if one was found. It may lie under water.
    pub top: Option<Top>,
    pub is_wet: bool,
    pub is_wooded: bool,
    /// The cell under a crown, from which its ground is still to be found.
    under_crown: Option<BlockPos>,
}

impl Spot {
    pub fn height(&self) -> Option<i32> {
        self.top.as_ref().map(|(cell, _)| cell.y)
    }

    /// Its top, if that is not of the land.
    pub fn made(&self) -> Option<&Block> {
        self.top.as_ref().map(|(_, block)| block).filter(|it| !it.is_ground() && !it.is_wet())
    }
}

/// The columns that have been sampled around one player.
pub struct Scout {
    pub feet: BlockPos,
    /// A roof or a cave is over the player, so the land that counts is at their own level.
    pub is_indoors: bool,
    /// What is over them is of the land.
    pub is_underground: bool,
    spots: HashMap<Column, Spot>,
    unfinished: Vec<Column>,
}

fn is_tree(block: &Block) -> bool {
    block.is_crown() || block.is_trunk()
}

fn top_in(answer: &Answer, column: Column) -> Option<Top> {
    let id = answer.body["blockName"].as_str().and_then(|it| Kind::Block.exact(&ids::bare(it)));
    let (y, block) = (queries::height_in(answer)?, Block::plain(id.unwrap_or("unknown")));
    let is_plant = !block.is_solid() && !block.is_wet() && block.is_natural();
    Some(if is_plant {
        (column.at(y - 1), Block::plain("grass_block"))
    } else {
        (column.at(y), block)
    })
}

async fn tops(
    access: &dyn WorldAccess,
    columns: &[Column],
    start: i32,
) -> Result<Vec<Option<Top>>> {
    let answers =
        access.ask(columns.iter().map(|it| queries::height_query(it.at(start))).collect()).await?;
    Ok(answers.iter().zip(columns).map(|(answer, &column)| top_in(answer, column)).collect())
}

impl Scout {
    pub fn new(feet: BlockPos) -> Self {
        Self {
            feet,
            is_indoors: false,
            is_underground: false,
            spots: HashMap::new(),
            unfinished: Vec::new(),
        }
    }

    /// Nothing is known of a column that was not visited, or is not loaded.
    pub fn spot(&self, column: Column) -> &Spot {
        static UNKNOWN: Spot =
            Spot { top: None, is_wet: false, is_wooded: false, under_crown: None };
        self.spots.get(&column).unwrap_or(&UNKNOWN)
    }

    pub fn underfoot(&self) -> &Spot {
        self.spot(self.feet.column())
    }

    /// These columns and the player's own. Water and the ground under trees may be missed until `finish`.
    pub async fn visit(
        &mut self,
        access: &dyn WorldAccess,
        columns: impl IntoIterator<Item = Column>,
    ) -> Result<()> {
        let own = self.feet.column();
        let mut columns: Vec<Column> = columns.into_iter().chain([own]).collect();
        columns.retain(|it| !self.spots.contains_key(it));
        columns.sort_unstable_by_key(|&it| (it != own, it));
        columns.dedup();
        let [near, far] =
            [OVERHEAD, HILL].map(|up| (self.feet.y + up).min(*access.dimension().heights().end()));
        let from_far = tops(access, &columns, far).await?;
        if let Some(top) = from_far.first().filter(|_| columns[0] == own) {
            let is_roof = |(cell, block): &Top| cell.y > self.feet.y && !is_tree(block);
            self.is_indoors =
                access.dimension() == Dimension::Nether || top.as_ref().is_some_and(is_roof);
            self.is_underground =
                self.is_indoors && top.as_ref().is_none_or(|(_, it)| it.is_ground());
        }
        let mut from_near =
            tops(access, if self.is_indoors { &columns } else { &[] }, near).await?.into_iter();
        // A block right at the start may be deep inside a hill.
        let is_land = |(cell, block): &Top, start: i32| cell.y < start - 1 && !is_tree(block);
        for (&column, highest) in columns.iter().zip(from_far) {
            let crown = highest.as_ref().filter(|(_, it)| is_tree(it)).map(|(cell, _)| *cell);
            let top = from_near.next().flatten().filter(|it| is_land(it, near));
            let top = top.or(highest.filter(|it| is_land(it, far)));
            let is_wet = top.as_ref().is_some_and(|(_, it)| it.is_wet());
            let under_crown = crown.filter(|_| top.is_none()).map(|it| it.below(CROWN));
            self.spots
                .insert(column, Spot { top, is_wet, is_wooded: crown.is_some(), under_crown });
        }
        self.unfinished.extend(columns);
        Ok(())
    }

    /// Returns the cells from which to look next, where a tree was met again.
    fn note_under_crowns(&mut self, starts: &[BlockPos], answers: &[Answer]) -> Vec<BlockPos> {
        let mut next = Vec::new();
        for top in starts.iter().zip(answers).filter_map(|(start, it)| top_in(it, start.column())) {
            match is_tree(&top.1) {
                true => next.push(top.0.below(CROWN)),
                false => _ = self.spots.entry(top.0.column()).or_default().top.insert(top),
            }
        }
        next
    }

    /// Looks under the crowns, and for the water that a query for heights passes through.
    pub async fn finish(&mut self, access: &dyn WorldAccess) -> Result<()> {
        let columns = std::mem::take(&mut self.unfinished);
        let spots = || columns.iter().map(|&it| self.spot(it));
        let starts: Vec<BlockPos> = spots().filter_map(|it| it.under_crown).collect();
        let tops = spots().filter(|it| !it.is_wet).filter_map(|it| it.top.as_ref());
        let dryness =
            |cell: BlockPos| format!("unless block {cell} water unless block {cell} seagrass");
        let packs = packed(tops.map(|(cell, _)| (cell.above(1), dryness(cell.above(1)))));
        let queries = starts.iter().copied().map(queries::height_query);
        let answers =
            access.ask(queries.chain(packs.iter().map(|it| it.1.clone())).collect()).await?;
        let (tops, dry) = answers.split_at(starts.len().min(answers.len()));
        let mut starts = self.note_under_crowns(&starts, tops);
        // A few trunks can stay unknown, and a jungle's whole floor cannot.
        for _ in 0..MAX_DESCENTS {
            if 3 * starts.len() > columns.len() {
                let answers =
                    access.ask(starts.iter().copied().map(queries::height_query).collect()).await?;
                starts = self.note_under_crowns(&starts, &answers);
            }
        }

        let failed = packs.into_iter().zip(dry).filter(|(_, it)| !it.succeeded());
        let doubted: Vec<BlockPos> = failed.flat_map(|((cells, _), _)| cells).collect();
        let answers = access.ask(doubted.iter().map(|&it| test(&dryness(it))).collect()).await?;
        for (cell, answer) in doubted.iter().zip(answers) {
            self.spots.entry(cell.column()).or_default().is_wet = !answer.succeeded();
        }
        Ok(())
    }
}
