//! The keys of `config.json` and their defaults. `docs/configuration.md` explains each.

use std::{
    collections::BTreeMap,
    net::IpAddr,
    num::{NonZeroU32, NonZeroUsize},
    path::PathBuf,
    time::Duration,
};

use serde::{Deserialize, Deserializer, de::Error};
use smart_default::SmartDefault;

use super::{
    AdapterSettings, AddonSettings, AppSettings, CommandEntry, LimitSettings, McpSettings,
    Permissions, Price, Secret, WorkspaceSettings, providers::Providers,
};
use crate::model::{CommandLine, Language};

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub server: ServerSettings,
    pub dev_mode: bool,
    pub language: LanguageSetting,
    pub auth: AuthSettings,
    pub providers: Providers,
    pub agent: AgentSettings,
    pub queue: QueueSettings,
    pub websocket: WebSocketSettings,
    pub minecraft: MinecraftSettings,
    pub flow_control: FlowSettings,
    pub logging: LogSettings,
    pub storage: StorageSettings,
    pub broker: BrokerSettings,
    pub model_metadata: MetadataSettings,
    pub worlds: BTreeMap<String, WorldSettings>,
    pub permissions: Permissions,
    pub limits: LimitSettings,
    pub prices: BTreeMap<String, Price>,
    pub tools: ToolSettings,
    pub wiki: WikiSettings,
    pub mcp: McpSettings,
    pub addon: AddonSettings,
    pub adapters: AdapterSettings,
    pub apps: AppSettings,
    pub workspace: WorkspaceSettings,
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct ToolSettings {
    #[default("tools".into())]
    pub dir: PathBuf,
    pub only: Option<Vec<String>>,
}

/// The MediaWiki API for each language.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct WikiSettings {
    #[default("https://minecraft.wiki/api.php")]
    pub en: String,
    #[default("https://zh.minecraft.wiki/api.php")]
    pub zh: String,
}

