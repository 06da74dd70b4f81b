//! `runtime-harness analyze`.

use std::{sync::Arc, time::Duration};

use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::{help, say, say_json};
use crate::{
    agent::Account,
    config::Config,
    llm::{Providers, Request},
    locale::operator_language,
    model::{Message, Result, failure, text},
    observe::analysis::{Report, records},
};

/// The wait for a model's suggestions on the audit.
const ADVICE_TIMEOUT: Duration = Duration::from_secs(20);

/// A verb after `runtime-harness`.
#[derive(clap::Subcommand)]
pub enum Verb {
    #[command(about = help("cli-analyze"))]
    Analyze {
        #[arg(long, value_name = "N", help = help("cli-recent"))]
        recent: Option<usize>,
        #[arg(long, help = help("cli-json"))]
        json: bool,
        #[arg(long, help = help("cli-no-llm"))]
        no_llm: bool,
    },
}

pub async fn analyze(config: &Arc<Config>, verb: Verb) -> Result<()> {
    let Verb::Analyze { recent, json, no_llm } = verb;
    let recent = recent.unwrap_or(config.settings.agent.runtime_harness.audit_max_records);
    let mut report = Report::new(config, &records(config, recent)?, recent, operator_language());
    if !no_llm && report.totals.calls > 0 {
        match advice(config, &report).await {
            Ok(suggestions) => {
                (report.suggestions, report.llm_suggestions_used) = (suggestions, true)
            }
            Err(reason) => report.llm_suggestions_fallback = Some(reason.to_string()),
        }
    }
    if json {
        say_json(&json!(report));
        return Ok(());
    }
    let (totals, risks) = (&report.totals, json!(report.risk_distribution));
    say(text!(
        "audit-report",
        path = report.audit_path.display(),
        calls = totals.calls,
        failures = totals.failures,
        percent = format!("{:.2}", report.failure_rate * 100.0),
        milliseconds = report.average_duration_ms,
        risks = risks
    ));
    for it in &report.top_issue_tools {
        say(text!(
            "audit-tool",
            tool = it.tool_name,
            calls = it.calls,
            failures = it.failures,
            milliseconds = it.average_duration_ms,
            reasons = it.reasons.join(", ")
        ));
    }
    for line in report.suggestions.iter().chain(&report.llm_suggestions_fallback) {
        say(text!("bullet", words = line));
    }
    Ok(())
}

/// The model is shown totals, and no record.
async fn advice(config: &Arc<Config>, report: &Report) -> Result<Vec<String>> {
    let figures = json!({"totals": report.totals, "failure_rate": report.failure_rate, "average_duration_ms": report.average_duration_ms, "risk_distribution": report.risk_distribution, "top_issue_tools": report.top_issue_tools});
    let (providers, account) =
        (Providers::new(config), Account::of_terminal(config.clone()).await?);
    providers.read_cached_list(config);
    account.may_spend()?;
    let (provider, deadline) = (providers.chosen(None), Instant::now() + ADVICE_TIMEOUT);
    let request = Request {
        system: &text!("advice-prompt").to_string(),
        messages: &[&Message::User { text: figures.to_string() }],
        ..Request::default()
    };
    let reply =
        timeout_at(deadline, provider.complete_unstreamed(request, &account, deadline)).await;
    account.close().await?;
    let reply = reply
        .map_err(|_| failure!(Unavailable, "llm-stalled", provider = provider.endpoint.name))?;
    let words = reply.map_err(|error| provider.explain(&error))?.reply.text;
    let lines = words.lines().map(|it| it.trim_start_matches(['-', '*', '•', ' ']).trim());
    let lines: Vec<String> = lines.filter(|it| !it.is_empty()).take(4).map(Into::into).collect();
    if lines.is_empty() { Err(failure!(Invalid, "answer-empty")) } else { Ok(lines) }
}
