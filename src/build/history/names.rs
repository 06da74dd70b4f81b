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

/// Its name, with a number if its player has several of that name.
pub fn label(build: &Build, named: &[&Build]) -> String {
    let is_namesake = |it: &&&Build| {
        it.is_by(&build.player)
            && it.dimension == build.dimension
            && it.name.to_lowercase() == build.name.to_lowercase()
    };
    let namesakes: Vec<i64> = named.iter().filter(is_namesake).map(|it| it.lineage()).collect();
    match namesakes.len() {
        0 | 1 => build.name.clone(),
        _ => format!(
            "{} #{}",
            build.name,
            namesakes.iter().filter(|&&it| it <= build.lineage()).count()
        ),
    }
}

/// A player's build with this label, or else their latest with this name. With no name, their latest.
pub fn find<'a>(named: &[&'a Build], player: &PlayerName, name: Option<&str>) -> Option<&'a Build> {
    let own = || named.iter().copied().filter(|it| it.is_by(player));
    let Some(name) = name else { return own().next() };
    let bare = |name: &str| name.to_lowercase().replace([' ', '_', '-', '#'], "");
    own()
        .find(|it| bare(&it.name) == bare(name))
        .or_else(|| own().find(|it| bare(&label(it, named)) == bare(name)))
}