pub const DEFAULT_MCWIKI: &str = "https://mcwiki.rice-awa.top";

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct StorageSettings {
    #[default("sqlite:data/mcbe-agent.db")]
    pub url: String,
    #[default("data/conversations".into())]
    pub conversations_dir: PathBuf,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct BrokerSettings {
    pub url: Option<String>,
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct MetadataSettings {
    #[default(true)]
    pub enabled: bool,
    #[default(true)]
    pub refresh_on_startup: bool,
    #[default("https://models.dev/api.json")]
    pub source_url: String,
    #[default("data/model_metadata_cache.json".into())]
    pub cache_path: PathBuf,
    #[default(Seconds::of(10.0))]
    pub timeout: Seconds,
}

#[derive(Debug, Deserialize)]
pub struct WorldSettings {
    pub key: Secret,
    #[serde(default)]
    pub permissions: Permissions,
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct ServerSettings {
    #[default("0.0.0.0")]
    pub host: String,
    #[default(8080)]
    pub port: u16,
    pub tls: Option<TlsSettings>,
}

impl ServerSettings {
    pub fn is_on_all_interfaces(&self) -> bool {
        self.host.parse().is_ok_and(|it: IpAddr| it.is_unspecified())
    }
}

/// Two PEM files.
#[derive(Debug, Deserialize)]
pub struct TlsSettings {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LanguageSetting {
    #[default]
    Auto,
    Zh,
    En,
}

impl LanguageSetting {
    pub fn fixed(self) -> Option<Language> {
        match self {
            Self::Auto => None,
            Self::Zh => Some(Language::Zh),
            Self::En => Some(Language::En),
        }
    }
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct AuthSettings {
    pub default_password: Option<Secret>,
    pub jwt_secret: Option<Secret>,
    pub api_token: Option<Secret>,
    pub jwt_algorithm: JwtAlgorithm,
    #[default(Seconds::of(1800.0))]
    pub jwt_expiration: Seconds,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum JwtAlgorithm {
    #[default]
    Hs256,
    Hs384,
    Hs512,
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct AgentSettings {
    #[default("You are a friendly helper inside Minecraft Bedrock Edition.")]
    pub system_prompt: String,
    pub templates: BTreeMap<String, String>,
    #[default(true)]
    pub enable_reasoning_output: bool,
    #[default(true)]
    pub stream_sentence_mode: bool,
    pub tool_response_verbose: bool,
    #[default(50)]
    pub max_history_turns: usize,
    #[default(true)]
    pub compression_enabled: bool,
    #[default(Share(0.8))]
    pub compression_trigger_ratio: Share,
    #[default(8)]
    pub compression_keep_recent_turns: usize,
    #[default(2000)]
    pub compression_summary_max_chars: usize,
    #[default(Seconds::of(30.0))]
    pub compression_timeout: Seconds,
    #[default(3)]
    pub agent_retries: u32,
    #[default(Seconds::of(10.0))]
    pub run_command_timeout: Seconds,
    #[default(true)]
    pub llm_warmup_enabled: bool,
    #[default(50)]
    pub request_limit: u32,
    #[default(50)]
    pub tool_calls_limit: usize,
    pub input_tokens_limit: Option<u64>,
    pub output_tokens_limit: Option<u64>,
    pub total_tokens_limit: Option<u64>,
    pub run_timeout: Option<Seconds>,
    #[default(1024)]
    pub context_output_reserve_tokens: u32,
    #[default(const { NonZeroUsize::new(6).unwrap() })]
    pub max_tool_concurrency: NonZeroUsize,
    #[default(Some(DEFAULT_MCWIKI.into()))]
    pub mcwiki_base_url: Option<String>,
    #[default(Seconds::of(8.0))]
    pub worker_http_timeout: Seconds,
    pub agent_trace_enabled: bool,
    pub agent_trace_include_content: bool,
    #[default("logs/agent_traces.jsonl".into())]
    pub agent_trace_path: PathBuf,
    #[default(10_000)]
    pub agent_trace_max_records: usize,
    #[default("127.0.0.1")]
    pub agent_trace_api_host: String,
    #[default(8787)]
    pub agent_trace_api_port: u16,
    pub runtime_harness: HarnessSettings,
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct HarnessSettings {
    #[default(true)]
    pub enabled: bool,
    #[default(true)]
    pub prompt_enabled: bool,
    pub hard_deny_command_roots: Vec<String>,
    pub hard_deny_tools: Vec<String>,
    /// Commands that wait for a yes, beside those that destroy something.
    pub approval_command_roots: Vec<String>,
    #[default(Seconds::of(120.0))]
    pub approval_ttl: Seconds,
    #[default(20)]
    pub max_batch_commands: usize,
    pub mcp_tool_allowlist: Vec<String>,
    #[default(true)]
    pub audit_enabled: bool,
    #[default("logs/runtime_harness_tools.jsonl".into())]
    pub audit_path: PathBuf,
    #[default(5000)]
    pub audit_max_records: usize,
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct QueueSettings {
    #[default(const { NonZeroUsize::new(100).unwrap() })]
    pub max_size: NonZeroUsize,
    #[default(const { NonZeroUsize::new(64).unwrap() })]
    pub llm_worker_count: NonZeroUsize,
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct WebSocketSettings {
    #[default(Some(Seconds::of(30.0)))]
    pub ping_interval: Option<Seconds>,
    #[default(Seconds::of(15.0))]
    pub close_timeout: Seconds,
    #[default(10 << 20)]
    pub max_size: usize,
    #[default(const { NonZeroU32::new(32).unwrap() })]
    pub max_queue: NonZeroU32,
}

/// A text that is `None` comes from the locale, in each reader's language.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct MinecraftSettings {
    pub commands: BTreeMap<String, CommandEntry>,
    pub welcome_message_template: Option<String>,
    #[default(true)]
    pub ai_broadcast_default: bool,
    pub context_enabled_text: Option<String>,
    pub context_disabled_text: Option<String>,
    pub error_prefix: Option<String>,
    #[default("ℹ ")]
    pub info_prefix: String,
    #[default("✅ ")]
    pub success_prefix: String,
    #[default("§c")]
    pub error_color: String,
    #[default("§b")]
    pub info_color: String,
    #[default("§a")]
    pub success_color: String,
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct FlowSettings {
    #[default(CommandLine::MAX_BYTES)]
    pub command_line_byte_budget: usize,
    #[default(400)]
    pub max_chunk_content_length: usize,
    #[default(true)]
    pub chunk_sentence_mode: bool,
    pub chunk_delays: ChunkDelays,
    #[default(150)]
    pub non_stream_batch_max_chars: usize,
    #[default(Seconds::of(0.1))]
    pub non_stream_send_delay: Seconds,
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct ChunkDelays {
    #[default(Seconds::of(0.05))]
    pub tellraw: Seconds,
    #[default(Seconds::of(0.05))]
    pub scriptevent: Seconds,
    text_resp: Option<Seconds>,
    text_resp_prelude: Option<Seconds>,
    #[default(Seconds::of(0.15))]
    ai_resp: Seconds,
    #[default(Seconds::of(0.5))]
    ai_resp_prelude: Seconds,
}

impl ChunkDelays {
    /// Before and between the frames for the Python add-on's panel. The newer names win.
    pub fn panel_sync(&self) -> [Duration; 2] {
        [
            self.text_resp_prelude.unwrap_or(self.ai_resp_prelude).0,
            self.text_resp.unwrap_or(self.ai_resp).0,
        ]
    }
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct LogSettings {
    pub level: LogLevel,
    #[default(true)]
    pub enable_file_logging: bool,
    pub enable_ws_raw_log: bool,
    pub enable_llm_raw_log: bool,
    #[default("logs".into())]
    pub log_dir: PathBuf,
    pub files: LogFiles,
    pub rotation_when: RotationUnit,
    #[default(NonZeroU32::MIN)]
    pub rotation_interval: NonZeroU32,
    #[default(30)]
    pub rotation_backup_count: usize,
}

#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct LogFiles {
    #[default("app.log")]
    pub app: String,
    #[default("websocket.log")]
    pub websocket_raw: String,
    #[default("llm.log")]
    pub llm_raw: String,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub enum LogLevel {
    Debug,
    #[default]
    Info,
    Warning,
    Error,
}

impl TryFrom<String> for LogLevel {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, &'static str> {
        match name.to_uppercase().as_str() {
            "DEBUG" => Ok(Self::Debug),
            "INFO" => Ok(Self::Info),
            "WARNING" | "WARN" => Ok(Self::Warning),
            "ERROR" | "CRITICAL" => Ok(Self::Error),
            _ => Err("DEBUG | INFO | WARNING | ERROR"),
        }
    }
}

/// The `when` of Python's timed log rotation.
#[derive(Clone, Copy, Debug, SmartDefault, Deserialize)]
#[serde(try_from = "String")]
pub struct RotationUnit {
    #[default(86_400)]
    pub seconds: i64,
    /// From 1970-01-01, a Thursday, to the start of a period.
    pub offset_days: i64,
}

impl TryFrom<String> for RotationUnit {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let (seconds, offset_days) = match name.to_uppercase().as_bytes() {
            b"S" => (1, 0),
            b"M" => (60, 0),
            b"H" => (3600, 0),
            b"D" | b"MIDNIGHT" => (86_400, 0),
            [b'W', day @ b'0'..=b'6'] => (7 * 86_400, 4 + i64::from(day - b'0')),
            _ => return Err("S | M | H | D | midnight | W0 … W6"),
        };
        Ok(Self { seconds, offset_days })
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Share(pub f64);

impl TryFrom<f64> for Share {
    type Error = &'static str;

    fn try_from(share: f64) -> Result<Self, Self::Error> {
        if share > 0.0 && share <= 1.0 { Ok(Self(share)) } else { Err("0 < x ≤ 1") }
    }
}

/// A duration, written in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Seconds(pub Duration);

impl Seconds {
    pub(super) const EXPECTED: &str = "seconds";
    /// Ten years, which any clock can add without overflow.
    const MOST: f64 = 315_360_000.0;

    pub(super) fn of(seconds: f64) -> Self {
        Self(Duration::from_secs_f64(seconds))
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            seconds if seconds >= 0.0 => Ok(Self::of(seconds.min(Self::MOST))),
            _ => Err(D::Error::custom(Self::EXPECTED)),
        }
    }
}
