//! The keys of `config.json` and their defaults.
//!
//! A field's doc comment is its row in `docs/reference/settings.md`, which a test generates.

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
    Permissions, Price, Secret, WorkspaceSettings, providers::ProviderSection,
};
use crate::model::{CommandLine, Language};

/// The whole of `config.json`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub server: ServerSettings,
    /// Let games and programs on this machine in without a secret.
    pub dev_mode: bool,
    /// `zh` or `en`. With `auto`, chat follows each player, and the terminal the system.
    pub language: LanguageSetting,
    pub auth: AuthSettings,
    pub providers: ProviderSection,
    pub agent: AgentSettings,
    pub queue: QueueSettings,
    pub websocket: WebSocketSettings,
    pub minecraft: MinecraftSettings,
    pub flow_control: FlowSettings,
    pub logging: LogSettings,
    pub storage: StorageSettings,
    pub broker: BrokerSettings,
    pub model_metadata: MetadataSettings,
    pub permissions: Permissions,
    pub worlds: BTreeMap<String, WorldSettings>,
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

/// The `tools` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct ToolSettings {
    /// The folder of script tools.
    #[default("tools".into())]
    pub dir: PathBuf,
    /// The only tools to offer the model.
    pub only: Option<Vec<String>>,
}

/// The `wiki` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct WikiSettings {
    /// The English wiki's MediaWiki API.
    #[default("https://minecraft.wiki/api.php")]
    pub en: String,
    /// The Chinese one's.
    #[default("https://zh.minecraft.wiki/api.php")]
    pub zh: String,
}

pub const DEFAULT_MCWIKI: &str = "https://mcwiki.rice-awa.top";

/// The `storage` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct StorageSettings {
    /// A SQLite file, or `postgres://user:password@host/database`.
    #[default("sqlite:data/mcbe-agent.db")]
    pub url: String,
    /// The Python server's saves.
    #[default("data/conversations".into())]
    pub conversations_dir: PathBuf,
}

/// The `broker` settings.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct BrokerSettings {
    /// `redis://…` or `rediss://…`, with which `serve` joins a cluster.
    pub url: Option<String>,
}

/// The `model_metadata` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct MetadataSettings {
    /// Look up unknown context windows, output limits and prices.
    #[default(true)]
    pub enabled: bool,
    /// With `false`, only the copy is read.
    #[default(true)]
    pub refresh_on_startup: bool,
    /// The list of models.
    #[default("https://models.dev/api.json")]
    pub source_url: String,
    /// Its copy.
    #[default("data/model_metadata_cache.json".into())]
    pub cache_path: PathBuf,
    /// Time for the download.
    #[default(Seconds::of(10.0))]
    pub timeout: Seconds,
}

/// A world with a key of its own.
#[derive(Debug, Deserialize)]
pub struct WorldSettings {
    /// A password that also names the world. It must be unique.
    pub key: Secret,
    /// That world's roles.
    #[serde(default)]
    pub permissions: Permissions,
}

/// The `server` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct ServerSettings {
    /// The address to listen on.
    #[default("0.0.0.0")]
    pub host: String,
    /// The port for games and HTTP.
    #[default(8080)]
    pub port: u16,
    pub tls: Option<TlsSettings>,
}

impl ServerSettings {
    pub fn is_on_all_interfaces(&self) -> bool {
        self.host.parse().is_ok_and(|it: IpAddr| it.is_unspecified())
    }
}

/// The two PEM files for TLS.
#[derive(Debug, Deserialize)]
pub struct TlsSettings {
    /// A PEM file, for TLS on that port.
    pub certificate: PathBuf,
    /// Its private key, as a PEM file.
    pub key: PathBuf,
}

/// The `language` setting.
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

/// The `auth` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct AuthSettings {
    /// The password. With none, `WEBSOCKET_PASSWORD`.
    pub default_password: Option<Secret>,
    /// The key that signs tokens. With none, `SECRET_KEY`.
    pub jwt_secret: Option<Secret>,
    /// The operator's token for HTTP. With none, `API_TOKEN`.
    pub api_token: Option<Secret>,
    /// Or `HS384`, `HS512`.
    pub jwt_algorithm: JwtAlgorithm,
    /// A token's lifetime.
    #[default(Seconds::of(1800.0))]
    pub jwt_expiration: Seconds,
}

/// The algorithm that signs tokens.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum JwtAlgorithm {
    #[default]
    Hs256,
    Hs384,
    Hs512,
}

