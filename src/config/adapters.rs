//! `adapters`: the listener for plugins that speak Alice's protocol.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;
use smart_default::SmartDefault;

use super::{Permissions, Secret};

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct AdapterSettings {
    /// With none, nothing listens.
    pub port: Option<u16>,
    #[default("127.0.0.1")]
    pub host: String,
    pub token: Option<Secret>,
    /// Alice's adapters invent their tokens, and write them to such files.
    pub instance_files: Vec<PathBuf>,
    /// Of every adapter that is not under `named`.
    pub permissions: Permissions,
    pub named: BTreeMap<String, NamedAdapter>,
}

#[derive(Debug, Deserialize)]
pub struct NamedAdapter {
    pub token: Secret,
    #[serde(default)]
    pub permissions: Permissions,
}

impl AdapterSettings {
    pub fn tokens(&self) -> impl Iterator<Item = &Secret> {
        self.token.iter().chain(self.named.values().map(|it| &it.token))
    }
}
