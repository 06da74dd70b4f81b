//! `apps` and `workspace`: the HTTP apps, and the variables of Dev Agent and AIPlayer.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};
use smart_default::SmartDefault;

use super::{Env, Seconds, Secret};
use crate::model::DEV_APP;

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct AppSettings {
    /// With either of these two, the HTTP routes get a second listener.
    pub host: Option<String>,
    pub port: Option<u16>,
    /// Where `chat` and `mcp serve` find the daemon, if not at `server`.
    pub url: Option<String>,
    #[default(DEV_APP.into())]
    pub mcp_app: String,
    #[default("codebuddy")]
    pub user: String,
    #[default(true)]
    pub auto_create_session: bool,
    #[default(20)]
    pub compaction_interval: usize,
    #[default(2)]
    pub compaction_overlap: usize,
    #[default(50_000)]
    pub compaction_token_threshold: u64,
    #[default(2)]
    pub compaction_spared_turns: usize,
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct WorkspaceSettings {
    pub dir: Option<PathBuf>,
    #[default(Seconds::of(1800.0))]
    pub run_timeout: Seconds,
    pub web_search: bool,
    pub web_fetch: bool,
    pub tavily_api_key: Option<Secret>,
    #[default("https://api.tavily.com/search")]
    pub tavily_url: String,
}

const VARIABLES: &[(&str, &[&str])] = &[
    ("API_SERVER_HOST", &["apps", "host"]),
    ("API_SERVER_PORT", &["apps", "port"]),
    ("DEV_AGENT_API_URL", &["apps", "url"]),
    ("DEV_AGENT_APP_NAME", &["apps", "mcp_app"]),
    ("DEV_AGENT_USER_ID", &["apps", "user"]),
    ("AGENT_WORKSPACE_DIR", &["workspace", "dir"]),
    ("TAVILY_API_KEY", &["workspace", "tavily_api_key"]),
];
const AIPLAYER: [(&str, &str); 3] =
    [("OpenAI_API_KEY", "api_key"), ("MODEL_BASE_URL", "base_url"), ("LLM_MODEL", "model")];
const VLLM: [(&str, &str); 3] =
    [("VLLM_API_BASE", "base_url"), ("VLLM_MODEL", "model"), ("VLLM_API_KEY", "api_key")];

/// The settings that variables give. `config.json` wins over them.
pub(super) fn from_variables(env: &Env) -> Value {
    let mut settings = json!({});
    for (name, path) in VARIABLES {
        if let Some(value) = env.get(name) {
            *path.iter().fold(&mut settings, |settings, key| &mut settings[key]) = value.into();
        }
    }
    let provider = |names: [(&str, &str); 3]| -> Option<Value> {
        env.get(names[0].0)?;
        Some(names.iter().filter_map(|&(name, key)| Some((key, env.get(name)?))).collect())
    };
    if let Some(vllm) = provider(VLLM) {
        settings["providers"] = json!({"default": "vllm", "vllm": vllm});
    } else if let Some(mut own) = provider(AIPLAYER) {
        if let Some(temperature) = env.get("LLM_TEMPERATURE").and_then(|it| it.parse::<f64>().ok())
        {
            own["extra_body"] = json!({"temperature": temperature});
        }
        let name = if own["base_url"].is_null() { "openai" } else { "aiplayer" };
        settings["providers"] = json!({"default": name, name: own});
    }
    settings
}
