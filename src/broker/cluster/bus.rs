//! The connection to Redis, which carries envelopes to one process and updates to all.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use futures_util::StreamExt;
use redis::{
    AsyncCommands, AsyncConnectionConfig, Client, IntoConnectionInfo, RedisError, RedisResult,
    aio::{MultiplexedConnection, PubSub},
    io::tcp::TcpSettings,
};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::{
    sync::mpsc,
    time::{sleep, timeout},
};
use tokio_util::task::TaskTracker;
use uuid::Uuid;

use super::HEARTBEAT;
use crate::{
    model::{ClusterUpdate, Failure, Result, UpdateSender, failure, lock, text},
    net,
};

/// The time to connect to Redis, and for each of its answers.
const ANSWER_WAIT: Duration = Duration::from_secs(5);
pub const RETRY_PAUSE: Duration = Duration::from_millis(250);
/// The unread batches of one turn's messages in a cluster. With more, it is lost.
const ENVELOPES_BUFFERED: usize = 16_384;
/// The updates of roles, pauses and spending that wait for Redis.
const UPDATES_BUFFERED: usize = 16_384;

/// An update, with the id of the process that sent it.
pub type SentUpdate = (Uuid, ClusterUpdate);

/// The address of one end of one turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    process: Uuid,
    inbox: Uuid,
}

/// A numbered batch of one turn's messages.
#[derive(Serialize, Deserialize)]
pub struct Envelope {
    pub to: Address,
    pub from: Address,
    /// Counts from 0. With none, the envelope says that nobody is at `from`.
    pub number: Option<u64>,
    pub body: Box<RawValue>,
}

/// The envelopes for one address. It closes when the connection breaks, since some may be lost.
pub struct Inbox {
    pub address: Address,
    pub envelopes: mpsc::Receiver<Envelope>,
    bus: Arc<Bus>,
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.bus.close(self.address);
    }
}

/// One process's connection to Redis.
pub struct Bus {
    pub id: Uuid,
    /// The tasks that still have envelopes to send.
    pub channels: TaskTracker,
    client: Client,
    /// The URL without its password.
    shown_url: String,
    /// A Redis server's databases share their channels, so this name has our database's number.
    updates_channel: String,
    connection: Mutex<Option<MultiplexedConnection>>,
    inboxes: Mutex<HashMap<Uuid, mpsc::Sender<Envelope>>>,
}

fn channel_of(process: Uuid) -> String {
    format!("mcbe-agent:to:{process}")
}

impl Bus {
    /// Also returns the updates of all processes.
    pub async fn connect(
        url: &str,
        updates: &UpdateSender,
    ) -> Result<(Arc<Self>, mpsc::Receiver<SentUpdate>)> {
        net::prepare_tls();
        let bad_url = || failure!(Setup, "broker-url");
        let info = url.into_connection_info().map_err(|_| bad_url())?;
        let shown_url = net::without_login(url).ok_or_else(bad_url)?;
        let updates_channel = format!("mcbe-agent:news:{}", info.redis_settings().db());
        let info = info.set_tcp_settings(TcpSettings::default().set_nodelay(true));
        let bus = Arc::new(Self {
            id: Uuid::new_v4(),
            channels: TaskTracker::new(),
            client: Client::open(info).map_err(|_| bad_url())?,
            shown_url,
            updates_channel,
            connection: Mutex::default(),
            inboxes: Mutex::default(),
        });
        let subscription = bus.subscribe().await.map_err(|error| bus.explain(&error))?;
        let (received, incoming) = mpsc::channel(UPDATES_BUFFERED);
        let (sender, outgoing) = mpsc::channel(UPDATES_BUFFERED);
        updates.0.get_or_init(|| sender);
        tokio::spawn(bus.clone().keep_listening(subscription, received));
        tokio::spawn(bus.clone().keep_publishing(outgoing));
        Ok((bus, incoming))
    }

    pub fn connection(&self) -> RedisResult<MultiplexedConnection> {
        let connection = lock(&self.connection).clone();
        connection.ok_or_else(|| std::io::Error::from(std::io::ErrorKind::NotConnected).into())
    }

