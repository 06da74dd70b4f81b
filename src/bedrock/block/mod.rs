//! A block with its states, checked against the game's data.

mod facing;
mod java;
mod nature;

use std::{collections::BTreeMap, fmt, sync::LazyLock};

pub use facing::Facing;
pub use nature::Nature;

use super::ids::{self, BLOCKS, COLOURS, Kind, Table};
use crate::model::{Text, clip, text};

/// Each state's name and type.
static STATES: Table = LazyLock::new(|| ids::rows(include_str!("../data/states.txt")));

/// The game's data lists no values, so only the states that builders write most have theirs here.
const VALUES: &[(&str, &str)] = &[
    ("attachment", "standing hanging side multiple"),
    ("candles", "0 1 2 3"),
    ("direction", "0 1 2 3"),
    ("facing_direction", "0 1 2 3 4 5"),
    ("ground_sign_direction", "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"),
    ("growth", "0 1 2 3 4 5 6 7"),
    ("height", "0 1 2 3 4 5 6 7"),
    ("minecraft:block_face", "down up north south west east"),
    ("minecraft:cardinal_direction", "north south west east"),
    ("minecraft:facing_direction", "down up north south west east"),
    ("minecraft:vertical_half", "bottom top"),
    ("pillar_axis", "x y z"),
    ("rail_direction", "0 1 2 3 4 5 6 7 8 9"),
    ("torch_facing_direction", "top north south west east"),
    ("weirdo_direction", "0 1 2 3"),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub id: &'static str,
    /// Values are bare: `true`, `2`, `north`. Omitted states take the game's defaults.
    states: BTreeMap<&'static str, String>,
}

impl Block {
    /// Reads `id` or `id[states]`, in Bedrock's, Java's or an outdated spelling.
    pub fn parse(written: &str) -> Result<Self, Text> {
        if written.contains('{') {
            return Err(text!("mend-nbt", form = "oak_log [\"pillar_axis\"=\"x\"]"));
        }
        let (name, list) = written.split_once('[').unwrap_or((written, ""));
        let mut pairs = pairs(list)?;
        let name = coloured(name, &mut pairs)?;
        let mut block = Self::plain(Kind::Block.resolve(java::meant_id(&name, &pairs))?);
        for (key, value) in &pairs {
            if !java::translate(&mut block, key, value, &pairs)? {
                block.set_written(key, value)?;
            }
        }
        Ok(block)
    }

    pub fn plain(id: &'static str) -> Self {
        Self { id, states: BTreeMap::new() }
    }

    pub fn state(&self, name: &str) -> Option<&str> {
        self.states.get(name).map(String::as_str)
    }

    pub fn states(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.states.iter().map(|(&name, value)| (name, value.as_str()))
    }

    /// Leaves that are placed by command decay, unless they are told not to.
    pub fn lasting(mut self) -> Self {
        if self.has("persistent_bit") {
            self.states.entry("persistent_bit").or_insert("true".into());
        }
        self
    }

    pub fn has(&self, name: &str) -> bool {
        self.state_names().any(|it| it == name)
    }

    fn state_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        BLOCKS.get(self.id).copied().unwrap_or_default().split_whitespace()
    }

    fn set_written(&mut self, key: &str, value: &str) -> Result<(), Text> {
        let spellings = [key.to_owned(), format!("minecraft:{key}"), format!("{key}_bit")];
        match self.state_names().find(|name| spellings.iter().any(|it| it == name)) {
            Some(name) => self.set(name, value),
            None if java::is_derived(key) => Ok(()),
            None => {
                let known = self.state_names().collect::<Vec<_>>().join(", ");
                Err(text!(
                    "state-unknown",
                    id = self.id,
                    state = clip(key, 40),
                    known = format!("[{known}]")
                ))
            }
        }
    }

    fn set(&mut self, name: &'static str, value: &str) -> Result<(), Text> {
        let kind = STATES.get(name).copied().unwrap_or_default();
        let value = match (kind, value) {
            ("boolean", "1") => "true",
            ("boolean", "0") => "false",
            _ => value,
        };
        let listed = VALUES.iter().find(|(state, _)| *state == name).map(|&(_, values)| values);
        let (fits, expected) = match (listed.or((kind == "boolean").then_some("true false")), kind)
        {
            (Some(values), _) => (values.split(' ').any(|it| it == value), values),
            (None, "number") => (value.parse::<u8>().is_ok_and(|it| it < 64), "0 1 2 …"),
            (None, _) => (
                (1..32).contains(&value.len())
                    && value.chars().all(|c| c.is_ascii_lowercase() || c == '_'),
                "a-z",
            ),
        };
        if !fits {
            return Err(self.wrong_value(name, value, expected));
        }
        self.states.insert(name, value.to_owned());
        Ok(())
    }

    fn wrong_value(&self, state: &str, value: &str, expected: &str) -> Text {
        text!(
            "state-value",
            id = self.id,
            state = state,
            value = clip(value, 40),
            expected = expected
        )
    }
}

