//! For a host who starts the program with a double click, and types no flags.

use std::{
    env,
    path::{Path, PathBuf},
};

use serde_json::json;

use super::{ask, banner, daemon::Daemon, load_quietly, say, startup};
use crate::{
    config::{CONFIG_FILE, Config, Env, SettingsEdit},
    loopback,
    model::{FailureKind, Result, Text, failure, text},
    policy::token::Audience,
    store::Database,
};

/// The ports after the usual one that a first start tries.
const SPARE_PORTS: u16 = 9;

/// The folder for settings and data where none is named. A double click's own folder is often Downloads,
/// or a temporary one inside a zip. So it uses the user's own, and later commands find it there.
pub fn data_folder(is_double_clicked: bool) -> PathBuf {
    let is_in_use =
        [CONFIG_FILE, Env::FILE, "data/mcbe-agent.db"].iter().any(|it| Path::new(it).exists());
    let own = env::var_os("LOCALAPPDATA").filter(|_| cfg!(windows) && !is_in_use);
    let own = own.map(|it| Path::new(&it).join("mcbe-agent"));
    own.filter(|it| is_double_clicked || it.is_dir()).unwrap_or_else(|| ".".into())
}

/// Returns whether a server must be started. If ours runs already, its dashboard is opened instead.
pub async fn find_a_port(dir: &Path) -> Result<bool> {
    let config = load_quietly(dir, &json!({}))?;
    let Some(taken) =
        startup::bind(&config).await.err().filter(|it| it.kind == FailureKind::Conflict)
    else {
        return Ok(true);
    };
    let (host, port) = (&config.settings.server.host, config.settings.server.port);
    if Daemon::at(&startup::local_url(&config), config.settings.auth.api_token.clone())?
        .check()
        .await
        .is_ok()
    {
        let database = Database::open(&config).await?;
        let opened = open_dashboard(&config, &database, port).await;
        database.close().await;
        return opened.map(|()| false);
    }
    // A port that the host has chosen, or has typed into a game before, is not changed behind their back.
    if dir.join(CONFIG_FILE).exists() {
        return Err(taken);
    }
    for spare in (1..=SPARE_PORTS).filter_map(|it| port.checked_add(it)) {
        if startup::listen(host, spare).await.is_ok() {
            return SettingsEdit::default().set("server.port", spare).save(&config).map(|()| true);
        }
    }
    Err(taken)
}

/// Where there is no browser, the banner's link remains.
pub async fn open_dashboard(config: &Config, database: &Database, port: u16) -> Result<()> {
    let base = banner::dashboard_base(config, port);
    let link = banner::page_link(config, database, Audience::Dashboard, &base, true).await?;
    // The error would quote the link, which logs in.
    open::that_detached(link).map_err(|_| failure!(Setup, "no-browser"))
}

/// For `doctor`, once the block has been found.
pub async fn offer_loopback_cure() -> Result<Text> {
    if !ask::confirm(&text!("loopback-blocked").and(text!("ask-loopback"))) {
        return Err(failure!(Setup, "loopback-blocked").and(text!("loopback-how")));
    }
    say(text!("loopback-consent"));
    loopback::lift_block().await.map(|()| text!("loopback-lifted"))
}
