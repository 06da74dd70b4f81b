//! One bot of a peer, as the body of a turn.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::Peer;
use crate::{
    model::{Event, PlayerName, Result, failure, foreign, lock},
    world::{Body, BodyTool},
};

/// The peer's own timeout has the better message, so ours comes this much later.
const GRACE: Duration = Duration::from_secs(1);

/// A [`Body`] whose calls go to one bot of a [`Peer`].
pub struct BotBody {
    pub peer: Arc<Peer>,
    /// With none, the peer picks.
    pub bot: Option<String>,
    /// The player who asks, unless a caller from outside does.
    pub master: Option<PlayerName>,
}

impl BotBody {
    /// The call as the adapter takes it, and how long it may last.
    fn call(&self, name: &str, parameters: &Value) -> Result<(Value, Duration)> {
        let tool = lock(&self.peer.tools).0.get(name).cloned();
        let tool = tool.ok_or_else(|| failure!(UnknownTool, "tool-unknown", name = name))?;
        let words = tool.chat_parameter.and_then(|it| parameters[it].as_str()).unwrap_or_default();
        // A bot's chat runs a line that begins with a slash, with the bot's rights.
        if words.split(['\n', '\r']).any(|line| line.trim_start().starts_with('/')) {
            return Err(failure!(Forbidden, "denied-chat-command"));
        }
        let mut call = json!({"tool_name": tool.own_name, "parameters": parameters, "timeout_ms": tool.time_limit.as_millis()});
        self.bot.iter().for_each(|bot| call["bot_id"] = bot.as_str().into());
        if let Some((bot, master)) = self.bot.as_ref().zip(self.master.as_ref())
            && !tool.only_reads
            && tool.chat_parameter.is_none()
        {
            lock(&self.peer.roster).serve(bot, master);
        }
        Ok((call, tool.time_limit))
    }
}

#[async_trait]
impl Body for BotBody {
    fn tools(&self) -> Vec<BodyTool> {
        lock(&self.peer.tools).0.values().map(|it| it.tool.clone()).collect()
    }

    async fn situation(&self) -> Option<String> {
        lock(&self.peer.roster).situation(self.bot.as_deref())
    }

    async fn call_tools(
        &self,
        calls: Vec<(String, Value)>,
        events: &mpsc::Sender<Event>,
    ) -> Result<Vec<Result<String>>> {
        let (mut sendable, mut time_limit) = (Vec::new(), GRACE);
        for (name, parameters) in &calls {
            let (call, time) = self.call(name, parameters)?;
            sendable.push(call);
            time_limit += time;
        }
        let request = |method, params| self.peer.request(method, params, time_limit, Some(events));
        if let [only] = &sendable[..] {
            return Ok(vec![foreign::outcome(&request("tool_call", only.clone()).await?)]);
        }
        let answer = request("tool_call_batch", json!({"calls": sendable})).await?;
        // Java answers with a bare list, and Bedrock puts it under `data`.
        let all = answer.as_array().or(answer["data"].as_array());
        let results = all.map_or(std::slice::from_ref(&answer), Vec::as_slice);
        Ok(results.iter().map(foreign::outcome).collect())
    }
}
