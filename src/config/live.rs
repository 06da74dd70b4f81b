//! The settings of a running process, and how a new reading of the files becomes them.

use std::{fmt, fs, path::Path, sync::Arc, time::SystemTime};

use serde_json::Value;
use tokio::sync::watch;

use super::{
    API_TOKEN_VARIABLE, CONFIG_FILE, Config, Env, PASSWORD_VARIABLE, SIGNING_KEY_VARIABLE,
    read_text,
};
use crate::model::{Result, Text, failure};

/// What a process has opened, bound or started by. A change to these waits for a restart.
const NEED_A_RESTART: &[&str] = &[
    "server",
    "dev_mode",
    "storage.url",
    "broker",
    "logging",
    "queue",
    "mcp",
    "addon",
    "adapters.host",
    "adapters.port",
    "apps.host",
    "apps.port",
    "tools.dir",
    "minecraft.commands",
    "agent.agent_trace_enabled",
    "agent.agent_trace_include_content",
    "agent.agent_trace_path",
    "agent.agent_trace_max_records",
    "agent.runtime_harness.enabled",
    "agent.runtime_harness.mcp_tool_allowlist",
    "agent.runtime_harness.audit_enabled",
    "agent.runtime_harness.audit_path",
    "agent.runtime_harness.audit_max_records",
];

/// A handle on the settings in force. Work that must see one set throughout keeps what `now` gave it.
#[derive(Clone)]
pub struct LiveConfig(watch::Sender<Arc<Config>>);

impl LiveConfig {
    pub fn new(config: impl Into<Arc<Config>>) -> Self {
        Self(watch::Sender::new(config.into()))
    }

    pub fn now(&self) -> Arc<Config> {
        self.0.borrow().clone()
    }

    pub fn replace(&self, config: Arc<Config>) {
        self.0.send_replace(config);
    }

    pub fn changes(&self) -> watch::Receiver<Arc<Config>> {
        self.0.subscribe()
    }
}

/// The time and length of `config.json` and `.env`, by which a change shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct FileStamps([Option<(SystemTime, u64)>; 2]);

impl FileStamps {
    pub fn of(dir: &Path) -> Self {
        Self([CONFIG_FILE, Env::FILE].map(|name| {
            let file = fs::metadata(dir.join(name)).ok()?;
            Some((file.modified().ok()?, file.len()))
        }))
    }
}

/// What a config was made from, as far as making the next one needs it.
#[derive(Default)]
pub struct Origin {
    /// Of a first reading. Whoever reloads keeps its own.
    pub stamps: FileStamps,
    pub(super) flags: Value,
    pub(super) has_document: bool,
    pub(super) unknown_keys: Vec<String>,
    /// That some changes in the files wait for a restart.
    pub restart_notice: Option<Text>,
    /// The value of each of `NEED_A_RESTART`.
    pub(super) fixed: Vec<Option<Value>>,
}

/// It holds secrets.
impl fmt::Debug for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Origin")
    }
}

pub(super) fn fixed_values(settings: &Value) -> Vec<Option<Value>> {
    let at = |path: &&str| path.split('.').try_fold(settings, |it, key| it.get(key)).cloned();
    NEED_A_RESTART.iter().map(at).collect()
}

/// Puts back what cannot change, and returns the paths at which that was needed.
pub(super) fn restore_fixed(settings: &mut Value, running: &Origin) -> Vec<&'static str> {
    let values = NEED_A_RESTART.iter().zip(fixed_values(settings)).zip(&running.fixed);
    let mut changed = Vec::new();
    for ((&path, _), old) in values.filter(|((_, new), old)| new != *old) {
        let mut keys = path.split('.');
        let last = keys.next_back().unwrap_or_default();
        let parent = keys.fold(&mut *settings, |it, key| &mut it[key]);
        match old {
            Some(old) => parent[last] = old.clone(),
            None => _ = parent.as_object_mut().map(|it| it.remove(last)),
        }
        changed.push(path);
    }
    changed
}

impl Config {
    /// What the files say now, for the process that runs on this config.
    pub fn reloaded(&self) -> Result<Self> {
        let source = read_text(&self.dir.join(CONFIG_FILE))?;
        self.followed_by(source.as_deref(), &Env::load(&self.dir)?)
    }

    /// As `reloaded`, from contents that need not be saved yet.
    pub(super) fn followed_by(&self, source: Option<&str>, env: &Env) -> Result<Self> {
        let next = Self::parse(&self.dir, source, env, &self.origin.flags, Some(&self.origin))?;
        // Some editors empty a file before they write it. The defaults would lift the host's own limits.
        if self.origin.has_document && !next.origin.has_document {
            return Err(failure!(Setup, "reload-emptied"));
        }
        // A misspelt key would put a default in place of what the host had set.
        if let Some(path) =
            next.origin.unknown_keys.iter().find(|it| !self.origin.unknown_keys.contains(it))
        {
            return Err(failure!(Setup, "reload-unknown-key", path = path));
        }
        let (old, new) = (&self.settings.auth, &next.settings.auth);
        let secrets = [
            (PASSWORD_VARIABLE, &old.default_password, &new.default_password),
            (SIGNING_KEY_VARIABLE, &old.jwt_secret, &new.jwt_secret),
            (API_TOKEN_VARIABLE, &old.api_token, &new.api_token),
        ];
        match secrets.iter().find(|(_, old, new)| old.is_some() && new.is_none()) {
            Some((name, ..)) => Err(failure!(Setup, "reload-lost-secret", name = name)),
            None => Ok(next),
        }
    }
}
