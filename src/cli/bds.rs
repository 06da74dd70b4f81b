//! `bds`: sets up a dedicated server, and runs it with the agent beside it.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Deserialize;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{ask, banner, caution, help, load, say, setup, show_warnings, startup};
use crate::{
    app,
    config::{Config, read_json, write_private},
    doors::{
        self,
        dedicated::{ConsoleKeys, console, setup::ServerFolder},
        http,
    },
    model::{Result, text},
    observe,
};

const LAST_RUN_FILE: &str = "data/bds.json";
/// For callers from outside to hear why their turns have ended, before their connections close.
const LAST_ANSWERS_TIME: Duration = Duration::from_millis(500);

/// The flags of `bds`.
#[derive(clap::Args)]
pub struct Flags {
    #[arg(help = help("cli-bds-folder"))]
    folder: PathBuf,
    #[arg(long, short, help = help("cli-bds-yes"))]
    yes: bool,
    #[arg(long, help = help("cli-bds-remove"))]
    remove: bool,
    #[arg(long, conflicts_with = "remove", help = help("cli-host"))]
    host: Option<String>,
    #[arg(long, conflicts_with = "remove", help = help("cli-port"))]
    port: Option<u16>,
}

/// The server that was run last, for `doctor`.
#[derive(Deserialize)]
pub struct LastRun {
    pub folder: PathBuf,
    /// Where its agent listened, if the port was free.
    pub url: Option<String>,
}

impl LastRun {
    pub fn read(config: &Config) -> Option<Self> {
        read_json(&config.path(LAST_RUN_FILE.as_ref())).ok()?
    }
}

pub async fn bds(dir: &Path, flags: Flags) -> Result<()> {
    if flags.remove {
        return remove(&load(dir)?, &flags.folder).await;
    }
    let settings = startup::address_settings(flags.host.as_deref(), flags.port);
    let folder = ServerFolder::open(&flags.folder)?;
    folder.program()?;
    let _lock = folder.lock().await?;
    let config =
        setup::with_secrets(startup::load_offering_a_key(dir, &settings).await?, &settings)?;
    show_warnings(&config);
    let tls = http::Tls::load(&config)?;

    let keys = ConsoleKeys::random();
    let allows_cheats = |has_declined: bool| match flags.yes {
        true => Some(true),
        false if has_declined => None,
        false => ask::yes_or_no(&text!("bds-ask-cheats")),
    };
    folder.install(&keys, allows_cheats)?.iter().for_each(say);

    let _logging = observe::start_logging(&config, true, startup::RAW_LOGS);
    let (signal, shutdown) = (startup::shutdown_signal(), CancellationToken::new());
    let agent = app::start_agent(config, None).await?;
    let membership = app::start_broker(&agent, true).await?;
    let backend = app::backend(agent, membership.broker)?;
    let config = &backend.agent.config.now();
    doors::open_all(&backend, &shutdown).await?;
    // Players need no port of ours, so the server runs even if that is taken.
    let mut ports = http::Ports { tls, ..Default::default() };
    let mut last_run = json!({"folder": folder.root.to_string_lossy()});
    match startup::bind(config).await {
        Ok((listener, address)) => {
            banner::show_dashboard(&backend.agent, address).await;
            tracing::info!(%address, "listening");
            ports.main = Some(listener);
            last_run["url"] = startup::local_url_at(config, address.port()).into();
        }
        Err(reason) => caution(reason),
    }
    write_private(&config.path(LAST_RUN_FILE.as_ref()), &last_run.to_string())?;
    tokio::spawn(startup::warm_up(backend.agent.clone()));

    let running = async {
        let outcome = console::run(&folder, keys, backend.clone(), signal).await;
        membership.drain.await;
        tokio::time::sleep(LAST_ANSWERS_TIME).await;
        shutdown.cancel();
        outcome
    };
    let (ran, saved) = tokio::join!(running, http::serve(ports, backend.clone(), shutdown.clone()));
    ran.and(saved)
}

async fn remove(config: &Config, path: &Path) -> Result<()> {
    let folder = ServerFolder::open(path)?;
    let _lock = folder.lock().await?;
    folder.remove()?.iter().for_each(say);
    if LastRun::read(config)
        .is_some_and(|it| same_file::is_same_file(it.folder, &folder.root).unwrap_or(false))
    {
        let _ = std::fs::remove_file(config.path(LAST_RUN_FILE.as_ref()));
    }
    Ok(())
}
