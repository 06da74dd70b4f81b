//! Keeps what a trial has found, and what it has yet to remove, for later connections of its world.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Mutex,
};

use serde::{Deserialize, Serialize};

use crate::{
    config::{Config, Secret, read_json, write_private},
    model::{Bounds, Deviations, Dimension, Result, WorldId, lock},
};

/// What is kept of one world.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    #[serde(flatten)]
    pub deviations: Deviations,
    pub remains: Option<Remains>,
}

/// What a trial that was cut short has left in a save, and the commands that remove it.
#[derive(Serialize, Deserialize)]
pub struct Remains {
    pub dimension: Dimension,
    pub save: Option<String>,
    pub area: Bounds,
    pub commands: Vec<String>,
}

/// By the fingerprint of a world's id, since that holds a player's name.
type Records = BTreeMap<String, Record>;

fn file(config: &Config) -> PathBuf {
    config.path(Path::new("data/game-deviations.json"))
}

/// A world that has had no trial has an empty one.
pub fn load(config: &Config, world: &WorldId) -> Result<Record> {
    let mut all: Records = read_json(&file(config))?.unwrap_or_default();
    Ok(all.remove(&Secret::fingerprint(world.as_str())).unwrap_or_default())
}

pub fn note_deviations(config: &Config, world: &WorldId, found: Deviations) -> Result<()> {
    change(config, world, |it| it.deviations = found)
}

pub(super) fn note_remains(
    config: &Config,
    world: &WorldId,
    remains: Option<Remains>,
) -> Result<()> {
    change(config, world, |it| it.remains = remains)
}

fn change(config: &Config, world: &WorldId, change: impl FnOnce(&mut Record)) -> Result<()> {
    static WRITING: Mutex<()> = Mutex::new(());
    let _turn = lock(&WRITING);
    // A damaged file must not stand in the way of the trial that replaces it.
    let mut all: Records = read_json(&file(config)).ok().flatten().unwrap_or_default();
    change(all.entry(Secret::fingerprint(world.as_str())).or_default());
    write_private(&file(config), &format!("{:#}\n", serde_json::json!(all)))
}
