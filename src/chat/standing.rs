//! A world's chat, as its standing orders reach it.

use std::sync::Arc;

use async_trait::async_trait;

use super::{ANSWER, Chat, ConnectedWorld};
use crate::{
    minecraft::commands::Audience,
    model::{Asker, Order, PlayerId, PlayerName, Role, Text},
    orders::{Messenger, Scene, StandingOrders},
    world::{ChatLine, Priority},
};

struct WorldMessenger {
    chat: Arc<Chat>,
    connected: ConnectedWorld,
}

pub fn start(chat: &Arc<Chat>, connected: &ConnectedWorld) -> StandingOrders {
    let ConnectedWorld { id, connection, host, world, .. } = connected.clone();
    let messenger = Box::new(WorldMessenger { chat: chat.clone(), connected: connected.clone() });
    StandingOrders::start(Scene {
        agent: chat.agent.clone(),
        broker: chat.broker.clone(),
        id,
        connection,
        host,
        world,
        messenger,
    })
}

#[async_trait]
impl Messenger for WorldMessenger {
    fn game_admins(&self) -> Vec<PlayerName> {
        self.connected.game_admins()
    }

    fn asker(&self, order: &Order, role: Role) -> Asker {
        self.connected.asker(order.player.clone(), role, order.language)
    }

    async fn say(&self, owner: &PlayerName, to: Option<PlayerName>, words: String) {
        if let Some(speech) = &self.connected.world.speech {
            // Speakers take turns, so one player's orders hold up nobody else's lines.
            let (speaker, audience) =
                (Some(owner.clone()), to.map_or(Audience::Everyone, Audience::Player));
            speech
                .say(ChatLine {
                    speaker,
                    audience,
                    bot: None,
                    styled: format!("{ANSWER}{words}"),
                    priority: Priority::Normal,
                })
                .await;
        }
    }

    async fn tell(&self, player: &PlayerName, notice: Text) {
        self.chat
            .tell(&PlayerId { world: self.connected.id.clone(), player: player.clone() }, notice)
            .await;
    }
}
