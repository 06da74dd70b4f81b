//! `trace list`, `show`, `health` and `serve`. The columns and keys are the Python server's.

use std::io::{self, IsTerminal};

use serde_json::{Value, json};

use super::{banner::page_link, help, reveal, say, setup, startup, warn};
use crate::{
    config::Config,
    doors::http,
    model::{Result, failure, text},
    observe::traces::{self, Traces},
    policy::{Authenticator, token::Audience},
    store::Store,
};

const HEADINGS: [&str; 6] = ["TRACE", "STATUS", "PLAYER", "STARTED", "DURATION_MS", "EVENTS"];
const COLUMNS: [&str; 6] =
    ["trace_id", "status", "player_name", "started_at", "duration_ms", "event_count"];

/// A verb after `trace`.
#[derive(clap::Subcommand)]
pub enum Verb {
    #[command(about = help("cli-trace-list"))]
    List {
        #[arg(long, value_name = "N", default_value = "20", help = help("cli-recent"))]
        recent: usize,
        #[arg(long, value_parser = ["completed", "failed", "cancelled", "expired", "running", "abandoned"], help = help("cli-only-status"))]
        status: Option<String>,
        #[arg(long, value_name = "NAME", help = help("cli-only-player"))]
        player: Option<String>,
    },
    #[command(about = help("cli-trace-show"))]
    Show {
        trace_id: String,
        #[arg(long, help = help("cli-json"))]
        json: bool,
    },
    #[command(about = help("cli-trace-health"))]
    Health,
    #[command(about = help("cli-trace-serve"))]
    Serve {
        #[arg(long, help = help("cli-host"))]
        host: Option<String>,
        #[arg(long, help = help("cli-port"))]
        port: Option<u16>,
    },
}

pub async fn trace(config: Config, verb: Verb) -> Result<()> {
    match verb {
        Verb::List { recent, status, player } => {
            let lines = traces::read(&config)?;
            let (status, player) = (status.unwrap_or_default(), player.unwrap_or_default());
            let summaries = Traces::new(&lines).list(&status, &player, recent);
            let headings = row(HEADINGS.map(Into::into));
            say(if summaries.is_empty() { "(no traces)" } else { &headings });
            summaries.iter().for_each(|it| say(row(COLUMNS.map(|key| plain(&it[key])))));
            if lines.records.is_empty() && !config.settings.agent.agent_trace_enabled {
                warn(text!("trace-off"));
            }
        }
        Verb::Show { trace_id, json } => {
            let detail = Traces::new(&traces::read(&config)?)
                .detail(&trace_id)
                .ok_or_else(|| failure!(NotFound, "trace-unknown", id = trace_id))?;
            if json { say(format!("{detail:#}")) } else { show(&detail) }
        }
        Verb::Health => say_fields(&Traces::new(&traces::read(&config)?).health(&config)),
        Verb::Serve { host, port } => serve(config, host, port).await?,
    }
    Ok(())
}

async fn serve(config: Config, host: Option<String>, port: Option<u16>) -> Result<()> {
    let config = setup::with_secrets(config, &json!({}))?;
    let settings = &config.settings.agent;
    let host = host.as_ref().unwrap_or(&settings.agent_trace_api_host);
    let port = port.unwrap_or(settings.agent_trace_api_port);
    let (listener, address) = startup::listen(host, port).await?;
    let base = format!("http://{}:{}", crate::net::local_name(host), address.port());
    let (store, is_terminal) = (Store::open(&config).await?, io::stdout().is_terminal());
    reveal(page_link(&config, &store.database, Audience::Traces, &base, is_terminal).await?);
    let authenticator = Authenticator::new(crate::config::LiveConfig::new(config), store);
    http::serve_traces(listener, authenticator, startup::shutdown_signal()).await
}

fn show(detail: &Value) {
    say_fields(&detail["summary"]);
    for event in detail["events"].as_array().into_iter().flatten() {
        let [sequence, time, name, status, duration] =
            ["sequence", "timestamp", "event_name", "status", "duration_ms"]
                .map(|key| plain(&event[key]));
        let tool = plain(&event["attributes"]["tool_name"]);
        say(format!("{sequence:>3}  {time}  {name:26} {status:16} {duration:>7}  {tool}"));
    }
}

fn say_fields(object: &Value) {
    for (key, value) in object.as_object().into_iter().flatten() {
        say(format!("{key}: {}", plain(value)));
    }
}

fn row([id, status, player, started, duration, events]: [String; 6]) -> String {
    format!("{id:36}  {status:10} {player:16} {started:27}  {duration:>11} {events:>6}")
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::String(words) => words.clone(),
        other => other.to_string(),
    }
}
