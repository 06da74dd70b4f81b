//! Which way a block faces, in the several ways that block states write it, and how it turns.

use std::borrow::Cow;

use super::Block;
use crate::model::{Axis, Direction};

/// The values by which a state writes north, east, south and west.
type DirectionValues = [&'static str; 4];

const STAIRS: DirectionValues = ["3", "0", "2", "1"];

/// The values that a quarter turn takes one to the next, for states that are no compass.
const CYCLES: &[(&str, &[&str])] = &[
    ("pillar_axis", &["x", "z"]),
    ("portal_axis", &["x", "z"]),
    ("orientation", &["down_north", "down_east", "down_south", "down_west"]),
    ("orientation", &["up_north", "up_east", "up_south", "up_west"]),
    ("orientation", &["north_up", "east_up", "south_up", "west_up"]),
    ("rail_direction", &["0", "1"]),
    ("rail_direction", &["4", "2", "5", "3"]),
    ("rail_direction", &["6", "7", "8", "9"]),
    ("lever_direction", &["up_north_south", "up_east_west"]),
    ("lever_direction", &["down_north_south", "down_east_west"]),
];

/// What the game takes an omitted state to be, which must turn like a written one.
const DEFAULTS: &[(&str, &str)] = &[
    ("weirdo_direction", "0"),
    ("direction", "0"),
    ("rail_direction", "0"),
    ("minecraft:cardinal_direction", "south"),
];

impl Block {
    /// Turned clockwise, as seen from above.
    pub fn turned(&self, quarters: usize) -> Self {
        (0..quarters).fold(self.clone(), |block, _| block.turned_once())
    }

    fn turned_once(mut self) -> Self {
        for &(name, value) in DEFAULTS {
            if self.has(name) {
                self.states.entry(name.into()).or_insert(value.into());
            }
        }
        let compass = self.compass();
        let turn = |(name, value): (&Cow<'static, str>, &String)| {
            let own = compass.as_ref().map(|(name, values)| (*name, &values[..]));
            let cycles = CYCLES.iter().copied().chain(own);
            let next = |values: &[&str]| {
                let place = values.iter().position(|it| it == value)?;
                Some(values[(place + 1) % values.len()].to_owned())
            };
            let turned = match (&**name, value.parse::<u8>()) {
                ("ground_sign_direction" | "minecraft:sixteen_way_rotation", Ok(sixteenths)) => {
                    Some(((sixteenths + 4) % 16).to_string())
                }
                ("vine_direction_bits", Ok(sides)) => {
                    Some(((sides << 1 | sides >> 3) & 15).to_string())
                }
                // Its two lowest bits are down and up.
                ("multi_face_direction_bits", Ok(faces)) => {
                    Some((faces & 3 | (faces & 28) << 1 | (faces & 32) >> 3).to_string())
                }
                _ => cycles.filter(|(state, _)| state == name).find_map(|(_, values)| next(values)),
            };
            let name = self.next_side(name).map_or_else(|| name.clone(), Cow::Borrowed);
            (name, turned.unwrap_or_else(|| value.clone()))
        };
        Self { states: self.states.iter().map(turn).collect(), id: self.id.clone() }
    }

    /// Fences and walls have a state for each side.
    fn next_side(&self, name: &str) -> Option<&'static str> {
        let next = name.rsplit_once('_').and_then(|(stem, side)| {
            Some(format!("{stem}_{}", Direction::named(side)?.turned(1).name()))
        });
        self.state_names().find(|&it| Some(it) == next.as_deref())
    }

    /// What Java calls `facing`, if it is level.
    pub fn facing(&self) -> Option<Direction> {
        let (name, compass) = self.compass()?;
        let value = self.state(name).unwrap_or("0");
        Direction::ALL.into_iter().find(|&it| compass[it as usize] == value)
    }

    /// Whether it was told which way to face.
    pub fn has_direction(&self) -> bool {
        let name = self.compass().map_or("ground_sign_direction", |(name, _)| name);
        self.state(name).is_some_and(|it| it != "unknown")
    }

    /// Makes it face a side, `up` or `down`, where Java's rules have no word on it. `None` if it cannot.
    pub fn face(&mut self, way: &str) -> Option<()> {
        let side = Direction::named(way);
        let is_upright = ["up", "down"].contains(&way);
        match (self.compass(), side) {
            (Some((name, compass)), Some(side)) => self.put(name, compass[side as usize]),
            (Some((name, _)), None) if is_upright => {
                let spellings =
                    [way, if way == "up" { "top" } else { way }, &format!("{way}_north_south")];
                let by_number =
                    (name == "facing_direction").then_some(if way == "up" { "1" } else { "0" });
                self.put(name, by_number.or(self.values(name).find(|it| spellings.contains(it)))?);
            }
            (None, Some(side)) if self.has("ground_sign_direction") => {
                self.put("ground_sign_direction", &(side.quarters_from_south() * 4).to_string());
            }
            (None, _) if self.has("pillar_axis") && (is_upright || side.is_some()) => {
                self.put(
                    "pillar_axis",
                    side.map_or("y", |it| if it.axis() == Axis::X { "x" } else { "z" }),
                );
            }
            (None, _) if is_upright || side.is_some() => {}
            _ => return None,
        }
        Some(())
    }

    /// The state that holds what Java calls `facing`, and its value for each of Java's directions.
    pub(super) fn compass(&self) -> Option<(&'static str, DirectionValues)> {
        self.state_names().find_map(|name| {
            let compass = match name {
                "weirdo_direction" => STAIRS,
                "direction" if self.id.ends_with("trapdoor") => STAIRS,
                "direction" => ["2", "3", "0", "1"],
                "coral_direction" => ["2", "1", "3", "0"],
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
                | "lever_direction" => Direction::NAMES,
                _ => return None,
            };
            Some((name, compass))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turned_block_is_the_one_that_faces_the_new_way() {
        let block = |written: String| Block::parse(&written).unwrap();
        let ids = "oak_stairs oak_door oak_trapdoor red_bed wall_torch ladder chest observer lever";
        for id in ids.split(' ') {
            for (side, quarters) in Direction::ALL.into_iter().zip([1, 2, 3, 1]) {
                let facing = |side: Direction| block(format!("{id}[facing={}]", side.name()));
                assert_eq!(facing(side).turned(quarters), facing(side.turned(quarters)), "{id}");
            }
        }
        let others = [
            ("oak_log[axis=x]", "oak_log[axis=z]"),
            ("oak_stairs", "oak_stairs[facing=south]"),
            ("rail[shape=ascending_north]", "rail[shape=ascending_east]"),
            ("rail[shape=north_east]", "rail[shape=south_east]"),
            ("oak_sign[rotation=14]", "oak_sign[rotation=2]"),
            ("glass_pane[connection_west=true]", "glass_pane[connection_north=true]"),
        ];
        for (before, after) in others {
            assert_eq!(block(before.into()).turned(1), block(after.into()));
        }
    }
}
