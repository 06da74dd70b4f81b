//! `adapters`: the listener for plugins that speak Alice's protocol.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;
use smart_default::SmartDefault;

use super::{Permissions, Secret};

/// The `adapters` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct AdapterSettings {
    /// Where adapters connect. With none, nothing listens.
    pub port: Option<u16>,
    /// The address of that port, which has no TLS.
    #[default("127.0.0.1")]
    pub host: String,
    /// A token that adapters share.
    pub token: Option<Secret>,
    /// JSON files whose `auth.token` is a shared token too.
    pub instance_files: Vec<PathBuf>,
    /// The roles in worlds with a shared token.
    pub permissions: Permissions,
    pub named: BTreeMap<String, NamedAdapter>,
}

/// An adapter with a token of its own.
#[derive(Debug, Deserialize)]
pub struct NamedAdapter {
    /// One adapter's own token.
    pub token: Secret,
    /// The roles in its world.
    #[serde(default)]
    pub permissions: Permissions,
}

impl AdapterSettings {
    pub fn tokens(&self) -> impl Iterator<Item = &Secret> {
        self.token.iter().chain(self.named.values().map(|it| &it.token))
    }
}
