//! The audit report, from our records or the Python server's.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::JsonLines;
use crate::{
    config::Config,
    model::{Language, Result, Text, text},
};

const ARGUMENT_WORDS: [&str; 8] =
    ["argument", "parameter", "missing", "invalid", "参数", "缺少", "不能为空", "无效"];

/// The figures and suggestions of the audit. Its fields are sorted, as the Python server prints them.
#[derive(Serialize)]
pub struct Report {
    pub audit_path: PathBuf,
    pub average_duration_ms: f64,
    pub failure_rate: f64,
    pub llm_suggestions_fallback: Option<String>,
    pub llm_suggestions_used: bool,
    pub recent: usize,
    pub risk_distribution: BTreeMap<String, usize>,
    pub suggestions: Vec<String>,
    pub top_issue_tools: Vec<ToolFigures>,
    pub totals: Totals,
}

/// The counts over all tools.
#[derive(Serialize)]
pub struct Totals {
    pub calls: usize,
    pub failures: usize,
}

/// The figures of one tool, and the reasons to look at it.
#[derive(Serialize)]
pub struct ToolFigures {
    pub average_duration_ms: f64,
    pub calls: usize,
    pub failure_rate: f64,
    pub failures: usize,
    pub reasons: Vec<&'static str>,
    pub risk: String,
    pub tool_name: String,
}

/// The newest calls, oldest first.
pub fn records(config: &Config, most: usize) -> Result<Vec<Value>> {
    let mut records =
        JsonLines::read(&config.path(&config.settings.agent.runtime_harness.audit_path))?.records;
    records.retain(|it| it["kind"] != "admin");
    Ok(records.split_off(records.len().saturating_sub(most)))
}

fn field<'a>(record: &'a Value, key: &str) -> &'a str {
    record[key].as_str().unwrap_or("unknown")
}

fn rounded(part: f64, whole: usize, decimals: i32) -> f64 {
    (part / whole.max(1) as f64 * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

impl ToolFigures {
    fn of(name: &str, records: &[&Value]) -> Self {
        let has_failed =
            |it: &Value| it["status"] == "failure" || it["result"]["success"] == "failure";
        let failed: Vec<_> = records.iter().filter(|it| has_failed(it)).collect();
        let is_about_arguments = |record: &Value| {
            let reason = field(&record["result"], "failure_reason").to_lowercase();
            record["error_kind"] == "INVALID_ARGUMENT"
                || ARGUMENT_WORDS.iter().any(|it| reason.contains(it))
        };
        let (calls, failures) = (records.len(), failed.len());
        let bad_arguments = failed.iter().filter(|it| is_about_arguments(it)).count();
        let durations = records.iter().filter_map(|it| it["duration_ms"].as_f64());
        let milliseconds = durations.fold(0.0, |sum, it| sum + it);
        let (failure_rate, average_duration_ms) =
            (rounded(failures as f64, calls, 4), rounded(milliseconds, calls, 2));
        let risk = records.last().map_or("unknown", |it| field(it, "risk")).to_owned();
        let reasons = [
            ("high_failure_rate", failures >= 2 && failure_rate >= 0.3),
            ("dangerous_tool_frequent", risk == "危险" && calls >= 2),
            ("parameter_errors_concentrated", bad_arguments >= 2 && bad_arguments * 2 >= failures),
            ("high_duration", average_duration_ms >= 2000.0),
        ];
        let reasons =
            reasons.into_iter().filter_map(|(reason, holds)| holds.then_some(reason)).collect();
        let tool_name = name.to_owned();
        Self { average_duration_ms, calls, failure_rate, failures, reasons, risk, tool_name }
    }

    fn suggestions(&self) -> impl Iterator<Item = Text> {
        let Self { tool_name: tool, calls, failures, .. } = self;
        self.reasons.iter().map(move |&reason| match reason {
            "high_failure_rate" => {
                text!("advice-failures", tool = tool, failures = failures, calls = calls)
            }
            "dangerous_tool_frequent" => text!("advice-dangerous", tool = tool, calls = calls),
            "parameter_errors_concentrated" => text!("advice-arguments", tool = tool),
            _ => text!("advice-slow", tool = tool, milliseconds = self.average_duration_ms),
        })
    }
}

impl Report {
    pub fn new(config: &Config, records: &[Value], recent: usize, language: Language) -> Self {
        let (mut by_tool, mut risk_distribution) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        for record in records {
            by_tool.entry(field(record, "tool_name")).or_default().push(record);
            *risk_distribution.entry(field(record, "risk").to_owned()).or_default() += 1;
        }
        let figures = by_tool.iter().map(|(name, records)| ToolFigures::of(name, records));
        let mut tools: Vec<_> = figures.filter(|it| !it.reasons.is_empty()).collect();
        let rank = |it: &ToolFigures| {
            (it.reasons.len(), it.failure_rate, it.calls, it.average_duration_ms)
        };
        tools.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
        tools.truncate(5);
        let mut suggestions: Vec<Text> = tools.iter().flat_map(ToolFigures::suggestions).collect();
        suggestions.extend(tools.is_empty().then(|| text!("advice-none")));
        let all = ToolFigures::of("", &records.iter().collect::<Vec<_>>());
        Self {
            audit_path: config.settings.agent.runtime_harness.audit_path.clone(),
            average_duration_ms: all.average_duration_ms,
            failure_rate: all.failure_rate,
            llm_suggestions_fallback: None,
            llm_suggestions_used: false,
            recent,
            risk_distribution,
            suggestions: suggestions.iter().map(|it| it.render(language)).collect(),
            top_issue_tools: tools,
            totals: Totals { calls: all.calls, failures: all.failures },
        }
    }
}
