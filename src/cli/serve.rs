//! `serve`: the first run, and the daemon until it is told to stop.

use std::path::Path;

use serde_json::Value;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::{
    banner, caution, desktop, help, load_quietly, say, setup, show_warnings,
    startup::{self, RAW_LOGS, bind, listen, shutdown_signal, warm_up},
};
use crate::{
    app,
    broker::Membership,
    config::{Config, LogLevel},
    doors::{self, http},
    loopback,
    model::{Result, failure, text},
    observe,
};

/// The flags of `serve`.
#[derive(clap::Args)]
pub struct Flags {
    #[arg(long, help = help("cli-host"))]
    host: Option<String>,
    #[arg(long, help = help("cli-port"))]
    port: Option<u16>,
    #[arg(long, value_parser = log_level, help = "DEBUG | INFO | WARNING | ERROR")]
    log_level: Option<String>,
    #[arg(long, help = help("cli-dev"))]
    dev: bool,
    #[arg(long, default_value = "all", help = help("cli-role"))]
    role: ProcessRole,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ProcessRole {
    Gateway,
    Worker,
    All,
}

impl ProcessRole {
    fn check(self, config: &Config) -> Result<()> {
        let is_possible = self == Self::All || config.settings.broker.url.is_some();
        is_possible.then_some(()).ok_or_else(|| failure!(Setup, "role-needs-broker"))
    }
}

fn log_level(name: &str) -> Result<String, &'static str> {
    LogLevel::try_from(name.to_owned()).map(|_| name.to_owned())
}

impl Flags {
    fn as_settings(&self) -> Value {
        let mut settings = startup::address_settings(self.host.as_deref(), self.port);
        if let Some(level) = &self.log_level {
            settings["logging"]["level"] = level.as_str().into();
        }
        if self.dev {
            settings["dev_mode"] = true.into();
        }
        settings
    }
}

pub async fn serve(dir: &Path, flags: Flags, is_double_clicked: bool) -> Result<()> {
    if flags.role == ProcessRole::Worker {
        return work(dir, flags).await;
    }
    let (role, flags) = (flags.role, flags.as_settings());
    if is_double_clicked && !desktop::find_a_port(dir).await? {
        return Ok(());
    }
    let wants_browser = is_double_clicked
        || startup::offer_a_model(dir, &flags, text!("ask-provider-or-browser")).await?;
    let config = load_quietly(dir, &flags)?;
    role.check(&config)?;
    let config = setup::with_secrets(config, &flags)?;
    show_warnings(&config);
    let tls = http::Tls::load(&config)?;
    let _logging = observe::start_logging(&config, true, RAW_LOGS);
    let (signal, shutdown) = (shutdown_signal(), CancellationToken::new());
    let agent = app::start_agent(config, None).await?;
    let Membership { broker, drain } =
        app::start_broker(&agent, role != ProcessRole::Gateway).await?;
    let (backend, drained) = (app::backend(agent, broker)?, shutdown.clone());
    tokio::spawn(async move {
        signal.cancelled().await;
        // A second Ctrl-C does not wait.
        shutdown_signal().run_until_cancelled(drain).await;
        drained.cancel();
    });
    let config = &backend.agent.config.now();
    let (listener, address) = bind(config).await?;
    let second = bind_for_apps(config).await?;
    doors::open_all(&backend, &shutdown).await?;
    banner::show_banner(&backend.agent, address.port());
    banner::show_dashboard(&backend.agent, address).await;
    if is_double_clicked {
        say(text!(
            "banner-folder",
            path = std::path::absolute(dir).unwrap_or(dir.into()).display()
        ));
    }
    if wants_browser {
        desktop::open_dashboard(config, &backend.agent.store.database, address.port())
            .await
            .unwrap_or_else(caution);
    }
    tokio::spawn(async {
        if loopback::is_blocked().await {
            caution(text!("loopback-blocked").and(text!("loopback-how")));
        }
    });
    tracing::info!(%address, "listening");
    tokio::spawn(warm_up(backend.agent.clone()));
    let ports = http::Ports { main: Some(listener), second, tls };
    http::serve(ports, backend.clone(), shutdown).await?;
    tracing::info!("{}", text!("server-stopped"));
    Ok(())
}

async fn work(dir: &Path, flags: Flags) -> Result<()> {
    let config = load_quietly(dir, &flags.as_settings()).inspect(show_warnings)?;
    flags.role.check(&config)?;
    let _logging = observe::start_logging(&config, true, RAW_LOGS);
    let (signal, agent) = (shutdown_signal(), app::start_agent(config, None).await?);
    let Membership { broker, drain } = app::start_broker(&agent, true).await?;
    if flags.port.is_some() {
        let (listener, address) = bind(&agent.config.now()).await?;
        tracing::info!(%address, "listening");
        tokio::spawn(http::serve_health(listener, agent.clone(), broker));
    }
    let turns = agent.config.now().settings.queue.llm_worker_count;
    say(text!("worker-ready", version = env!("CARGO_PKG_VERSION"), turns = turns));
    tokio::spawn(warm_up(agent.clone()));
    signal.cancelled().await;
    shutdown_signal().run_until_cancelled(drain).await;
    agent.store.close().await?;
    tracing::info!("{}", text!("server-stopped"));
    Ok(())
}

async fn bind_for_apps(config: &Config) -> Result<Option<TcpListener>> {
    let apps = &config.settings.apps;
    if apps.host.is_none() && apps.port.is_none() {
        return Ok(None);
    }
    let (host, port) = (apps.host.as_deref().unwrap_or("127.0.0.1"), apps.port.unwrap_or(8001));
    let (listener, address) = listen(host, port).await?;
    tracing::info!(%address, "listening for HTTP");
    Ok(Some(listener))
}
