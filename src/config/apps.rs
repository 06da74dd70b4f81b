//! `apps` and `workspace`: the HTTP apps, and the variables of Dev Agent and AIPlayer.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};
use smart_default::SmartDefault;

use super::{Env, Seconds, Secret, put};
use crate::model::DEV_APP;

/// The `apps` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct AppSettings {
    /// The address of a second listener, for HTTP alone. With only `port`, `127.0.0.1`.
    pub host: Option<String>,
    /// Its port. With only `host`, 8001.
    pub port: Option<u16>,
    /// Where `chat` and `mcp serve` find the server, if not at `server`.
    pub url: Option<String>,
    /// The app behind `run_dev_agent`.
    #[default(DEV_APP.into())]
    pub mcp_app: String,
    /// The user of MCP and `chat`.
    #[default("codebuddy")]
    pub user: String,
    /// Let `/run` create an unknown session.
    #[default(true)]
    pub auto_create_session: bool,
    /// New turns that bring a summary.
    #[default(20)]
    pub compaction_interval: usize,
    /// The newest turns, which then stay whole.
    #[default(2)]
    pub compaction_overlap: usize,
    /// Tokens of history that bring a summary sooner.
    #[default(50_000)]
    pub compaction_token_threshold: u64,
    /// Turns that stay whole in that case.
    #[default(2)]
    pub compaction_spared_turns: usize,
}

/// The `workspace` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct WorkspaceSettings {
    /// The folder of `dev_agent`, which exists only with one.
    pub dir: Option<PathBuf>,
    /// Time for one of its questions.
    #[default(Seconds::of(1800.0))]
    pub run_timeout: Seconds,
    /// Offer it `web_search`.
    pub web_search: bool,
    /// Offer it `web_fetch`.
    pub web_fetch: bool,
    /// The key for `web_search`.
    pub tavily_api_key: Option<Secret>,
    /// The search's address.
    #[default("https://api.tavily.com/search")]
    pub tavily_url: String,
}

/// The variables of the HTTP apps.
const VARIABLES: &[(&str, &str)] = &[
    ("API_SERVER_HOST", "apps.host"),
    ("API_SERVER_PORT", "apps.port"),
    ("DEV_AGENT_API_URL", "apps.url"),
    ("DEV_AGENT_APP_NAME", "apps.mcp_app"),
    ("DEV_AGENT_USER_ID", "apps.user"),
    ("AGENT_WORKSPACE_DIR", "workspace.dir"),
    ("TAVILY_API_KEY", "workspace.tavily_api_key"),
];
/// AIPlayer's variables. The first sets up the default provider, and `LLM_TEMPERATURE` counts too.
const AIPLAYER: [(&str, &str); 3] =
    [("OpenAI_API_KEY", "api_key"), ("MODEL_BASE_URL", "base_url"), ("LLM_MODEL", "model")];
/// The variables of a default provider called `vllm`, which the first sets up.
const VLLM: [(&str, &str); 3] =
    [("VLLM_API_BASE", "base_url"), ("VLLM_MODEL", "model"), ("VLLM_API_KEY", "api_key")];

/// The settings that variables give. `config.json` wins over them.
pub(super) fn from_variables(env: &Env) -> Value {
    let mut settings = json!({});
    for (name, path) in VARIABLES {
        if let Some(value) = env.get(name) {
            put(&mut settings, path, value);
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
