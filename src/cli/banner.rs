//! How to reach the server. Its secrets go only to a terminal, or to whoever asks with `show-login`.

use std::{
    io::{self, IsTerminal},
    net::{IpAddr, SocketAddr, UdpSocket},
    path::Path,
};

use super::{
    caution, help, load_quietly, reveal, say, setup,
    startup::{address_settings, local_name, local_url_at},
};
use crate::{
    agent::Agent,
    config::{Config, Secret},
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

/// What follows `/wsserver`: on this machine, and then on the LAN if it is open to that.
pub fn addresses(config: &Config, port: u16, secret: Option<&Secret>) -> Vec<String> {
    let server = &config.settings.server;
    let path = secret.map(|it| format!("/{}", it.expose_in_path())).unwrap_or_default();
    let lan = server.is_on_all_interfaces().then(lan_address).flatten().map(|it| it.to_string());
    let hosts = [local_name(&server.host)].into_iter().chain(lan);
    hosts.map(|host| format!("{host}:{port}{path}")).collect()
}

/// In dev mode none is needed.
pub fn password(config: &Config) -> Option<&Secret> {
    config.settings.auth.default_password.as_ref().filter(|_| !config.settings.dev_mode)
}

pub fn show_banner(agent: &Agent, port: u16) {
    let (config, provider) = (&agent.config, agent.providers.chosen(None));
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

fn dashboard_base(config: &Config, port: u16) -> String {
    local_url_at(config, port) + "/dashboard"
}

pub async fn show_dashboard(agent: &Agent, address: SocketAddr) {
    let (config, is_terminal) = (&agent.config, io::stdout().is_terminal());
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

/// Connecting a UDP socket sends nothing: it only asks which interface leads out.
fn lan_address() -> Option<IpAddr> {
    let socket = UdpSocket::bind("0.0.0.0:0").ok()?;
    socket.connect("192.0.2.1:9").ok()?;
    socket.local_addr().ok().map(|address| address.ip())
}
