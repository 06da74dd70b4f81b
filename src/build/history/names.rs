//! Builds by the names that players and models call them.

use std::collections::HashSet;

use crate::{model::PlayerName, store::Build};

impl Build {
    /// It is of a program, and not of game commands or a removal.
    pub fn is_named(&self) -> bool {
        self.pose.is_some() && !self.is_removal
    }
}

/// Of the versions that are not undone, oldest first, the newest of each build that stands, newest first.
pub fn named(present: &[Build]) -> Vec<&Build> {
    let mut seen = HashSet::new();
    present.iter().rev().filter(|it| seen.insert(it.lineage()) && it.is_named()).collect()
}

fn are_namesakes(a: &Build, b: &Build) -> bool {
    a.is_by(&b.player)
        && a.dimension == b.dimension
        && a.name.to_lowercase() == b.name.to_lowercase()
}

/// Builds that have been removed count too, so that a number keeps its meaning.
fn numbered(build: &Build, present: &[Build]) -> String {
    let earlier =
        present.iter().filter(|it| are_namesakes(it, build) && it.lineage() <= build.lineage());
    format!("{} #{}", build.name, earlier.map(Build::lineage).collect::<HashSet<_>>().len())
}

/// Its name, with a number if its player has several of that name.
pub fn label(build: &Build, present: &[Build]) -> String {
    let is_alone = named(present).into_iter().filter(|it| are_namesakes(it, build)).count() <= 1;
    if is_alone { build.name.clone() } else { numbered(build, present) }
}

/// Without what people add to a name or leave out.
pub fn bare_name(name: &str) -> String {
    let name = name.to_lowercase();
    name.trim_start_matches("the ").trim_start_matches("my ").replace([' ', '_', '-', '#'], "")
}

/// A player's latest build with this name, or else the one with this label. With no name, their latest.
pub fn find<'a>(
    present: &'a [Build],
    player: &PlayerName,
    name: Option<&str>,
) -> Option<&'a Build> {
    let own = || named(present).into_iter().filter(|it| it.is_by(player));

    let Some(name) = name.map(bare_name) else { return own().next() };
    own()
        .find(|it| bare_name(&it.name) == name)
        .or_else(|| own().find(|it| bare_name(&numbered(it, present)) == name))
}
