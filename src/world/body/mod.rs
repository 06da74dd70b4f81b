//! Companions' bodies, which are only tools, a state and events. An adapter offers them, or our companion pack.
//! Reflexes run in the body, because fleeing cannot wait for a model.

mod bot_body;
mod roster;
mod tools;

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use serde_json::{Value, json};
use tokio::{
    sync::mpsc,
    time::{Instant, timeout_at},
};

pub use bot_body::BotBody;
pub use roster::{Bot, Roster, tag_of};
pub use tools::MAX_TOOLS;

use crate::model::{Event, PlayerName, Result, clip, failure, foreign, lock, text};
use tools::PeerTools;

/// Limit: the time for a companion's call, however much progress it reports.
const LONGEST_CALL: Duration = Duration::from_secs(900);
/// Added to a call's timeout, since a body does not count the time that it spends fleeing.
const FLIGHT_TIME: Duration = Duration::from_secs(60);
/// The wait for `summon` or `dismiss`.
const CONTROL_TIME: Duration = Duration::from_secs(20);

/// What a world's people want of the agent.
pub enum PlayerRequest {
    Chat(PlayerName, String),
    /// From the bots' console, for the player whom the bot served last.
    SaveSkill(PlayerName, String),
}

/// The far end of the adapter protocol, whatever carries its messages.
pub struct Peer {
    pub roster: Mutex<Roster>,
    tools: Mutex<PeerTools>,
    outbox: mpsc::Sender<Value>,
    requests: AtomicU64,
    waiting: Mutex<HashMap<u64, mpsc::Sender<Value>>>,
}

impl Peer {
    /// The peer, and the messages to carry to it.
    pub fn new() -> (Arc<Self>, mpsc::Receiver<Value>) {
        let (outbox, unsent) = mpsc::channel(64);
        let (roster, tools, waiting) = Default::default();
        (Arc::new(Self { roster, tools, outbox, requests: AtomicU64::new(1), waiting }), unsent)
    }

    pub fn is_gone(&self) -> bool {
        self.outbox.is_closed()
    }

    pub fn is_awaited(&self) -> bool {
        !lock(&self.waiting).is_empty()
    }

    pub fn has_tools(&self) -> bool {
        !lock(&self.tools).0.is_empty()
    }

    /// Fails the calls that wait, and forgets its tools and bots.
    pub fn reset(&self) {
        lock(&self.waiting).clear();
        (*lock(&self.tools), *lock(&self.roster)) = Default::default();
    }

    pub fn halt(&self, bot: &str) {
        self.notify("halt", json!({"bot_id": bot}));
    }

    /// Halts the bots whose masters are meant, and returns whether there were any.
    pub fn halt_for(&self, is_meant: impl Fn(&PlayerName) -> bool) -> bool {
        let roster = lock(&self.roster);
        let names = roster.bots().filter_map(|(bot, _)| bot.name);
        let theirs = names.filter(|it| roster.master(it).is_some_and(&is_meant));
        theirs.map(|name| self.halt(&name)).count() > 0
    }

    /// Brings a bot into the world beside a player, or with no player takes it out.
    pub async fn control(&self, bot: &str, near: Option<&PlayerName>) -> Result<()> {
        let action = if near.is_some() { "online" } else { "offline" };
        let params = json!({"action": action, "bot_name": bot, "near": near});
        foreign::outcome(&self.request("bot_control", params, CONTROL_TIME, None).await?).map(drop)
    }

    /// The call that says these words through its chat tool, if it has one.
    pub fn chat_call(&self, words: String, bot: Option<&str>) -> Option<Value> {
        let tools = lock(&self.tools);
        let (tool, parameter) = tools.chat_tool()?;
        let mut call = json!({"tool_name": tool.own_name, "parameters": {parameter: words}});
        bot.into_iter().for_each(|bot| call["bot_id"] = bot.into());
        Some(call)
    }

    fn notify(&self, method: &str, params: Value) {
        // A peer that reads nothing is about to be dropped.
        let _ = self.outbox.try_send(json!({"method": method, "params": params}));
    }

    /// Gives up once `time_limit` passes with no progress, whatever the peer makes of the `timeout_ms` that it is told.
    pub async fn request(
        &self,
        method: &str,
        params: Value,
        time_limit: Duration,
        events: Option<&mpsc::Sender<Event>>,
    ) -> Result<Value> {
        let (began, (caller, mut replies)) = (Instant::now(), mpsc::channel(16));
        let pending = Pending { peer: self, id: self.requests.fetch_add(1, Ordering::Relaxed) };
        lock(&self.waiting).insert(pending.id, caller);
        let unanswered = |cause| failure!(OutcomeUnknown, "mcp-unanswered").with("cause", cause);
        let gone = || unanswered(text!("adapter-gone"));
        let late = |_| unanswered(text!("mcp-timeout", seconds = time_limit.as_secs_f64()));
        let request = json!({"id": pending.id, "method": method, "params": params});
        let mut deadline = began + time_limit;
        timeout_at(deadline, self.outbox.send(request)).await.map_err(late)?.map_err(|_| gone())?;
        loop {
            let mut message =
                timeout_at(deadline, replies.recv()).await.map_err(late)?.ok_or_else(gone)?;
            if message["method"].is_null() {
                if message["error"].is_null() {
                    return Ok(message.get_mut("result").map(Value::take).unwrap_or_default());
                }
                let said = message["error"]["message"].as_str().unwrap_or_default();
                return Err(failure!(Reported, "tool-failed", said = said));
            }
            let progress = &message["params"];
            let extra = if progress["phase"] == "fleeing" { FLIGHT_TIME } else { Duration::ZERO };
            deadline = (Instant::now() + time_limit + extra).min(began + LONGEST_CALL);
            if let Some((events, event)) = events.zip(worded(progress)) {
                let _ = events.send(event).await;
            }
        }
    }

