//! The front door for games: chat lines become submissions, and events become chat lines.

mod approval;
mod commands;
mod connection;
mod elsewhere;
mod live;
mod login;
mod markdown;
mod panel;
mod presenter;
mod sentences;
mod table;
mod voice;

use std::{net::IpAddr, sync::Arc};

use tokio::io::{AsyncRead, AsyncWrite};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::protocol::{Role, WebSocketConfig},
};
use tokio_util::sync::CancellationToken;

use crate::{
    agent::Agent,
    bedrock::{GameLink, LinkSettings, Pacing, chat::Room},
    broker::Broker,
    config::Settings,
    model::{Language, Seat, Text, text},
    policy::{Doorman, Lobby},
    store::Profile,
};
use connection::Connection;
pub use elsewhere::Elsewhere;
pub use live::Live;
use live::LiveWorlds;
pub use login::Arrival;
pub use presenter::{ANSWER, FAILURE};
pub use table::Table;
use voice::Response;

/// The largest message from a game that has not proved itself in its address.
const STRANGER_MESSAGE_BYTES: usize = 256 << 10;
const MAX_STRANGERS: usize = 128;

/// What all game connections share.
pub struct Games {
    pub agent: Arc<Agent>,
    pub broker: Arc<Broker>,
    pub live: LiveWorlds,
    pub doorman: Arc<Doorman>,
    table: Table,
    lobby: Lobby,
}

impl Games {
    pub fn new(agent: Arc<Agent>, broker: Arc<Broker>) -> Result<Arc<Self>, Text> {
        Ok(Arc::new(Self {
            doorman: Doorman::new(agent.config.clone(), agent.store.clone()),
            table: Table::new(&agent.config)?,
            lobby: Lobby::new(MAX_STRANGERS),
            live: LiveWorlds::default(),
            agent,
            broker,
        }))
    }

    /// Ends a player's turns, what companions do for them, and their waiting lines. Returns whether anything ran.
    async fn silence(&self, seat: &Seat) -> bool {
        let mut has_stopped = self.broker.stop(seat);
        for Live { bodies, voice, .. } in self.live.connections_of(&seat.world) {
            has_stopped |=
                bodies.is_some_and(|it| it.halt_for(|master| master.matches(seat.player.as_str())));
            voice.link.hush(seat.player.clone()).await;
        }
        has_stopped
    }

    /// Silences a player on an admin's word, and tells them if that ended anything.
    pub async fn overrule(&self, seat: &Seat) -> bool {
        let seat = &self.broker.spelling_of(seat);
        let has_stopped = self.silence(seat).await;
        if has_stopped {
            self.tell(seat, text!("stopped-by-admin")).await;
        }
        has_stopped
    }

    async fn tell(&self, seat: &Seat, notice: Text) {
        let Ok(session) = self.agent.store.last_known_session(seat).await else { return };
        let language = self.language_of(&session.profile());
        for Live { voice, .. } in self.live.connections_of(&seat.world) {
            voice.respond(Some(&seat.player), language, Ok(Response::info(notice.clone()))).await;
        }
    }

    fn language_of(&self, profile: &Profile) -> Language {
        let chosen = profile.language_under(self.agent.config.settings.language);
        chosen.unwrap_or_else(crate::locale::operator_language)
    }

    /// Serves one game, from the finished upgrade until it leaves or `shutdown` is cancelled.
    pub async fn serve(
        self: Arc<Self>,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        peer: IpAddr,
        arrival: Arrival,
        shutdown: CancellationToken,
    ) {
        let settings = &self.agent.config.settings;
        let most = settings.websocket.max_size.min(if arrival.is_ok() {
            usize::MAX
        } else {
            STRANGER_MESSAGE_BYTES
        });
        let limits = WebSocketConfig::default()
            .read_buffer_size(4096)
            .max_message_size(Some(most))
            .max_frame_size(Some(most));
        let socket = WebSocketStream::from_raw_socket(stream, Role::Server, Some(limits)).await;
        let (link, typed, driver) =
            GameLink::new(socket, link_settings(settings), self.agent.config.redactor.clone());
        let driver = tokio::spawn(driver);
        Connection::new(self, link, peer).serve(arrival, typed, shutdown).await;
        if let Err(error) = driver.await {
            tracing::error!(%error, "game link failed");
        }
    }
}

fn link_settings(settings: &Settings) -> LinkSettings {
    let flow = &settings.flow_control;
    let room = Room {
        bytes: flow.command_line_byte_budget,
        characters: flow.max_chunk_content_length,
        prefer_sentence_ends: flow.chunk_sentence_mode,
    };
    LinkSettings {
        pacing: Pacing {
            chat_gap: flow.chunk_delays.tellraw.0,
            script_gap: flow.chunk_delays.scriptevent.0,
            room,
        },
        command_timeout: settings.agent.run_command_timeout.0,
        ping_interval: settings.websocket.ping_interval.map(|it| it.0),
        close_timeout: settings.websocket.close_timeout.0,
        typed_lines_buffered: settings.websocket.max_queue.get() as usize,
    }
}
