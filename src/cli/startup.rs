//! What every verb that runs an agent does to start and to stop it.

use std::{io, net::SocketAddr, path::Path, sync::Arc};

use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::{caution, first_model, load_quietly};
use crate::{
    agent::Agent,
    config::Config,
    doors::wsserver,
    llm::{self, Providers},
    model::{FailureKind, Result, Text, text},
    net,
};

pub const RAW_LOGS: [&str; 2] = [wsserver::RAW_LOG, llm::RAW_LOG];

/// With no key and no Ollama, someone at a terminal is led to a model.
pub async fn load_offering_a_key(dir: &Path, flags: &Value) -> Result<Config> {
    offer_a_model(dir, flags, text!("ask-provider")).await?;
    load_quietly(dir, flags)
}

/// Returns whether they were asked, and have put it off.
pub async fn offer_a_model(dir: &Path, flags: &Value, question: Text) -> Result<bool> {
    if !io::IsTerminal::is_terminal(&io::stdin()) {
        return Ok(false);
    }
    let config = load_quietly(dir, flags)?;
    let has_none =
        config.has_no_model() && Providers::new(&config).chosen(None).warm_up().await.is_err();
    Ok(has_none && !first_model::choose(config.into(), question).await?)
}

pub async fn warm_up(agent: Arc<Agent>) {
    let provider = agent.providers().chosen(None).clone();
    let needs_looking_at = !provider.endpoint.is_available() || agent.config.now().has_no_model();
    if (agent.config.now().settings.agent.llm_warmup_enabled || needs_looking_at)
        && let Err(error) = provider.warm_up().await
    {
        tracing::debug!(%error, "warm-up failed");
        caution(provider.explain(&error));
    }
    tokio::spawn(agent.look_up_models());
}

/// Binds the main port.
pub async fn bind(config: &Config) -> Result<(TcpListener, SocketAddr)> {
    listen(&config.settings.server.host, config.settings.server.port).await
}

/// A port that is in use is a `Conflict`.
pub async fn listen(host: &str, port: u16) -> Result<(TcpListener, SocketAddr)> {
    let bound = TcpListener::bind((host, port)).await;
    bound.and_then(|it| it.local_addr().map(|address| (it, address))).map_err(|error| {
        let is_in_use = error.kind() == io::ErrorKind::AddrInUse;
        let kind = if is_in_use { FailureKind::Conflict } else { FailureKind::Setup };
        kind.because(text!("cannot-listen", host = host, port = port, reason = error))
    })
}

pub fn local_url(config: &Config) -> String {
    local_url_at(config, config.settings.server.port)
}

/// For the port that was bound, which the settings may have left open.
pub fn local_url_at(config: &Config, port: u16) -> String {
    format!("http://{}:{port}", net::local_name(&config.settings.server.host))
}

/// `--host` and `--port`, as settings.
pub fn address_settings(host: Option<&str>, port: Option<u16>) -> Value {
    let mut settings = json!({"server": {}});
    host.iter().for_each(|&it| settings["server"]["host"] = it.into());
    port.iter().for_each(|&it| settings["server"]["port"] = it.into());
    settings
}

/// Cancelled by Ctrl-C, or by a service manager's request to end.
pub fn shutdown_signal() -> CancellationToken {
    let shutdown = CancellationToken::new();
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt()), signal(SignalKind::terminate()))
    };
    #[cfg(windows)]
    let signals = (tokio::signal::windows::ctrl_c(), tokio::signal::windows::ctrl_close());
    if let (Ok(mut interrupt), Ok(mut terminate)) = signals {
        let shutdown = shutdown.clone();
        tokio::spawn(async move {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
            shutdown.cancel();
        });
    }
    shutdown
}