/// The `agent` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct AgentSettings {
    /// Part of every template.
    #[default("You are a friendly helper inside Minecraft Bedrock Edition.")]
    pub system_prompt: String,
    /// Your own templates, by name.
    pub templates: BTreeMap<String, String>,
    /// Show reasoning to the asker.
    #[default(true)]
    pub enable_reasoning_output: bool,
    /// Send each sentence as it comes.
    #[default(true)]
    pub stream_sentence_mode: bool,
    /// Show tool results to the asker.
    pub tool_response_verbose: bool,
    /// Show a model that can see one picture of its build, to improve on. It adds about 1,200 tokens to each later request of that turn.
    pub show_builds_to_model: bool,
    /// The most turns that the model sees.
    #[default(50)]
    pub max_history_turns: usize,
    /// Summarise old turns, instead of leaving them out.
    #[default(true)]
    pub compression_enabled: bool,
    /// The share of turns or tokens that brings a summary.
    #[default(Ratio(0.8))]
    pub compression_trigger_ratio: Ratio,
    /// Turns that stay whole.
    #[default(8)]
    pub compression_keep_recent_turns: usize,
    /// A summary's length.
    #[default(2000)]
    pub compression_summary_max_chars: usize,
    /// Time for a summary.
    #[default(Seconds::of(30.0))]
    pub compression_timeout: Seconds,
    /// Further tries after a malformed tool call.
    #[default(3)]
    pub agent_retries: u32,
    /// Wait for the game's answer to a command.
    #[default(Seconds::of(10.0))]
    pub run_command_timeout: Seconds,
    /// Connect to the default provider at the start.
    #[default(true)]
    pub llm_warmup_enabled: bool,
    /// Model requests for one question.
    #[default(50)]
    pub request_limit: u32,
    /// Tool calls for one question.
    #[default(50)]
    pub tool_calls_limit: usize,
    /// Tokens read for one question.
    pub input_tokens_limit: Option<u64>,
    /// Tokens written for one question.
    pub output_tokens_limit: Option<u64>,
    /// Both together.
    pub total_tokens_limit: Option<u64>,
    /// Time for one question.
    pub run_timeout: Option<Seconds>,
    /// Room in the context window for the answer.
    #[default(1024)]
    pub context_output_reserve_tokens: u32,
    /// Tool calls that run at once.
    #[default(const { NonZeroUsize::new(6).unwrap() })]
    pub max_tool_concurrency: NonZeroUsize,
    /// An MCWiki service, as a further wiki source.
    #[default(Some(DEFAULT_MCWIKI.into()))]
    pub mcwiki_base_url: Option<String>,
    /// Wait for each wiki source.
    #[default(Seconds::of(8.0))]
    pub worker_http_timeout: Seconds,
    /// Write traces to a file.
    pub agent_trace_enabled: bool,
    /// Put questions, answers, arguments and results in traces.
    pub agent_trace_include_content: bool,
    /// The file of traces.
    #[default("logs/agent_traces.jsonl".into())]
    pub agent_trace_path: PathBuf,
    /// Events kept in it.
    #[default(10_000)]
    pub agent_trace_max_records: usize,
    /// The address of `trace serve`.
    #[default("127.0.0.1")]
    pub agent_trace_api_host: String,
    /// Its port.
    #[default(8787)]
    pub agent_trace_api_port: u16,
    pub runtime_harness: HarnessSettings,
}

/// The `agent.runtime_harness` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct HarnessSettings {
    /// With `false`, there is no tool guidance or audit. The gate still holds.
    #[default(true)]
    pub enabled: bool,
    /// Put tool guidance in the prompt.
    #[default(true)]
    pub prompt_enabled: bool,
    /// Further commands to refuse.
    pub hard_deny_command_roots: Vec<String>,
    /// Tools to remove.
    pub hard_deny_tools: Vec<String>,
    /// Further commands that even an admin must approve.
    pub approval_command_roots: Vec<String>,
    /// Time to answer a request for approval.
    #[default(Seconds::of(120.0))]
    pub approval_ttl: Seconds,
    /// Commands in one batch.
    #[default(20)]
    pub max_batch_commands: usize,
    /// MCP tools that everyone is offered.
    pub mcp_tool_allowlist: Vec<String>,
    /// Write the audit.
    #[default(true)]
    pub audit_enabled: bool,
    /// Its file.
    #[default("logs/runtime_harness_tools.jsonl".into())]
    pub audit_path: PathBuf,
    /// Records kept in that file.
    #[default(5000)]
    pub audit_max_records: usize,
}

/// The `queue` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct QueueSettings {
    /// Questions that may wait.
    #[default(const { NonZeroUsize::new(100).unwrap() })]
    pub max_size: NonZeroUsize,
    /// Questions that one process answers at once.
    #[default(const { NonZeroUsize::new(64).unwrap() })]
    pub llm_worker_count: NonZeroUsize,
}

/// The `websocket` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct WebSocketSettings {
    /// Time between pings. `null` or `0` means a day.
    #[default(Some(Seconds::of(30.0)))]
    pub ping_interval: Option<Seconds>,
    /// Wait for a close.
    #[default(Seconds::of(15.0))]
    pub close_timeout: Seconds,
    /// Bytes of a message from a game.
    #[default(10 << 20)]
    pub max_size: usize,
    /// Chat lines buffered for each connection.
    #[default(const { NonZeroU32::new(32).unwrap() })]
    pub max_queue: NonZeroU32,
}

