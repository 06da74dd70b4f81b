//! The door for a Bedrock game that has typed `/wsserver`: frames, the cipher, the link and the add-on bridge.

pub mod address;
mod bridge;
pub mod cipher;
mod connection;
pub mod frame;
mod link;
mod login;
mod pacer;
mod socket;
pub mod upgrade;
mod world;

use std::{
    net::{IpAddr, Ipv4Addr},
    sync::Arc,
};

use connection::Connection;
use login::AddressLogin;
use pacer::Pacing;
pub use socket::RAW_LOG;
use socket::{GameLink, LinkSettings};
use tokio::io::{AsyncRead, AsyncWrite, DuplexStream};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::protocol::{Role, WebSocketConfig},
};
use tokio_util::sync::CancellationToken;

use super::Backend;
use crate::{
    config::Settings,
    minecraft::chat::Room,
    model::WorldId,
    policy::{ConnectionCap, Login},
};

pub const SUBPROTOCOL: &str = "com.microsoft.minecraft.wsencrypt";
/// The bytes of a message from a game whose address held no password.
const STRANGER_MESSAGE_BYTES: usize = 256 << 10;
/// Limit: the games that are connected and have not logged in.
const MAX_STRANGERS: usize = 128;

/// What the connections of all games share.
pub struct Server {
    backend: Arc<Backend>,
    strangers: ConnectionCap,
}

impl Server {
    pub fn new(backend: Arc<Backend>) -> Arc<Self> {
        Arc::new(Self { backend, strangers: ConnectionCap::new(MAX_STRANGERS) })
    }

    /// For a game in this process, which needs no password. Returns its end of the connection.
    pub fn admit_local(
        self: &Arc<Self>,
        world: WorldId,
        shutdown: CancellationToken,
    ) -> DuplexStream {
        let ((ours, theirs), this) = (tokio::io::duplex(64 << 10), self.clone());
        let login = Ok(Login { world: Some(world), ..Login::default() });
        tokio::spawn(
            async move { this.serve(ours, Ipv4Addr::LOCALHOST.into(), login, shutdown).await },
        );
        theirs
    }

    /// Serves one game, from the finished upgrade until it leaves or `shutdown` is cancelled.
    async fn serve(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        peer: IpAddr,
        login: AddressLogin,
        shutdown: CancellationToken,
    ) {
        let (config, alive) = (self.backend.agent.config.now(), shutdown.child_token());
        let most = if login.is_ok() { usize::MAX } else { STRANGER_MESSAGE_BYTES };
        let most = Some(most.min(config.settings.websocket.max_size));
        let limits = WebSocketConfig::default()
            .read_buffer_size(4096)
            .max_message_size(most)
            .max_frame_size(most);
        let socket = WebSocketStream::from_raw_socket(stream, Role::Server, Some(limits)).await;
        let (link, typed, driver) =
            GameLink::new(socket, link_settings(&config.settings), config.redactor.clone());
        // A connection outlasts many readings of the settings.
        drop(config);
        let driver = tokio::spawn(driver);
        let slot = login.is_err().then(|| self.strangers.enter(peer, alive.clone()));
        Connection::new(self.backend.clone(), link, peer, alive, slot).serve(login, typed).await;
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
    let (chat_gap, script_gap) = (flow.chunk_delays.tellraw.0, flow.chunk_delays.scriptevent.0);
    LinkSettings {
        pacing: Pacing { chat_gap, script_gap, room },
        command_timeout: settings.agent.run_command_timeout.0,
        ping_interval: settings.websocket.ping_interval.map(|it| it.0),
        close_timeout: settings.websocket.close_timeout.0,
        typed_lines_buffered: settings.websocket.max_queue.get() as usize,
    }
}
