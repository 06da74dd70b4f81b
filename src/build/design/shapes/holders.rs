//! Signs, containers and frames, with what they hold.

use super::{Arguments, Painter};
use crate::{
    build::design::Canvas,
    minecraft::{block::Block, ids::Kind},
    model::{BlockPos, Bounds, Contents, FailureKind, Result, failure},
};

/// Limit: the signs, containers and frames that one build fills.
const MAX_FILLED: usize = 64;
/// Limit: the characters on a built sign.
const MAX_SIGN_CHARACTERS: usize = 200;
/// The kinds of item in a built container.
const MAX_KINDS: usize = 27;
/// Limit: the amount of one item in a built container. It fills a chest.
const MAX_AMOUNT: u16 = 1728;

pub fn sign(painter: &mut Painter, given: &Arguments) -> Result<()> {
    let words = given.words(3)?;
    if words.chars().count() > MAX_SIGN_CHARACTERS {
        return Err(failure!(BadArguments, "build-sign-too-long", most = MAX_SIGN_CHARACTERS));
    }
    put(painter, given, "oak_sign", Contents::Text(words.to_owned()))
}

/// Its items come as a mix does: `3*id|1*id`.
pub fn chest(painter: &mut Painter, given: &Arguments) -> Result<()> {
    let too_much =
        || failure!(BadArguments, "build-bad-items", kinds = MAX_KINDS, most = MAX_AMOUNT);
    let mut items = Vec::new();
    for part in given.optional_words(3)?.unwrap_or_default().split('|').filter(|it| !it.is_empty())
    {
        let (amount, id) = part.split_once('*').unwrap_or(("1", part));
        let amount = amount.parse().ok().filter(|it| (1..=MAX_AMOUNT).contains(it));
        items.push((item(id)?, amount.filter(|_| items.len() < MAX_KINDS).ok_or_else(too_much)?));
    }
    put(painter, given, "chest", Contents::Items(items))
}

pub fn frame(painter: &mut Painter, given: &Arguments) -> Result<()> {
    put(painter, given, "frame", Contents::Framed(item(given.words(3)?)?))
}

fn item(written: &str) -> Result<String> {
    let resolved = Kind::Item.resolve(written).map(str::to_owned);
    resolved.map_err(|it| FailureKind::BadArguments.because(it.text))
}

fn put(
    painter: &mut Painter,
    given: &Arguments,
    default_id: &str,
    contents: Contents,
) -> Result<()> {
    let cell = given.cell(0)?;
    painter.fill(Bounds::at(cell), &given.id_or(4, default_id)?)?;
    let (cell, canvas) = (painter.group().cell(cell), &mut painter.canvas);
    if canvas.block(cell).is_some_and(|it| !can_hold(it, &contents)) {
        return Err(given.wrong(4));
    }
    canvas.contents.retain(|(other, _)| *other != cell);
    if canvas.contents.len() >= MAX_FILLED {
        return Err(failure!(Mendable, "build-too-many-filled", most = MAX_FILLED));
    }
    canvas.contents.extend((contents != Contents::Items(Vec::new())).then_some((cell, contents)));
    Ok(())
}

fn can_hold(block: &Block, contents: &Contents) -> bool {
    const WITH_SLOTS: &[&str] =
        &["barrel", "chest", "dispenser", "dropper", "hopper", "shulker_box"];
    match contents {
        Contents::Text(_) => block.is_one_of(&["sign"]),
        Contents::Items(_) => block.is_one_of(WITH_SLOTS) && block.is_container(),
        Contents::Framed(_) => block.id == "frame",
    }
}

impl Canvas {
    /// Drops what was meant for a block that a later call has painted over.
    pub fn drop_covered_contents(&mut self) {
        let mut contents = std::mem::take(&mut self.contents);
        let is_held = |(cell, contents): &(BlockPos, Contents)| {
            self.block(*cell).is_some_and(|it| can_hold(it, contents))
        };
        contents.retain(is_held);
        self.contents = contents;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::build::design::tests::{complaint, run};

    #[test]
    fn contents_are_read_as_models_write_them_and_go_with_their_block() {
        let canvas = run(
            "sign(0,0,0,['Inn','你好']); chest(1,0,0,{bread: 3},'barrel'); chest(2,0,0,['apple','bow'],{facing:'east'});
            frame(3,0,0,'minecraft:clock'); chest(4,0,0); sign(5,0,0,'gone'); block(5,0,0,'stone'); sign(6,0,0,7)",
        );
        let expected = json!([
            [[0, 0, 0], {"text": "Inn\n你好"}],
            [[1, 0, 0], {"items": [["bread", 3]]}],
            [[2, 0, 0], {"items": [["apple", 1], ["bow", 1]]}],
            [[3, 0, 0], {"framed": "clock"}],
            [[6, 0, 0], {"text": "7"}],
        ]);
        assert_eq!(json!(canvas.contents), expected);
        for (source, hint) in [
            ("chest(0,0,0,{dimond: 1})", "diamond"),
            ("chest(0,0,0,{apple: 0.5})", "1728"),
            ("chest(0,0,0,Array(28).fill('apple'))", "27"),
            ("sign(0,0,0,'a','stone')", "id is"),
            ("sign(0,0,0,'a'.repeat(201))", "200"),
            ("for (x = 0; x < 65; x++) sign(x,0,0,'a')", "64"),
        ] {
            assert!(complaint(source).contains(hint), "{source}: {}", complaint(source));
        }
    }
}
