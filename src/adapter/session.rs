//! One adapter's connection.

use std::{
    collections::HashMap,
    io,
    net::IpAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use serde_json::{Value, json};
use tokio::{
    io::{AsyncWriteExt, BufReader},
    net::{
        TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    sync::{mpsc, oneshot},
    time::{interval, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    handshake,
    roster::Roster,
    speech,
    toolbox::{MAX_TOOLS, Toolbox},
    wire,
    world::Body,
};
use crate::{
    config::Config,
    game::{Elsewhere, Games, Said},
    model::{PlayerName, Text, World, WorldId, lock, text},
};

const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
const STRANGER_LINE_BYTES: u64 = 16 << 10;
const LINE_BYTES: u64 = 1 << 20;
const PING_INTERVAL: Duration = Duration::from_secs(10);
/// Any message shows that it lives, and a pong is due three times in this.
const SILENCE: Duration = Duration::from_secs(30);

type Reader = BufReader<OwnedReadHalf>;

pub struct Adapter {
    pub toolbox: Mutex<Toolbox>,
    pub roster: Mutex<Roster>,
    outbox: mpsc::Sender<String>,
    requests: AtomicU64,
    waiting: Mutex<HashMap<u64, oneshot::Sender<Value>>>,
}

pub async fn serve(
    stream: TcpStream,
    peer: IpAddr,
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

    let ((outbox, unsent), (said, chat), (lines, unsaid)) =
        (mpsc::channel(64), mpsc::channel(32), mpsc::channel(256));
    let adapter = Arc::new(Adapter {
        toolbox: Mutex::default(),
        roster: Mutex::default(),
        outbox,
        requests: AtomicU64::new(1),
        waiting: Mutex::default(),
    });
    let world = Arc::new(Body { adapter: adapter.clone(), bot: None });
    let talking = async {
        let ended = tokio::select! {
            ended = adapter.listen(reader, said) => ended,
            ended = write(writer, unsent) => ended,
            () = speech::speak(adapter.clone(), unsaid) => Ok(()),
            () = shutdown.cancelled() => Ok(()),
        };
        ended.err().inspect(|error| tracing::warn!(%peer, %error, "adapter dropped"));
        lock(&adapter.waiting).clear();
        *lock(&adapter.toolbox) = Toolbox::default();
    };
    tokio::join!(
        talking,
        games.clone().serve_elsewhere(Elsewhere { id, peer, world, chat, lines }, shutdown.clone())
    );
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

async fn write(mut writer: OwnedWriteHalf, mut unsent: mpsc::Receiver<String>) -> io::Result<()> {
    let mut pings = interval(PING_INTERVAL);
    loop {
        let line = tokio::select! {
            biased;
            _ = pings.tick() => wire::line(json!({"method": "ping"})),
            Some(line) = unsent.recv() => line,
        };
        timeout(SILENCE, writer.write_all(line.as_bytes())).await??;
    }
}

impl Adapter {
    /// Gives up after `patience`, whatever the adapter makes of the `timeout_ms` that it is told.
    pub async fn request(
        &self,
        method: &str,
        params: Value,
        patience: Duration,
    ) -> Result<Value, Text> {
        let (id, (caller, answer)) =
            (self.requests.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        lock(&self.waiting).retain(|_, caller| !caller.is_closed());
        lock(&self.waiting).insert(id, caller);
        let exchange = async {
            self.outbox
                .send(wire::line(json!({"id": id, "method": method, "params": params})))
                .await
                .ok()?;
            answer.await.ok()
        };
        let cause = match timeout(patience, exchange).await {
            Ok(Some(mut answer)) if answer["error"].is_null() => {
                return Ok(answer.get_mut("result").map(Value::take).unwrap_or_default());
            }
            Ok(Some(answer)) => {
                return Err(text!(
                    "tool-failed",
                    said = answer["error"]["message"].as_str().unwrap_or_default()
                ));
            }
            Ok(None) => text!("adapter-gone"),
            Err(_) => text!("mcp-timeout", seconds = patience.as_secs_f64()),
        };
        Err(text!("mcp-unanswered").with("cause", cause))
    }

    async fn listen(
        self: &Arc<Self>,
        mut reader: Reader,
        said: mpsc::Sender<Said>,
    ) -> io::Result<()> {
        while let Some(message) = timeout(SILENCE, wire::read(&mut reader, LINE_BYTES)).await?? {
            let Some(method) = message["method"].as_str() else {
                let id = message["id"]
                    .as_u64()
                    .or(message["id"].as_str().and_then(|it| it.parse().ok()));
                let _ = id
                    .and_then(|id| lock(&self.waiting).remove(&id))
                    .map(|caller| caller.send(message));
                continue;
            };
            let answer = self.handle(method, &message["params"], &said);
            if let Some(id) = message.get("id").filter(|it| !it.is_null()) {
                let _ = self
                    .outbox
                    .send(answer.map_or_else(
                        || wire::error(id, -32601, "Method not found"),
                        |it| wire::result(id, it),
                    ))
                    .await;
            }
        }
        Ok(())
    }

    /// The result, should it be a request. `None` for an unknown method.
    fn handle(
        self: &Arc<Self>,
        method: &str,
        params: &Value,
        said: &mpsc::Sender<Said>,
    ) -> Option<Value> {
        match method {
            "register_tools" | "update_tools" => {
                let mut toolbox = lock(&self.toolbox);
                toolbox.update(
                    &params["tools"],
                    params["mode"]
                        .as_str()
                        .filter(|_| method == "update_tools")
                        .unwrap_or("replace"),
                );
                let names: Vec<&String> = toolbox.0.values().map(|it| &it.own_name).collect();
                return Some(
                    json!({"success": true, "data": {"registered_count": names.len(), "tool_names": names}}),
                );
            }
            "event" => {
                let (kind, data) =
                    (params["event_type"].as_str().unwrap_or_default(), &params["data"]);
                lock(&self.roster).event(kind, data);
                if let Some(line) = self.heard(data).filter(|_| kind == "player_chat")
                    && said.try_send(line).is_err()
                {
                    tracing::debug!("an adapter's chat line dropped: too many wait");
                }
            }
            "status_report" => lock(&self.roster).report(params),
            "pong" | "ping" => {}
            _ => return None,
        }
        Some(json!({"success": true}))
    }

    /// A bot's own lines are never heard, so no bot answers itself or another.
    fn heard(self: &Arc<Self>, data: &Value) -> Option<Said> {
        let (roster, line) = (lock(&self.roster), data["message"].as_str()?);
        let player = data["player_name"]
            .as_str()
            .filter(|name| !roster.is_bot(name))
            .and_then(PlayerName::new)?;
        let (bot, words) = roster.addressed(line).unzip();
        let to = bot.map(|bot| Arc::new(Body { adapter: self.clone(), bot }) as Arc<dyn World>);
        Some(Said { player, words: words.unwrap_or(line).to_owned(), to })
    }
}
