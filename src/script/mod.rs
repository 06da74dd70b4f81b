//! The one host for JavaScript: build programs and script tools.
//!
//! Some of QuickJS's own loops cannot be interrupted, so each run has a process of its own, which
//! is this program again. The two ends exchange lines of JSON.

mod engine;
mod parent;
mod process;

pub use engine::{Engine, Limits, ScriptFailure};
pub use parent::Parent;
pub use process::Process;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Failure, failure};

/// The first argument of a process that runs JavaScript. The second names the kind of task.
pub const VERB: &str = "script-host";

/// A line from the process to its parent.
#[derive(Serialize, Deserialize)]
enum Report<Q> {
    Started,
    Asks(Q),
    /// The JavaScript has ended, and the next line is its outcome.
    Finished,
}

pub fn too_slow(time: Duration) -> Failure {
    failure!(Mendable, "build-too-slow", seconds = time.as_secs_f64())
}
