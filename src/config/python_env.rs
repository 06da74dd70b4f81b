//! The settings that the Python server read from `.env` before it had a `config.json`.

use figment::{Figment, providers::Serialized};
use serde_json::{Value, json};

use super::{Env, ParsedSettings, put};
use crate::model::{Text, text};

/// The Python server's variables, which count only in `.env`.
const HONOURED: &[(&str, &str)] = &[
    ("HOST", "server.host"),
    ("PORT", "server.port"),
    ("JWT_EXPIRATION", "auth.jwt_expiration"),
    ("DEFAULT_PROVIDER", "providers.default"),
    ("DEEPSEEK_MODEL", "providers.deepseek.model"),
    ("OPENAI_MODEL", "providers.openai.model"),
    ("ANTHROPIC_MODEL", "providers.anthropic.model"),
    ("OLLAMA_MODEL", "providers.ollama.model"),
    ("DEEPSEEK_BASE_URL", "providers.deepseek.base_url"),
    ("OPENAI_BASE_URL", "providers.openai.base_url"),
    ("OLLAMA_BASE_URL", "providers.ollama.base_url"),
    ("SYSTEM_PROMPT", "agent.system_prompt"),
    ("ENABLE_REASONING_OUTPUT", "agent.enable_reasoning_output"),
    ("MAX_HISTORY_TURNS", "agent.max_history_turns"),
    ("STREAM_SENTENCE_MODE", "agent.stream_sentence_mode"),
    ("TOOL_RESPONSE_VERBOSE", "agent.tool_response_verbose"),
    ("LLM_WARMUP_ENABLED", "agent.llm_warmup_enabled"),
    ("MCWIKI_BASE_URL", "agent.mcwiki_base_url"),
    ("DEDUP_EXTERNAL_MESSAGES", "agent.dedup_external_messages"),
    ("QUEUE_MAX_SIZE", "queue.max_size"),
    ("LLM_WORKER_COUNT", "queue.llm_worker_count"),
    ("CHUNK_SENTENCE_MODE", "flow_control.chunk_sentence_mode"),
    ("MAX_CHUNK_CONTENT_LENGTH", "flow_control.max_chunk_content_length"),
    ("LOG_LEVEL", "logging.level"),
    ("ENABLE_FILE_LOGGING", "logging.enable_file_logging"),
    ("ENABLE_WS_RAW_LOG", "logging.enable_ws_raw_log"),
    ("ENABLE_LLM_RAW_LOG", "logging.enable_llm_raw_log"),
];

/// Variables with no effect, since a forgotten line must not drop the login or start programs.
const IGNORED: &[(&str, &str)] = &[
    ("DEV_MODE", "dev_mode"),
    ("MCP_ENABLED", "mcp.enabled"),
    ("MCP_SERVERS", "mcp.servers"),
    ("MINECRAFT_COMMANDS", "minecraft.commands"),
];

/// The settings that they give, and a warning for each that has no effect. `document` wins over them.
pub(super) fn read(env: &Env, document: &Value) -> (Value, Vec<Text>) {
    let (mut settings, mut warnings) = (json!({}), Vec::new());
    let written = |path: &str| path.split('.').fold(document, |it, key| &it[key]);
    for &(name, path) in HONOURED.iter().chain(IGNORED) {
        let Some(value) = env.get_in_file(name) else { continue };
        let is_in_force = match written(path) {
            Value::Null if HONOURED.contains(&(name, path)) => {
                let mut alone = json!({});
                put(&mut alone, path, value);
                // It may be meant for another program, and must not stop the start.
                let is_usable = Figment::from(Serialized::defaults(alone))
                    .extract_lossy::<ParsedSettings>()
                    .is_ok();
                is_usable.then(|| put(&mut settings, path, value)).is_some()
            }
            Value::Null => value.eq_ignore_ascii_case("false"),
            other => other.to_string().trim_matches('"').eq_ignore_ascii_case(value),
        };
        warnings.extend((!is_in_force).then(|| text!("env-moved", name = name, path = path)));
    }
    // There, a vendor's key went to whatever address stood beside it.
    for (vendor, variable) in [("deepseek", "DEEPSEEK_API_KEY"), ("openai", "OPENAI_API_KEY")] {
        if settings.pointer(&format!("/providers/{vendor}/base_url")).is_some()
            && let Some(key) = env.get_in_file(variable)
        {
            settings["providers"][vendor]["api_key"] = key.into();
        }
    }
    (settings, warnings)
}
