//! One server's world, from its pack's first answer to its end, whatever carries the messages.

use std::{
    net::IpAddr,
    pin::pin,
    sync::{Arc, Mutex},
    time::Duration,
};

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{sync::mpsc, time::timeout};

use super::{
    link::Link,
    servers::LinkStatus,
    world::{Presence, Server},
};
use crate::{
    chat::{ConnectedWorld, PanelAction, WorldChat},
    doors::Backend,
    minecraft::commands::Audience,
    model::{Approvers, Failure, PlayerId, PlayerName, failure, lock, text},
    policy,
    world::body::Peer,
};

/// That of `addon/server/scripts/protocol.js`.
const VERSION: u64 = 1;
/// The messages that wait between a server's pack and the agent, each way.
pub const MAX_WAITING: usize = 1024;
/// A greeting that comes right after the start can be garbled, so it is repeated.
const GREETING_INTERVAL: Duration = Duration::from_secs(1);
/// After this many, the operator is told what may be wrong, and greetings are this many times rarer.
const EAGER_GREETINGS: u32 = 10;

/// What a pack reports unasked. `addon/server/scripts/protocol.js` has the same shapes.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Report {
    /// The script has started afresh.
    Loaded,
    Presence {
        presence: Presence,
    },
    Bots {
        message: Value,
    },
    #[serde(untagged)]
    Deed(Deed),
}

