//! A server that we cannot start. Its pack keeps one request waiting for our messages, and posts its own in others.
//! Both ends count what they have had, so a request can be repeated and nothing is taken twice.

use std::{
    collections::VecDeque,
    net::IpAddr,
    sync::{Arc, Mutex},
    time::Duration,
};

use serde::Deserialize;
use serde_json::Value;
use tokio::{
    sync::{Notify, mpsc},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

use super::session::{MAX_WAITING, Session};
use crate::{
    doors::Backend,
    model::{WorldId, failure, lock},
};

/// How long a request waits for a message. The pack gives up a little later.
const HOLD_TIME: Duration = Duration::from_secs(20);
/// Limit: the time with no request from a rented server, after which its world has left.
const SILENCE: Duration = Duration::from_secs(45);
/// A server that has restarted is here twice until its silence is noticed.
const MAX_EACH_WORLD: usize = 4;
/// The messages in one answer, all of which the pack takes in one tick.
const MAX_BATCH: usize = 64;

/// One request of a pack. With no messages, it waits for ours.
#[derive(Deserialize)]
pub struct PackRequest {
    /// Random, for each start of the exchange.
    run: String,
    /// How many of our messages it has had.
    received: u64,
    /// How many of its own came before these.
    sent: u64,
    messages: Vec<Value>,
}

/// The rented servers that are connected, oldest first.
#[derive(Default)]
pub struct Exchanges(Mutex<Vec<Arc<Exchange>>>);

struct Exchange {
    world: WorldId,
    run: String,
    down: tokio::sync::Mutex<Down>,
    /// How many messages have come, and where they go.
    up: tokio::sync::Mutex<(u64, mpsc::Sender<Value>)>,
    heard: Notify,
    ended: CancellationToken,
}

struct Down {
    unsent: mpsc::Receiver<Value>,
    /// Sent and not yet confirmed.
    in_doubt: VecDeque<Value>,
    confirmed: u64,
}

impl Exchanges {
    /// Our messages for the pack, or `None` if its exchange is not known and it must begin anew.
    pub async fn answer(
        &self,
        backend: &Arc<Backend>,
        (world, address): (WorldId, IpAddr),
        request: PackRequest,
        shutdown: &CancellationToken,
    ) -> Option<Vec<Value>> {
        let exchange = {
            let mut all = lock(&self.0);
            all.retain(|it| !it.ended.is_cancelled());
            match all.iter().find(|it| it.world == world && it.run == request.run) {
                Some(known) => known.clone(),
                None if request.received > 0 => return None,
                None => {
                    let others = all.iter().rev().filter(|it| it.world == world);
                    others.skip(MAX_EACH_WORLD - 1).for_each(|it| it.ended.cancel());
                    let new = Exchange::start(backend, world, address, &request.run, shutdown);
                    all.push(new.clone());
                    new
                }
            }
        };
        exchange.heard.notify_one();
        let answering = async {
            if request.messages.is_empty() {
                return timeout(HOLD_TIME, exchange.give(request.received))
                    .await
                    .unwrap_or(Some(Vec::new()));
            }
            exchange.take(request.sent, request.messages).await.map(|()| Vec::new())
        };
        exchange.ended.run_until_cancelled(answering).await?
    }
}

impl Exchange {
    fn start(
        backend: &Arc<Backend>,
        world: WorldId,
        address: IpAddr,
        run: &str,
        shutdown: &CancellationToken,
    ) -> Arc<Self> {
        let [(outbox, unsent), (up, inbox)] = [(); 2].map(|()| mpsc::channel(MAX_WAITING));
        let status = backend.servers.add(world.clone());
        let session = Session { backend: backend.clone(), status, address, outbox, inbox };
        let exchange = Arc::new(Self {
            world,
            run: run.to_owned(),
            down: Down { unsent, in_doubt: VecDeque::new(), confirmed: 0 }.into(),
            up: (0, up).into(),
            heard: Notify::new(),
            ended: shutdown.child_token(),
        });
        let watched = exchange.clone();
        tokio::spawn(session.serve(async move {
            let silence =
                async { while timeout(SILENCE, watched.heard.notified()).await.is_ok() {} };
            watched.ended.run_until_cancelled(silence).await;
            watched.ended.cancel();
            failure!(Unavailable, "game-disconnected")
        }));
        exchange
    }

    async fn give(&self, received: u64) -> Option<Vec<Value>> {
        let down = &mut *self.down.lock().await;
        let newly = usize::try_from(received.checked_sub(down.confirmed)?).ok();
        down.in_doubt.drain(..newly.filter(|&it| it <= down.in_doubt.len())?);
        down.confirmed = received;
        if down.in_doubt.is_empty() {
            let mut batch = Vec::new();
            (down.unsent.recv_many(&mut batch, MAX_BATCH).await > 0).then_some(())?;
            down.in_doubt = batch.into();
        }
        Some(down.in_doubt.iter().cloned().collect())
    }

    async fn take(&self, sent: u64, messages: Vec<Value>) -> Option<()> {
        let (count, inbox) = &mut *self.up.lock().await;
        for message in messages.into_iter().skip(usize::try_from(count.checked_sub(sent)?).ok()?) {
            inbox.send(message).await.ok()?;
            *count += 1;
        }
        Some(())
    }
}
