//! What the operator can look at: logs, and the audit, traces and metrics that are read from events.

pub mod analysis;
mod archive;
mod audit;
mod erasure;
mod journal;
mod logging;
mod metrics;
mod recorder;
mod rotation;
pub mod traces;

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

pub use archive::search_audit;
pub use erasure::{erase_from_logs, teach_from_logs};
pub use journal::Lines;
pub use logging::start_logging;
pub use recorder::Recorder;

use crate::{
    config::Config,
    model::{AuditLabel, PlayerId, Result, lock},
};
use journal::Journal;
use metrics::Metrics;

/// With the journal off, this many of its lines are kept in memory for the dashboard.
const RECENT_LINES: usize = 1000;

pub struct Observer {
    config: Arc<Config>,
    /// By a tool's name.
    label_of: fn(&str) -> AuditLabel,
    audit: Option<Journal>,
    trace: Option<Journal>,
    recent: Mutex<VecDeque<String>>,
    running: Mutex<IndexMap<uuid::Uuid, Running>>,
    pub metrics: Metrics,
}

/// A turn that has not ended.
#[derive(Clone, Serialize)]
pub struct Running {
    world: String,
    player: String,
    /// `queue`, `model`, `approval` or `tool`.
    stage: &'static str,
    /// The tool call that runs, or the end of the answer so far if content is opted in.
    detail: String,
    characters: usize,
}

impl Observer {
    pub fn new(config: Arc<Config>, label_of: fn(&str) -> AuditLabel) -> Self {
        let (agent, harness) = (&config.settings.agent, &config.settings.agent.runtime_harness);
        Self {
            audit: (harness.enabled && harness.audit_enabled).then(|| {
                Journal::new(config.path(&harness.audit_path), harness.audit_max_records).archived()
            }),
            trace: agent.agent_trace_enabled.then(|| {
                Journal::new(config.path(&agent.agent_trace_path), agent.agent_trace_max_records)
            }),
            recent: Mutex::default(),
            running: Mutex::default(),
            metrics: Metrics::new(),
            label_of,
            config,
        }
    }

    pub fn running(&self) -> Vec<Running> {
        lock(&self.running).values().take(100).cloned().collect()
    }

    /// The journal if it is on, and otherwise what is in memory. It blocks.
    pub fn trace_lines(&self) -> Result<Lines> {
        match self.trace {
            Some(_) => traces::read(&self.config),
            None => Ok(Lines::parse(lock(&self.recent).iter().map(String::as_str))),
        }
    }

    /// Records what an admin did that is no tool call, such as a change of role.
    pub fn note_admin(&self, by: &PlayerId, action: &str, parameters: Value) {
        self.write_audit(|| json!({
            "timestamp": audit::timestamp(), "kind": "admin", "tool_name": action, "status": "success",
            "player_name": by.player, "world": by.world, "parameters": parameters,
        }));
    }

    /// Whether records of the audit wait for room on the disk.
    pub fn is_full(&self) -> bool {
        self.audit.as_ref().is_some_and(Journal::is_full)
    }

    /// Waits until all that was recorded is in its file.
    pub async fn flush(&self) {
        for journal in self.audit.iter().chain(&self.trace) {
            journal.flush().await;
        }
    }

    fn line(&self, record: &impl Serialize) -> String {
        self.config
            .redactor
            .redact_json(&serde_json::to_string(record).unwrap_or_default())
            .into_owned()
    }

    fn write_audit(&self, record: impl FnOnce() -> Value) {
        if let Some(journal) = &self.audit {
            journal.push(self.line(&record()));
        }
    }

    fn write_trace(&self, event: &impl Serialize) {
        let line = self.line(event);
        match &self.trace {
            Some(journal) => journal.push(line),
            None => {
                let mut recent = lock(&self.recent);
                recent.push_front(line);
                recent.truncate(RECENT_LINES);
            }
        }
    }
}