/// What a player has done.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Deed {
    Joined {
        player: String,
    },
    Chat {
        player: String,
        text: String,
    },
    Panel(PanelAction),
    /// They are an operator now, by joining or by `op`.
    #[serde(skip)]
    Promoted {
        player: String,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hello {
    has_companions: bool,
    presence: Presence,
}

/// Both directions between the agent and one server.
pub struct Session {
    pub backend: Arc<Backend>,
    pub status: Arc<LinkStatus>,
    pub address: IpAddr,
    pub outbox: mpsc::Sender<Value>,
    pub inbox: mpsc::Receiver<Value>,
}

impl Session {
    /// Runs until `ended` gives a reason, with which the turns that are under way fail.
    pub async fn serve(mut self, ended: impl Future<Output = Failure>) {
        let mut ended = pin!(ended);
        loop {
            let hello = tokio::select! {
                hello = self.greet() => hello,
                _ = &mut ended => return,
            };
            let (peer, for_bots) = Peer::new();
            let (server, mut chat) = self.open(hello, peer);
            let (connected, (deeds, unheard)) =
                (chat.connected.clone(), mpsc::channel(MAX_WAITING));
            let end = tokio::select! {
                reason = &mut ended => Some(reason),
                () = self.listen(&server, &connected, deeds) => None,
                () = hear(&mut chat, &server, unheard) => None,
                () = tell_bots(&server, for_bots) => None,
            };
            *lock(&self.status.server) = None;
            server.link.alive.cancel();
            server.companions.iter().for_each(|it| it.reset());
            chat.abort(end.as_ref().unwrap_or(&failure!(Unavailable, "addon-reloaded"))).await;
            if end.is_some() {
                return;
            }
        }
    }

    async fn greet(&mut self) -> Hello {
        let mut greetings = 0;
        loop {
            if greetings == EAGER_GREETINGS {
                tracing::warn!("{}", text!("bds-no-link").and(self.status.why_silent()));
            }
            let _ = self.outbox.try_send(json!({"type": "greet"}));
            let pause =
                GREETING_INTERVAL * if greetings < EAGER_GREETINGS { 1 } else { EAGER_GREETINGS };
            if let Ok(hello) = timeout(pause, self.next_hello()).await {
                return hello;
            }
            greetings = greetings.saturating_add(1);
        }
    }

    async fn next_hello(&mut self) -> Hello {
        loop {
            let message = self.next_message().await;
            if message["type"] != "hello" {
                continue;
            }
            match Hello::deserialize(&message) {
                Ok(hello) if message["version"] == VERSION => return hello,
                _ => *lock(&self.status.suspicion) = Some(text!("bds-other-version")),
            }
        }
    }

    /// Whoever closes the inbox also says why, through `ended`.
    async fn next_message(&mut self) -> Value {
        match self.inbox.recv().await {
            Some(message) => message,
            None => std::future::pending().await,
        }
    }

    fn open(
        &self,
        Hello { has_companions, presence }: Hello,
        peer: Arc<Peer>,
    ) -> (Arc<Server>, WorldChat) {
        let server = Arc::new(Server {
            link: Link::new(self.outbox.clone(), self.backend.agent.config.now()),
            presence: Mutex::new(presence),
            panels: Mutex::default(),
            companions: has_companions.then_some(peer),
        });
        let mut chat =
            WorldChat::new(self.backend.chat.clone(), server.world(), Default::default());
        (chat.connected.id, chat.connected.approvers) =
            (self.status.world.clone(), Approvers::AdminsOrOperator);
        chat.open(self.address);
        (*lock(&self.status.server), *lock(&self.status.suspicion)) = (Some(server.clone()), None);
        let tested = server.clone();
        tokio::spawn(async move {
            if let Some(Err(problem)) =
                tested.link.alive.run_until_cancelled(tested.link.test()).await
            {
                tracing::warn!("{problem}");
            }
        });
        (server, chat)
    }

    /// Runs until the pack starts afresh. It waits for no player's command, since that may wait for an answer.
    async fn listen(
        &mut self,
        server: &Server,
        connected: &ConnectedWorld,
        deeds: mpsc::Sender<Deed>,
    ) {
        loop {
            let message = self.next_message().await;
            // Serde would copy a whole answer, which may be a box of blocks, to find its type.
            if message["type"] == "answer" {
                server.link.take_answer(message);
                continue;
            }
            match Report::deserialize(&message) {
                Ok(Report::Loaded) => return,
                Ok(Report::Presence { presence }) => {
                    self.note_presence(presence, server, connected, &deeds)
                }
                Ok(Report::Bots { message }) => {
                    if let Some(peer) = &server.companions {
                        peer.receive(message).await;
                    }
                }
                Ok(Report::Deed(deed)) => _ = deeds.try_send(deed),
                Err(_) => {}
            }
        }
    }

    /// A turn keeps the role with which it began, so `deop` must stop the player's turns.
    fn note_presence(
        &self,
        presence: Presence,
        server: &Server,
        connected: &ConnectedWorld,
        deeds: &mpsc::Sender<Deed>,
    ) {
        let before = std::mem::replace(&mut *lock(&server.presence), presence.clone()).operators;
        let Presence { players, operators, .. } = presence;
        for player in operators.iter().filter(|it| !before.contains(it)) {
            let _ = deeds.try_send(Deed::Promoted { player: player.to_string() });
        }
        if operators.is_empty() && !before.is_empty() {
            let waiting = self.backend.agent.services.approvals.all().into_iter();
            for (_, approval) in waiting.filter(|it| it.0 == connected.connection) {
                policy::log_waiting(&approval);
            }
        }
        for player in
            before.into_iter().filter(|it| players.contains(it) && !operators.contains(it))
        {
            let (chat, player_id) =
                (self.backend.chat.clone(), PlayerId { world: connected.id.clone(), player });
            tokio::spawn(async move { chat.overrule(&player_id).await });
        }
    }
}

async fn hear(chat: &mut WorldChat, server: &Server, mut deeds: mpsc::Receiver<Deed>) {
    chat.welcome(Audience::Everyone, &chat.likely_languages()).await;
    while let Some(deed) = deeds.recv().await {
        let (Deed::Joined { player }
        | Deed::Promoted { player }
        | Deed::Chat { player, .. }
        | Deed::Panel(PanelAction { player, .. })) = &deed;
        let Some(player) = PlayerName::new(player) else { continue };
        match deed {
            Deed::Joined { .. } => chat.welcome_player(player).await,
            Deed::Promoted { .. } => chat.show_waiting(player).await,
            Deed::Chat { text, .. } => chat.hear(player, &text).await,
            Deed::Panel(action) if action.action == "close" => lock(&server.panels).close(&player),
            Deed::Panel(action) => {
                let panel = chat.press(&player, &action).await;
                if let Some(message) = panel.and_then(|it| lock(&server.panels).show(&player, it)) {
                    server.link.send(message);
                }
            }
        }
    }
}

/// Never ends, like the others that it runs beside.
async fn tell_bots(server: &Server, mut unsent: mpsc::Receiver<Value>) {
    while let Some(message) = unsent.recv().await {
        server.link.send(json!({"type": "bots", "message": message}));
    }
    std::future::pending().await
}