/// As a command takes it.
impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = |(name, value): (&&str, &String)| match STATES.get(name) {
            Some(&"string") => format!("\"{name}\"=\"{value}\""),
            _ => format!("\"{name}\"={value}"),
        };
        match self.states.iter().map(written).collect::<Vec<_>>().join(",").as_str() {
            "" => f.write_str(self.id),
            states => write!(f, "{} [{states}]", self.id),
        }
    }
}

type Pairs = Vec<(String, String)>;

fn pairs(list: &str) -> Result<Pairs, Text> {
    let bare = |word: &str| word.trim().trim_matches(['"', '\'']).to_lowercase();
    let pair = |pair: &str| {
        let (key, value) = pair
            .split_once('=')
            .or(pair.rsplit_once(':'))
            .ok_or_else(|| text!("state-form", state = clip(pair, 40)))?;
        Ok((bare(key), bare(value)))
    };
    list.trim()
        .trim_end_matches(']')
        .split(',')
        .filter(|it| !it.trim().is_empty())
        .map(pair)
        .collect()
}

/// Turns `wool 14` and `wool ["color":"red"]` into `red_wool`, and drops a data value of 0.
fn coloured(name: &str, pairs: &mut Pairs) -> Result<String, Text> {
    let numbered =
        name.trim().rsplit_once(' ').and_then(|(id, data)| Some((id, data.parse::<usize>().ok()?)));
    let id = ids::bare(numbered.map_or(name, |(id, _)| id));
    if Kind::Block.exact(&format!("red_{id}")).is_some()
        && Kind::Block.exact(&format!("lime_{id}")).is_some()
    {
        let named =
            pairs.extract_if(.., |(key, _)| key == "color").last().map(|(_, colour)| colour);
        let by_number = numbered.and_then(|(_, data)| COLOURS.get(data)).map(|&it| it.to_owned());
        if let Some(colour) = named.or(by_number) {
            return Ok(format!("{}_{id}", colour.replace("silver", "light_gray")));
        }
    }
    if matches!(numbered, Some((_, 1..))) {
        Err(text!("mend-data-value", id = clip(&id, 64)))
    } else {
        Ok(id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    #[test]
    fn other_spellings_become_bedrocks() {
        let cases = [
            (
                "oak_stairs[facing=east,half=top,shape=straight,waterlogged=false]",
                r#"oak_stairs ["upside_down_bit"=true,"weirdo_direction"=0]"#,
            ),
            (r#"oak_stairs ["weirdo_direction":2]"#, r#"oak_stairs ["weirdo_direction"=2]"#),
            ("stone_stairs[facing=north]", r#"normal_stone_stairs ["weirdo_direction"=3]"#),
            ("stone_stairs", "stone_stairs"),
            ("stone_slab[type=top]", r#"normal_stone_slab ["minecraft:vertical_half"="top"]"#),
            ("oak_slab[type=double]", "oak_double_slab"),
            ("oak_log[axis=x]", r#"oak_log ["pillar_axis"="x"]"#),
            ("wall_torch[facing=north]", r#"torch ["torch_facing_direction"="south"]"#),
            (
                "oak_door[facing=north,half=upper]",
                r#"wooden_door ["minecraft:cardinal_direction"="east","upper_block_bit"=true]"#,
            ),
            ("red_bed[facing=east,part=head]", r#"bed ["direction"=3,"head_piece_bit"=true]"#),
            ("oak_trapdoor[facing=east,open=true]", r#"trapdoor ["direction"=0,"open_bit"=true]"#),
            ("stone_button[face=floor,facing=east]", r#"stone_button ["facing_direction"=1]"#),
            ("snow[layers=3]", r#"snow_layer ["height"=2]"#),
            ("oak_leaves[persistent=true]", r#"oak_leaves ["persistent_bit"=true]"#),
            ("wool 14", "red_wool"),
            (r#"concrete ["color":"blue"]"#, "blue_concrete"),
            ("stone 0", "stone"),
        ];
        for (written, bedrock) in cases {
            assert_eq!(Block::parse(written).unwrap().to_string(), bedrock, "{written}");
            assert_eq!(Block::parse(bedrock).unwrap().to_string(), bedrock);
        }
    }

    #[test]
    fn a_fault_names_what_would_be_right() {
        let cases = [
            ("oak_plank_s", "oak_planks"),
            ("oak_stairs[colour=red]", "weirdo_direction"),
            ("oak_stairs[facing=up]", "north"),
            ("oak_log[axis=w]", "x y z"),
            (r#"lever["lever_direction"="a\"] b"]"#, "lever_direction"),
            ("chest{Items:[]}", "NBT"),
        ];
        for (written, hint) in cases {
            assert!(Block::parse(written).unwrap_err().to_string().contains(hint), "{written}");
        }
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn a_block_reads_back_as_it_is_written(
            written in r#"(minecraft:)?(oak_stairs|oak_door|log|wool|界)? ?(\[|\]|"|=|:|,|facing|east|half|top|open|true|weirdo_direction|2|界){0,10}"#,
        ) {
            if let Ok(block) = Block::parse(&written) {
                assert_eq!(Block::parse(&block.to_string()).map(|it| it.to_string()), Ok(block.to_string()));
            }
        }
    }
}
