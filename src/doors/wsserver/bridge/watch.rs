//! Looks for an add-on, and polls ours: quickly while something is awaited, and slowly otherwise.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use serde::Deserialize;
use tokio::{sync::mpsc, time::timeout};

use super::{Bridge, BridgeEvent, PanelAction};
use crate::{
    config::Dialect,
    doors::wsserver::GameLink,
    model::{Answer, CommandLine, NoAnswer, Outcome, PlayerName, lock},
};

pub(super) const BUSY_INTERVAL: Duration = Duration::from_millis(50);
const PANEL_INTERVAL: Duration = Duration::from_millis(200);
pub(super) const IDLE_INTERVAL: Duration = Duration::from_secs(1);
const ABSENT_INTERVAL: Duration = Duration::from_secs(20);
/// After this, a poll or its answer counts as lost.
pub(super) const POLL_TIMEOUT: Duration = Duration::from_secs(2);

/// Sends a channel's parts and its poll, and returns how the poll ended. `None` if the game has left.
pub(super) async fn send(link: &GameLink, (parts, poll): (Vec<String>, String)) -> Option<Outcome> {
    let lines = parts.into_iter().chain([poll]).filter_map(|it| CommandLine::new(it).ok());
    let mut outcomes = join_all(lines.map(|line| link.run_within(POLL_TIMEOUT, line))).await;
    outcomes.pop().filter(|it| !has_left(it))
}

impl Bridge {
    /// Runs until the game disconnects, or nobody reads the events.
    pub async fn watch(self: Arc<Self>, events: mpsc::Sender<BridgeEvent>) -> Option<()> {
        loop {
            let commands = lock(&self.state).channel.commands();
            match send(&self.link, commands).await? {
                Outcome::Answered(answer) => {
                    for item in self.handle_poll(&answer) {
                        events.send(item).await.ok()?;
                    }
                    if !lock(&self.state).channel.is_open() {
                        self.list_players().await?;
                    }
                }
                // One command waits out a pause, where polls would pile up.
                _ => self.list_players().await?,
            }
            let _ = timeout(self.interval(), self.wake.notified()).await;
        }
    }

    fn handle_poll(&self, answer: &Answer) -> Vec<BridgeEvent> {
        let mut state = lock(&self.state);
        let polled = state.channel.handle_poll(answer.succeeded().then_some(&answer.message));
        if polled.is_reset {
            (state.calls, state.panels) = Default::default();
        }
        let mut events: Vec<BridgeEvent> =
            polled.notice.map(BridgeEvent::Notice).into_iter().collect();
        for message in polled.messages {
            match message["id"].as_str().map(str::to_owned) {
                Some(id) => state.calls.answer(&id, message),
                None => events.extend(PanelAction::deserialize(message).map(BridgeEvent::Panel)),
            }
        }
        events
    }

    /// The Python server's add-on shows itself only by its tool player.
    pub(super) async fn list_players(&self) -> Option<()> {
        let outcome = self.link.run_patiently(CommandLine::fixed("list")).await;
        let Outcome::Answered(answer) = outcome else { return (!has_left(&outcome)).then_some(()) };
        let names = || crate::world::queries::listed(&answer);
        let is_present = |it: &Dialect| names().any(|name| name == it.bridge_tool_player_name);
        let real = names().filter(|name| !self.is_stand_in(name));
        let mut state = lock(&self.state);
        state.players = real.filter_map(PlayerName::new).collect();
        state.dialect = self.config.dialects.iter().position(is_present);
        Some(())
    }

    fn interval(&self) -> Duration {
        let state = lock(&self.state);
        let waiting = state.calls.awaited();
        // Placing takes some ticks, so polls in each would be wasted.
        let is_placing = self.placing.try_lock().is_err();
        if !state.channel.is_open() {
            ABSENT_INTERVAL
        } else if state.channel.is_busy() || waiting > usize::from(is_placing) {
            BUSY_INTERVAL
        } else if state.panels.is_empty() && !is_placing {
            IDLE_INTERVAL
        } else {
            PANEL_INTERVAL
        }
    }
}

fn has_left(outcome: &Outcome) -> bool {
    use NoAnswer::Disconnected;
    matches!(outcome, Outcome::Unknown(Disconnected) | Outcome::NotSent(Disconnected))
}
