//! Catches a model's Java habits before the game sees them. What has one meaning is rewritten,
//! and the rest is refused with the Bedrock form.

mod messages;
mod selectors;

use super::{
    block::{Block, left_out},
    ids::{self, Kind},
    syntax::{self, Words, numbers},
};
use crate::model::{Failure, FailureKind, Result, Text, failure};

/// The blocks of one `fill` command. The game takes no more.
pub const MAX_FILL: u64 = 32_768;

const MISSING: &[&str] =
    &["advancement", "attribute", "bossbar", "data", "fillbiome", "seed", "team", "worldborder"];
const FILL_MODES: &[&str] = &["destroy", "hollow", "keep", "outline", "replace"];

/// The sentences to add to a mended command's result.
#[derive(Default)]
pub struct Remarks {
    /// What was asked for that no command can do.
    pub if_done: Vec<Text>,
    /// The nearest ids to those that were left for the game to judge.
    pub if_refused: Vec<Text>,
}

/// A line that cannot be parsed stays as it is, for the gate to refuse.
pub fn mend(line: &str) -> Result<String> {
    mend_with_remarks(line, &mut Remarks::default())
}

pub fn mend_with_remarks(line: &str, remarks: &mut Remarks) -> Result<String> {
    let line = selectors::mend(line.trim())?;
    let line = match line.get(..7).is_some_and(|it| it.eq_ignore_ascii_case("execute")) {
        true => mend_dimensions(&line),
        false => line,
    };
    let Some(parsed) = syntax::parse(&line) else { return Ok(line) };
    let words = &mut Words::new(parsed.arguments);
    let root = parsed.root.as_str();
    let mended = match root {
        "give" => give(words, remarks)?,
        "summon" => summon(words, remarks)?,
        "effect" => effect(words, remarks)?,
        "enchant" => enchant(words, remarks)?,
        "xp" | "experience" => experience(words)?,
        "setblock" => place::<3>(root, words, remarks)?,
        "fill" => place::<6>(root, words, remarks)?,
        "tellraw" => messages::tellraw(words),
        "title" => messages::title(words),
        "particle" if words.count() > 4 => {
            return Err(wrong_form("particle minecraft:basic_flame_particle ~ ~ ~"));
        }
        _ if MISSING.contains(&root) => {
            return Err(failure!(Mendable, "mend-missing", root = root));
        }
        "item" => return Err(wrong_form("replaceitem entity @s slot.armor.head 0 diamond_helmet")),
        "forceload" => return Err(wrong_form("tickingarea add <from> <to> <name>")),
        _ => None,
    };
    let wrapper = line.trim_end().strip_suffix(parsed.command.trim_end()).unwrap_or_default();
    Ok(mended.map_or_else(|| line.clone(), |command| format!("{wrapper}{}", command.trim_end())))
}

/// `None` leaves the command for the game to judge.
type Mended = Result<Option<String>>;

fn wrong_form(form: &str) -> Failure {
    failure!(Mendable, "mend-form", form = form)
}

fn mend_dimensions(line: &str) -> String {
    let wrapper_end = line.find(" run ").unwrap_or(line.len());
    let (wrapper, rest) = line.split_at(wrapper_end);
    wrapper.replace(" in minecraft:", " in ").replace(" in the_nether", " in nether") + rest
}

/// The id as written if the game takes that, so that a right command stays the same bytes.
fn id<'a>(kind: Kind, written: &'a str, remarks: &mut Remarks) -> Result<&'a str> {
    let is_right = kind.exact(written.trim_start_matches("minecraft:")).is_some();
    if is_right { Ok(written) } else { resolved(kind, written, remarks) }
}

