//! What the MCP server says of itself and of its tools.

use std::sync::LazyLock;

use rmcp::model::{
    Implementation, ServerCapabilities, ServerConfig, Tool, ToolAnnotations, object,
};
use serde_json::{Value, json};

use crate::{
    config::Config,
    model::{Language, text},
    tools::Registry,
};

pub const RUN_DEV_AGENT: &str = "run_dev_agent";
pub const ASK_AGENT: &str = "ask_agent";
pub const LIST_WORLDS: &str = "list_worlds";

const READING: &[&str] = &[
    "get_player_snapshot",
    "get_inventory_snapshot",
    "get_look_block",
    "find_entities",
    "survey_area",
    "inspect",
];
const CHANGING: &[&str] =
    &["run_minecraft_command", "run_minecraft_commands", "build", "edit_build", "undo_build"];

pub fn description() -> ServerConfig {
    ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
        .with_server_info(Implementation::new("mcbe-agent", env!("CARGO_PKG_VERSION")))
        .with_instructions(text!("mcp-instructions").render(Language::En))
}

pub fn tools(config: &Config) -> Vec<Tool> {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::new);
    let agent = |name: &str, about: &str, key: &str| {
        let session = json!({"type": "string", "default": "default", "description": "The same id continues a conversation"});
        let schema = json!({"type": "object", "properties": {key: {"type": "string"}, "session_id": session}, "required": [key]});
        tool(name, about, schema, false)
    };
    let mut all = Vec::new();
    if config.settings.workspace.dir.is_some() {
        all.push(agent(RUN_DEV_AGENT, "Hand a coding task to a sub-agent that edits files and runs shell commands in its workspace, and get its report.", "task"));
    }
    let about = "Ask the Minecraft agent, which can act in the connected world.";
    all.push(agent(ASK_AGENT, about, "question"));
    let about = "The connected Minecraft worlds and their players.";
    let nothing = object(json!({"type": "object", "properties": {}}));
    all.push(Tool::new(LIST_WORLDS, about, nothing).annotate(hints(LIST_WORLDS, true)));
    let denied = &config.settings.agent.runtime_harness.hard_deny_tools;
    let specs = CHANGING.iter().chain(READING).filter_map(|name| REGISTRY.spec(name));
    for spec in specs.filter(|it| !denied.contains(&it.name)) {
        let only_reads = READING.contains(&spec.name.as_str());
        all.push(tool(&spec.name, &spec.description, Value::clone(&spec.parameters), only_reads));
    }
    all
}

fn tool(name: &str, description: &str, mut schema: Value, only_reads: bool) -> Tool {
    schema["properties"]["world"] = json!({"type": "string", "description": "From list_worlds. Needed only when several are connected"});
    Tool::new(name.to_owned(), description.to_owned(), object(schema))
        .annotate(hints(name, only_reads))
}

fn hints(name: &str, only_reads: bool) -> ToolAnnotations {
    ToolAnnotations::new()
        .read_only(only_reads)
        .destructive(!only_reads)
        .idempotent(only_reads)
        .open_world(name == RUN_DEV_AGENT || name == ASK_AGENT)
}