    /// For commands that block.
    pub async fn new_connection(&self) -> RedisResult<MultiplexedConnection> {
        let timeouts = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(ANSWER_WAIT))
            .set_response_timeout(Some(ANSWER_WAIT));
        self.client.get_multiplexed_async_connection_with_config(&timeouts).await
    }

    pub fn explain(&self, error: &RedisError) -> Failure {
        match error.is_io_error() || error.code() == Some("LOADING") {
            true => failure!(Unavailable, "broker-unreachable", url = self.shown_url),
            false => failure!(Unavailable, "broker-refused", url = self.shown_url, reason = error),
        }
    }

    pub fn inbox(self: &Arc<Self>) -> Inbox {
        let address = Address { process: self.id, inbox: Uuid::new_v4() };
        let (sender, envelopes) = mpsc::channel(ENVELOPES_BUFFERED);
        lock(&self.inboxes).insert(address.inbox, sender);
        Inbox { address, envelopes, bus: self.clone() }
    }

    /// The envelopes that have come can still be read.
    pub fn close(&self, inbox: Address) {
        lock(&self.inboxes).remove(&inbox.inbox);
    }

    /// Returns whether its process listens.
    pub async fn post(&self, envelope: &Envelope) -> bool {
        let listeners = self.publish(&channel_of(envelope.to.process), envelope).await;
        listeners.is_ok_and(|count| count > 0)
    }

    pub fn bounce(self: &Arc<Self>, envelope: Envelope) {
        if envelope.number.is_some() {
            let (bus, body) = (self.clone(), Box::default());
            let refusal = Envelope { to: envelope.from, from: envelope.to, number: None, body };
            tokio::spawn(async move { bus.post(&refusal).await });
        }
    }

    async fn publish(&self, channel: &str, message: &impl Serialize) -> RedisResult<usize> {
        let json = serde_json::to_vec(message).map_err(std::io::Error::from)?;
        self.connection()?.publish(channel, json).await
    }

    async fn subscribe(&self) -> RedisResult<PubSub> {
        let connection = self.new_connection().await?;
        let subscribing = async {
            let mut subscription = self.client.get_async_pubsub().await?;
            subscription.subscribe(channel_of(self.id)).await?;
            subscription.subscribe(&self.updates_channel).await?;
            RedisResult::Ok(subscription)
        };
        let subscription =
            timeout(ANSWER_WAIT, subscribing).await.map_err(std::io::Error::from)??;
        *lock(&self.connection) = Some(connection);
        Ok(subscription)
    }

    async fn keep_publishing(self: Arc<Self>, mut outgoing: mpsc::Receiver<ClusterUpdate>) {
        let mut updates = Vec::new();
        while outgoing.recv_many(&mut updates, 256).await > 0 {
            let _ =
                self.publish(&self.updates_channel, &(self.id, std::mem::take(&mut updates))).await;
        }
    }

    async fn keep_listening(
        self: Arc<Self>,
        mut subscription: PubSub,
        received: mpsc::Sender<SentUpdate>,
    ) {
        loop {
            self.listen(subscription, &received).await;
            lock(&self.connection).take();
            lock(&self.inboxes).clear();
            tracing::error!("{}", text!("broker-unreachable", url = self.shown_url));
            subscription = loop {
                sleep(RETRY_PAUSE).await;
                if let Ok(subscription) = self.subscribe().await {
                    break subscription;
                }
            };
            tracing::info!("{}", text!("broker-recovered"));
            let _ = self.publish(&self.updates_channel, &(self.id, [ClusterUpdate::Reload])).await;
        }
    }

    /// Ends when either connection is broken.
    async fn listen(self: &Arc<Self>, subscription: PubSub, received: &mpsc::Sender<SentUpdate>) {
        let (mut sink, messages) = subscription.split();
        let watching = async {
            loop {
                sleep(HEARTBEAT).await;
                let pings = async {
                    sink.ping::<()>().await?;
                    self.connection()?.ping::<()>().await
                };
                if !matches!(timeout(ANSWER_WAIT, pings).await, Ok(Ok(()))) {
                    return;
                }
            }
        };
        let reading = messages.for_each(async |message| {
            let json = message.get_payload_bytes();
            if message.get_channel_name() != self.updates_channel {
                serde_json::from_slice(json).into_iter().for_each(|it| self.deliver(it));
            } else if let Ok((sender, updates)) =
                serde_json::from_slice::<(Uuid, Vec<ClusterUpdate>)>(json)
            {
                updates.into_iter().for_each(|it| _ = received.try_send((sender, it)));
            }
        });
        tokio::select! {
            () = watching => {}
            () = reading => {}
        }
    }

    fn deliver(self: &Arc<Self>, envelope: Envelope) {
        match lock(&self.inboxes).get(&envelope.to.inbox) {
            // Its reader finds the gap in the numbers.
            Some(inbox) => _ = inbox.try_send(envelope),
            None => self.bounce(envelope),
        }
    }
}
