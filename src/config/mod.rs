//! Settings: `config.json`, `.env` and the process environment.

mod adapters;
mod addon;
mod apps;
mod commands;
mod editing;
mod env;
mod file;
mod live;
mod mcp;
mod permissions;
mod presets;
mod providers;
mod python_env;
mod redactor;
mod secret;
mod settings;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use figment::{Figment, providers::Serialized};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::model::{Failure, Result, Text, WorldId, failure, text};

pub use adapters::AdapterSettings;
pub use addon::{AddonSettings, Dialect};
pub use apps::{AppSettings, WorkspaceSettings};
pub use commands::CommandEntry;
pub use editing::{ModelChoice, SettingsEdit};
pub use env::{Env, names_a_secret};
pub use file::{
    create_private, cst_input, parse_json, read_json, read_text, unreadable, unwritable,
    write_private,
};
use live::Origin;
pub use live::{FileStamps, LiveConfig};
pub use mcp::{McpServer, McpSettings, McpTransport};
pub use permissions::{LimitSettings, PLAY_WORLD, Permissions, Price};
pub use presets::{PRESETS, Vendor};
pub use providers::Endpoint;
pub use redactor::Redactor;
pub use secret::Secret;
pub use settings::*;

pub const CONFIG_FILE: &str = "config.json";
pub const PASSWORD_VARIABLE: &str = "WEBSOCKET_PASSWORD";
pub const API_TOKEN_VARIABLE: &str = "API_TOKEN";
pub const SIGNING_KEY_VARIABLE: &str = "SECRET_KEY";

/// Keys of the Python server that load without a warning and change nothing here.
const WITHOUT_EFFECT: &[&str] = &[
    "storage.tokens_file",
    "agent.count_tokens_before_request",
    "agent.dedup_external_messages",
    "agent.pydantic_ai_instrumentation",
    "agent.runtime_harness.schema_enabled",
    "agent.runtime_harness.tool_policy_version",
    "agent.worker_poll_timeout",
    "websocket.ping_timeout",
];

/// The settings, with everything that follows from them and from the environment.
#[derive(Debug)]
pub struct Config {
    pub dir: PathBuf,
    pub settings: Settings,
    pub endpoints: Vec<Endpoint>,
    pub default_provider: String,
    pub redactor: Redactor,
    pub dialects: [Dialect; 3],
    pub warnings: Vec<Text>,
    pub passwords: Passwords,
    pub origin: Origin,
}

/// By its digest, the world that each password opens. The default password opens none in particular.
type Passwords = HashMap<[u8; 32], Option<WorldId>>;

/// A password of the settings that a game has given.
#[derive(Clone, Debug)]
pub struct PasswordLogin {
    digest: [u8; 32],
    /// The world whose own key it is.
    pub world: Option<WorldId>,
}

impl Config {
    /// Reads the files in `dir`, none of which has to exist. `flags` win over them.
    pub fn load(dir: &Path, flags: &Value) -> Result<Self> {
        let stamps = FileStamps::of(dir);
        let source = read_text(&dir.join(CONFIG_FILE))?;
        let mut config = Self::parse(dir, source.as_deref(), &Env::load(dir)?, flags, None)?;
        config.origin.stamps = stamps;
        Ok(config)
    }

    /// `running` is given if the config is for a process that has started already.
    fn parse(
        dir: &Path,
        source: Option<&str>,
        env: &Env,
        flags: &Value,
        running: Option<&Origin>,
    ) -> Result<Self> {
        let document: Value = file::parse_json(&dir.join(CONFIG_FILE), source.unwrap_or("{}"))?;
        let is_emptied = document.is_null();
        let mut config = Self::resolve(dir, document, env, flags, running)?;
        config.origin.has_document = source.is_some() && !is_emptied;
        let repeated = file::repeated_keys(source.unwrap_or_default()).into_iter();
        config.warnings.extend(repeated.map(|it| text!("config-repeated-key", path = it)));
        config.warnings.extend(is_emptied.then(|| text!("config-empty")));
        Ok(config)
    }

