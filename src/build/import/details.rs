//! What a file keeps beside a block: the words of a sign, the kind of a head, and what cannot be placed.

use serde_json::Value;

use super::{
    Loss,
    nbt::Tag,
    volume::{Entry, Volume},
};
use crate::{
    minecraft::block::Block,
    model::{BlockPos, Result, clip},
};

/// The characters that an imported sign keeps.
const MAX_SIGN_CHARACTERS: usize = 200;
/// In the order of their numbers, from when all were one block.
const HEADS: [&str; 7] = [
    "skeleton_skull",
    "wither_skeleton_skull",
    "zombie_head",
    "player_head",
    "creeper_head",
    "dragon_head",
    "piglin_head",
];

/// `fields` are those of a block entity, whose id may be missing.
pub fn add(volume: &mut Volume, cell: Option<BlockPos>, fields: &Tag) -> Result<()> {
    let Some((cell, block)) = cell.and_then(|it| Some((it, volume.block(it)?.clone()))) else {
        return Ok(());
    };
    if block.is_one_of(&["sign"]) {
        let [front, back] = sides(fields);
        let is_cut = front.chars().count() > MAX_SIGN_CHARACTERS;
        volume.losses.add(Loss::SignText, u64::from(is_cut || !back.is_empty()));
        if !front.is_empty() {
            volume.signs.push((cell, clip(&front, MAX_SIGN_CHARACTERS).into_owned()));
        }
    }
    let head = fields.get("SkullType").int().and_then(|it| HEADS.get(usize::try_from(it).ok()?));
    if let Some(id) = head.filter(|_| block.id == HEADS[0]) {
        let index = volume.add(Entry::Block(Block::plain(id).with_states_of(&block), None))?;
        volume.set(cell, index)?;
    }
    let has = |names: &[&str]| names.iter().any(|it| is_filled(fields.get(it)));
    let is_pot = block.id == "flower_pot";
    let holds = has(&["Items", "LootTable", "Item", "item", "RecordItem", "Book", "book"]);
    volume.losses.add(Loss::Contents, u64::from(holds && !is_pot));
    volume.losses.add(Loss::Plant, u64::from(has(&["PlantBlock"])));
    volume.losses.add(Loss::Command, u64::from(has(&["Command"])));
    Ok(())
}

fn is_filled(tag: &Tag) -> bool {
    !tag.list().is_empty()
        || tag.fields().next().is_some()
        || tag.text().is_some_and(|it| !it.is_empty())
}

/// The words on the front and on the back.
fn sides(fields: &Tag) -> [String; 2] {
    let side = |java: &str, bedrock: &str| match fields.get(bedrock).get("Text").text() {
        Some(words) => words.to_owned(),
        None => java_lines(&fields.get(java).get("messages").list().iter().collect::<Vec<_>>()),
    };
    let fronts = [
        side("front_text", "FrontText"),
        java_lines(&["Text1", "Text2", "Text3", "Text4"].map(|it| fields.get(it))),
        fields.get("Text").text().unwrap_or_default().to_owned(),
    ];
    let front = fronts.into_iter().find(|it| !it.trim().is_empty()).unwrap_or_default();
    [front, side("back_text", "BackText")]
        .map(|words| words.trim_end().chars().filter(|&c| c == '\n' || !c.is_control()).collect())
}

/// Lines were plain, then JSON, and now are tags. Files misstate their version, so the lines themselves tell.
fn java_lines(lines: &[&Tag]) -> String {
    let parsed = |line: &&Tag| match line.text() {
        None => (!line.exists()).then_some(Value::Null),
        Some("") => Some(Value::Null),
        Some(words) => serde_json::from_str(words)
            .ok()
            .filter(|it: &Value| !it.is_number() && !it.is_boolean()),
    };
    let json: Option<Vec<Value>> = lines.iter().map(parsed).collect();
    let components = json.unwrap_or_else(|| lines.iter().map(|it| as_json(it)).collect());
    components.iter().map(plain).collect::<Vec<_>>().join("\n")
}

fn as_json(tag: &Tag) -> Value {
    match tag {
        Tag::Text(words) => Value::from(&**words),
        Tag::List(items) => items.iter().map(as_json).collect(),
        _ => tag.fields().map(|(name, it)| (name, as_json(it))).collect(),
    }
}

/// A list of tags of mixed types keeps each string in a field with no name.
fn plain(component: &Value) -> String {
    match component {
        Value::String(words) => words.clone(),
        Value::Number(number) => number.to_string(),
        Value::Array(parts) => parts.iter().map(plain).collect(),
        Value::Object(_) => ["", "text", "extra"].map(|it| plain(&component[it])).concat(),
        _ => String::new(),
    }
}
