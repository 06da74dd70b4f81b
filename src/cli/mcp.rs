//! `mcp list`, `mcp status` and `mcp test`.

use futures_util::future::join_all;

use super::{help, require_no_problems, say};
use crate::{
    config::{Config, McpServer},
    model::{Result, failure, text},
    tools::mcp::{Session, State, Status, read_statuses},
};

/// A verb after `mcp`.
#[derive(clap::Subcommand)]
pub enum Verb {
    #[command(about = help("cli-mcp-serve"))]
    Serve,
    #[command(about = help("cli-mcp-list"))]
    List,
    #[command(about = help("cli-mcp-status"))]
    Status,
    #[command(about = help("cli-mcp-test"))]
    Test { name: Option<String> },
}

pub async fn mcp(config: Config, verb: Verb) -> Result<()> {
    if matches!(verb, Verb::Serve) {
        return super::mcp_proxy::serve(config).await;
    }
    let config = &config;
    let settings = &config.settings.mcp;
    if settings.servers.is_empty() {
        say(text!("mcp-none"));
    } else if !settings.enabled {
        say(text!("mcp-off"));
    }
    match verb {
        Verb::Serve => {}
        Verb::List => {
            for (name, server) in &settings.servers {
                let names = server.env.keys().cloned().collect::<Vec<_>>().join(", ");
                let (how, time) = (server.description(), server.timeout.0.as_secs_f64());
                say(text!("mcp-entry", name = name, how = how, seconds = time, variables = names));
            }
        }
        Verb::Status => match read_statuses(config)? {
            Some(statuses) => statuses.iter().for_each(|it| say(it.line(true))),
            None if settings.enabled => say(text!("mcp-no-daemon")),
            None => {}
        },
        Verb::Test { name } => test(config, name.as_deref()).await?,
    }
    Ok(())
}

async fn test(config: &Config, only: Option<&str>) -> Result<()> {
    let servers = config.settings.mcp.servers.iter();
    let chosen = servers.filter(|(name, _)| only.is_none_or(|it| name.eq_ignore_ascii_case(it)));
    let statuses = join_all(chosen.map(async |(name, server)| Status {
        name: name.clone(),
        state: try_out(server, config).await,
    }))
    .await;
    statuses.iter().for_each(|it| say(it.line(true)));
    if let Some(name) = only.filter(|_| statuses.is_empty()) {
        return Err(failure!(NotFound, "mcp-unknown", name = name));
    }
    require_no_problems(statuses.iter().filter(|it| matches!(it.state, State::Failed(_))).count())
}

async fn try_out(server: &McpServer, config: &Config) -> State {
    if server.transport().is_none() {
        return State::Disabled;
    }
    let tools = async { Session::open(server, config).await?.tools().await }.await;
    tools.map_or_else(State::Failed, |tools| {
        State::Active(tools.iter().map(|it| it.name.to_string()).collect())
    })
}
