//! A gateway's world and venue, as a turn on a worker reaches them.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::messages::{Facts, Request, ToGateway};
use crate::{
    build::Ground,
    config::Config,
    model::{
        Approval, Asker, Bounds, Capabilities, CommandLine, Decision, Event, Outcome, PlayerName,
        Seat, Silence, Text, World, WorldTool, lock, text,
    },
    tools::{Claim, Venue},
};

pub struct Remote {
    config: Arc<Config>,
    facts: Facts,
    outgoing: mpsc::UnboundedSender<ToGateway>,
    next_id: AtomicU64,
    /// `None` once the gateway is lost.
    awaited: Mutex<Option<HashMap<u64, oneshot::Sender<Value>>>>,
}

/// Sends its message when it is dropped.
struct Farewell(mpsc::UnboundedSender<ToGateway>, Option<ToGateway>);

impl Drop for Farewell {
    fn drop(&mut self) {
        if let Some(message) = self.1.take() {
            let _ = self.0.send(message);
        }
    }
}

impl Remote {
    pub fn new(
        config: Arc<Config>,
        facts: Facts,
        outgoing: mpsc::UnboundedSender<ToGateway>,
    ) -> Self {
        Self {
            config,
            facts,
            outgoing,
            next_id: AtomicU64::new(0),
            awaited: Mutex::new(Some(HashMap::new())),
        }
    }

    pub fn hear(&self, id: u64, answer: Value) {
        let asker = lock(&self.awaited).as_mut().and_then(|it| it.remove(&id));
        let _ = asker.map(|it| it.send(answer));
    }

    pub fn lose(&self) {
        lock(&self.awaited).take();
    }

    fn new_id(&self) -> u64 {
        self.next_id.fetch_add(1, Ordering::Relaxed)
    }

    /// `None` if the gateway is lost.
    async fn ask<T: DeserializeOwned>(&self, request: Request) -> Option<T> {
        let id = self.new_id();
        let mut withdrawal = Farewell(self.outgoing.clone(), Some(ToGateway::Withdraw(id)));
        let answer = self.ask_as(id, request).await;
        withdrawal.1 = None;
        answer
    }

    /// The gateway answers with the boxes that are in the way.
    async fn ask_for_ground(&self, request: Request) -> Result<Result<Claim, Vec<Bounds>>, Text> {
        let id = self.new_id();
        let release = Farewell(self.outgoing.clone(), Some(ToGateway::Release(id)));
        let in_the_way: Vec<Bounds> = self.ask_as(id, request).await.unwrap_or_else(lost)?;
        Ok(if in_the_way.is_empty() { Ok(Box::new(release)) } else { Err(in_the_way) })
    }

    async fn ask_as<T: DeserializeOwned>(&self, id: u64, request: Request) -> Option<T> {
        let (asker, answer) = oneshot::channel();
        lock(&self.awaited).as_mut()?.insert(id, asker);
        self.outgoing.send(ToGateway::Ask(id, request)).ok()?;
        serde_json::from_value(answer.await.ok()?).ok()
    }
}

fn lost<T>() -> Result<T, Text> {
    Err(text!("game-disconnected"))
}

const UNKNOWN: Outcome = Outcome::Unknown(Silence::Disconnected);

#[async_trait]
impl World for Remote {
    async fn run(&self, command: CommandLine) -> Outcome {
        self.ask(Request::Run(command)).await.unwrap_or(UNKNOWN)
    }

    async fn run_bulk(&self, commands: Vec<CommandLine>) -> Vec<Outcome> {
        let count = commands.len();
        self.ask(Request::RunBulk(commands)).await.unwrap_or_else(|| vec![UNKNOWN; count])
    }

    fn tools(&self) -> Vec<WorldTool> {
        self.facts.tools.clone()
    }

    async fn situation(&self) -> Option<String> {
        // Only a body has one, and a game's turn should not wait to hear that.
        self.facts.tools.first()?;
        self.ask(Request::Situation).await?
    }

    /// The gateway reports their progress itself.
    async fn call_tools(
        &self,
        calls: Vec<(String, Value)>,
        _: &mpsc::Sender<Event>,
    ) -> Result<Vec<Result<String, Text>>, Text> {
        self.ask(Request::CallTools(calls)).await.unwrap_or_else(lost)
    }

    fn players(&self) -> Option<Vec<PlayerName>> {
        self.facts.players.clone()
    }

    fn is_game(&self) -> bool {
        self.facts.is_game
    }

    fn capabilities(&self) -> Capabilities {
        self.facts.capabilities.clone()
    }

    async fn ask_addon(&self, capability: &str, payload: Value) -> Result<Value, Text> {
        self.ask(Request::AskAddon(capability.to_owned(), payload)).await.unwrap_or_else(lost)
    }

    fn is_stand_in(&self, player: &str) -> bool {
        self.facts.is_game && self.config.is_stand_in(player)
    }
}

/// The gateway knows who asked, and does not take a worker's word for it.
#[async_trait]
impl Venue for Remote {
    async fn begin_acting(&self) -> Result<(), Text> {
        self.ask(Request::BeginActing).await.unwrap_or_else(lost)
    }
    async fn stands(&self, _: &Asker, conversation: &str) -> bool {
        self.ask(Request::Stands(conversation.to_owned())).await.unwrap_or(false)
    }

    async fn approve(
        &self,
        _: &Asker,
        approval: Approval,
        _: &mpsc::Sender<Event>,
    ) -> Result<Decision, Text> {
        self.ask(Request::Approve(approval)).await.unwrap_or_else(lost)
    }

    async fn claim(&self, ground: Ground) -> Result<Claim, Text> {
        self.ask_for_ground(Request::Claim(ground)).await?.or_else(|_| lost())
    }

    async fn reserve(
        &self,
        ground: Ground,
        yields: bool,
    ) -> Result<Result<Claim, Vec<Bounds>>, Text> {
        self.ask_for_ground(Request::Reserve(ground, yields)).await
    }

    async fn idle(&self, seat: &Seat) {
        self.ask::<Value>(Request::Idle(seat.clone())).await;
    }
}
