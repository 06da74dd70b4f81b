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
    BEAT,
    bus::{Bus, RETRY_PAUSE},
    messages::{ToGateway, ToWorker},
    offers::{self, Offer, Reader},
    remote::Remote,
    wire::Wire,
};
use crate::{
    agent::{Agent, Job},
    broker::EVENTS_BUFFERED,
    model::{ClusterUpdate, Event, lock},
    tools::Worker,
};

pub struct WorkerPool {
    agent: Arc<Agent>,
    bus: Arc<Bus>,
    /// How many turns it runs at once.
    pub size: usize,
    room: Arc<Semaphore>,
    turns: TaskTracker,
    /// Once it is cancelled, no more turns are taken.
    pub closing: CancellationToken,
    /// Stops the turns that are left when the time to drain is up.
    cut: CancellationToken,
}

impl WorkerPool {
    pub fn open(agent: Arc<Agent>, bus: Arc<Bus>) -> Arc<Self> {
        let size = agent.config.settings.queue.llm_worker_count.get().min(Semaphore::MAX_PERMITS);
        let (room, turns) = (Arc::new(Semaphore::new(size)), TaskTracker::new());
        let pool = Arc::new(Self {
            agent,
            bus,
            size,
            room,
            turns,
            closing: Default::default(),
            cut: Default::default(),
        });
        let this = pool.clone();
        tokio::spawn(async move { this.closing.run_until_cancelled(this.keep_taking()).await });
        pool
    }

    pub async fn close(&self, deadline: Instant) {
        self.closing.cancel();
        self.turns.close();
        let _ = timeout_at(deadline, self.turns.wait()).await;
        self.cut.cancel();
        let _ = timeout(BEAT, self.turns.wait()).await;
    }

    async fn keep_announcing(&self) -> RedisResult<Infallible> {
        loop {
            self.agent.store.updates.send(|| ClusterUpdate::Working(self.size));
            sleep(BEAT).await;
        }
    }

    async fn keep_taking(self: &Arc<Self>) {
        let mut last_reason = None;
        loop {
            let Err(error) = self.take_turns().await;
            // The bus reports a broken connection itself.
            let reason = (!error.is_io_error()).then(|| self.bus.explain(&error));
            reason
                .iter()
                .filter(|_| reason != last_reason)
                .for_each(|reason| tracing::error!("{reason}"));
            last_reason = reason;
            sleep(RETRY_PAUSE).await;
        }
    }

    async fn take_turns(self: &Arc<Self>) -> RedisResult<Infallible> {
        let reader = Reader::open(&self.bus).await?;
        // Gateways must not count on a worker that cannot read their offers.
        tokio::select! {
            biased;
            failure = self.read_offers(reader) => failure,
            never = self.keep_announcing() => never,
        }
    }

    async fn read_offers(self: &Arc<Self>, mut reader: Reader) -> RedisResult<Infallible> {
        loop {
            let permit = self.room.clone().acquire_owned().await.ok();
            // Without the other connection no gateway could be answered.
            self.bus.connection()?;
            if let Some(offer) = reader.next().await? {
                self.turns.spawn(self.clone().run(offer, permit));
            }
        }
    }

    async fn run(self: Arc<Self>, offer: Offer, permit: Option<OwnedSemaphorePermit>) {
        let removal = offers::remove(&self.bus, &offer.id);
        let Some(address) = offer.address else { return removal.await };
        let mut wire = Wire::call(&self.bus, address);
        let Some(ToWorker::Go(turn)) = wire.recv().await else { return removal.await };

        let ((submission, abilities), cancel) = (*turn, self.cut.child_token());
        let ((events, emitted), (outgoing, asked)) =
            (mpsc::channel(EVENTS_BUFFERED), mpsc::unbounded_channel());
        let remote = Arc::new(Remote::new(self.agent.config.clone(), abilities, outgoing.clone()));
        let worker = Arc::new(WorkerPermit {
            room: self.room.clone(),
            permit: Mutex::new(permit),
            outgoing,
        });
        let job = Job {
            submission,
            world: remote.world(),
            coordinator: remote.clone(),
            events,
            cancel: cancel.clone(),
            worker,
        };
        tokio::join!(
            Box::pin(self.agent.run(job)),
            self.relay(wire, &remote, emitted, asked, cancel),
            removal
        );
    }

    async fn relay(
        &self,
        mut wire: Wire<ToGateway, ToWorker>,
        remote: &Remote,
        mut emitted: mpsc::Receiver<Event>,
        mut asked: mpsc::UnboundedReceiver<ToGateway>,
        cancel: CancellationToken,
    ) {
        let mut is_lost = false;
        loop {
            // Events go before requests, so that a command never overtakes the words about it.
            tokio::select! {
                biased;
                message = wire.recv(), if !is_lost => match message {
                    Some(ToWorker::Answer(id, answer)) => remote.hear(id, answer),
                    Some(ToWorker::Stop) => cancel.cancel(),
                    Some(ToWorker::Go(_)) | None => {
                        is_lost = true;
                        cancel.cancel();
                        remote.lose();
                    }
                },
                event = emitted.recv() => match event {
                    Some(end @ Event::End(_)) => return wire.send(ToGateway::Event(end)),
                    Some(event) => wire.send(ToGateway::Event(event)),
                    None => return,
                },
                Some(message) = asked.recv() => {
                    if matches!(message, ToGateway::Release(_)) {
                        // The next job on this ground must find the record of this one.
                        let _ = self.agent.store.flush().await;
                    }
                    wire.send(message);
                }
            }
        }
    }
}

/// A turn's share of the pool's room.
struct WorkerPermit {
    room: Arc<Semaphore>,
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
        let permit = self.room.clone().acquire_owned().await.ok();
        *lock(&self.permit) = permit;
    }
}
