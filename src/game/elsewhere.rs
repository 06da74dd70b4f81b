//! A world that is not behind `/wsserver`. Its players get the same chat commands, roles and approvals.

use std::{net::IpAddr, sync::Arc};

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{Games, connection::Connection, table::Recognised};
use crate::{
    bedrock::{ChatLine, GameLink},
    config::CommandKind,
    model::{PlayerName, World, WorldId},
    policy::Pass,
};

pub struct Elsewhere {
    pub id: WorldId,
    pub peer: IpAddr,
    pub world: Arc<dyn World>,
    /// It ends when the world goes.
    pub chat: mpsc::Receiver<Said>,
    pub lines: mpsc::Sender<ChatLine>,
}

pub struct Said {
    pub player: PlayerName,
    /// Without the tag.
    pub words: String,
    /// The world as the bot whose tag began the line acts in it.
    pub to: Option<Arc<dyn World>>,
}

impl Games {
    pub async fn serve_elsewhere(
        self: Arc<Self>,
        Elsewhere { id, peer, world, mut chat, lines }: Elsewhere,
        shutdown: CancellationToken,
    ) {
        let mut connection = Connection::new(self.clone(), GameLink::for_chat_alone(lines), peer);
        (connection.pass, connection.reach) =
            (Some(Pass { expires: None, world: Some(id) }), world.clone());
        connection.go_live();
        while let Some(Some(Said { player, words, to })) =
            shutdown.run_until_cancelled(chat.recv()).await
        {
            let command = self
                .command_in(&words, to.is_some())
                .map(|it| Recognised { is_private: true, ..it });
            connection.reach = to.unwrap_or_else(|| world.clone());
            if command.is_some() {
                connection.obey(player, command, "").await;
            }
        }
        connection.leave().await;
    }

    /// Only a line with a bot's tag is a question. A server's chat has other uses for `help` and `cmd`.
    fn command_in<'a>(&self, words: &'a str, is_tagged: bool) -> Option<Recognised<'a>> {
        let is_ours = words
            .split_whitespace()
            .next()
            .is_some_and(|it| ["agent", "ai"].contains(&it.to_lowercase().as_str()));
        let asks =
            |it: &Recognised<'_>| matches!(it.kind, CommandKind::Chat | CommandKind::ChatScript);
        match self.table.recognise(words).filter(|it| is_ours && !asks(it)) {
            None if is_tagged && ["stop", "停止"].contains(&words.to_lowercase().as_str()) => {
                Some(Recognised::of(CommandKind::Stop, ""))
            }
            None if is_tagged => Some(Recognised::question(words)),
            command => command,
        }
    }
}
