//! Takes a forgotten player out of the logs, the traces and the audit, older files included.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::rotation::backups_of;
use crate::{
    config::{Config, unwritable},
    model::{Pseudonym, Result},
};

/// What becomes of a file's text. `None` leaves it as it is.
type Rule = fn(&str, &Pseudonym) -> Option<String>;

/// Every log file, with the rule for its text.
fn files(config: &Config) -> Vec<(PathBuf, Rule)> {
    let (logging, agent) = (&config.settings.logging, &config.settings.agent);
    let log = |name: &str| config.path(&logging.log_dir).join(name);
    let files: [(_, Rule); 6] = [
        (log(&logging.files.app), without_lines),
        (log(&logging.files.websocket_raw), emptied),
        (log(&logging.files.llm_raw), emptied),
        (config.path(&agent.agent_trace_path), without_records),
        (super::traces::file_of_failed(config), without_records),
        (config.path(&agent.runtime_harness.audit_path), without_records),
    ];
    let with_older = |(current, rule): (PathBuf, Rule)| {
        let older = backups_of(&current).unwrap_or_default();
        older.into_iter().chain([current]).map(move |it| (it, rule))
    };
    files.into_iter().flat_map(with_older).collect()
}

/// Tells the pseudonym how the logs spell the player, who may be in no database any more.
pub fn learn_spelling_from_logs(config: &Config, pseudonym: &mut Pseudonym) {
    for (path, _) in files(config) {
        let bytes = fs::read(path).unwrap_or_default();
        let (text, length) = (String::from_utf8_lossy(&bytes), pseudonym.player.as_str().len());
        for mark in ["player=", "world=host:", r#""player_name":""#] {
            let names = text.split(mark).skip(1).filter_map(|rest| rest.split_at_checked(length));
            let whole = names.filter(|(_, after)| after.starts_with([' ', '"', '\n']));
            whole.for_each(|(name, _)| pseudonym.learn(name));
        }
    }
}

pub fn erase_from_logs(config: &Config, pseudonym: &Pseudonym) -> Result<()> {
    for (path, rule) in files(config) {
        match rewrite(&path, |text| rule(text, pseudonym)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(unwritable(&path)(error));
            }
            _ => {}
        }
    }
    Ok(())
}

fn without_lines(text: &str, pseudonym: &Pseudonym) -> Option<String> {
    pseudonym.in_prose(text)?;
    Some(text.split_inclusive('\n').filter(|line| pseudonym.in_prose(line).is_none()).collect())
}

/// In raw traffic, most lines of a player's words do not name them.
fn emptied(text: &str, pseudonym: &Pseudonym) -> Option<String> {
    pseudonym.in_prose(text).map(|_| String::new())
}

/// The records of other players stay, with the name replaced.
fn without_records(text: &str, pseudonym: &Pseudonym) -> Option<String> {
    pseudonym.in_prose(text)?;
    let kept = |line: &str| {
        if pseudonym.in_prose(line).is_none() {
            return Some(format!("{line}\n"));
        }
        let record: Value = serde_json::from_str(line).ok()?;
        let owner = record["player_name"].as_str().or(record["attributes"]["player_name"].as_str());
        let is_others = owner.is_some_and(|it| !pseudonym.player.matches(it));
        is_others.then(|| pseudonym.in_json_but(line, &["status"]).unwrap_or(line.into()) + "\n")
    };
    Some(text.lines().filter_map(kept).collect())
}

/// In place, since a running server keeps its log open.
fn rewrite(path: &Path, change: impl FnOnce(&str) -> Option<String>) -> io::Result<()> {
    let (mut file, mut bytes) = (File::options().read(true).write(true).open(path)?, Vec::new());
    let _ = fs4::FileExt::lock(&file);
    file.read_to_end(&mut bytes)?;
    let Some(changed) = change(&String::from_utf8_lossy(&bytes)) else { return Ok(()) };
    file.rewind()?;
    file.write_all(changed.as_bytes())?;
    file.set_len(changed.len() as u64)
}
