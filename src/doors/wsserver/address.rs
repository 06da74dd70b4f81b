//! What a host types after `/wsserver`.

use crate::{
    config::{Config, Secret},
    net,
};

/// On this machine, and then on the LAN if it is open to that.
pub fn addresses(config: &Config, port: u16, secret: Option<&Secret>) -> Vec<String> {
    let server = &config.settings.server;
    let path = secret.map(|it| format!("/{}", it.expose_in_path())).unwrap_or_default();
    let lan =
        server.is_on_all_interfaces().then(net::lan_address).flatten().map(|it| it.to_string());
    let hosts = [net::local_name(&server.host)].into_iter().chain(lan);
    hosts.map(|host| format!("{host}:{port}{path}")).collect()
}

/// In dev mode none is needed.
pub fn password(config: &Config) -> Option<&Secret> {
    config.settings.auth.default_password.as_ref().filter(|_| !config.settings.dev_mode)
}
