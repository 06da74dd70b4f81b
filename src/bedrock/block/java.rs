//! Java Edition's block states in Bedrock's terms.

use super::{Block, Facing, Kind, Pairs};
use crate::model::Text;

/// The game works these out by itself, or has no such thing.
const DERIVED: &[&str] = &[
    "attached",
    "distance",
    "down",
    "east",
    "face",
    "facing",
    "half",
    "lit",
    "north",
    "occupied",
    "powered",
    "shape",
    "signal_fire",
    "snowy",
    "south",
    "type",
    "up",
    "waterlogged",
    "west",
];
/// States that only have another name.
const RENAMED: &[(&str, &str)] = &[
    ("age", "growth"),
    ("axis", "pillar_axis"),
    ("axis", "portal_axis"),
    ("level", "liquid_depth"),
    ("moisture", "moisturized_amount"),
    ("rotation", "ground_sign_direction"),
    ("half", "minecraft:vertical_half"),
];
const RAIL_SHAPES: [&str; 10] = [
    "north_south",
    "east_west",
    "ascending_east",
    "ascending_west",
    "ascending_north",
    "ascending_south",
    "south_east",
    "south_west",
    "north_west",
    "north_east",
];

pub fn is_derived(key: &str) -> bool {
    DERIVED.contains(&key)
}

/// A few ids name different blocks in the two editions. Their states tell which is meant.
pub fn meant_id<'a>(id: &'a str, pairs: &Pairs) -> &'a str {
    let has = |name: &str| pairs.iter().any(|(key, _)| key == name);
    match id {
        "stone_stairs" if has("facing") || has("half") => "normal_stone_stairs",
        "snow" if has("layers") => "snow_layer",
        "redstone_lamp" if pairs.contains(&("lit".into(), "true".into())) => "lit_redstone_lamp",
        _ => id,
    }
}

/// Applies one state if it is Java's, and returns whether it was.
pub fn translate(block: &mut Block, key: &str, value: &str, all: &Pairs) -> Result<bool, Text> {
    let is = |wanted: &str, other: &str| match value {
        _ if value == wanted || value == other => Ok((value == wanted).to_string()),
        _ => Err(block.wrong_value(key, value, &format!("{wanted} {other}"))),
    };
    let (name, value) = match (key, value) {
        ("facing" | "face", _) => return face(block, all).map(|()| true),
        ("half", _) if block.has("upper_block_bit") => ("upper_block_bit", is("upper", "lower")?),
        ("half", _) if block.has("upside_down_bit") => ("upside_down_bit", is("top", "bottom")?),
        ("hinge", _) => ("door_hinge_bit", is("right", "left")?),
        ("part", _) => ("head_piece_bit", is("head", "foot")?),
        ("lit", _) if block.has("extinguished") => ("extinguished", is("false", "true")?),
        ("layers", _) => ("height", value.parse::<u8>().unwrap_or(0).wrapping_sub(1).to_string()),
        ("shape", _) => (
            "rail_direction",
            RAIL_SHAPES
                .iter()
                .position(|&it| it == value)
                .map_or(value.to_owned(), |it| it.to_string()),
        ),
        ("type", "double") => {
            let spellings = [
                block.id.replace("_slab", "_double_slab"),
                block.id.replace("cut_copper", "double_cut_copper"),
            ];
            block.id = spellings
                .iter()
                .filter(|&id| id != block.id)
                .find_map(|id| Kind::Block.exact(id))
                .unwrap_or(block.id);
            return Ok(true);
        }
        ("type", _) => ("minecraft:vertical_half", value.to_owned()),
        _ => match RENAMED.iter().find(|(java, name)| *java == key && block.has(name)) {
            Some(&(_, name)) => (name, value.to_owned()),
            None => return Ok(false),
        },
    };
    if block.has(name) { block.set(name, &value).map(|()| true) } else { Ok(false) }
}

/// `facing`, together with the `face` that puts a button or a lever on a floor or a ceiling.
fn face(block: &mut Block, all: &Pairs) -> Result<(), Text> {
    let Some((name, compass)) = block.compass() else { return Ok(()) };
    let given =
        |name: &str| all.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str());
    let facing = match given("face").filter(|_| name != "direction") {
        Some("floor") => "up",
        Some("ceiling") => "down",
        _ => given("facing").unwrap_or("north"),
    };
    let value = match (Facing::named(facing), name, facing) {
        (Some(side), ..) => compass[side as usize],
        (None, "facing_direction", "down") => "0",
        (None, "facing_direction", "up") => "1",
        (None, "torch_facing_direction", "up") => "top",
        (None, "lever_direction", "up") => "up_north_south",
        (None, "lever_direction", "down") => "down_north_south",
        (None, "minecraft:facing_direction" | "minecraft:block_face", _) => facing,
        _ => return Err(block.wrong_value("facing", facing, "north east south west")),
    };
    block.set(name, value)
}
