//! One adapter's connection.

use std::{io, net::IpAddr, sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::{
    io::{AsyncWriteExt, BufReader},
    net::{
        TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    sync::{OwnedSemaphorePermit, Semaphore, mpsc},
    time::{interval, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{handshake, speech, wire, world};
use crate::{
    chat::WorldChat,
    config::Redactor,
    doors::Backend,
    model::{Approvers, WorldId},
    world::body::{MAX_TOOLS, Peer, PlayerRequest},
};

/// The time for an adapter's handshake.
const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
/// The bytes of an adapter's line before the handshake.
const STRANGER_LINE_BYTES: u64 = 16 << 10;
/// Limit: the bytes of an adapter's line after the handshake.
const LINE_BYTES: u64 = 1 << 20;
const PING_INTERVAL: Duration = Duration::from_secs(10);
/// Limit: the time with no message from an adapter. Three pongs are due in it.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// An adapter's unread chat lines. New ones are dropped.
const MAX_UNREAD_LINES: usize = 32;
const TOO_MANY: i32 = -32009;

type Reader = BufReader<OwnedReadHalf>;

/// An adapter's connection, past its handshake.
pub struct Session {
    reader: Reader,
    writer: OwnedWriteHalf,
    address: IpAddr,
    id: WorldId,
    _permit: OwnedSemaphorePermit,
}

impl Session {
    /// `None` unless the handshake succeeds in time.
    pub async fn greet(
        stream: TcpStream,
        address: IpAddr,
        backend: &Backend,
        permits: Arc<Semaphore>,
    ) -> Option<Self> {
        let (reader, mut writer) = stream.into_split();
        let mut reader = BufReader::new(reader);
        let admit = async |params: &Value| {
            let id = handshake::check(&backend.authenticator, address, params).await?;
            let slot = permits.clone().try_acquire_owned();
            Ok((id, slot.map_err(|_| (TOO_MANY, "Too many connections"))?))
        };
        let greeting = async {
            // Until then, requests are refused and notifications dropped.
            while let Some(message) = wire::read(&mut reader, STRANGER_LINE_BYTES).await.ok()? {
                let Some(id) = message.get("id") else { continue };
                let verdict = match message["method"] == "handshake" {
                    true => admit(&message["params"]).await,
                    false => Err((-32002, "Handshake first")),
                };
                let answer = match &verdict {
                    Ok(_) => wire::result(
                        id,
                        json!({"success": true, "version": "1.0.0", "server_name": "mcbe-agent", "max_tools": MAX_TOOLS}),
                    ),
                    Err((code, reason)) => {
                        tracing::warn!(code, "adapter refused: {reason}");
                        wire::error(id, *code, reason)
                    }
                };
                writer.write_all(answer.as_bytes()).await.ok()?;
                if matches!(verdict, Ok(_) | Err((handshake::NOT_ADMITTED | TOO_MANY, _))) {
                    return verdict.ok();
                }
            }
            None
        };
        let (id, _permit) = timeout(HANDSHAKE_TIME, greeting).await.ok()??;
        Some(Self { reader, writer, address, id, _permit })
    }

    pub async fn serve(self, backend: Arc<Backend>, shutdown: CancellationToken) {
        let Self { reader, writer, address, id, _permit } = self;
        let (peer, unsent) = Peer::new();
        let (said, mut heard) = mpsc::channel(MAX_UNREAD_LINES);
        let (lines, unsaid) = mpsc::channel(256);
        let redactor = backend.agent.config.now().redactor.clone();
        let talking = async {
            let ended = tokio::select! {
                ended = listen(&peer, reader, said) => ended,
                ended = write(writer, unsent, &redactor) => ended,
                () = speech::speak(&peer, unsaid) => Ok(()),
                () = shutdown.cancelled() => Ok(()),
            };
            ended.err().inspect(|error| tracing::warn!(%address, %error, "adapter dropped"));
            peer.reset();
        };
        let world = world::new(peer.clone(), lines, backend.agent.config.now().redactor.clone());
        let mut chat = WorldChat::new(backend.chat.clone(), world, shutdown.child_token());
        (chat.connected.id, chat.connected.approvers) = (id, Approvers::AdminsOrOperator);
        chat.open(address);
        let chatting = async {
            while let Some(Some(request)) = shutdown.run_until_cancelled(heard.recv()).await {
                match request {
                    PlayerRequest::Chat(player, line) => chat.hear(player, &line).await,
                    PlayerRequest::SaveSkill(player, name) => chat.save_skill(player, &name).await,
                }
            }
            chat.close().await;
        };
        tokio::join!(talking, chatting);
    }
}

async fn write(
    mut writer: OwnedWriteHalf,
    mut unsent: mpsc::Receiver<Value>,
    redactor: &Redactor,
) -> io::Result<()> {
    let mut pings = interval(PING_INTERVAL);
    loop {
        let message = tokio::select! {
            biased;
            _ = pings.tick() => json!({"method": "ping"}),
            Some(message) = unsent.recv() => message,
        };
        let line = wire::line(message);
        timeout(IDLE_TIMEOUT, writer.write_all(redactor.redact_json(&line).as_bytes())).await??;
    }
}

async fn listen(
    peer: &Peer,
    mut reader: Reader,
    said: mpsc::Sender<PlayerRequest>,
) -> io::Result<()> {
    while let Some(message) = timeout(IDLE_TIMEOUT, wire::read(&mut reader, LINE_BYTES)).await?? {
        if peer.receive(message).await.is_some_and(|heard| said.try_send(heard).is_err()) {
            tracing::debug!("an adapter's chat line dropped: too many wait");
        }
    }
    Ok(())
}
