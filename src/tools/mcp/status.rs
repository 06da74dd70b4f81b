//! The state of each server, and the file through which `mcp status` learns it from the daemon.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Mutex,
};

use fs4::{FileExt, TryLockError};
use serde::{Deserialize, Serialize};

use crate::{
    config::{Config, read_json, write_private},
    model::{Failure, Result, Text, clip, lock, text},
};

const STATUS_FILE: &str = "data/mcp-status.json";
/// Locked for as long as a daemon runs, so that the file of a dead one is not believed.
const LOCK_FILE: &str = "data/mcp-status.lock";

/// Whether an MCP server answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum State {
    Disabled,
    Pending,
    /// With the names of its tools.
    Active(Vec<String>),
    Failed(Failure),
}

/// An MCP server's name and state.
#[derive(Debug, Serialize, Deserialize)]
pub struct Status {
    pub name: String,
    pub state: State,
}

impl Status {
    /// A reason may name files and hosts, so not everyone is told it.
    pub fn line(&self, with_reason: bool) -> Text {
        let name = &self.name;
        match &self.state {
            State::Disabled => text!("mcp-disabled", name = name),
            State::Pending => text!("mcp-pending", name = name),
            State::Active(tools) => {
                let names = tools.join(", ");
                text!("mcp-active", name = name, count = tools.len(), tools = clip(&names, 300))
            }
            State::Failed(reason) if with_reason => {
                text!("mcp-error-because", name = name).with("reason", reason.clone())
            }
            State::Failed(_) => text!("mcp-error", name = name),
        }
    }
}

/// The file in which the daemon publishes each [`Status`].
pub(super) struct StatusFile {
    path: PathBuf,
    lock: Mutex<File>,
}

impl StatusFile {
    /// `None` if another daemon in this folder has it.
    pub fn claim(config: &Config) -> Option<Self> {
        let path = config.path(Path::new(STATUS_FILE));
        fs::create_dir_all(path.parent()?).ok()?;
        let lock = File::create(config.path(Path::new(LOCK_FILE))).ok()?;
        // Not every file system has locks.
        let is_taken = matches!(FileExt::try_lock(&lock), Err(TryLockError::WouldBlock));
        (!is_taken).then(|| Self { path, lock: Mutex::new(lock) })
    }

    pub fn write(&self, statuses: impl FnOnce() -> Vec<Status>) {
        // The last to write has also been the last to look.
        let _alone = lock(&self.lock);
        if let Err(reason) = write_private(&self.path, &serde_json::json!(statuses()).to_string()) {
            tracing::warn!("{reason}");
        }
    }
}

/// What the running daemon sees, or `None` if none runs.
pub fn read_statuses(config: &Config) -> Result<Option<Vec<Status>>> {
    let is_held = File::open(config.path(Path::new(LOCK_FILE)))
        .is_ok_and(|lock| FileExt::try_lock_shared(&lock).is_err());
    if is_held { read_json(&config.path(Path::new(STATUS_FILE))) } else { Ok(None) }
}
