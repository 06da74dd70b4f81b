//! What every verb that runs an agent does to start and to stop it.

use std::{
    io,
    net::{IpAddr, SocketAddr},
    path::Path,
    sync::Arc,
};

use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::{ask, caution, load_quietly};
use crate::{
    agent::Agent,
    config::{Config, Env, Price, Vendor},
    doors::wsserver,
    llm::{self, Providers},
    model::{FailureKind, Result, text},
    policy::CAUTIOUS_PRICE,
};

pub const RAW_LOGS: [&str; 2] = [wsserver::RAW_LOG, llm::RAW_LOG];

/// With no key and no Ollama, someone at a terminal is asked for a key.
pub async fn load_offering_a_key(dir: &Path, flags: &Value) -> Result<Config> {
    let config = load_quietly(dir, flags)?;
    if io::IsTerminal::is_terminal(&io::stdin())
        && is_last_resort(&config)
        && Providers::new(&config).chosen(None).warm_up().await.is_err()
        && let Some((_, Some((variable, key)))) = ask::provider()
    {
        Env::save(dir, variable, key.expose())?;
        return load_quietly(dir, flags);
    }
    Ok(config)
}

/// The default is Ollama only because nothing else is set up.
fn is_last_resort(config: &Config) -> bool {
    let default = config.endpoints.iter().find(|it| it.name == config.default_provider);
    default.is_some_and(|it| it.vendor == Vendor::Ollama && it.model.is_none())
}

pub async fn warm_up(agent: Arc<Agent>) {
    let provider = agent.providers.chosen(None);
    let needs_looking_at = !provider.endpoint.is_available() || is_last_resort(&agent.config);
    if (agent.config.settings.agent.llm_warmup_enabled || needs_looking_at)
        && let Err(error) = provider.warm_up().await
    {
        tracing::debug!(%error, "warm-up failed");
        caution(provider.explain(&error));
    }
    tokio::spawn(async move {
        if let Err(reason) = agent.providers.fetch_list(&agent.config).await {
            tracing::info!("{reason}");
        }
        let provider = agent.providers.chosen(None);
        if provider.price(&agent.config.settings).is_none() {
            let Price { input, output, .. } = CAUTIOUS_PRICE;
            let warning =
                text!("model-unpriced", model = provider.model(), input = input, output = output);
            tracing::warn!("{warning}");
        }
    });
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
    format!("http://{}:{port}", local_name(&config.settings.server.host))
}

/// How a program on this machine reaches a server that listens on `host`.
pub fn local_name(host: &str) -> String {
    match host.parse::<IpAddr>() {
        Ok(address) if address.is_unspecified() => "localhost".into(),
        Ok(IpAddr::V6(address)) => format!("[{address}]"),
        _ => host.to_owned(),
    }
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
