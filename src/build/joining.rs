//! Joins blocks to their neighbours: the halves of a door or a bed, and a ladder to its wall.

use super::Canvas;
use crate::{
    minecraft::{
        block::{Block, Facing, Nature},
        ids::Kind,
    },
    model::{Bounds, Cell, Result, failure, moved, spaced},
};

const UP: Cell = [0, 1, 0];
const DOWN: Cell = [0, -1, 0];

impl Canvas {
    /// Gives a bed its other half, and also a door or a tall plant.
    pub fn complete_halves(&mut self) -> Result<()> {
        let has_no_half =
            |it: &Block| it.has("upper_block_bit") && it.state("upper_block_bit").is_none();
        let mut lower_first = self.cells_with(has_no_half);
        lower_first.sort_by_key(|cell| cell[1]);
        for cell in lower_first {
            let Some(block) = self.block(cell).filter(|it| has_no_half(it)).cloned() else {
                continue;
            };
            let is_same = |it: &&Block| it.id == block.id;
            if self
                .block(moved(cell, DOWN))
                .filter(is_same)
                .is_some_and(|it| it.state("upper_block_bit") == Some("false"))
            {
                self.put(cell, block.with("upper_block_bit", "true"));
            } else if self.block(moved(cell, UP)).is_none_or(|it| it.is_air() || is_same(&it)) {
                self.put(moved(cell, UP), block.clone().with("upper_block_bit", "true"));
                self.put(cell, block.with("upper_block_bit", "false"));
            }
        }
        for cell in self.cells_with(|it| it.state("upper_block_bit") == Some("false")) {
            let lone =
                self.block(cell).filter(|_| self.block(moved(cell, UP)).is_none_or(Block::is_air));
            lone.cloned()
                .into_iter()
                .for_each(|it| self.put(moved(cell, UP), it.with("upper_block_bit", "true")));
        }
        self.complete_beds()
    }

    fn complete_beds(&mut self) -> Result<()> {
        let mut done = std::collections::HashSet::new();
        for cell in self.cells_with(Block::is_bed) {
            let Some(mut bed) = self.block(cell).filter(|_| !done.contains(&cell)).cloned() else {
                continue;
            };
            let could_pair = |other: Cell| {
                !done.contains(&other) && self.block(other).is_some_and(Block::is_bed)
            };
            let is_free = |other: Cell| self.block(other).is_none_or(Block::is_air);
            let is_head = bed.state("head_piece_bit") == Some("true");
            let other_half =
                |facing: Facing| moved(cell, facing.turned(if is_head { 2 } else { 0 }).step());
            let written = bed.facing().unwrap_or(Facing::South);
            // With no direction given, any that has room will do.
            let ways: Vec<Facing> = (0..if bed.has_direction() { 1 } else { 4 })
                .map(|turns| written.turned(turns))
                .collect();
            let paired = ways.iter().find(|&&it| could_pair(other_half(it)));
            let facing =
                *paired.or(ways.iter().find(|&&it| is_free(other_half(it)))).ok_or_else(|| {
                    failure!(
                        Mendable,
                        "build-half-bed",
                        place = spaced(cell),
                        other = spaced(other_half(written))
                    )
                })?;
            bed.face(facing.name());
            self.put(
                other_half(facing),
                bed.clone().with("head_piece_bit", &(!is_head).to_string()),
            );
            self.put(cell, bed.with("head_piece_bit", &is_head.to_string()));
            done.extend([cell, other_half(facing)]);
        }
        Ok(())
    }

    /// The cells beside blocks that still look for something to hold on to.
    pub fn beside_unattached(&self) -> Vec<Cell> {
        let around = |cell| Bounds::at(cell).widened([1; 3]).cells();
        self.cells_with(is_unattached).into_iter().flat_map(around).collect()
    }

    /// Turns each ladder, sign, button, lever and torch that has no direction to a neighbour that
    /// holds it. `beyond` gives the world's block in a cell that is not set.
    pub fn attach<'a>(&mut self, beyond: impl Fn(Cell) -> Option<&'a Block>) {
        for cell in self.cells_with(is_unattached) {
            let holds = |step: Cell| {
                let cell = moved(cell, step);
                self.block(cell).or_else(|| beyond(cell)).is_some_and(can_hold)
            };
            let wall = Facing::ALL.into_iter().find(|it| holds(it.step()));
            let has_floor = self.block(moved(cell, DOWN)).is_some_and(|it| !it.is_air());
            let attached = self
                .block(cell)
                .and_then(|it| attached(it, wall, has_floor, holds(UP) && !holds(DOWN)));
            attached.into_iter().for_each(|block| self.put(cell, block));
        }
    }
}