/// The `minecraft` settings. A text that is `None` comes from the locale.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct MinecraftSettings {
    pub commands: BTreeMap<String, CommandEntry>,
    /// Your own greeting after the login.
    pub welcome_message_template: Option<String>,
    /// Show answers to everyone. Unset, that holds up to six players.
    pub ai_broadcast_default: Option<bool>,
    /// Your own word for "context is on".
    pub context_enabled_text: Option<String>,
    /// The same for "off".
    pub context_disabled_text: Option<String>,
    /// Your own start of an error reply.
    pub error_prefix: Option<String>,
    /// The start of a plain reply.
    #[default("ℹ ")]
    pub info_prefix: String,
    /// The start of a success.
    #[default("✅ ")]
    pub success_prefix: String,
    /// The colour of errors.
    #[default("§c")]
    pub error_color: String,
    /// The colour of plain replies.
    #[default("§b")]
    pub info_color: String,
    /// The colour of successes.
    #[default("§a")]
    pub success_color: String,
}

/// The `flow_control` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct FlowSettings {
    /// Bytes of a command. It can only be lowered.
    #[default(CommandLine::MAX_BYTES)]
    pub command_line_byte_budget: usize,
    /// Characters of text in one chat command.
    #[default(400)]
    pub max_chunk_content_length: usize,
    /// Cut long text at sentence ends.
    #[default(true)]
    pub chunk_sentence_mode: bool,
    pub chunk_delays: ChunkDelays,
    /// A batch's size while streaming is off.
    #[default(150)]
    pub non_stream_batch_max_chars: usize,
    /// The gap between such batches.
    #[default(Seconds::of(0.1))]
    pub non_stream_send_delay: Seconds,
}

/// The gaps between output commands.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct ChunkDelays {
    /// The gap between chat commands.
    #[default(Seconds::of(0.05))]
    pub tellraw: Seconds,
    /// The gap between script events.
    #[default(Seconds::of(0.05))]
    pub scriptevent: Seconds,
    /// The gap between pieces for the Python add-on's panel.
    text_resp: Option<Seconds>,
    /// Wait before the first piece.
    text_resp_prelude: Option<Seconds>,
    /// The older name of `text_resp`.
    #[default(Seconds::of(0.15))]
    ai_resp: Seconds,
    /// The older name of `text_resp_prelude`.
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

/// The `logging` settings.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct LogSettings {
    /// `DEBUG`, `INFO`, `WARNING` or `ERROR`.
    pub level: LogLevel,
    /// Write the application log.
    #[default(true)]
    pub enable_file_logging: bool,
    /// Log every frame to and from games.
    pub enable_ws_raw_log: bool,
    /// Log model requests and replies.
    pub enable_llm_raw_log: bool,
    /// The folder of the logs.
    #[default("logs".into())]
    pub log_dir: PathBuf,
    pub files: LogFiles,
    /// Or `S`, `M`, `H`, `D`, `W0` (Monday) to `W6`.
    #[default(RotationUnit::MIDNIGHT)]
    pub rotation_when: RotationUnit,
    /// Such units between rotations.
    #[default(NonZeroU32::MIN)]
    pub rotation_interval: NonZeroU32,
    /// Old files kept for each log. `0` keeps all.
    #[default(30)]
    pub rotation_backup_count: usize,
}

/// The names of the log files.
#[derive(Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct LogFiles {
    /// The application log.
    #[default("app.log")]
    pub app: String,
    /// The log of frames.
    #[default("websocket.log")]
    pub websocket_raw: String,
    /// The log of model requests.
    #[default("llm.log")]
    pub llm_raw: String,
}

/// The least severity that is logged.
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
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct RotationUnit {
    pub seconds: i64,
    /// From 1970-01-01, a Thursday, to the start of a period.
    pub offset_days: i64,
}

impl RotationUnit {
    const MIDNIGHT: Self = Self { seconds: 86_400, offset_days: 0 };
}

impl TryFrom<String> for RotationUnit {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let (seconds, offset_days) = match name.to_uppercase().as_bytes() {
            b"S" => (1, 0),
            b"M" => (60, 0),
            b"H" => (3600, 0),
            b"D" | b"MIDNIGHT" => return Ok(Self::MIDNIGHT),
            [b'W', day @ b'0'..=b'6'] => (7 * 86_400, 4 + i64::from(day - b'0')),
            _ => return Err("S | M | H | D | midnight | W0 … W6"),
        };
        Ok(Self { seconds, offset_days })
    }
}

/// A number above 0 and at most 1.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Ratio(pub f64);

impl TryFrom<f64> for Ratio {
    type Error = &'static str;

    fn try_from(ratio: f64) -> Result<Self, Self::Error> {
        if ratio > 0.0 && ratio <= 1.0 { Ok(Self(ratio)) } else { Err("0 < x ≤ 1") }
    }
}

/// A duration, written in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Seconds(pub Duration);

impl Seconds {
    pub(super) const EXPECTED: &str = "seconds";
    /// Limit: a duration in the settings. Any clock can add it without overflow.
    const MOST: Duration = Duration::from_secs(315_360_000);

    pub(super) fn of(seconds: f64) -> Self {
        Self(Duration::from_secs_f64(seconds))
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            seconds if seconds >= 0.0 => Ok(Self::of(seconds.min(Self::MOST.as_secs_f64()))),
            _ => Err(D::Error::custom(Self::EXPECTED)),
        }
    }
}
