//! What the MCP server says of itself and of its tools.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::{
    api::rpc::{Request, result},
    config::Config,
    model::{Language, text},
    tools::Registry,
};

pub const RUN_DEV_AGENT: &str = "run_dev_agent";
pub const ASK_AGENT: &str = "ask_agent";
pub const LIST_WORLDS: &str = "list_worlds";

const VERSIONS: [&str; 4] = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];
const READING: &[&str] = &[
    "get_player_snapshot",
    "get_inventory_snapshot",
    "get_look_block",
    "find_entities",
    "survey_area",
];
const CHANGING: &[&str] =
    &["run_minecraft_command", "run_minecraft_commands", "build", "undo_build"];

/// Answers all but a tool call.
pub fn answer_without_a_daemon(config: &Config, request: &Request) -> Option<Value> {
    let answer = match request.method.as_str() {
        "initialize" => json!({
            "protocolVersion": VERSIONS.iter().find(|&it| request.params["protocolVersion"] == *it).or(VERSIONS.last()),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "mcbe-agent", "version": env!("CARGO_PKG_VERSION")},
            "instructions": text!("mcp-instructions").render(Language::En),
        }),
        "ping" => json!({}),
        "tools/list" => json!({"tools": tools(config)}),
        "tools/call" => return None,
        _ => return Some(request.unknown()),
    };
    Some(result(&request.id, answer))
}

pub fn tools(config: &Config) -> Vec<Value> {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::new);
    let agent = |name: &str, about: &str, key: &str| {
        let session = json!({"type": "string", "default": "default", "description": "The same id continues a conversation"});
        tool(
            name,
            about,
            json!({"type": "object", "properties": {key: {"type": "string"}, "session_id": session}, "required": [key]}),
            false,
        )
    };
    let mut all = Vec::new();
    if config.settings.workspace.dir.is_some() {
        all.push(agent(RUN_DEV_AGENT, "Hand a coding task to a sub-agent that edits files and runs shell commands in its workspace, and get its report.", "task"));
    }
    all.push(agent(
        ASK_AGENT,
        "Ask the Minecraft agent, which can act in the connected world.",
        "question",
    ));
    let mut list = tool(
        LIST_WORLDS,
        "The connected Minecraft worlds and their players.",
        json!({"type": "object"}),
        true,
    );
    list["inputSchema"]["properties"] = json!({});
    all.push(list);
    let denied = &config.settings.agent.runtime_harness.hard_deny_tools;
    for spec in CHANGING
        .iter()
        .chain(READING)
        .filter_map(|name| REGISTRY.spec(name))
        .filter(|it| !denied.contains(&it.name))
    {
        all.push(tool(
            &spec.name,
            &spec.description,
            Value::clone(&spec.parameters),
            READING.contains(&spec.name.as_str()),
        ));
    }
    all
}

fn tool(name: &str, description: &str, mut schema: Value, only_reads: bool) -> Value {
    schema["properties"]["world"] = json!({"type": "string", "description": "From list_worlds. Needed only when several are connected"});
    let annotations = json!({"readOnlyHint": only_reads, "destructiveHint": !only_reads, "idempotentHint": only_reads, "openWorldHint": name == RUN_DEV_AGENT || name == ASK_AGENT});
    json!({"name": name, "description": description, "inputSchema": schema, "annotations": annotations})
}