/// An id that the tables lack may be newer than they are, or an add-on's, so the game decides.
fn resolved<'a>(kind: Kind, written: &'a str, remarks: &mut Remarks) -> Result<&'a str> {
    match kind.resolve(written) {
        Err(_) if ids::is_custom(written) => Ok(written),
        Err(unknown) if !kind.is_misspelt(written) => {
            remarks.if_refused.push(unknown.text);
            Ok(written)
        }
        outcome => outcome,
    }
}

fn give(words: &mut Words<'_>, remarks: &mut Remarks) -> Mended {
    let (Some(target), Some(item)) = (words.next(), words.next()) else { return Ok(None) };
    if words.rest().starts_with(['[', '{']) {
        let form = "give @s diamond_sword 1; enchant @s sharpness 5";
        return Err(failure!(Mendable, "mend-nbt", form = form));
    }
    let amount = words.next().unwrap_or_default();
    // `3 apples`, as people say it.
    let is_swapped = item.parse::<u16>().is_ok() && amount.starts_with(char::is_alphabetic);
    let (item, amount) = if is_swapped { (amount, item) } else { (item, amount) };
    // `wool 1 14`
    let data = words.peek().filter(|_| Kind::Item.exact(item).is_none());
    let dyed = data.and_then(|data| Block::parse(&format!("{item} {data}")).ok());
    if let Some(item) = dyed.and_then(|block| Kind::Item.exact(&block.id)) {
        return Ok(Some(format!("give {target} {item} {amount}")));
    }
    // A bed's colour is still its data value.
    let data_of = |colour: &str| ids::COLOURS.iter().position(|&it| it == colour);
    if let Some(data) = ids::bare(item).strip_suffix("_bed").and_then(data_of) {
        let amount = if amount.is_empty() { "1" } else { amount };
        return Ok(Some(format!("give {target} bed {amount} {data}")));
    }
    if let (None, Some(id)) = (Kind::Item.find(item), Kind::Entity.find(item)) {
        return Err(failure!(Mendable, "mend-entity", id = id, nearest = Kind::Item.nearest(id)));
    }
    let id = id(Kind::Item, item, remarks)?;
    if id != item && words.peek().is_some_and(|data| data != "0") {
        return Err(failure!(Mendable, "mend-data-value", id = item));
    }
    Ok(Some(format!("give {target} {id} {amount} {}", words.rest())))
}

fn summon(words: &mut Words<'_>, remarks: &mut Remarks) -> Mended {
    let Some(entity) = words.next() else { return Ok(None) };
    if words.clone().any(|word| word.starts_with('{')) {
        return Err(failure!(Mendable, "mend-nbt", form = "summon zombie \"Name\" ~ ~ ~"));
    }
    Ok(Some(format!("summon {} {}", id(Kind::Entity, entity, remarks)?, words.rest())))
}

fn effect(words: &mut Words<'_>, remarks: &mut Remarks) -> Mended {
    let clears = !words.accept("give") && words.accept("clear");
    let target = words.next().unwrap_or("@s");
    let verb = if clears || words.accept("clear") { " clear" } else { "" };
    let name =
        words.next().map(|it| resolved(Kind::Effect, it, remarks)).transpose()?.unwrap_or_default();
    Ok(Some(format!("effect {target}{verb} {name} {}", words.rest())))
}

fn enchant(words: &mut Words<'_>, remarks: &mut Remarks) -> Mended {
    let Some(target) = words.next() else { return Ok(None) };
    let Some(name) = words.accept_if(|it| it.parse::<u8>().is_err()) else { return Ok(None) };
    let name = resolved(Kind::Enchantment, name, remarks)?;
    Ok(Some(format!("enchant {target} {name} {}", words.rest())))
}

fn experience(words: &mut Words<'_>) -> Mended {
    let form = || wrong_form("xp 5L @s");
    if words.accept("set") || words.accept("query") {
        return Err(form());
    }
    if !words.accept("add") {
        return Ok(Some(format!("xp {}", words.rest())));
    }
    let (target, amount) = words.next().zip(words.next()).ok_or_else(form)?;
    Ok(Some(format!("xp {amount}{} {target}", if words.accept("levels") { "L" } else { "" })))
}

