//! Chat, for every door: typed lines become submissions, and events become chat lines.

mod approval;
mod arrival;
mod commands;
mod connected;
mod markdown;
mod panel;
mod presenter;
mod roles;
mod sentences;
mod slash;
mod standing;
mod table;
mod world_chat;
mod writer;

use std::sync::Arc;

use serde_json::json;

pub use connected::ConnectedWorld;
use connected::ConnectedWorlds;
pub use panel::{Panel, PanelAction};
pub use presenter::{ANSWER, FAILURE};
pub use table::{CommandTable, ParsedCommand};
pub use world_chat::WorldChat;
pub use writer::Response;

use crate::{
    agent::Agent,
    broker::Broker,
    model::{Language, Order, PlayerId, Result, Text, text},
    store::Preferences,
};

/// What the chats of all worlds share.
pub struct Chat {
    agent: Arc<Agent>,
    broker: Arc<Broker>,
    pub worlds: ConnectedWorlds,
    table: CommandTable,
}

impl Chat {
    pub fn new(agent: Arc<Agent>, broker: Arc<Broker>) -> Result<Arc<Self>> {
        let table = CommandTable::new(agent.config.clone())?;
        Ok(Arc::new(Self { agent, broker, worlds: ConnectedWorlds::default(), table }))
    }

    /// Whether a line is meant for the agent, and is no talk among players.
    pub fn is_addressed(&self, line: &str) -> bool {
        self.table.parse(line).is_some()
    }

    /// Ends a player's turns, what companions do for them, and their waiting lines. Returns whether anything ran.
    async fn stop(&self, player_id: &PlayerId) -> bool {
        let (mut has_stopped, player) = (self.broker.stop(player_id), &player_id.player);
        for ConnectedWorld { world, .. } in self.worlds.connections_of(&player_id.world) {
            has_stopped |=
                world.peer().is_some_and(|it| it.halt_for(|it| it.matches(player.as_str())));
            world.hush(player).await;
        }
        has_stopped
    }

    /// Stops a player on an admin's word, and tells them if that ended anything.
    pub async fn overrule(&self, player_id: &PlayerId) -> bool {
        let player_id = &self.broker.spelling_of(player_id);
        let has_stopped = self.stop(player_id).await;
        if has_stopped {
            self.tell(player_id, text!("stopped-by-admin")).await;
        }
        has_stopped
    }

    /// For the admin's world. Empty ones end them.
    pub async fn set_house_rules(&self, admin: &PlayerId, rules: &str) -> Result<()> {
        self.agent
            .store
            .set_house_rules(&admin.world, &self.agent.config.now().redactor.redact(rules))
            .await?;
        self.broker.observer.note_admin(admin, "set_rules", json!({}));
        Ok(())
    }

    /// Owners are told of those that somebody else has cancelled.
    pub async fn cancel_orders(&self, by: &PlayerId, orders: &[Order]) -> Result<()> {
        self.agent.store.delete_orders(&by.world, orders).await?;
        for order in orders.iter().filter(|it| !it.is_by(&by.player)) {
            self.broker.observer.note_admin(
                by,
                "cancel_order",
                json!({"player": order.player, "name": order.name}),
            );
            let owner = PlayerId { world: by.world.clone(), player: order.player.clone() };
            self.tell(&owner, text!("order-cancelled-by-admin", name = order.name)).await;
        }
        Ok(())
    }

    /// Tells a player on every connection of their world.
    async fn tell(&self, player_id: &PlayerId, notice: Text) {
        let Ok(session) = self.agent.store.last_known_session(player_id).await else { return };
        let language = self.language_of(&session.preferences());
        for ConnectedWorld { writer, .. } in self.worlds.connections_of(&player_id.world) {
            writer.inform(&player_id.player, language, notice.clone()).await;
        }
    }

    fn language_of(&self, preferences: &Preferences) -> Language {
        let chosen = preferences.language_under(self.agent.config.now().settings.language);
        chosen.unwrap_or_else(crate::locale::operator_language)
    }
}
