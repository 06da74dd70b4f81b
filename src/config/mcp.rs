//! `mcp`: the servers whose tools the agent may use.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use smart_default::SmartDefault;

use super::{Seconds, Secret, env::names_a_secret};

/// The `mcp` settings.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct McpSettings {
    /// Use the servers.
    pub enabled: bool,
    pub servers: BTreeMap<String, McpServer>,
}

impl McpSettings {
    pub(super) fn secrets(&self) -> impl Iterator<Item = &Secret> {
        let values =
            self.servers.values().flat_map(|server| server.env.iter().chain(&server.headers));
        values.filter(|(name, _)| names_a_secret(name)).map(|(_, value)| value)
    }
}

/// One MCP server whose tools the agent may use.
#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default)]
pub struct McpServer {
    /// A program to talk to over stdio.
    command: Option<String>,
    /// Its arguments.
    pub args: Vec<String>,
    /// Its variables.
    pub env: BTreeMap<String, Secret>,
    /// An HTTP server, which wins over `command`.
    url: Option<String>,
    /// Headers to send it.
    pub headers: BTreeMap<String, Secret>,
    /// `sse` picks the older transport, as does a `url` ending in `/sse`.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Leave the server out.
    disabled: bool,
    /// Time for the start, and for each call.
    #[default(Seconds::of(10.0))]
    pub timeout: Seconds,
}

/// The way to an MCP server, with its command or address.
#[derive(Clone, Copy)]
pub enum McpTransport<'a> {
    Stdio(&'a str),
    Http(&'a str),
    Sse(&'a str),
}

impl McpServer {
    /// `None` for a server that is switched off.
    pub fn transport(&self) -> Option<McpTransport<'_>> {
        let [url, command] = [&self.url, &self.command]
            .map(|it| it.as_deref().map(str::trim).filter(|it| !it.is_empty()));
        let is_sse = |url| {
            self.kind.as_deref() == Some("sse")
                || without_query(url).trim_end_matches('/').ends_with("/sse")
        };
        match url {
            _ if self.disabled => None,
            Some(url) if is_sse(url) => Some(McpTransport::Sse(url)),
            Some(url) => Some(McpTransport::Http(url)),
            None => command.map(McpTransport::Stdio),
        }
    }

    /// For people. An address may carry a key in its query, so that is left out.
    pub fn description(&self) -> String {
        match self.transport() {
            Some(McpTransport::Stdio(command)) => {
                format!("stdio {command} {}", self.args.join(" "))
            }
            Some(McpTransport::Http(url)) => format!("http {}", without_query(url)),
            Some(McpTransport::Sse(url)) => format!("sse {}", without_query(url)),
            None => "-".into(),
        }
    }
}

fn without_query(url: &str) -> &str {
    url.split('?').next().unwrap_or(url)
}

/// Other programs' files wrap their servers in `mcpServers`, and people paste them whole.
pub(super) fn unwrap_servers(document: &mut Value) {
    for holder in ["/mcp/servers", "/mcp"] {
        let wrapped =
            document.pointer_mut(holder).and_then(|it| it.as_object_mut()?.remove("mcpServers"));
        if let Some(Value::Object(wrapped)) = wrapped
            && let Some(mcp) = document["mcp"].as_object_mut()
            && let Value::Object(servers) =
                mcp.entry("servers").or_insert(Value::Object(Default::default()))
        {
            servers.extend(wrapped);
        }
    }
}
