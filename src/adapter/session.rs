//! One adapter's connection.

use std::{io, net::IpAddr, sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::{
    io::{AsyncWriteExt, BufReader},
    net::{
        TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    sync::mpsc,
    time::{interval, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{handshake, speech, wire};
use crate::{
    body::{Heard, MAX_TOOLS, Peer},
    config::Config,
    game::{Elsewhere, Games},
    model::WorldId,
};

const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
const STRANGER_LINE_BYTES: u64 = 16 << 10;
const LINE_BYTES: u64 = 1 << 20;
const PING_INTERVAL: Duration = Duration::from_secs(10);
/// Any message shows that it lives, and a pong is due three times in this.
const SILENCE: Duration = Duration::from_secs(30);

type Reader = BufReader<OwnedReadHalf>;

pub async fn serve(
    stream: TcpStream,
    address: IpAddr,
    games: Arc<Games>,
    shutdown: CancellationToken,
) {
    let _ = stream.set_nodelay(true);
    let (reader, mut writer) = stream.into_split();
    let mut reader = BufReader::new(reader);
    let Ok(Ok(Some(id))) =
        timeout(HANDSHAKE_TIME, greet(&mut reader, &mut writer, &games.agent.config)).await
    else {
        return;
    };

    let ((peer, unsent), (said, heard), (lines, unsaid)) =
        (Peer::new(), mpsc::channel(32), mpsc::channel(256));
    let talking = async {
        let ended = tokio::select! {
            ended = listen(&peer, reader, said) => ended,
            ended = write(writer, unsent) => ended,
            () = speech::speak(&peer, unsaid) => Ok(()),
            () = shutdown.cancelled() => Ok(()),
        };
        ended.err().inspect(|error| tracing::warn!(%address, %error, "adapter dropped"));
        peer.reset();
    };
    let world = Elsewhere { id, address, peer: peer.clone(), heard, lines };
    tokio::join!(talking, games.clone().serve_elsewhere(world, shutdown.clone()));
}

/// Until the handshake has succeeded, requests are refused and notifications dropped.
async fn greet(
    reader: &mut Reader,
    writer: &mut OwnedWriteHalf,
    config: &Config,
) -> io::Result<Option<WorldId>> {
    while let Some(message) = wire::read(reader, STRANGER_LINE_BYTES).await? {
        let Some(id) = message.get("id") else { continue };
        let verdict = if message["method"] == "handshake" {
            handshake::check(config, &message["params"])
        } else {
            Err((-32002, "Handshake first"))
        };
        match verdict {
            Ok(world) => {
                let welcome = json!({"success": true, "version": "1.0.0", "server_name": "mcbe-agent", "max_tools": MAX_TOOLS});
                return writer
                    .write_all(wire::result(id, welcome).as_bytes())
                    .await
                    .map(|()| Some(world));
            }
            Err((code, reason)) => {
                tracing::warn!(code, "adapter refused: {reason}");
                writer.write_all(wire::error(id, code, reason).as_bytes()).await?;
                // A guess at the token costs its place for a moment.
                if code == -32001 {
                    tokio::time::sleep(Duration::from_millis(500)).await;
                    break;
                }
            }
        }
    }
    Ok(None)
}

async fn write(mut writer: OwnedWriteHalf, mut unsent: mpsc::Receiver<Value>) -> io::Result<()> {
    let mut pings = interval(PING_INTERVAL);
    loop {
        let message = tokio::select! {
            biased;
            _ = pings.tick() => json!({"method": "ping"}),
            Some(message) = unsent.recv() => message,
        };
        timeout(SILENCE, writer.write_all(wire::line(message).as_bytes())).await??;
    }
}

async fn listen(peer: &Peer, mut reader: Reader, said: mpsc::Sender<Heard>) -> io::Result<()> {
    while let Some(message) = timeout(SILENCE, wire::read(&mut reader, LINE_BYTES)).await?? {
        if peer.receive(message).await.is_some_and(|heard| said.try_send(heard).is_err()) {
            tracing::debug!("an adapter's chat line dropped: too many wait");
        }
    }
    Ok(())
}