    fn resolve(
        dir: &Path,
        mut document: Value,
        env: &Env,
        flags: &Value,
        running: Option<&Origin>,
    ) -> Result<Self> {
        match document {
            Value::Null => document = Value::Object(Default::default()),
            Value::Object(_) => env.expand(&mut document, "")?,
            _ => return Err(failure!(Setup, "config-not-object")),
        }
        mcp::unwrap_servers(&mut document);
        let (older, moved) = python_env::read(env, &document);
        let mut merged: Value = Figment::from(Serialized::defaults(older))
            .merge(Serialized::defaults(apps::from_variables(env)))
            .merge(Serialized::defaults(document))
            .merge(Serialized::defaults(flags))
            .extract()
            .map_err(wrong_value)?;
        let Some(running) = running else {
            return Self::of_merged(dir, &merged, env, flags, moved);
        };
        // A mistake in what waits for a restart is told now, and not when that fails.
        let mut config = Self::of_merged(dir, &merged, env, flags, moved.clone())?;
        let waiting = live::restore_fixed(&mut merged, running);
        if !waiting.is_empty() {
            config = Self::of_merged(dir, &merged, env, flags, moved)?;
            config.origin.restart_notice =
                Some(text!("reload-needs-restart", paths = waiting.join(", ")));
        }
        Ok(config)
    }

    /// `moved` are the warnings about the Python server's variables.
    fn of_merged(
        dir: &Path,
        merged: &Value,
        env: &Env,
        flags: &Value,
        moved: impl IntoIterator<Item = Text>,
    ) -> Result<Self> {
        let ParsedSettings { mut settings, mut unknown } =
            Figment::from(Serialized::defaults(merged)).extract_lossy().map_err(wrong_value)?;
        unknown.retain(|path| !WITHOUT_EFFECT.contains(&path.as_str()) && path != "$schema");
        let mut warnings: Vec<Text> = unknown
            .iter()
            .map(|path| text!("config-unknown-key", path = path))
            .chain(env.warnings.iter().cloned())
            .chain(moved)
            .collect();

        check_paths(&settings)?;
        // Every `config.json` from `init` says "all interfaces", so only the flag means it.
        if settings.dev_mode
            && settings.server.is_on_all_interfaces()
            && flags["server"]["host"].is_null()
        {
            settings.server.host = "127.0.0.1".into();
        }
        settings.broker.url.take_if(|url| url.trim().is_empty());
        let auth = &mut settings.auth;
        auth.default_password = auth.default_password.take().or(env.secret(PASSWORD_VARIABLE));
        auth.jwt_secret = auth.jwt_secret.take().or(env.secret(SIGNING_KEY_VARIABLE));
        auth.api_token = auth.api_token.take().or(env.secret(API_TOKEN_VARIABLE));
        let passwords = checked_passwords(&settings, &mut warnings)?;

        let endpoints = settings.providers.endpoints(env, &mut warnings)?;
        let default_provider = settings.providers.default_among(&endpoints)?;
        let secrets = secrets(&settings, &endpoints).chain(env.secrets_in_file());
        let redactor = Redactor::new(secrets)
            .map_err(|error| failure!(Internal, "verbatim", words = error))?;
        Ok(Self {
            dir: dir.to_owned(),
            dialects: settings.addon.dialects(),
            settings,
            endpoints,
            default_provider,
            redactor,
            warnings,
            passwords,
            origin: Origin {
                flags: flags.clone(),
                unknown_keys: unknown,
                fixed: live::fixed_values(merged),
                ..Origin::default()
            },
        })
    }

    /// The default is Ollama only because nothing else is set up.
    pub fn has_no_model(&self) -> bool {
        let default = self.endpoints.iter().find(|it| it.name == self.default_provider);
        default.is_some_and(|it| it.vendor == Vendor::Ollama && it.model.is_none())
    }

    /// Whether that password still opens the same world.
    pub fn admits(&self, password: &PasswordLogin) -> bool {
        self.passwords.get(&password.digest) == Some(&password.world)
    }

    /// Only digests are compared, so the time taken tells nothing.
    pub fn login_by(&self, attempt: &str) -> Option<PasswordLogin> {
        let digest = Secret::digest(attempt);
        Some(PasswordLogin { digest, world: self.passwords.get(&digest)?.clone() })
    }

    /// Whether it is the name of a fake player through whom an add-on answers.
    pub fn is_stand_in(&self, player: &str) -> bool {
        self.dialects.iter().any(|it| it.bridge_tool_player_name == player)
    }

    /// Where a path from the settings is: relative ones start at the folder of `config.json`.
    pub fn path(&self, setting: &Path) -> PathBuf {
        self.dir.join(setting)
    }
}

/// Writes `value` at a path such as `server.port`.
fn put(settings: &mut Value, path: &str, value: &str) {
    *path.split('.').fold(settings, |it, key| &mut it[key]) = value.into();
}

