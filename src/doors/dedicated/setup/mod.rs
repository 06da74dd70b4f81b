//! Puts our packs and properties into a server's folder, checks them, and takes them out again.

mod folder;
mod pack_list;
mod properties;

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use folder::ServerFolder;

use super::packs::{self, ConsoleKeys, KEYS_FILE};
use crate::{
    config::{read_json, unwritable, write_private},
    doors::addon::pack::{Files, Pack},
    model::{Result, Text, failure, text},
};
use folder::PROPERTIES;
use pack_list::PackList;

const CHEATS: &str = "allow-cheats";
const LOG_LEVEL: &str = "content-log-level";
/// The properties that we may set. Scripts print nothing without the first two.
const WANTED: [(&str, &str); 3] =
    [("content-log-console-output-enabled", "true"), (LOG_LEVEL, "info"), (CHEATS, "true")];
const OURS: [Pack; 2] = [Pack::Server, Pack::Chat];
const CHANGES_FILE: &str = "changes.json";

/// What we have changed in a server's folder. It is written before the changes, so that none is forgotten.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Changes {
    /// Each property's value before ours, if it had one.
    properties: BTreeMap<String, Option<String>>,
    worlds: BTreeMap<String, WorldChanges>,
    has_declined_cheats: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct WorldChanges {
    had_no_list: bool,
    /// The entry of our pack for `/wsserver`, which claims `/ai` too.
    displaced: Option<Value>,
}

fn list_of(level: &str) -> PathBuf {
    Path::new("worlds").join(level).join("world_behavior_packs.json")
}

impl ServerFolder {
    /// Returns what it did. `allows_cheats` is asked if they are off, and is told whether the answer was no before.
    /// `None` from it means that nobody could be asked.
    pub fn install(
        &self,
        keys: &ConsoleKeys,
        allows_cheats: impl FnOnce(bool) -> Option<bool>,
    ) -> Result<Vec<Text>> {
        let (mut changes, list_file) = (self.changes()?, list_of(&self.level));
        let (mut list, mut properties) =
            (PackList::read(&self.root.join(&list_file))?, self.properties.clone());
        let (mut wanted, mut done) = (self.lacking(), Vec::new());
        if !properties.is(CHEATS, "true") {
            let answer = allows_cheats(changes.has_declined_cheats);
            changes.has_declined_cheats = answer.map_or(changes.has_declined_cheats, |it| !it);
            match answer {
                Some(true) => wanted.push((CHEATS, "true")),
                _ => done.push(text!("bds-cheats-off")),
            }
        }
        for &(key, value) in &wanted {
            let old = properties.get(key).map(|it| String::from_utf8_lossy(it).into_owned());
            changes.properties.insert(key.into(), old);
            properties.set(key, value);
            done.push(text!("bds-property-set", key = key, value = value));
        }

        if !self.root.join("worlds").join(&self.level).exists() {
            done.push(text!("bds-new-world", level = self.level));
        }
        let has_beta = self.has_beta();
        let packs = packs::for_console(keys, has_beta);
        let had_no_list = !self.root.join(&list_file).exists();
        let world = changes
            .worlds
            .entry(self.level.clone())
            .or_insert(WorldChanges { had_no_list, displaced: None });
        if let displaced @ Some(_) = list.take(&packs::entry_of(Pack::Standard)) {
            world.displaced = displaced;
            done.push(text!("bds-displaced"));
        }
        if !has_beta {
            list.take(&packs::entry_of(Pack::Chat));
        }
        packs.entries.iter().for_each(|it| list.put(it));

        write_private(&self.own_file(CHANGES_FILE), &format!("{:#}\n", json!(changes)))?;
        if !wanted.is_empty() {
            done.extend(self.change(PROPERTIES.as_ref(), &properties.to_bytes())?);
        }
        if self.write_packs(packs.files)? || list.is_changed {
            done.push(text!(
                "bds-pack-installed",
                version = env!("CARGO_PKG_VERSION"),
                level = self.level
            ));
        }
        if list.is_changed {
            done.extend(self.change(&list_file, &list.to_bytes())?);
        }
        done.push(if has_beta { text!("bds-with-beta") } else { text!("bds-without-beta") });
        Ok(done)
    }

