//! Keeps what a trial has found, for each later connection of its world.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use crate::{
    config::{Config, Secret, read_json, write_private},
    model::{Deviations, Result, WorldId},
};

/// By the fingerprint of a world's id, since that holds a player's name.
type Stored = BTreeMap<String, Deviations>;

fn file(config: &Config) -> PathBuf {
    config.path(Path::new("data/game-deviations.json"))
}

/// A world that has had no trial has none.
pub fn load(config: &Config, world: &WorldId) -> Result<Deviations> {
    let all: Stored = read_json(&file(config))?.unwrap_or_default();
    Ok(all.get(&Secret::fingerprint(world.as_str())).copied().unwrap_or_default())
}

pub fn save(config: &Config, world: &WorldId, found: Deviations) -> Result<()> {
    // A damaged file must not stand in the way of the trial that replaces it.
    let mut all: Stored = read_json(&file(config)).ok().flatten().unwrap_or_default();
    all.insert(Secret::fingerprint(world.as_str()), found);
    write_private(&file(config), &format!("{:#}\n", serde_json::json!(all)))
}