fn is_unattached(block: &Block) -> bool {
    const NEEDING: &[&str] =
        &["banner", "button", "frame", "head", "hook", "ladder", "lever", "sign", "skull", "torch"];
    let is_other = block.is_one_of(&["hanging_sign", "end_portal_frame"]);
    block.is_listed() && block.is_one_of(NEEDING) && !is_other && !block.has_direction()
}

fn can_hold(block: &Block) -> bool {
    const THIN: &[&str] =
        &["air", "bars", "chain", "chest", "fence", "gate", "pane", "slab", "trapdoor", "wall"];
    block.nature() <= Nature::Loose && (!block.is_one_of(THIN) || block.id.contains("double"))
}

/// `wall` is the side on which one stands. `None` leaves the block as it is.
fn attached(
    block: &Block,
    wall: Option<Facing>,
    has_floor: bool,
    has_only_ceiling: bool,
) -> Option<Block> {
    let (mut block, wants_wall) = (block.clone(), block.state("torch_facing_direction").is_some());
    let stands = block.id.contains("standing") || block.is_one_of(&["torch", "head", "skull"]);
    match wall.filter(|_| wants_wall || !(stands && has_floor)) {
        Some(side) => {
            block = Block::plain(Kind::Block.exact(&block.id.replace("standing", "wall"))?)
                .with_states_of(&block);
            block.face(side.turned(2).name())?;
        }
        None if block.is_one_of(&["button", "lever", "frame"]) => {
            block.face(if has_only_ceiling { "down" } else { "up" })?
        }
        None if wants_wall || block.is_one_of(&["head", "skull"]) => block.face("up")?,
        None => return None,
    }
    Some(block)
}

#[cfg(test)]
mod tests {
    use crate::build::program::tests::{blocks, complaint};

    #[test]
    fn what_has_no_direction_holds_on_to_its_neighbour() {
        let wall = "box(-1,0,-1,1,2,-1,'stone');";
        let floor = "box(-1,-1,-1,1,-1,1,'stone');";
        let cases = [
            (wall.to_owned(), "ladder", r#"ladder ["facing_direction"=3]"#),
            ("block(1,0,0,'stone');".into(), "ladder", r#"ladder ["facing_direction"=4]"#),
            (wall.into(), "ladder[facing=east]", r#"ladder ["facing_direction"=5]"#),
            (wall.into(), "oak_wall_sign", r#"wall_sign ["facing_direction"=3]"#),
            (wall.into(), "birch_sign", r#"birch_wall_sign ["facing_direction"=3]"#),
            (wall.into(), "stone_button", r#"stone_button ["facing_direction"=3]"#),
            (floor.into(), "stone_button", r#"stone_button ["facing_direction"=1]"#),
            (
                "block(0,1,0,'stone');".into(),
                "lever",
                r#"lever ["lever_direction"="down_north_south"]"#,
            ),
            (wall.into(), "lever", r#"lever ["lever_direction"="south"]"#),
            (wall.into(), "torch", r#"torch ["torch_facing_direction"="north"]"#),
            (format!("{wall}{floor}"), "torch", "torch"),
            (
                format!("{wall}{floor}"),
                "soul_wall_torch",
                r#"soul_torch ["torch_facing_direction"="north"]"#,
            ),
            (format!("{wall}{floor}"), "oak_sign", "standing_sign"),
        ];
        for (around, id, expected) in cases {
            assert_eq!(
                blocks(&format!("{around} block(0,0,0,'{id}')"), [[0; 3]]),
                [expected],
                "{around} {id}"
            );
        }
    }

    #[test]
    fn one_block_makes_a_whole_bed_or_door() {
        let half = |is_head| format!(r#"bed ["direction"=3,"head_piece_bit"={is_head}]"#);
        assert_eq!(
            blocks("block(0,0,0,'bed[facing=east]')", [[0; 3], [1, 0, 0]]),
            [half(false), half(true)]
        );
        assert_eq!(
            blocks("box(0,0,0,1,0,0,'red_bed')", [[0; 3], [1, 0, 0], [0, 0, 1]]),
            [half(false), half(true), "-".into()]
        );
        let half = |is_upper| format!(r#"wooden_door ["upper_block_bit"={is_upper}]"#);
        for source in ["block(0,0,0,'oak_door')", "box(0,0,0,0,1,0,'oak_door')"] {
            assert_eq!(
                blocks(source, [[0; 3], [0, 1, 0], [0, 2, 0]]),
                [half(false), half(true), "-".into()]
            );
        }
        assert!(complaint("bed(0,0,0); block(0,0,1,'stone')").contains("0 0 1"));
    }
}
