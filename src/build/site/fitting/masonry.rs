//! The stone for a foundation and its steps.

use crate::{minecraft::block::Block, model::Direction};

/// A block, with the stairs that match it.
#[derive(Clone, Copy)]
pub struct Masonry(&'static str, &'static str);

/// By a word in the id of what stands on it, or else of the ground. The first that fits decides.
const BY_WORD: [(&str, Masonry); 11] = [
    ("red_sand", Masonry("red_sandstone", "red_sandstone_stairs")),
    ("sand", Masonry("sandstone", "sandstone_stairs")),
    ("deepslate", Masonry("cobbled_deepslate", "cobbled_deepslate_stairs")),
    ("blackstone", Masonry("polished_blackstone_bricks", "polished_blackstone_brick_stairs")),
    ("nether", Masonry("nether_brick", "nether_brick_stairs")),
    ("end_", Masonry("end_bricks", "end_brick_stairs")),
    ("prismarine", Masonry("prismarine_bricks", "prismarine_bricks_stairs")),
    ("mud_brick", Masonry("mud_bricks", "mud_brick_stairs")),
    ("brick", Masonry::DRESSED),
    ("quartz", Masonry::DRESSED),
    ("concrete", Masonry::DRESSED),
];

impl Masonry {
    pub const PLAIN: Self = Self("cobblestone", "stone_stairs");
    const DRESSED: Self = Self("stone_bricks", "stone_brick_stairs");

    /// The first of these blocks that calls for a kind of stone decides.
    pub fn matching<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> Self {
        let called_for = |block: &Block| BY_WORD.iter().find(|(word, _)| block.id.contains(word));
        blocks.into_iter().find_map(called_for).map_or(Self::PLAIN, |it| it.1)
    }

    pub fn block(self) -> Block {
        Block::plain(self.0)
    }

    pub fn stairs(self, upwards: Direction) -> Block {
        let mut stairs = Block::plain(self.1);
        stairs.face(upwards.name());
        stairs
    }
}

#[test]
fn every_masonry_is_in_the_tables() {
    for masonry in BY_WORD.iter().map(|it| it.1).chain([Masonry::PLAIN]) {
        assert!(
            masonry.block().is_listed() && masonry.stairs(Direction::East).has_direction(),
            "{}",
            masonry.0
        );
    }
}
