//! The game's ids, and the way to them from Java's, outdated and misspelt ones.

use std::{collections::HashMap, sync::LazyLock};

use crate::model::{Result, clip, failure};

/// A data file, as each id with the rest of its line.
pub(super) type Table = LazyLock<HashMap<&'static str, &'static str>>;

pub(super) fn rows(table: &'static str) -> HashMap<&'static str, &'static str> {
    table.lines().skip(1).map(|line| line.split_once(' ').unwrap_or((line, ""))).collect()
}

pub(super) static BLOCKS: Table = LazyLock::new(|| rows(include_str!("data/blocks.txt")));
static ITEMS: Table = LazyLock::new(|| rows(include_str!("data/items.txt")));
static ENTITIES: Table = LazyLock::new(|| rows(include_str!("data/entities.txt")));
static EFFECTS: Table = LazyLock::new(|| rows(include_str!("data/effects.txt")));
static ENCHANTMENTS: Table = LazyLock::new(|| rows(include_str!("data/enchantments.txt")));

const RENAMES: &str = include_str!("data/renames.txt");

/// In the order of the data values that once chose them.
pub(super) const COLOURS: [&str; 16] = [
    "white",
    "orange",
    "magenta",
    "light_blue",
    "yellow",
    "lime",
    "pink",
    "gray",
    "light_gray",
    "cyan",
    "purple",
    "blue",
    "brown",
    "green",
    "red",
    "black",
];

/// The kind of thing that an id names. Each has a table of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Block,
    Item,
    Entity,
    Effect,
    Enchantment,
}

impl Kind {
    fn table(self) -> &'static Table {
        match self {
            Self::Block => &BLOCKS,
            Self::Item => &ITEMS,
            Self::Entity => &ENTITIES,
            Self::Effect => &EFFECTS,
            Self::Enchantment => &ENCHANTMENTS,
        }
    }

    pub fn all(self) -> impl Iterator<Item = &'static str> {
        self.table().keys().copied()
    }

    pub fn exact(self, id: &str) -> Option<&'static str> {
        self.table().get_key_value(id).map(|(&id, _)| id)
    }

    /// The game's id for what was written, if that has one meaning.
    pub fn find(self, written: &str) -> Option<&'static str> {
        let id = bare(written);
        let singular = |ending| id.strip_suffix(ending).map(str::to_owned);
        let spellings = [Some(id.clone()), singular("s"), singular("es"), Some(format!("{id}s"))];
        spellings.iter().flatten().find_map(|id| self.exact(id).or_else(|| self.renamed(id)))
    }

    /// As `find`, with an error that names the nearest ids.
    pub fn resolve(self, written: &str) -> Result<&'static str> {
        self.find(written).ok_or_else(|| {
            let id = clip(&bare(written), 64).into_owned();
            failure!(UnknownId, "id-unknown", id = id, nearest = self.nearest(&id))
        })
    }

    /// Whether an id that the tables lack is so like one of theirs that it is a slip, and nothing newer.
    pub fn is_misspelt(self, written: &str) -> bool {
        let id = bare(written);
        id.len() > 64 || self.table().keys().any(|it| strsim::osa_distance(&id, it) <= 2)
    }

    pub fn nearest(self, id: &str) -> String {
        nearest(id, self.table().keys().copied())
    }

    fn renamed(self, id: &str) -> Option<&'static str> {
        renames().find_map(|(old, new)| match old.split_once('*') {
            None => self.exact((old == id).then_some(new)?),
            Some((start, end)) => {
                let middle = id.strip_prefix(start)?.strip_suffix(end)?;
                // A start that the new id leaves out must be a colour.
                let is_real = new.contains('*') || !start.is_empty() || COLOURS.contains(&middle);
                self.exact(&new.replace('*', middle)).filter(|_| is_real)
            }
        })
    }
}

fn renames() -> impl Iterator<Item = (&'static str, &'static str)> {
    RENAMES.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
}

pub fn bare(written: &str) -> String {
    written.trim().to_lowercase().trim_start_matches("minecraft:").replace(' ', "_")
}

/// An id of some add-on, of which the tables know nothing.
pub fn is_custom(written: &str) -> bool {
    bare(written).contains(':')
}

/// The three most alike, for a message.
pub(super) fn nearest<'a>(wrong: &str, known: impl Iterator<Item = &'a str>) -> String {
    let likeness =
        |id: &str| strsim::sorensen_dice(wrong, id) + strsim::normalized_levenshtein(wrong, id);
    let mut ranked: Vec<(f64, &str)> = known.map(|id| (likeness(id), id)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    ranked.iter().take(3).map(|&(_, id)| id).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rename_leads_to_an_id_of_the_game() {
        let kinds = [Kind::Block, Kind::Item, Kind::Entity, Kind::Effect, Kind::Enchantment];
        for (old, new) in renames().filter(|(old, _)| !old.contains('*')) {
            assert!(kinds.iter().any(|kind| kind.find(old) == Some(new)), "{old} {new}");
        }
    }

    #[test]
    fn an_id_is_found_by_its_kind() {
        let cases = [
            (Kind::Block, "minecraft:Bricks", Some("brick_block")),
            (Kind::Item, "bricks", Some("brick_block")),
            (Kind::Block, "oak_sign", Some("standing_sign")),
            (Kind::Item, "oak_sign", Some("oak_sign")),
            (Kind::Block, "birch_sign", Some("birch_standing_sign")),
            (Kind::Block, "red_bed", Some("bed")),
            (Kind::Block, "water_bed", None),
            (Kind::Item, "torches", Some("torch")),
            (Kind::Block, "stone_brick", Some("stone_bricks")),
            (Kind::Entity, "diamond", None),
        ];
        for (kind, written, id) in cases {
            assert_eq!(kind.find(written), id, "{written}");
        }
    }
}
