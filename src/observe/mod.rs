//! What the operator can look at: logs, and the audit, traces and metrics that are read from events.

pub mod activity;
pub mod analysis;
mod archive;
mod audit;
mod audit_search;
mod erasure;
mod jsonl;
mod logging;
mod metrics;
mod recorder;
mod rotation;
pub mod traces;

use std::{
    collections::{HashSet, VecDeque},
    sync::{Arc, Mutex},
};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

pub use audit_search::search_audit;
pub use erasure::{erase_from_logs, learn_spelling_from_logs};
pub use jsonl::JsonLines;
pub use logging::start_logging;
pub use recorder::Recorder;

use crate::{
    config::Config,
    model::{AuditLabel, PlayerId, Result, lock},
};
use jsonl::JsonlWriter;
use metrics::Metrics;

/// The trace events kept in memory for the dashboard, while the journal is off.
const RECENT_LINES: usize = 1000;
/// Limit: the events of failed questions that outlast a restart while the trace journal is off.
const FAILED_LINES: usize = 2000;
/// The most running questions that the dashboard shows.
const MAX_SHOWN_TURNS: usize = 100;

/// The audit, the trace journal and the metrics, which all turns share.
pub struct Observer {
    config: Arc<Config>,
    /// By a tool's name.
    label_of: fn(&str) -> AuditLabel,
    audit: Option<JsonlWriter>,
    trace: Option<JsonlWriter>,
    /// While there is no journal.
    failed_traces: Option<JsonlWriter>,
    recent: Mutex<VecDeque<String>>,
    running: Mutex<IndexMap<uuid::Uuid, RunningTurn>>,
    pub metrics: Metrics,
}

/// A turn that has not ended.
#[derive(Clone, Serialize)]
pub struct RunningTurn {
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
        let journal = |path, most| JsonlWriter::new(config.path(path), most);
        let audit = || journal(&harness.audit_path, harness.audit_max_records).archived();
        let trace = || journal(&agent.agent_trace_path, agent.agent_trace_max_records);
        let keeps_failures =
            !agent.agent_trace_enabled && config.settings.logging.enable_file_logging;
        Self {
            failed_traces: keeps_failures
                .then(|| JsonlWriter::new(traces::file_of_failed(&config), FAILED_LINES)),
            audit: (harness.enabled && harness.audit_enabled).then(audit),
            trace: agent.agent_trace_enabled.then(trace),
            recent: Mutex::default(),
            running: Mutex::default(),
            metrics: Metrics::new(),
            label_of,
            config,
        }
    }

    pub fn running(&self) -> Vec<RunningTurn> {
        lock(&self.running).values().take(MAX_SHOWN_TURNS).cloned().collect()
    }

    /// The journal if it is on, and otherwise what is in memory and the earlier failures. It blocks.
    pub fn trace_lines(&self) -> Result<JsonLines> {
        if self.trace.is_some() {
            return traces::read(&self.config);
        }
        let recent = lock(&self.recent).clone();
        let masked: Vec<_> = recent.iter().map(|it| self.config.redactor.redact_json(it)).collect();
        let mut lines = JsonLines::parse(masked.iter().map(|it| &**it));
        let known: HashSet<String> =
            lines.records.iter().map(|it| it["event_id"].to_string()).collect();
        let failed = JsonLines::read(&traces::file_of_failed(&self.config))?.records.into_iter();
        lines.records.extend(failed.filter(|it| !known.contains(&it["event_id"].to_string())));
        Ok(lines)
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
        self.audit.as_ref().is_some_and(JsonlWriter::is_full)
    }

    /// Waits until all that was recorded is in its file.
    pub async fn flush(&self) {
        for journal in self.audit.iter().chain(&self.trace).chain(&self.failed_traces) {
            journal.flush().await;
        }
    }

    fn line(&self, record: &impl Serialize) -> String {
        let json = serde_json::to_string(record).unwrap_or_default();
        self.config.redactor.redact_json(&json).into_owned()
    }

    fn write_audit(&self, record: impl FnOnce() -> Value) {
        if let Some(journal) = &self.audit {
            journal.push(self.line(&record()));
        }
    }

    /// Copies the `count` events of a trace from memory to a file, without anybody's words.
    fn keep_failed(&self, trace: uuid::Uuid, count: usize) {
        let Some(file) = &self.failed_traces else { return };
        let id = trace.to_string();
        let own: Vec<String> =
            lock(&self.recent).iter().filter(|it| it.contains(&id)).take(count).cloned().collect();
        for mut event in JsonLines::parse(own.iter().rev().map(String::as_str)).records {
            event.as_object_mut().map(|it| it.remove("payload"));
            file.push(self.line(&event));
        }
    }

    fn write_trace(&self, event: &impl Serialize) {
        match &self.trace {
            Some(journal) => journal.push(self.line(event)),
            None => {
                // Most of these are never read, so they are masked only then.
                let line = serde_json::to_string(event).unwrap_or_default();
                let mut recent = lock(&self.recent);
                recent.push_front(line);
                recent.truncate(RECENT_LINES);
            }
        }
    }
}