    /// Returns what it did. A property that the operator has changed since stays as it is.
    pub fn remove(&self) -> Result<Vec<Text>> {
        let (mut changes, mut properties, mut done) =
            (self.changes()?, self.properties.clone(), Vec::new());
        changes.worlds.entry(self.level.clone()).or_default();
        for (level, world) in &changes.worlds {
            done.extend(self.remove_from_world(level, world)?);
        }
        for (key, ours) in WANTED.into_iter().filter(|(key, ours)| self.properties.is(key, ours)) {
            match changes.properties.get(key) {
                Some(Some(old)) => {
                    properties.set(key, old);
                    done.push(text!("bds-property-set", key = key, value = old));
                }
                Some(None) => {
                    properties.remove(key);
                    done.push(text!("bds-property-removed", key = key, value = ours));
                }
                None => continue,
            }
            done.extend((key == CHEATS).then(|| text!("bds-cheats-stay")));
        }
        if properties.to_bytes() != self.properties.to_bytes() {
            done.extend(self.change(PROPERTIES.as_ref(), &properties.to_bytes())?);
        }
        for path in OURS.into_iter().flat_map(packs::folders_of).map(|it| self.root.join(it)) {
            gone(&path, fs::remove_dir_all(&path))?;
        }
        let path = self.own_file(CHANGES_FILE);
        gone(&path, fs::remove_file(&path))?;
        Ok(if done.is_empty() { vec![text!("bds-nothing-to-remove")] } else { done })
    }

    fn remove_from_world(&self, level: &str, world: &WorldChanges) -> Result<Vec<Text>> {
        let (name, path) = (list_of(level), self.root.join(list_of(level)));
        let mut list = PackList::read(&path)?;
        OURS.into_iter().for_each(|it| _ = list.take(&packs::entry_of(it)));
        if !list.is_changed {
            return Ok(Vec::new());
        }
        world.displaced.iter().for_each(|it| list.put(it));
        let removed = text!("bds-pack-removed", level = level);
        if world.had_no_list && list.is_empty() {
            return gone(&path, fs::remove_file(&path)).map(|()| vec![removed]);
        }
        Ok([removed].into_iter().chain(self.change(&name, &list.to_bytes())?).collect())
    }

    /// What would keep our pack from being heard.
    pub fn check(&self) -> Result<()> {
        self.program()?;
        if let Some((key, value)) = self.lacking().first() {
            return Err(failure!(Setup, "bds-property-wrong", key = key, value = value));
        }
        let [pack, _] = packs::folders_of(Pack::Server);
        let is_listed = PackList::read(&self.root.join(list_of(&self.level)))?
            .has(&packs::entry_of(Pack::Server));
        let is_there = is_listed && self.root.join(pack).join(KEYS_FILE).is_file();
        is_there
            .then_some(())
            .ok_or_else(|| failure!(Setup, "bds-pack-missing", level = self.level))
    }

    /// The properties that the link needs and does not have.
    fn lacking(&self) -> Vec<(&'static str, &'static str)> {
        let logs_enough =
            self.properties.get(LOG_LEVEL).is_none() || self.properties.is(LOG_LEVEL, "verbose");
        let is_needed = |key| key != CHEATS && !(key == LOG_LEVEL && logs_enough);
        WANTED
            .into_iter()
            .filter(|&(key, value)| is_needed(key) && !self.properties.is(key, value))
            .collect()
    }

    fn changes(&self) -> Result<Changes> {
        Ok(read_json(&self.own_file(CHANGES_FILE))?.unwrap_or_default())
    }

    /// Returns whether more than the keys was new.
    fn write_packs(&self, files: Files) -> Result<bool> {
        let mut is_new = false;
        for (name, bytes) in files {
            let path = self.root.join(&name);
            if !fs::read(&path).is_ok_and(|it| it == bytes) {
                folder::create(&path)
                    .and_then(|mut it| it.write_all(&bytes))
                    .map_err(unwritable(&path))?;
                is_new |= !name.ends_with(KEYS_FILE);
            }
        }
        Ok(is_new)
    }
}

/// A removal has worked if there was nothing to remove.
fn gone(path: &Path, removal: io::Result<()>) -> Result<()> {
    removal.or_else(|it| {
        if it.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(unwritable(path)(it)) }
    })
}