    /// Takes one message from the peer.
    pub async fn receive(&self, message: Value) -> Option<PlayerRequest> {
        let number = |id: &Value| id.as_u64().or(id.as_str().and_then(|it| it.parse().ok()));
        let Some(method) = message["method"].as_str() else {
            let _ = lock(&self.waiting).remove(&number(&message["id"])?)?.try_send(message);
            return None;
        };
        let (mut answer, mut heard) = (json!({"result": {"success": true}}), None);
        let params = &message["params"];
        let (tools, mode) = (&params["tools"], params["mode"].as_str().unwrap_or("replace"));
        let event_type = params["event_type"].as_str().unwrap_or_default();
        match method {
            "register_tools" => answer["result"]["data"] = self.register(tools, "replace"),
            "update_tools" => answer["result"]["data"] = self.register(tools, mode),
            "event" => heard = self.event(event_type, &params["data"]),
            "status_report" => lock(&self.roster).report(params),
            "progress" => {
                // The channel's last slot is kept for the answer.
                let waiting = lock(&self.waiting);
                let caller = waiting.get(&number(&params["id"])?).filter(|it| it.capacity() > 1)?;
                let _ = caller.try_send(message.clone());
            }
            "save_skill" => match lock(&self.roster).master(params["bot_id"].as_str()?) {
                Some(player) => {
                    let name = params["name"].as_str()?.to_owned();
                    heard = Some(PlayerRequest::SaveSkill(player.clone(), name))
                }
                None => tracing::warn!("{}", text!("skill-no-task")),
            },
            "pong" | "ping" => {}
            _ => answer = json!({"error": {"code": -32601, "message": "Method not found"}}),
        }
        if !message["id"].is_null() {
            answer["id"] = message["id"].clone();
            let _ = self.outbox.send(answer).await;
        }
        heard
    }

    fn register(&self, listed: &Value, mode: &str) -> Value {
        let mut tools = lock(&self.tools);
        tools.update(listed, mode);
        let names: Vec<&String> = tools.0.values().map(|it| &it.own_name).collect();
        let count = listed.as_array().map_or(0, Vec::len).saturating_sub(names.len());
        if mode != "remove" && count > 0 {
            tracing::warn!("{}", text!("adapter-tools-dropped", count = count, most = MAX_TOOLS));
        }
        if !names.is_empty() && tools.chat_tool().is_none() {
            tracing::warn!("{}", text!("adapter-mute"));
        }
        json!({"registered_count": names.len(), "tool_names": names})
    }

    /// A bot's own lines are never heard, so no bot answers itself or another.
    fn event(&self, kind: &str, data: &Value) -> Option<PlayerRequest> {
        let mut roster = lock(&self.roster);
        roster.event(kind, data);
        let name = data["player_name"]
            .as_str()
            .filter(|name| kind == "player_chat" && !roster.is_bot(name))?;
        Some(PlayerRequest::Chat(PlayerName::new(name)?, data["message"].as_str()?.to_owned()))
    }
}

/// A request that is given up before its answer is cancelled, so that the body stops at once.
struct Pending<'a> {
    peer: &'a Peer,
    id: u64,
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        if lock(&self.peer.waiting).remove(&self.id).is_some() {
            self.peer.notify("cancel", json!({"id": self.id}));
        }
    }
}

fn worded(progress: &Value) -> Option<Event> {
    Some(match progress["phase"].as_str()? {
        "fleeing" => {
            Event::Notice(text!("bot-fleeing", threat = clip(progress["threat"].as_str()?, 40)))
        }
        "resuming" => Event::Notice(text!("bot-resuming")),
        _ => {
            let (done, total) = (progress["done"].as_u64()?, progress["total"].as_u64()?);
            Event::Progress(text!("bot-progress", done = done, total = total))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn whatever_a_peer_sends_only_its_chat_is_heard(
            messages in fuzz::mutant(
                json!([
                    {"method": "register_tools", "params": {"tools": [{"name": "Say", "timeout_ms": 9, "parameters": [{"name": "message"}]}]}},
                    {"method": "event", "params": {"event_type": "bot_online", "data": {"bot_name": "a"}}},
                    {"method": "status_report", "params": {"bots": [{"name": "a", "position": {"x": 1}}], "players": ["b"]}},
                    {"method": "event", "params": {"event_type": "player_chat", "data": {"player_name": "b", "message": "@bot1 hi"}}},
                    {"id": 1, "result": {"success": true, "data": {}}},
                ]),
                concat!(include_str!("mod.rs"), include_str!("roster.rs"), include_str!("tools.rs")),
            ),
        ) {
            let (peer, _unsent) = Peer::new();
            for message in messages.as_array().into_iter().flatten() {
                let _ = foreign::outcome(&message["result"]);
                if let Some(Some(PlayerRequest::Chat(_, line))) = futures_util::FutureExt::now_or_never(peer.receive(message.clone())) {
                    assert!(message["method"] == "event" && tag_of(&line).is_none_or(|(tag, _)| line.contains(tag)));
                }
                assert!(lock(&peer.roster).situation(Some("a")).is_none_or(|it| it.chars().count() < 1600));
            }
        }
    }
}
