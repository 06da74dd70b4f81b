//! A world that is not behind `/wsserver`. Its players get the same chat commands, roles and approvals.

use std::{net::IpAddr, sync::Arc};

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::commands;
use super::{Games, connection::Connection, table::Recognised};
use crate::{
    bedrock::{GameLink, Speech},
    body::{Body, Bot, Heard, Peer, tag_of},
    model::{WorldId, lock},
    policy::Pass,
};

pub struct Elsewhere {
    pub id: WorldId,
    pub address: IpAddr,
    pub peer: Arc<Peer>,
    /// It ends when the world goes.
    pub heard: mpsc::Receiver<Heard>,
    pub lines: mpsc::Sender<Speech>,
}

impl Games {
    pub async fn serve_elsewhere(
        self: Arc<Self>,
        Elsewhere { id, address, peer, mut heard, lines }: Elsewhere,
        shutdown: CancellationToken,
    ) {
        let mut connection = Connection::new(
            self.clone(),
            GameLink::for_chat_alone(lines, self.agent.config.redactor.clone()),
            address,
        );
        connection.pass = Some(Pass { world: Some(id), ..Pass::default() });
        connection.reach = Arc::new(Body { peer: peer.clone(), bot: None, master: None });
        (connection.bodies, connection.voice.is_game) = (Some(peer.clone()), false);
        connection.go_live();
        while let Some(Some(heard)) = shutdown.run_until_cancelled(heard.recv()).await {
            match heard {
                Heard::Chat(player, line) => {
                    if let Some(command) = self.command_in(&line, &peer) {
                        connection
                            .obey(player, Some(Recognised { is_private: true, ..command }), "")
                            .await;
                    }
                }
                Heard::SaveSkill(player, name) => {
                    connection
                        .obey(
                            player,
                            Some(Recognised::of(commands::SKILL, &format!("save {name}"))),
                            "",
                        )
                        .await
                }
            }
        }
        connection.leave().await;
    }

    /// Only a line with a bot's tag is a question. `@bot1` needs no bot to be known.
    fn command_in<'a>(&self, line: &'a str, peer: &Peer) -> Option<Recognised<'a>> {
        let Some((tag, words)) = tag_of(line) else { return self.table.recognise_ours(line) };
        let first = || (Bot::number_in(tag) == Some(1)).then_some(Bot { number: 1, name: None });
        let bot = lock(&peer.roster).find(tag).map(|(bot, _)| bot).or_else(first)?;
        Some(self.table.recognise_for(bot, words))
    }
}
