//! A worker's side: it takes offered turns while it has room, and runs them against their gateways.

use std::{
    convert::Infallible,
    sync::{Arc, Mutex},
};

use async_trait::async_trait;
use redis::RedisResult;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, mpsc},
    time::{Instant, sleep, timeout, timeout_at},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    HEARTBEAT,
    bus::{Bus, RETRY_PAUSE},
    channel::TurnChannel,
    messages::{ToGateway, ToWorker},
    offers::{self, OfferReader, OfferedTurn},
    proxy::GatewayProxy,
};
use crate::{
    agent::{Agent, Job},
    broker::EVENTS_BUFFERED,
    model::{ClusterUpdate, Event, lock},
    tools::Worker,
};

/// The turns that this process runs for gateways.
pub struct WorkerPool {
    agent: Arc<Agent>,
    bus: Arc<Bus>,
    /// How many turns it runs at once.
    pub size: usize,
    permits: Arc<Semaphore>,
    turns: TaskTracker,
    /// Once it is cancelled, no more turns are taken.
    pub closing: CancellationToken,
    /// Stops the turns that are left when the time to drain is up.
    force_stop: CancellationToken,
}

impl WorkerPool {
    pub fn open(agent: Arc<Agent>, bus: Arc<Bus>) -> Arc<Self> {
        let size =
            agent.config.now().settings.queue.llm_worker_count.get().min(Semaphore::MAX_PERMITS);
        let (permits, turns) = (Arc::new(Semaphore::new(size)), TaskTracker::new());
        let (closing, force_stop) = Default::default();
        let pool = Arc::new(Self { agent, bus, size, permits, turns, closing, force_stop });
        let this = pool.clone();
        tokio::spawn(async move { this.closing.run_until_cancelled(this.keep_taking()).await });
        pool
    }

    pub async fn close(&self, deadline: Instant) {
        self.closing.cancel();
        self.turns.close();
        let _ = timeout_at(deadline, self.turns.wait()).await;
        self.force_stop.cancel();
        let _ = timeout(HEARTBEAT, self.turns.wait()).await;
    }

    async fn keep_announcing(&self) -> RedisResult<Infallible> {
        loop {
            self.agent.store.updates.send(|| ClusterUpdate::Working(self.size));
            sleep(HEARTBEAT).await;
        }
    }

    async fn keep_taking(self: &Arc<Self>) {
        let mut last_reason = None;
        loop {
            let Err(error) = self.take_turns().await;
            // The bus reports a broken connection itself.
            let reason = (!error.is_io_error()).then(|| self.bus.explain(&error));
            if let Some(new) = reason.as_ref().filter(|_| reason != last_reason) {
                tracing::error!("{new}");
            }
            last_reason = reason;
            sleep(RETRY_PAUSE).await;
        }
    }

    async fn take_turns(self: &Arc<Self>) -> RedisResult<Infallible> {
        let reader = OfferReader::open(&self.bus).await?;
        // Gateways must not count on a worker that cannot read their offers.
        tokio::select! {
            biased;
            failure = self.read_offers(reader) => failure,
            never = self.keep_announcing() => never,
        }
    }

    async fn read_offers(self: &Arc<Self>, mut reader: OfferReader) -> RedisResult<Infallible> {
        loop {
            let permit = self.permits.clone().acquire_owned().await.ok();
            // Without the other connection no gateway could be answered.
            self.bus.connection()?;
            if let Some(offer) = reader.next().await? {
                self.turns.spawn(self.clone().run(offer, permit));
            }
        }
    }

    async fn run(self: Arc<Self>, offer: OfferedTurn, permit: Option<OwnedSemaphorePermit>) {
        let removal = offers::remove(&self.bus, &offer.id);
        let Some(address) = offer.address else { return removal.await };
        let mut channel = TurnChannel::call(&self.bus, address);
        let Some(ToWorker::Go(turn)) = channel.recv().await else { return removal.await };

        let ((submission, abilities), cancel) = (*turn, self.force_stop.child_token());
        let ((events, emitted), (outgoing, asked)) =
            (mpsc::channel(EVENTS_BUFFERED), mpsc::unbounded_channel());
        let proxy =
            Arc::new(GatewayProxy::new(self.agent.config.now(), abilities, outgoing.clone()));
        let permit = Mutex::new(permit);
        let worker = Arc::new(WorkerPermit { permits: self.permits.clone(), permit, outgoing });
        let relaying = self.relay(channel, &proxy, emitted, asked, cancel.clone());
        let (world, coordinator) = (proxy.world(), proxy.clone());
        let job = Job { submission, world, coordinator, events, cancel, worker };
        tokio::join!(Box::pin(self.agent.run(job)), relaying, removal);
    }

    async fn relay(
        &self,
        mut channel: TurnChannel<ToGateway, ToWorker>,
        proxy: &GatewayProxy,
        mut emitted: mpsc::Receiver<Event>,
        mut asked: mpsc::UnboundedReceiver<ToGateway>,
        cancel: CancellationToken,
    ) {
        let mut is_lost = false;
        loop {
            // Events go before requests, so that a command never overtakes the words about it.
            tokio::select! {
                biased;
                message = channel.recv(), if !is_lost => match message {
                    Some(ToWorker::Answer(id, answer)) => proxy.handle_answer(id, answer),
                    Some(ToWorker::Stop) => cancel.cancel(),
                    Some(ToWorker::Go(_)) | None => {
                        is_lost = true;
                        cancel.cancel();
                        proxy.lose();
                    }
                },
                event = emitted.recv() => match event {
                    Some(end @ Event::End(_)) => return channel.send(ToGateway::Event(end)),
                    Some(event) => channel.send(ToGateway::Event(event)),
                    None => return,
                },
                Some(message) = asked.recv() => {
                    if matches!(message, ToGateway::Release(_)) {
                        // The next job on this ground must find the record of this one.
                        let _ = self.agent.store.flush().await;
                    }
                    channel.send(message);
                }
            }
        }
    }
}

/// A turn's share of the pool's room.
struct WorkerPermit {
    permits: Arc<Semaphore>,
    permit: Mutex<Option<OwnedSemaphorePermit>>,
    outgoing: mpsc::UnboundedSender<ToGateway>,
}

#[async_trait]
impl Worker for WorkerPermit {
    fn release(&self) {
        lock(&self.permit).take();
        let _ = self.outgoing.send(ToGateway::Parked);
    }

    async fn reclaim(&self) {
        let permit = self.permits.clone().acquire_owned().await.ok();
        *lock(&self.permit) = permit;
    }
}
