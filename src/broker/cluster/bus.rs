//! The connection to Redis, and the post between processes: letters to one, and news to all.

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

use super::BEAT;
use crate::{
    model::{ClusterUpdate, Failure, Result, UpdateSender, failure, lock, text},
    net,
};

const ANSWER_WAIT: Duration = Duration::from_secs(5);
pub const RETRY_PAUSE: Duration = Duration::from_millis(250);
/// A turn whose game reads nothing for so long is lost.
const LETTERS_BUFFERED: usize = 16_384;
const NEWS_BUFFERED: usize = 16_384;

/// One end of one turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    process: Uuid,
    inbox: Uuid,
}

#[derive(Serialize, Deserialize)]
pub struct Letter {
    pub to: Address,
    pub from: Address,
    /// Counts from 0. With none, the letter says that nobody is at `from`.
    pub number: Option<u64>,
    pub body: Box<RawValue>,
}

/// It closes when the connection breaks, since letters may then be missed.
pub struct Inbox {
    pub address: Address,
    pub letters: mpsc::Receiver<Letter>,
    bus: Arc<Bus>,
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.bus.close(self.address);
    }
}

pub struct Bus {
    pub id: Uuid,
    /// The tasks that still have letters to send.
    pub wires: TaskTracker,
    client: Client,
    /// The URL without its password.
    place: String,
    /// Channels are shared by all of a server's databases, so it has the number of ours.
    news_channel: String,
    connection: Mutex<Option<MultiplexedConnection>>,
    inboxes: Mutex<HashMap<Uuid, mpsc::Sender<Letter>>>,
}

fn channel_of(process: Uuid) -> String {
    format!("mcbe-agent:to:{process}")
}

impl Bus {
    /// Also returns all news, with the process that told it.
    pub async fn connect(
        url: &str,
        updates: &UpdateSender,
    ) -> Result<(Arc<Self>, mpsc::Receiver<(Uuid, ClusterUpdate)>)> {
        net::prepare_tls();
        let (info, place) = url
            .into_connection_info()
            .ok()
            .zip(net::without_login(url))
            .ok_or_else(|| failure!(Setup, "broker-url"))?;
        let news_channel = format!("mcbe-agent:news:{}", info.redis_settings().db());
        let info = info.set_tcp_settings(TcpSettings::default().set_nodelay(true));
        let bus = Arc::new(Self {
            id: Uuid::new_v4(),
            wires: TaskTracker::new(),
            client: Client::open(info).map_err(|_| failure!(Setup, "broker-url"))?,
            place,
            news_channel,
            connection: Mutex::default(),
            inboxes: Mutex::default(),
        });
        let subscription = bus.subscribe().await.map_err(|error| bus.explain(&error))?;
        let ((hearer, heard), (teller, told)) =
            (mpsc::channel(NEWS_BUFFERED), mpsc::channel(NEWS_BUFFERED));
        updates.0.get_or_init(|| teller);
        tokio::spawn(bus.clone().keep_listening(subscription, hearer));
        tokio::spawn(bus.clone().keep_telling(told));
        Ok((bus, heard))
    }

    pub fn connection(&self) -> RedisResult<MultiplexedConnection> {
        lock(&self.connection)
            .clone()
            .ok_or_else(|| std::io::Error::from(std::io::ErrorKind::NotConnected).into())
    }

    /// For commands that block.
    pub async fn new_connection(&self) -> RedisResult<MultiplexedConnection> {
        let patient = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(ANSWER_WAIT))
            .set_response_timeout(Some(ANSWER_WAIT));
        self.client.get_multiplexed_async_connection_with_config(&patient).await
    }

    pub fn explain(&self, error: &RedisError) -> Failure {
        match error.is_io_error() || error.code() == Some("LOADING") {
            true => failure!(Unavailable, "broker-unreachable", url = self.place),
            false => failure!(Unavailable, "broker-refused", url = self.place, reason = error),
        }
    }

    pub fn inbox(self: &Arc<Self>) -> Inbox {
        let (address, (sender, letters)) =
            (Address { process: self.id, inbox: Uuid::new_v4() }, mpsc::channel(LETTERS_BUFFERED));
        lock(&self.inboxes).insert(address.inbox, sender);
        Inbox { address, letters, bus: self.clone() }
    }

    /// The letters that have come can still be read.
    pub fn close(&self, inbox: Address) {
        lock(&self.inboxes).remove(&inbox.inbox);
    }

    /// Returns whether its process listens.
    pub async fn post(&self, letter: &Letter) -> bool {
        self.publish(&channel_of(letter.to.process), letter)
            .await
            .is_ok_and(|listeners| listeners > 0)
    }

    pub fn send_back(self: &Arc<Self>, letter: Letter) {
        if letter.number.is_some() {
            let (bus, body) = (self.clone(), Box::default());
            let refusal = Letter { to: letter.from, from: letter.to, number: None, body };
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
            subscription.subscribe(&self.news_channel).await?;
            RedisResult::Ok(subscription)
        };
        let subscription =
            timeout(ANSWER_WAIT, subscribing).await.map_err(std::io::Error::from)??;
        *lock(&self.connection) = Some(connection);
        Ok(subscription)
    }

    async fn keep_telling(self: Arc<Self>, mut told: mpsc::Receiver<ClusterUpdate>) {
        let mut news = Vec::new();
        while told.recv_many(&mut news, 256).await > 0 {
            let _ = self.publish(&self.news_channel, &(self.id, std::mem::take(&mut news))).await;
        }
    }

    async fn keep_listening(
        self: Arc<Self>,
        mut subscription: PubSub,
        hearer: mpsc::Sender<(Uuid, ClusterUpdate)>,
    ) {
        loop {
            self.listen(subscription, &hearer).await;
            lock(&self.connection).take();
            lock(&self.inboxes).clear();
            tracing::error!("{}", text!("broker-unreachable", url = self.place));
            subscription = loop {
                sleep(RETRY_PAUSE).await;
                if let Ok(subscription) = self.subscribe().await {
                    break subscription;
                }
            };
            tracing::info!("{}", text!("broker-recovered"));
            let _ = self.publish(&self.news_channel, &(self.id, [ClusterUpdate::Reload])).await;
        }
    }

    /// Ends when either connection is broken.
    async fn listen(
        self: &Arc<Self>,
        subscription: PubSub,
        hearer: &mpsc::Sender<(Uuid, ClusterUpdate)>,
    ) {
        let (mut sink, messages) = subscription.split();
        let watching = async {
            loop {
                sleep(BEAT).await;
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
            if message.get_channel_name() != self.news_channel {
                serde_json::from_slice(json).into_iter().for_each(|letter| self.deliver(letter));
            } else if let Ok((teller, news)) =
                serde_json::from_slice::<(Uuid, Vec<ClusterUpdate>)>(json)
            {
                news.into_iter().for_each(|it| _ = hearer.try_send((teller, it)));
            }
        });
        tokio::select! {
            () = watching => {}
            () = reading => {}
        }
    }

    fn deliver(self: &Arc<Self>, letter: Letter) {
        match lock(&self.inboxes).get(&letter.to.inbox) {
            // Its reader finds the gap in the numbers.
            Some(inbox) => _ = inbox.try_send(letter),
            None => self.send_back(letter),
        }
    }
}
