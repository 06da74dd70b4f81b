//! A gateway's world and coordinator, as a turn on a worker reaches them.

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

use super::messages::{Abilities, Request, ToGateway};
use crate::{
    build::Ground,
    config::Config,
    model::{
        Approval, Asker, Bounds, CommandLine, Decision, Dimension, Event, NoAnswer, Outcome,
        PlayerId, Result, failure, lock,
    },
    tools::{Claim, Coordinator},
    world::{Addon, BlockReader, BlockRuns, Body, BodyTool, Capabilities, Commands, World},
};

/// A stand-in for the gateway's world and coordinator, which forwards each call.
pub struct GatewayProxy {
    config: Arc<Config>,
    abilities: Abilities,
    outgoing: mpsc::UnboundedSender<ToGateway>,
    next_id: AtomicU64,
    /// `None` once the gateway is lost.
    awaited: Mutex<Option<HashMap<u64, oneshot::Sender<Value>>>>,
}

/// Sends its message when it is dropped.
struct SendOnDrop(mpsc::UnboundedSender<ToGateway>, Option<ToGateway>);

impl Drop for SendOnDrop {
    fn drop(&mut self) {
        if let Some(message) = self.1.take() {
            let _ = self.0.send(message);
        }
    }
}

impl GatewayProxy {
    pub fn new(
        config: Arc<Config>,
        abilities: Abilities,
        outgoing: mpsc::UnboundedSender<ToGateway>,
    ) -> Self {
        let awaited = Mutex::new(Some(HashMap::new()));
        Self { config, abilities, outgoing, next_id: AtomicU64::new(0), awaited }
    }

    pub fn world(self: &Arc<Self>) -> World {
        World {
            commands: self.abilities.runs_commands.then(|| self.clone() as _),
            blocks: Some(self.clone()),
            addon: Some(self.clone()),
            body: self.abilities.body_tools.is_some().then(|| self.clone() as _),
            deviations: Arc::new(self.abilities.deviations.into()),
            ..World::default()
        }
    }

    pub fn handle_answer(&self, id: u64, answer: Value) {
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
    async fn request<T: DeserializeOwned>(&self, request: Request) -> Option<T> {
        let id = self.new_id();
        let mut withdrawal = SendOnDrop(self.outgoing.clone(), Some(ToGateway::Withdraw(id)));
        let answer = self.request_as(id, request).await;
        withdrawal.1 = None;
        answer
    }

    /// The gateway answers with the boxes that are in the way.
    async fn ask_for_ground(&self, request: Request) -> Result<Result<Claim, Vec<Bounds>>> {
        let id = self.new_id();
        let release = SendOnDrop(self.outgoing.clone(), Some(ToGateway::Release(id)));
        let in_the_way: Vec<Bounds> = self.request_as(id, request).await.unwrap_or_else(lost)?;
        Ok(if in_the_way.is_empty() { Ok(Box::new(release)) } else { Err(in_the_way) })
    }

    async fn request_as<T: DeserializeOwned>(&self, id: u64, request: Request) -> Option<T> {
        let (asker, answer) = oneshot::channel();
        lock(&self.awaited).as_mut()?.insert(id, asker);
        self.outgoing.send(ToGateway::Ask(id, request)).ok()?;
        serde_json::from_value(answer.await.ok()?).ok()
    }
}

fn lost<T>() -> Result<T> {
    Err(failure!(Unavailable, "game-disconnected"))
}

const UNKNOWN: Outcome = Outcome::Unknown(NoAnswer::Disconnected);

#[async_trait]
impl Commands for GatewayProxy {
    async fn run(&self, command: CommandLine) -> Outcome {
        self.request(Request::Run(command)).await.unwrap_or(UNKNOWN)
    }

    async fn run_bulk(&self, commands: Vec<CommandLine>) -> Vec<Outcome> {
        let count = commands.len();
        self.request(Request::RunBulk(commands)).await.unwrap_or_else(|| vec![UNKNOWN; count])
    }

    fn is_stand_in(&self, player: &str) -> bool {
        self.config.is_stand_in(player)
    }
}

#[async_trait]
impl BlockReader for GatewayProxy {
    fn is_ready(&self) -> bool {
        self.abilities.reads_blocks
    }

    async fn read(&self, dimension: Dimension, bounds: Bounds) -> Result<BlockRuns> {
        self.request(Request::ReadBlocks(dimension, bounds)).await.unwrap_or_else(lost)
    }
}

#[async_trait]
impl Addon for GatewayProxy {
    fn capabilities(&self) -> Capabilities {
        self.abilities.addon.clone().unwrap_or(Capabilities::Only(Vec::new()))
    }

    async fn ask(&self, capability: &str, payload: Value) -> Result<Value> {
        self.request(Request::AskAddon(capability.to_owned(), payload)).await.unwrap_or_else(lost)
    }
}

#[async_trait]
impl Body for GatewayProxy {
    fn tools(&self) -> Vec<BodyTool> {
        self.abilities.body_tools.clone().unwrap_or_default()
    }

    async fn situation(&self) -> Option<String> {
        self.request(Request::Situation).await?
    }

    /// The gateway reports their progress itself.
    async fn call_tools(
        &self,
        calls: Vec<(String, Value)>,
        _: &mpsc::Sender<Event>,
    ) -> Result<Vec<Result<String>>> {
        self.request(Request::CallTools(calls)).await.unwrap_or_else(lost)
    }
}

/// The gateway knows who asked, and does not take a worker's word for it.
#[async_trait]
impl Coordinator for GatewayProxy {
    async fn begin_acting(&self) -> Result<()> {
        self.request(Request::BeginActing).await.unwrap_or_else(lost)
    }
    async fn stands(&self, _: &Asker, conversation: &str) -> bool {
        self.request(Request::Stands(conversation.to_owned())).await.unwrap_or(false)
    }

    async fn approve(
        &self,
        _: &Asker,
        approval: Approval,
        _: &mpsc::Sender<Event>,
    ) -> Result<Decision> {
        self.request(Request::Approve(approval)).await.unwrap_or_else(lost)
    }

    async fn claim(&self, ground: Ground) -> Result<Claim> {
        self.ask_for_ground(Request::Claim(ground)).await?.or_else(|_| lost())
    }

    async fn reserve(&self, ground: Ground, yields: bool) -> Result<Result<Claim, Vec<Bounds>>> {
        self.ask_for_ground(Request::Reserve(ground, yields)).await
    }

    async fn idle(&self, player_id: &PlayerId) {
        self.request::<Value>(Request::Idle(player_id.clone())).await;
    }
}
