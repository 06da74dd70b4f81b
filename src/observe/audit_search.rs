//! Finds records of the audit by who acted and what they did.

use std::{collections::VecDeque, io};

use serde_json::Value;

use super::{archive::read_records, rotation::backups_of};
use crate::{
    config::{Config, unreadable},
    model::Result,
};

/// A world is named after its host, who also decides most requests. Those fields would match nearly every record.
const SEARCHED: [&str; 5] = ["timestamp", "player_name", "tool_name", "status", "order"];

/// The newest records that hold every word of `query`, newest first. It blocks.
pub fn search_audit(config: &Config, query: &str, most: usize) -> Result<Vec<Value>> {
    let (audit, query) =
        (config.path(&config.settings.agent.runtime_harness.audit_path), query.to_lowercase());
    let words: Vec<&str> = query.split_whitespace().collect();
    // As they stand in the file, where a command may have no slash, and quotes are escaped.
    let pieces: Vec<&str> = words.iter().flat_map(|it| it.split(['/', '"', '\\'])).collect();
    let (archives, mut found) = (backups_of(&audit).unwrap_or_default(), Vec::new());
    for path in [audit].into_iter().chain(archives.into_iter().rev()) {
        let (room, mut newest) = (most - found.len(), VecDeque::new());
        let read = read_records(&path, &pieces, |record| {
            if words.iter().all(|word| matches(&record, word)) {
                newest.push_front(record);
                newest.truncate(room);
            }
        });
        match read {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(unreadable(&path)(error));
            }
            _ => found.extend(newest),
        }
        if found.len() == most {
            break;
        }
    }
    Ok(found)
}

/// A world is found by its whole id, as in `host:steve`.
fn matches(record: &Value, word: &str) -> bool {
    SEARCHED.iter().any(|name| holds(name, &record[name], word))
        || holds("", &record["parameters"], word)
        || record["world"].as_str().is_some_and(|it| it.to_lowercase() == word)
}

fn holds(name: &str, value: &Value, word: &str) -> bool {
    match value {
        Value::String(command) if name.starts_with("command") => {
            let command = command.to_lowercase();
            command.contains(word)
                || format!("/{}", command.replace(" run ", " run /")).contains(word)
        }
        Value::String(words) => words.to_lowercase().contains(word),
        Value::Number(number) => number.to_string() == word,
        Value::Array(items) => items.iter().any(|it| holds(name, it, word)),
        Value::Object(fields) => fields.iter().any(|(name, it)| holds(name, it, word)),
        _ => false,
    }
}
