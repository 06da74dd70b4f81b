//! The stream of turns that wait for a worker. An entry holds only the address at which to ask for one.

use std::time::Duration;

use redis::{
    AsyncCommands, RedisResult,
    aio::MultiplexedConnection,
    streams::{
        StreamAutoClaimOptions, StreamAutoClaimReply, StreamId, StreamMaxlen, StreamRangeReply,
        StreamReadOptions, StreamReadReply,
    },
};
use tokio::time::Instant;

use super::{
    HEARTBEAT,
    bus::{Address, Bus},
};

const STREAM: &str = "mcbe-agent:turns";
const GROUP: &str = "workers";
/// Entries are pending for moments only, so all workers share one name and none is left behind.
const CONSUMER: &str = "worker";
const FIELD: &str = "gateway";
/// The turns on offer in Redis, roughly. Older ones are trimmed, and offered again.
const MAX_ENTRIES: usize = 100_000;
/// The time that a worker may hold an offered turn without taking it.
const ABANDONED_AFTER: Duration = Duration::from_secs(3);

/// Returns the id of the entry.
pub async fn add(bus: &Bus, address: Address) -> RedisResult<String> {
    let address = serde_json::to_string(&address).map_err(std::io::Error::from)?;
    bus.connection()?
        .xadd_maxlen(STREAM, StreamMaxlen::Approx(MAX_ENTRIES), "*", &[(FIELD, address)])
        .await
}

pub async fn has(bus: &Bus, id: &str) -> RedisResult<bool> {
    let found: StreamRangeReply = bus.connection()?.xrange(STREAM, id, id).await?;
    Ok(!found.ids.is_empty())
}

/// If this fails, another worker reads the entry and is turned away by its gateway.
pub async fn remove(bus: &Bus, id: &str) {
    if let Ok(mut connection) = bus.connection() {
        let mut both = redis::pipe();
        both.xack(STREAM, GROUP, &[id]).xdel(STREAM, &[id]);
        let _ = both.exec_async(&mut connection).await;
    }
}

/// An entry of the stream.
pub struct OfferedTurn {
    pub id: String,
    pub address: Option<Address>,
}

/// A worker's blocking connection to the stream.
pub struct OfferReader {
    connection: MultiplexedConnection,
    swept: Instant,
}

impl OfferReader {
    pub async fn open(bus: &Bus) -> RedisResult<Self> {
        let mut connection = bus.new_connection().await?;
        match connection.xgroup_create_mkstream::<_, _, _, ()>(STREAM, GROUP, "0").await {
            Err(error) if error.code() != Some("BUSYGROUP") => Err(error),
            _ => Ok(Self { connection, swept: Instant::now() }),
        }
    }

    /// `None` if there was none for a second.
    pub async fn next(&mut self) -> RedisResult<Option<OfferedTurn>> {
        let entry = match self.abandoned().await? {
            Some(entry) => Some(entry),
            None => self.fresh().await?,
        };
        Ok(entry.map(|entry| OfferedTurn {
            address: entry.get::<String>(FIELD).and_then(|json| serde_json::from_str(&json).ok()),
            id: entry.id,
        }))
    }

    async fn abandoned(&mut self) -> RedisResult<Option<StreamId>> {
        if self.swept.elapsed() < HEARTBEAT {
            return Ok(None);
        }
        let (idle, one) =
            (ABANDONED_AFTER.as_millis() as u64, StreamAutoClaimOptions::default().count(1));
        let mut reply: StreamAutoClaimReply =
            self.connection.xautoclaim_options(STREAM, GROUP, CONSUMER, idle, "0", one).await?;
        if reply.claimed.is_empty() {
            self.swept = Instant::now();
        }
        Ok(reply.claimed.pop())
    }

    async fn fresh(&mut self) -> RedisResult<Option<StreamId>> {
        let options = StreamReadOptions::default()
            .group(GROUP, CONSUMER)
            .count(1)
            .block(HEARTBEAT.as_millis() as usize);
        let reply: Option<StreamReadReply> =
            self.connection.xread_options(&[STREAM], &[">"], &options).await?;
        Ok(reply.and_then(|mut it| it.keys.pop()?.ids.pop()))
    }
}