fn place<const N: usize>(root: &str, words: &mut Words<'_>, remarks: &mut Remarks) -> Mended {
    let Some(corners) = numbers::<N>(words) else { return Ok(None) };
    if let Some(volume) = volume(&corners).filter(|&it| it > MAX_FILL as f64) {
        return Err(failure!(Mendable, "mend-fill-size", volume = volume, most = MAX_FILL));
    }
    let mut command = format!("{root} {}", corners.join(" "));
    while let Some(word) = words.next() {
        let is_mode = FILL_MODES.contains(&word.to_lowercase().as_str());
        command +=
            &format!(" {}", if is_mode { word.to_owned() } else { block(word, words, remarks)? });
    }
    Ok(Some(command))
}

fn block(name: &str, words: &mut Words<'_>, remarks: &mut Remarks) -> Result<String> {
    let is_detail = |word: &str| word.starts_with(['[', '{']) || word.parse::<u8>().is_ok();
    let details = std::iter::from_fn(|| words.accept_if(is_detail));
    let written = [name].into_iter().chain(details).collect::<Vec<_>>().join(" ");
    if name.starts_with('#') {
        return Err(failure!(Mendable, "mend-missing", root = "#tags"));
    }
    remarks.if_done.extend(left_out(name));
    match Block::parse(&written) {
        Ok(block) => Ok(block.to_string()),
        Err(unknown) if unknown.kind == FailureKind::UnknownId || ids::is_custom(name) => {
            resolved(Kind::Block, name, remarks).map(|_| written)
        }
        Err(fault) => Err(fault),
    }
}

