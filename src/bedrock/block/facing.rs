//! Compass directions, and the several ways in which block states write them.

use super::Block;

/// Clockwise, as seen from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Facing {
    North,
    East,
    South,
    West,
}

/// How a state writes north, east, south and west.
type Compass = [&'static str; 4];

const WORDS: Compass = ["north", "east", "south", "west"];
const STAIRS: Compass = ["3", "0", "2", "1"];

impl Facing {
    const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn named(word: &str) -> Option<Self> {
        WORDS.iter().position(|&it| it == word).map(|index| Self::ALL[index])
    }

    /// A yaw of 0 looks south, and 90 west.
    pub fn of_yaw(degrees: f64) -> Self {
        Self::South.turned((degrees / 90.0).round().rem_euclid(4.0) as usize)
    }

    pub fn name(self) -> &'static str {
        WORDS[self as usize]
    }

    pub fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }
}

impl Block {
    /// The state that holds what Java calls `facing`, and its value for each of Java's directions.
    pub(super) fn compass(&self) -> Option<(&'static str, Compass)> {
        self.state_names().find_map(|name| {
            let compass = match name {
                "weirdo_direction" => STAIRS,
                "direction" if self.id.ends_with("trapdoor") => STAIRS,
                "direction" => ["2", "3", "0", "1"],
                "facing_direction" => ["2", "5", "3", "4"],
                // It names the side of the wall, where Java names the side that the torch leans to.
                "torch_facing_direction" => ["south", "west", "north", "east"],
                // A door's is a quarter turn ahead of the way in which it was placed.
                "minecraft:cardinal_direction" if self.has("door_hinge_bit") => {
                    ["east", "south", "west", "north"]
                }
                "minecraft:cardinal_direction"
                | "minecraft:facing_direction"
                | "minecraft:block_face"
                | "lever_direction" => WORDS,
                _ => return None,
            };
            Some((name, compass))
        })
    }
}
