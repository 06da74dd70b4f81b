//! An adapter's world, as the tools reach it.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use serde_json::{Value, json};

use super::session::Adapter;
use crate::{
    model::{
        CommandLine, Outcome, PlayerName, Silence, Text, ToolSpec, World, WorldTool, lock, text,
    },
    tools::foreign,
};

/// Ours, answered from the adapter's reports.
const STATUS_TOOL: &str = "get_bot_status";
/// The adapter's own timeout has the better message, so it gets to speak first.
const GRACE: Duration = Duration::from_secs(1);

pub struct Body {
    pub adapter: Arc<Adapter>,
    /// With none, the adapter picks.
    pub bot: Option<String>,
}

impl Body {
    /// The call as the adapter takes it, and how long it may last.
    fn call(&self, name: &str, parameters: &Value) -> Result<(Value, Duration), Text> {
        let tool = lock(&self.adapter.toolbox)
            .0
            .get(name)
            .cloned()
            .ok_or_else(|| text!("tool-unknown", name = name))?;
        let words =
            tool.speaks_by.as_ref().and_then(|it| parameters[it].as_str()).unwrap_or_default();
        // A bot's chat runs a line that begins with a slash, with the bot's rights.
        if words.split(['\n', '\r']).any(|line| line.trim_start().starts_with('/')) {
            return Err(text!("denied-chat-command"));
        }
        let mut call = json!({"tool_name": tool.own_name, "parameters": parameters, "timeout_ms": tool.patience.as_millis()});
        self.bot.iter().for_each(|bot| call["bot_id"] = bot.as_str().into());
        Ok((call, tool.patience))
    }
}

#[async_trait]
impl World for Body {
    async fn run(&self, _: CommandLine) -> Outcome {
        Outcome::NotSent(Silence::Disconnected)
    }

    async fn run_bulk(&self, commands: Vec<CommandLine>) -> Vec<Outcome> {
        vec![Outcome::NotSent(Silence::Disconnected); commands.len()]
    }

    fn is_game(&self) -> bool {
        false
    }

    fn players(&self) -> Option<Vec<PlayerName>> {
        Some(lock(&self.adapter.roster).players())
    }

    fn tools(&self) -> Vec<WorldTool> {
        let description =
            "Your body's health, place and inventory, and what has lately happened to it.".into();
        let spec = ToolSpec {
            name: STATUS_TOOL.into(),
            description,
            parameters: json!({"type": "object", "properties": {}}),
        };
        let status =
            lock(&self.adapter.roster).has_bots().then_some(WorldTool { spec, only_reads: true });
        lock(&self.adapter.toolbox).0.values().map(|it| it.tool.clone()).chain(status).collect()
    }

    async fn call_tools(
        &self,
        calls: Vec<(String, Value)>,
    ) -> Result<Vec<Result<String, Text>>, Text> {
        let (mut sendable, mut patience) = (Vec::new(), GRACE);
        for (name, parameters) in &calls {
            let (call, time) = match self.call(name, parameters) {
                Err(_) if name == STATUS_TOOL && calls.len() == 1 => {
                    return Ok(vec![Ok(lock(&self.adapter.roster)
                        .status(self.bot.as_deref())
                        .to_string())]);
                }
                call => call?,
            };
            sendable.push(call);
            patience += time;
        }
        if let [only] = &sendable[..] {
            return Ok(vec![foreign::outcome(
                &self.adapter.request("tool_call", only.clone(), patience).await?,
            )]);
        }
        // Java answers with a bare list, and Bedrock puts it under `data`.
        let answer =
            self.adapter.request("tool_call_batch", json!({"calls": sendable}), patience).await?;
        Ok(answer.as_array().or(answer["data"].as_array()).map_or_else(
            || vec![foreign::outcome(&answer)],
            |all| all.iter().map(foreign::outcome).collect(),
        ))
    }
}