/// Known only where both corners are measured from the same place.
fn volume(corners: &[&str]) -> Option<f64> {
    let (from, to) = corners.split_at(3);
    let split = |word: &str| {
        let number = word.trim_start_matches(['~', '^']);
        (word.len() - number.len(), number.parse::<f64>().unwrap_or(0.0).floor())
    };
    let side = |(a, b): (&&str, &&str)| {
        let ((mark, a), (other_mark, b)) = (split(a), split(b));
        (mark == other_mark).then(|| (a - b).abs() + 1.0)
    };
    from.iter().zip(to).map(side).product()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn what_has_one_meaning_is_rewritten() {
        let cases = [
            ("effect give @s minecraft:speed 30 1", "effect @s speed 30 1"),
            ("effect clear @s", "effect @s clear"),
            ("experience add @s 5 levels", "xp 5L @s"),
            ("give @s diamonds 3", "give @s diamond 3"),
            ("give Alex 3 apples", "give Alex apple 3"),
            ("give @s red_bed", "give @s bed 1 14"),
            ("give @s wool 2 14", "give @s red_wool 2"),
            ("enchant @s minecraft:binding_curse", "enchant @s binding"),
            ("summon evoker ~ ~ ~", "summon evocation_illager ~ ~ ~"),
            (
                "kill @e[type=minecraft:zombified_piglin,distance=..5,limit=1,sort=nearest]",
                "kill @e[type=zombie_pigman,r=5,c=1]",
            ),
            (
                "tp @a[gamemode=!creative, level=3..9, scores={a=1,b=2}] @s",
                "tp @a[m=!creative,lm=3,l=9,scores={a=1,b=2}] @s",
            ),
            ("testfor @e[sort=furthest,limit=2]", "testfor @e[c=-2]"),
            (
                "execute as @a[distance=2..] in minecraft:the_nether run effect give @s speed",
                "execute as @a[rm=2] in nether run effect @s speed",
            ),
            (
                "setblock ~~1~ oak_stairs[facing=west] keep",
                r#"setblock ~ ~1 ~ oak_stairs ["weirdo_direction"=1] keep"#,
            ),
            ("fill 0 0 0 1 1 1 wool 14 replace cobweb", "fill 0 0 0 1 1 1 red_wool replace web"),
            (r#"tellraw @a "hi""#, r#"tellraw @a {"rawtext":[{"text":"hi"}]}"#),
            (
                r#"tellraw @a ["a",{"text":"b","color":"red"}]"#,
                r#"tellraw @a {"rawtext":[{"text":"a§cb§r"}]}"#,
            ),
            (r#"title @s title {"text":"Hi"}"#, r#"titleraw @s title {"rawtext":[{"text":"Hi"}]}"#),
        ];
        for (java, bedrock) in cases {
            assert_eq!(mend(java).unwrap(), bedrock);
        }
    }

    #[test]
    fn a_right_command_stays_as_it_is() {
        let lines = [
            "give @s minecraft:diamond 3",
            r#"give "Big Sam" stone 1 0 {"keep_on_death":{}}"#,
            "give @s pack:ruby",
            "give @s dye 1 4",
            "give @s sign",
            "give @s skull 1 2",
            "give @s spawn_egg 1 10",
            "give @s boat",
            "give @s light_block 1 15",
            "summon evocation_fang",
            "give @s newer_than_our_tables",
            "setblock 0 0 0 pack:ore [\"pack:rich\"=true]",
            "effect @s clear speed",
            "xp 5L @s",
            "kill @e[type=item,name=\"a,distance=1\"]",
            "say give me diamonds, @a",
            "fill ~ 0 ~ 500 0 500 stone",
            r#"tellraw @s {"rawtext":[{"selector":"@a"}]}"#,
            "title @s title Hello there",
        ];
        for line in lines {
            assert_eq!(mend(line).unwrap(), line);
        }
    }

    #[test]
    fn the_rest_comes_back_with_the_bedrock_form() {
        let cases = [
            ("give @s diamond_sword{Enchantments:[]}", "enchant @s"),
            ("give @s diamond_sword[damage=1]", "enchant @s"),
            ("give @s diamnod", "diamond"),
            ("give @s cow 3", "summon cow"),
            ("give @s planks 4 2", "data value"),
            ("setblock 0 0 0 stone 1", "data value"),
            ("summon zombie ~ ~ ~ {CustomName:x}", "\"Name\""),
            ("item replace entity @s weapon with stone", "replaceitem"),
            ("execute as @a run bossbar list", "bossbar"),
            ("fill ~ ~ ~ ~40 ~40 ~40 stone", "32768"),
            ("kill @e[nbt={a:1}]", "nbt"),
            ("particle flame ~ ~ ~ 0 0 0 0 10", "basic_flame"),
        ];
        for (line, hint) in cases {
            assert!(mend(line).unwrap_err().to_string().contains(hint), "{line}");
        }
    }

    #[test]
    fn the_result_is_to_say_what_was_left_out_and_which_id_was_unknown() {
        let mut remarks = Remarks::default();
        mend_with_remarks("fill 0 0 0 1 1 1 potted_poppy replace glowing_moon_rock", &mut remarks)
            .unwrap();
        assert!(remarks.if_done[0].to_string().contains("poppy"));
        assert!(remarks.if_refused[0].to_string().contains("glowing_moon_rock"));
    }

    proptest! {
        #![proptest_config(crate::model::fuzz::seeded())]

        #[test]
        fn mending_never_panics_and_settles_on_one_command(
            line in r#"(execute as @a run )?(give|effect|xp|fill|setblock|tellraw|title|summon)( ?(@s|@e\[|limit=|@a  \[sort=nearest\]|\]|\[|"|\{|~|1|stone|speed|add|clear|界|=|,)){0,9}"#,
        ) {
            if let Ok(once) = mend(&line) && let Ok(twice) = mend(&once) {
                prop_assert_eq!(syntax::parse(&twice).map(|it| it.root), syntax::parse(&once).map(|it| it.root));
            }
        }
    }
}
