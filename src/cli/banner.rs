//! How to reach the server. Its secrets go only to a terminal, or to whoever asks with `show-login`.

use std::{
    io::{self, IsTerminal},
    net::SocketAddr,
    path::Path,
};

use super::{
    caution, help, load_quietly, reveal, say, setup,
    startup::{address_settings, local_url_at},
};
use crate::{
    agent::Agent,
    config::Config,
    doors::wsserver::address::{addresses, password},
    model::{Result, text},
    net,
    policy::token::{self, Audience},
    store::Database,
};

/// The `--host` and `--port` that the server was started with, for a verb that prints its address.
#[derive(clap::Args)]
pub struct AddressFlags {
    #[arg(long, help = help("cli-host-given"))]
    host: Option<String>,
    #[arg(long, help = help("cli-port-given"))]
    port: Option<u16>,
}

impl AddressFlags {
    pub fn load(&self, dir: &Path) -> Result<Config> {
        let flags = address_settings(self.host.as_deref(), self.port);
        setup::with_secrets(load_quietly(dir, &flags)?, &flags)
    }
}

pub fn show_banner(agent: &Agent, port: u16) {
    let (config, provider) = (&agent.config.now(), agent.providers().chosen(None).clone());
    let (version, name) = (env!("CARGO_PKG_VERSION"), &provider.endpoint.name);
    say(text!("banner", version = version, provider = name, model = provider.model()));
    match password(config) {
        Some(_) if !io::stdout().is_terminal() => {
            let placeholder = text!("banner-password");
            let bare = addresses(config, port, None);
            show_lines(bare.iter().map(|it| format!("{it}/{placeholder}")));
        }
        password => show_lines(addresses(config, port, password)),
    }
    if config.settings.server.tls.is_some() {
        say(text!("banner-tls", port = port));
    }
    say(text!("banner-end"));
    if config.settings.dev_mode {
        let is_open = !net::is_loopback(&config.settings.server.host);
        caution(if is_open { text!("dev-mode") } else { text!("dev-mode-local") });
    } else {
        say(text!("banner-invite"));
    }
}

fn show_lines(addresses: impl IntoIterator<Item = String>) {
    for (line, place) in addresses.into_iter().zip([text!("banner-here"), text!("banner-lan")]) {
        reveal(format!("     /wsserver {line}   {place}"));
    }
}

/// The address of a page. It logs in once, if it `has_code`.
pub async fn page_link(
    config: &Config,
    database: &Database,
    page: Audience,
    base: &str,
    has_code: bool,
) -> Result<String> {
    if !has_code {
        return Ok(format!("{base}/"));
    }
    let code = token::new_link(&config.settings.auth, page, database).await?;
    Ok(format!("{base}/login?code={code}"))
}

pub fn dashboard_base(config: &Config, port: u16) -> String {
    local_url_at(config, port) + "/dashboard"
}

pub async fn show_dashboard(agent: &Agent, address: SocketAddr) {
    let (config, is_terminal) = (&agent.config.now(), io::stdout().is_terminal());
    let base = dashboard_base(config, address.port());
    match page_link(config, &agent.store.database, Audience::Dashboard, &base, is_terminal).await {
        Ok(url) if is_terminal => reveal(text!("banner-dashboard", url = url)),
        Ok(url) => say(text!("banner-no-secrets", url = url)),
        Err(reason) => caution(reason),
    }
}

pub async fn show_login(dir: &Path, flags: AddressFlags) -> Result<()> {
    let config = flags.load(dir)?;
    let port = config.settings.server.port;
    show_lines(addresses(&config, port, password(&config)));
    config.settings.server.tls.iter().for_each(|_| say(text!("banner-tls", port = port)));
    let database = Database::open(&config).await?;
    let base = dashboard_base(&config, port);
    let url = page_link(&config, &database, Audience::Dashboard, &base, true).await;
    database.close().await;
    reveal(text!("banner-dashboard", url = url?));
    Ok(())
}
