//! Reads a trace journal, ours or the Python server's.

use chrono::{DateTime, Utc};
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::JsonLines;
use crate::{config::Config, model::Result};

const ABANDONED_AFTER_SECONDS: i64 = 1800;
const CLOSING: [&str; 5] = ["completed", "failed", "cancelled", "expired", "abandoned"];
#[rustfmt::skip]
const MODEL_KEYS: &[&str] = &[
    "event_id", "event_name", "sequence", "timestamp", "status", "duration_ms", "provider", "model_name",
    "finish_reason", "usage", "span_id", "parent_span_id", "attempt_id", "payload", "attributes",
];
#[rustfmt::skip]
const TOOL_KEYS: &[&str] = &[
    "tool_call_id", "tool_name", "status", "execution_status", "span_id", "parent_span_id", "attempt_id",
    "duration_ms",
];

pub fn read(config: &Config) -> Result<JsonLines> {
    JsonLines::read(&config.path(&config.settings.agent.agent_trace_path))
}

pub(super) fn file_of_failed(config: &Config) -> std::path::PathBuf {
    config.path(&config.settings.logging.log_dir).join("failed_traces.jsonl")
}

fn words<'a>(event: &'a Value, key: &str) -> &'a str {
    event[key].as_str().unwrap_or_default()
}

fn time(event: &Value) -> Option<DateTime<Utc>> {
    words(event, "timestamp").parse().ok()
}

/// Events with no such key are left out.
fn grouped<'a>(
    events: impl IntoIterator<Item = &'a Value>,
    key: &str,
) -> IndexMap<&'a str, Vec<&'a Value>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for event in events.into_iter().filter(|it| !words(it, key).is_empty()) {
        groups.entry(words(event, key)).or_default().push(event);
    }
    groups
}

fn closing<'a>(events: &[&'a Value]) -> Option<(&'a Value, &'a str)> {
    events.iter().rev().find_map(|&it| {
        let status = words(it, "event_name").strip_prefix("trace.")?;
        CLOSING.contains(&status).then_some((it, status))
    })
}

fn status<'a>(events: &[&'a Value]) -> &'a str {
    let newest = events.last().and_then(|it| time(it));
    let is_quiet =
        newest.is_some_and(|it| (Utc::now() - it).num_seconds() > ABANDONED_AFTER_SECONDS);
    closing(events).map_or(if is_quiet { "abandoned" } else { "running" }, |(_, status)| status)
}

fn picked(event: &Value, keys: &[&str]) -> Value {
    let value_of = |key| event.get(key).unwrap_or(&event["attributes"][key]).clone();
    keys.iter().map(|&key| (key, value_of(key))).collect()
}

/// A journal's events, grouped by trace.
pub struct Traces<'a> {
    lines: &'a JsonLines,
    /// No list is empty.
    by_id: IndexMap<&'a str, Vec<&'a Value>>,
}

impl<'a> Traces<'a> {
    pub fn new(lines: &'a JsonLines) -> Self {
        let mut by_id = grouped(&lines.records, "trace_id");
        by_id.values_mut().for_each(|events| events.sort_by_key(|it| it["sequence"].as_u64()));
        by_id.sort_by_cached_key(|_, events| std::cmp::Reverse(time(events[0])));
        Self { lines, by_id }
    }

    /// Newest first. An empty filter matches all.
    pub fn list(&self, status: &str, player: &str, most: usize) -> Vec<Value> {
        let matches =
            |summary: &Value, key: &str, wanted: &str| wanted.is_empty() || summary[key] == wanted;
        let is_wanted =
            |it: &Value| matches(it, "status", status) && matches(it, "player_name", player);
        self.by_id.values().map(|it| summary(it)).filter(is_wanted).take(most).collect()
    }

    pub fn detail(&self, id: &str) -> Option<Value> {
        let events = self.by_id.get(id)?;
        let named = |start: &'static str| {
            events.iter().copied().filter(move |it| words(it, "event_name").starts_with(start))
        };
        let attempt = |(id, events): (&str, Vec<&Value>)| {
            let (first, last) = (events[0], events[events.len() - 1]);
            let is_suspended = events.iter().any(|it| it["event_name"] == "trace.suspended");
            let unclosed = if is_suspended { "suspended" } else { "running" };
            let status = closing(&events).map_or(unclosed, |(_, status)| status);
            json!({"attempt_id": id, "run_id": first["run_id"], "status": status, "event_count": events.len(), "started_at": first["timestamp"], "ended_at": last["timestamp"], "events": events})
        };

        Some(json!({
            "summary": summary(events),
            "events": events,
            "attempts": grouped(events.iter().copied(), "attempt_id").into_iter().map(attempt).collect::<Value>(),
            "models": named("model.").map(|it| picked(it, MODEL_KEYS)).collect::<Value>(),
            "tools": grouped(named("").filter(|it| !words(it, "event_name").starts_with("approval.")), "tool_call_id").values().map(|it| tool(it)).collect::<Value>(),
            "approvals": named("approval.").collect::<Vec<_>>(),
            "delivery": named("delivery.").collect::<Vec<_>>(),
        }))
    }

    pub fn health(&self, config: &Config) -> Value {
        let setting = &config.settings.agent.agent_trace_path;
        let file = std::fs::metadata(config.path(setting)).ok();
        let parsed: usize = self.by_id.values().map(Vec::len).sum();
        let newest = self.by_id.values().flatten().max_by_key(|it| time(it));
        json!({
            "path": setting, "exists": file.is_some(), "file_size": file.map_or(0, |it| it.len()), "parsed_lines": parsed,
            "malformed_lines": self.lines.malformed + self.lines.records.len() - parsed, "last_event_timestamp": newest.map(|it| &it["timestamp"]),
            "trace_count": self.by_id.len(), "abandoned_after_seconds": ABANDONED_AFTER_SECONDS, "recorder": null,
        })
    }
}

fn summary(events: &[&Value]) -> Value {
    let (first, last, end) =
        (events[0], events[events.len() - 1], closing(events).map(|(event, _)| event));
    let elapsed = |end: &Value| Some((time(end)? - time(first)?).num_milliseconds());
    let attempts: Vec<&str> = grouped(events.iter().copied(), "attempt_id").into_keys().collect();
    let about = &first["attributes"];
    json!({
        "trace_id": first["trace_id"], "run_id": first["run_id"], "status": status(events), "player_name": about["player_name"], "connection_id": about["connection_id"],
        "conversation_id": about["conversation_id"], "message_id": about["message_id"], "started_at": first["timestamp"], "ended_at": end.map(|it| &it["timestamp"]),
        "duration_ms": end.and_then(|it| it["duration_ms"].as_i64().or_else(|| elapsed(it))), "event_count": events.len(), "attempt_count": attempts.len(), "attempt_ids": attempts,
        "last_event_name": last["event_name"], "last_event_timestamp": last["timestamp"],
        "reason": end.map(|it| it["attributes"].get("reasons").unwrap_or(&it["attributes"]["diagnostic_summary"])),
    })
}

fn tool(events: &[&Value]) -> Value {
    let mut tool = picked(events[events.len() - 1], TOOL_KEYS);
    let payloads: Vec<&Value> = events.iter().filter_map(|it| it.get("payload")).collect();
    for (key, value) in payloads.iter().filter_map(|it| it.as_object()).flatten() {
        tool[key] = value.clone();
    }
    (tool["events"], tool["payloads"]) = (json!(events), json!(payloads));
    tool
}
