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

/// What a scout has found in one column.
#[derive(Clone, Default)]
pub struct Spot {
    /// The highest block that is no tree, if one was found. It may lie under water.
    pub top: Option<(BlockPos, Block)>,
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
    spots: HashMap<Column, Spot>,
    unfinished: Vec<Column>,
}

fn is_tree(block: &Block) -> bool {
    block.is_crown() || block.is_trunk()
}

fn top_in(answer: &Answer, column: Column) -> Option<(BlockPos, Block)> {
    let id = answer.body["blockName"].as_str().and_then(|it| Kind::Block.exact(&ids::bare(it)));
    let (y, block) = (queries::height_in(answer)?, Block::plain(id.unwrap_or("unknown")));
    let is_plant = !block.is_solid() && !block.is_wet() && block.is_natural();
    Some(if is_plant {
        (column.at(y - 1), Block::plain("grass_block"))
    } else {
        (column.at(y), block)
    })
}

impl Scout {
    pub fn new(feet: BlockPos) -> Self {
        Self { feet, is_indoors: false, spots: HashMap::new(), unfinished: Vec::new() }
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

    /// One round, for these columns and the player's own. Water and the ground under trees may be missed until `finish`.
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
        let starts =
            [OVERHEAD, HILL].map(|up| (self.feet.y + up).min(*access.dimension().heights().end()));
        // Under the open sky the higher start alone will do.
        let is_brief = self.spots.contains_key(&own) && !self.is_indoors;
        let asked = &starts[usize::from(is_brief)..];
        let queries =
            columns.iter().flat_map(|it| asked.iter().map(|&y| queries::height_query(it.at(y))));
        let answers = access.ask(queries.collect()).await?;
        for (&column, answers) in columns.iter().zip(answers.chunks_exact(asked.len())) {
            let mut tops = answers.iter().rev().map(|it| top_in(it, column));
            let (far, near) = (tops.next().flatten(), tops.next().flatten());
            if column == own {
                let is_roof =
                    |(cell, block): &(BlockPos, Block)| cell.y > self.feet.y && !is_tree(block);
                self.is_indoors =
                    access.dimension() == Dimension::Nether || far.as_ref().is_some_and(is_roof);
            }
            let is_wooded = far.as_ref().is_some_and(|(_, it)| is_tree(it));
            let under_crown = far.as_ref().filter(|_| is_wooded).map(|(cell, _)| cell.below(CROWN));
            // A block right at the start may be deep inside a hill.
            let [near, far] = [(near, starts[0]), (far, starts[1])].map(|(top, start)| {
                top.filter(|(cell, block)| cell.y < start - 1 && !is_tree(block))
            });
            let top = if self.is_indoors { near.or(far) } else { far.or(near) };
            let is_wet = top.as_ref().is_some_and(|(_, it)| it.is_wet());
            let under_crown = under_crown.filter(|_| top.is_none());
            self.spots.insert(column, Spot { top, is_wet, is_wooded, under_crown });
        }
        self.unfinished.extend(columns);
        Ok(())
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
        for (start, answer) in starts.iter().zip(tops) {
            let top = top_in(answer, start.column()).filter(|(_, it)| !is_tree(it));
            self.spots.entry(start.column()).or_default().top = top;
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