/// Every secret in the settings.
fn secrets<'a>(settings: &'a Settings, endpoints: &'a [Endpoint]) -> impl Iterator<Item = Secret> {
    let Settings { auth, workspace, worlds, mcp, adapters, broker, storage, .. } = settings;
    let own =
        [&auth.jwt_secret, &auth.api_token, &workspace.tavily_api_key, &auth.default_password];
    let keys = endpoints.iter().map(|it| &it.key).chain(own).flatten();
    let keys = keys.chain(worlds.values().map(|it| &it.key)).chain(mcp.secrets());
    let in_urls = broker.url.iter().chain([&storage.url]).filter_map(|url| Secret::in_url(url));
    keys.chain(adapters.tokens()).cloned().chain(in_urls)
}

/// JSON reads `"D:\tools\new"` as a path with a tab and a line break in it.
fn check_paths(settings: &Settings) -> Result<()> {
    let tls = settings.server.tls.as_ref();
    let paths = [
        ("tools.dir", &*settings.tools.dir),
        ("storage.url", Path::new(&settings.storage.url)),
        ("storage.conversations_dir", &settings.storage.conversations_dir),
        ("model_metadata.cache_path", &settings.model_metadata.cache_path),
        ("agent.agent_trace_path", &settings.agent.agent_trace_path),
        ("agent.runtime_harness.audit_path", &settings.agent.runtime_harness.audit_path),
        ("logging.log_dir", &settings.logging.log_dir),
        ("workspace.dir", settings.workspace.dir.as_deref().unwrap_or(Path::new(""))),
        ("server.tls.certificate", tls.map_or(Path::new(""), |it| &it.certificate)),
        ("server.tls.key", tls.map_or(Path::new(""), |it| &it.key)),
    ];
    let files =
        settings.adapters.instance_files.iter().map(|it| ("adapters.instance_files", &**it));
    let mut paths = paths.into_iter().chain(files);
    let garbled = paths.find(|(_, path)| path.to_string_lossy().contains(char::is_control));
    garbled.map_or(Ok(()), |(key, _)| Err(failure!(Setup, "config-garbled-path", path = key)))
}

/// The default password and the key of each world. Two that are the same would mix worlds up.
fn checked_passwords(settings: &Settings, warnings: &mut Vec<Text>) -> Result<Passwords> {
    let default = settings.auth.default_password.iter();
    let default = default.map(|it| ("auth.default_password".to_owned(), it, None));
    let keys = settings.worlds.iter().map(|(name, world)| {
        (format!("worlds.{name}.key"), &world.key, Some(WorldId::named(name)))
    });
    let mut passwords = Passwords::new();
    for (path, password, world) in default.chain(keys) {
        if password.is_blank() {
            return Err(failure!(Setup, "config-blank", path = path));
        }
        if passwords.insert(Secret::digest(password.expose()), world).is_some() {
            return Err(failure!(Setup, "config-same-password", path = path));
        }
        if password.is_well_known() {
            warnings.push(text!("password-well-known", path = path));
        }
    }
    Ok(passwords)
}

/// The value itself is left out of the message, since it may be a misplaced secret.
fn wrong_value(error: figment::Error) -> Failure {
    use figment::error::Kind;
    let path = error.path.join(".");
    let expected = match error.kind {
        Kind::InvalidType(_, expected) | Kind::InvalidValue(_, expected) => expected,
        Kind::UnknownVariant(_, choices) => choices.join(" | "),
        other => other.to_string(),
    };
    let expected = match expected.as_str() {
        "u16" => text!("expected-port"),
        "u32" | "u64" | "usize" => text!("expected-count"),
        "a nonzero u32" | "a nonzero u64" | "a nonzero usize" => text!("expected-positive"),
        "f64" | Seconds::EXPECTED => text!("expected-number"),
        "a boolean" => text!("expected-switch"),
        "a string" | "path string" => text!("expected-string"),
        "a sequence" => text!("expected-list"),
        it if it == "a map" || it.starts_with("struct ") => text!("expected-object"),
        _ => text!("verbatim", words = expected),
    };
    wrong_setting(&path, expected)
}

pub fn wrong_setting(path: &str, expected: Text) -> Failure {
    failure!(Setup, "config-wrong-value", path = path).with("expected", expected)
}

/// The settings, and the paths of the keys that they have no place for.
struct ParsedSettings {
    settings: Settings,
    unknown: Vec<String>,
}

impl<'de> Deserialize<'de> for ParsedSettings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut unknown = Vec::new();
        let settings =
            serde_ignored::deserialize(deserializer, |path| unknown.push(path.to_string()))?;
        Ok(Self { settings, unknown })
    }
}

#[cfg(test)]
impl Config {
    pub fn of(document: Value) -> Self {
        Self::resolve(Path::new("."), document, &Env::default(), &serde_json::json!({}), None)
            .unwrap()
    }
}

#[cfg(test)]
mod tests;
