//! Talks to the add-on in one connected world: ours, or the Python server's.

mod channel;
mod companions;
mod legacy;
mod watch;

use std::sync::{Arc, Mutex};

use async_trait::async_trait;

use serde_json::{Value, json};
use tokio::sync::{Notify, Semaphore};

use super::GameLink;
use crate::{
    chat::{Panel, PanelAction},
    config::Config,
    doors::addon::{self, OpenCalls, OpenPanels},
    model::{PlayerName, Result, Text, failure, lock, text},
    world::{Addon, Capabilities, PLACE_BLOCKS},
};
use channel::Channel;

pub use companions::find_companions;

/// Something that an add-on reports unasked.
pub enum BridgeEvent {
    Panel(PanelAction),
    /// From the panel of the Python server's add-on.
    Question(PlayerName, String),
    /// For the host.
    Notice(Text),
}

/// The server's end of the exchange with one world's add-on.
pub struct Bridge {
    pub link: GameLink,
    config: Arc<Config>,
    state: Mutex<State>,
    /// Something waits, so the next poll is due now.
    wake: Notify,
    /// Keeps the texts for the Python add-on's panel in order.
    syncing: tokio::sync::Mutex<()>,
    /// Builds take turns, so that none runs out of time behind the others' blocks.
    placing: tokio::sync::Mutex<()>,
    /// A place for each question from that panel whose sender is being tested.
    unproven: Arc<Semaphore>,
}

#[derive(Default)]
struct State {
    channel: Channel,
    /// Which of the config's dialects the Python server's add-on speaks here.
    dialect: Option<usize>,
    whispers: legacy::WhisperBuffer,
    calls: OpenCalls,
    /// Who was in the world at the last look.
    players: Vec<PlayerName>,
    is_looking: bool,
    panels: OpenPanels,
}

impl Bridge {
    pub fn new(link: GameLink, config: Arc<Config>) -> Arc<Self> {
        let (state, wake, syncing, placing) = Default::default();
        let unproven = Arc::new(Semaphore::new(legacy::MAX_UNPROVEN));
        Arc::new(Self { link, config, state, wake, syncing, placing, unproven })
    }

    pub fn show_panel(&self, player: &PlayerName, panel: Panel) {
        let mut state = lock(&self.state);
        if let Some(message) = state.panels.show(player, panel) {
            self.send(&mut state, message);
        }
    }

    /// The players as last seen. It starts another look unless one is under way, so it never waits for a paused game.
    pub fn roster(self: &Arc<Self>) -> Vec<PlayerName> {
        let (mut state, this) = (lock(&self.state), self.clone());
        if !std::mem::replace(&mut state.is_looking, true) {
            tokio::spawn(async move {
                this.list_players().await;
                lock(&this.state).is_looking = false;
            });
        }
        state.players.clone()
    }

    pub fn close_panel(&self, player: &PlayerName) {
        lock(&self.state).panels.close(player);
    }

    /// Repeats a chat line in the player's panel, if that is open.
    pub fn mirror(&self, player: &PlayerName, styled: &str) {
        let mut state = lock(&self.state);
        if let Some(message) = state.panels.mirror(player, styled) {
            self.send(&mut state, message);
        }
    }

    /// Queues a message for our add-on, and returns whether there was room. It is masked before it is cut into parts.
    fn send(&self, state: &mut State, message: Value) -> bool {
        self.wake.notify_one();
        addon::masked(message, &self.config.redactor).is_some_and(|it| state.channel.push(&it))
    }

    /// The add-on's answer, be it a refusal.
    async fn exchange(&self, capability: &str, payload: Value) -> Result<Value> {
        let id = format!("addon-{}", uuid::Uuid::new_v4().simple());
        let answer = lock(&self.state).calls.open(&id);
        self.send_request(&id, capability, payload).await?;
        let time_limit = self.config.settings.agent.run_command_timeout.0.min(legacy::CALL_TIMEOUT);
        let cause = match tokio::time::timeout(time_limit, answer).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(_)) => text!("addon-reloaded"),
            Err(_) => text!("addon-silent"),
        };
        Err(addon::unanswered(cause))
    }

    async fn send_request(&self, id: &str, capability: &str, payload: Value) -> Result<()> {
        let dialect = {
            let mut state = lock(&self.state);
            if state.channel.is_open() {
                let call =
                    json!({"type": "call", "id": id, "name": capability, "payload": payload});
                let is_queued = self.send(&mut state, call);
                return is_queued.then_some(()).ok_or(failure!(Unavailable, "addon-silent"));
            }
            &self.config.dialects
                [state.dialect.ok_or_else(|| failure!(NotFound, "addon-absent"))?]
        };
        self.link.run(legacy::request(dialect, id, capability, payload)?).await.answer().map(drop)
    }

    pub fn is_stand_in(&self, player: &str) -> bool {
        self.config.is_stand_in(player)
    }
}

#[async_trait]
impl Addon for Bridge {
    fn capabilities(&self) -> Capabilities {
        let state = lock(&self.state);
        if state.channel.is_open() {
            let lacking = (!state.channel.places_blocks()).then(|| PLACE_BLOCKS.into());
            return Capabilities::AllBut(lacking.into_iter().collect());
        }
        let dialect = state.dialect.map(|it| &self.config.dialects[it]);
        Capabilities::Only(dialect.into_iter().flat_map(legacy::capabilities).collect())
    }

    async fn ask(&self, capability: &str, payload: Value) -> Result<Value> {
        let _turn = if capability == PLACE_BLOCKS { Some(self.placing.lock().await) } else { None };
        addon::payload_of(self.exchange(capability, payload).await?)
    }
}
