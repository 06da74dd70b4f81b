//! The audit's older records, in a file for each day beside it. Only age removes them, never a flood.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use chrono::{Days, Local};
use serde_json::Value;

use super::rotation::{append_to, backups_of};
use crate::{
    config::{Config, unreadable},
    model::Result,
    store::local_time,
};

/// Limit: the days for which the audit's older records are kept.
const KEPT_DAYS: u64 = 90;

fn of_day(audit: &Path, days_ago: u64) -> PathBuf {
    audit.with_added_extension((Local::now().date_naive() - Days::new(days_ago)).to_string())
}

pub(super) fn add(audit: &Path, lines: &[u8]) -> io::Result<()> {
    remove_old(audit);
    append_to(&of_day(audit, 0))?.write_all(lines)
}

pub(super) fn remove_old(audit: &Path) {
    let (all, oldest) = (backups_of(audit).unwrap_or_default(), of_day(audit, KEPT_DAYS));
    let expired = all.iter().filter(|it| it.file_name() < oldest.file_name());
    expired.for_each(|it| _ = fs::remove_file(it));
}

/// The records of all files that may hold some from this time on, oldest first. It blocks.
pub(super) fn for_each_record(
    config: &Config,
    since: i64,
    mut take: impl FnMut(&Value),
) -> Result<()> {
    let audit = config.path(&config.settings.agent.runtime_harness.audit_path);
    // A file is named for the day on which its records were moved there.
    let oldest = audit.with_added_extension(local_time(since).date_naive().to_string());
    let archives = backups_of(&audit)
        .unwrap_or_default()
        .into_iter()
        .filter(|it| it.file_name() >= oldest.file_name());
    for path in archives.chain([audit.clone()]) {
        match read_records(&path, &[], |it| take(&it)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(unreadable(&path)(error));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Only lines that hold all of `words`, which are in lower case, are parsed.
pub(super) fn read_records(
    path: &Path,
    words: &[&str],
    mut take: impl FnMut(Value),
) -> io::Result<()> {
    for line in BufReader::new(File::open(path)?).split(b'\n') {
        let line = line?;
        let (line, ..) = encoding_rs::UTF_8.decode(&line);
        let folded = line.to_lowercase();
        if words.iter().all(|word| folded.contains(word))
            && let Ok(record @ Value::Object(_)) = serde_json::from_str(&line)
        {
            take(record);
        }
    }
    Ok(())
}
