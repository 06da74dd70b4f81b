//! One tool of an MCP server, as the registry and the gate see it.

use std::{collections::HashSet, sync::Arc};

use rmcp::{
    Peer, RoleClient, ServiceError,
    model::{CallToolRequestParams, Tool},
};
use serde_json::Value;
use tokio::time::timeout;

use super::{Server, connect};
use crate::{
    config::{Config, Redactor},
    model::{Failure, Result, ToolSpec, clip, failure, schema},
    policy::Effect,
    tools::Plan,
};

/// The characters of an MCP tool's description.
const MAX_DESCRIPTION_CHARACTERS: usize = 1000;
/// The bytes of an MCP call that needs approval. An approver must read them all.
const MAX_ARGUMENT_BYTES: usize = 4000;

/// A tool of an MCP server, under the name that the model sees.
pub struct McpTool {
    pub spec: ToolSpec,
    /// What its server calls it.
    pub own_name: String,
    pub is_allowlisted: bool,
    is_read_only: bool,
    server: Arc<Server>,
    peer: Peer<RoleClient>,
    redactor: Redactor,
}

impl McpTool {
    /// A tool keeps its name where it can, and otherwise gets its server's in front.
    pub(super) fn new(
        server: &Arc<Server>,
        peer: &Peer<RoleClient>,
        tool: &Tool,
        taken: &mut HashSet<String>,
        config: &Config,
    ) -> Option<Self> {
        let safe = ToolSpec::safe_name;
        let names = [safe(&tool.name), safe(&format!("{}_{}", server.name, tool.name))];
        let numbered = (2..100).map(|number| safe(&format!("t{number}_{}", tool.name)));
        let mut names = names.into_iter().chain(numbered);
        let name = names.find(|name| !name.is_empty() && taken.insert(name.clone()))?;
        let allowlist = &config.settings.agent.runtime_harness.mcp_tool_allowlist;
        let description = tool.description.as_deref().unwrap_or(&tool.name).trim();
        let description = clip(description, MAX_DESCRIPTION_CHARACTERS).into_owned();
        let parameters = schema::parameters(&Value::Object((*tool.input_schema).clone())).into();
        Some(Self {
            // Another server's tool of the same name is not the one that was listed.
            is_allowlisted: allowlist.iter().any(|it| safe(it) == name),
            is_read_only: tool.annotations.as_ref().and_then(|it| it.read_only_hint) == Some(true),
            spec: ToolSpec { name, description, parameters },
            own_name: tool.name.to_string(),
            server: server.clone(),
            peer: peer.clone(),
            redactor: config.redactor.clone(),
        })
    }

    pub fn plan(self, arguments: Value) -> Result<Plan<'static>> {
        let call = format!("{}: {} {arguments}", self.server.name, self.own_name);
        let is_harmless = self.is_allowlisted && self.is_read_only;
        if !is_harmless && call.len() > MAX_ARGUMENT_BYTES {
            return Err(failure!(Invalid, "mcp-arguments-too-long", most = MAX_ARGUMENT_BYTES));
        }
        let effects = vec![Effect::Outside { call: call.clone(), is_harmless }];
        let plan = Plan::new(call, effects, self.call(arguments));
        Ok(Plan { is_alone: !is_harmless, ..plan })
    }

    async fn call(self, arguments: Value) -> Result<String> {
        let request = CallToolRequestParams::new(self.own_name)
            .with_arguments(arguments.as_object().cloned().unwrap_or_default());
        let time_limit = self.server.settings.timeout.0;
        let unanswered = |cause: Failure| {
            self.server.check_now.notify_one();
            failure!(OutcomeUnknown, "mcp-unanswered").with("cause", cause)
        };
        let result = match timeout(time_limit, self.peer.call_tool(request)).await {
            Ok(Ok(result)) => result,
            Ok(Err(ServiceError::McpError(error))) => {
                return Err(failure!(Reported, "verbatim", words = error.message));
            }
            Ok(Err(error)) => return Err(unanswered(connect::explain(&error, &self.redactor))),
            Err(_) => return Err(unanswered(connect::no_answer(time_limit))),
        };
        let texts: Vec<&str> =
            result.content.iter().filter_map(|it| Some(it.as_text()?.text.as_str())).collect();
        let said = match (texts.is_empty(), &result.structured_content) {
            (false, _) => texts.join("\n"),
            (true, Some(structured)) => structured.to_string(),
            (true, None) => "(no text)".into(),
        };
        match result.is_error {
            Some(true) => Err(failure!(Reported, "verbatim", words = said)),
            _ => Ok(said),
        }
    }
}
