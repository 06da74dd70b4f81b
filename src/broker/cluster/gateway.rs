//! A gateway's side of a turn: it finds a worker, passes its events on, and does what it asks of the world.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use async_trait::async_trait;
use futures_util::{
    StreamExt,
    future::{OptionFuture, abortable},
    stream::FuturesUnordered,
};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};
use uuid::Uuid;

use super::{
    HEARTBEAT, PEER_TIMEOUT,
    bus::Bus,
    channel::TurnChannel,
    messages::{Abilities, Request, ToGateway, ToWorker},
    offers,
    queue_entry::QueueEntry,
};
use crate::{
    agent::{Agent, Job},
    broker::{InProcess, JobRunner, QueueSlot},
    build,
    model::{Bounds, Ending, Event, Op, Result, failure, lock, text},
    tools::{Claim, Worker},
};

/// The workers tried for one turn, so that a fatal turn cannot kill them all.
const MAX_WORKERS_TRIED: usize = 3;
/// The wait for a worker while none is known. Each is heard of within this time.
const WORKER_WAIT: Duration = Duration::from_millis(2500);
const LINE_POLL: Duration = Duration::from_millis(50);

/// The runner that hands turns to workers.
pub struct Gateway {
    agent: Arc<Agent>,
    bus: Arc<Bus>,
    /// How many turns each worker runs at once, and when it last said so.
    workers: Mutex<HashMap<Uuid, (usize, Instant)>>,
}

/// How far a turn has come, over all the workers that had it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Waiting,
    Started,
    /// Something was shown or done, which another worker would show or do a second time.
    Visible,
    /// It may have added a ticking area.
    Building,
}

impl Progress {
    fn advance(&mut self, to: Self) {
        *self = to.max(*self);
    }
}

#[async_trait]
impl JobRunner for Gateway {
    async fn run(&self, job: Job, slot: &QueueSlot) {
        // A typed call needs no model, and undo must work while Redis is away.
        if matches!(job.submission.op, Op::Call(_)) {
            return InProcess(self.agent.clone()).run(job, slot).await;
        }
        let entry = QueueEntry::of(&self.bus, &job.submission, slot.asked_at);
        let ending = tokio::select! {
            biased;
            ending = self.dispatch(&job, slot, &entry) => ending.unwrap_or_else(Ending::Failed),
            never = entry.keep() => match never {},
        };
        let _ = job.events.send(Event::End(ending)).await;
        entry.leave().await;
    }
}

impl Gateway {
    pub fn new(agent: Arc<Agent>, bus: Arc<Bus>) -> Self {
        Self { agent, bus, workers: Mutex::default() }
    }

    pub fn note_worker(&self, worker: Uuid, turns: usize) {
        lock(&self.workers).insert(worker, (turns, Instant::now()));
    }

    /// How many turns all workers together run at once.
    pub fn capacity(&self) -> usize {
        let mut workers = lock(&self.workers);
        workers.retain(|_, (_, seen_at)| seen_at.elapsed() < PEER_TIMEOUT);
        workers.values().map(|&(turns, _)| turns).sum()
    }

    async fn dispatch(
        &self,
        job: &Job,
        slot: &QueueSlot,
        entry: &QueueEntry<'_>,
    ) -> Result<Ending> {
        let waiting = job.cancel.run_until_cancelled(self.wait_in_queue(job, slot, entry));
        let Some(ready) = waiting.await else { return Ok(Ending::Stopped) };
        ready?;
        let mut progress = Progress::Waiting;
        for _ in 0..MAX_WORKERS_TRIED {
            let ending = match self.find_worker(job).await? {
                Some(channel) => Box::pin(self.follow(job, channel, &mut progress)).await,
                None => None,
            };
            if progress == Progress::Building {
                self.tidy_up(job);
            }
            match ending {
                // A worker that has to leave stops its turns.
                None | Some(Ending::Stopped) if job.cancel.is_cancelled() => {
                    return Ok(Ending::Stopped);
                }
                None | Some(Ending::Stopped) if progress >= Progress::Visible => break,
                None | Some(Ending::Stopped) => {}
                Some(ending) => return Ok(ending),
            }
        }
        tracing::warn!(player = %job.submission.asker.player_id.player, "{}", text!("turn-lost"));
        Err(failure!(Unavailable, "turn-lost"))
    }

    /// A worker that was lost, or whose game was paused, could not remove its ticking area.
    fn tidy_up(&self, job: &Job) {
        let (services, world) = (self.agent.services.clone(), job.world.clone());
        let id = job.submission.asker.player_id.world.clone();
        tokio::spawn(async move {
            build::remove_stale_areas(&world, &services.store, &id, &services.claims).await
        });
    }

    async fn wait_in_queue(
        &self,
        job: &Job,
        slot: &QueueSlot,
        entry: &QueueEntry<'_>,
    ) -> Result<()> {
        slot.start.notified().await;
        let is_first = async || entry.begin().await.map_err(|error| self.bus.explain(&error));
        if !is_first().await? {
            slot.release();
            while !is_first().await? {
                sleep(LINE_POLL).await;
            }
            slot.reclaim().await;
        }
        let session = self.agent.store.last_known_session(job.submission.asker.owner()).await?;
        session.flush_changes().await
    }

    /// `None` if the turn is stopped first, or the connection breaks.
    async fn find_worker(&self, job: &Job) -> Result<Option<TurnChannel<ToWorker, ToGateway>>> {
        let (bus, failed) = (&self.bus, |error| self.bus.explain(&error));
        let (mut inbox, offered) = (bus.inbox(), Instant::now());
        let mut entry = offers::add(bus, inbox.address).await.map_err(failed)?;
        let outcome = loop {
            match job.cancel.run_until_cancelled(timeout(HEARTBEAT, inbox.envelopes.recv())).await {
                Some(Ok(Some(first))) => return Ok(Some(TurnChannel::answer(bus, inbox, &first))),
                None | Some(Ok(None)) => break Ok(None),
                Some(Err(_)) if offered.elapsed() > WORKER_WAIT && self.capacity() == 0 => {
                    break Err(failure!(Unavailable, "no-worker"));
                }
                Some(Err(_)) if offers::has(bus, &entry).await.map_err(failed)? => {}
                Some(Err(_)) => entry = offers::add(bus, inbox.address).await.map_err(failed)?,
            }
        };
        offers::remove(bus, &entry).await;
        outcome
    }

    /// `None` if the worker is lost. Whatever it has asked for and is not yet sent is then dropped.
    async fn follow(
        &self,
        job: &Job,
        mut channel: TurnChannel<ToWorker, ToGateway>,
        progress: &mut Progress,
    ) -> Option<Ending> {
        channel.send(ToWorker::Go(Box::new((job.submission.clone(), Abilities::of(&job.world)))));
        let (mut calls, mut handles, mut claims) =
            (FuturesUnordered::new(), HashMap::new(), HashMap::new());
        let mut is_stopped = false;
        loop {
            let message = tokio::select! {
                biased;
                () = job.cancel.cancelled(), if !is_stopped => {
                    is_stopped = true;
                    channel.send(ToWorker::Stop);
                    continue;
                }
                Some(done) = calls.next() => {
                    if let Ok((id, (answer, claim))) = done {
                        handles.remove(&id);
                        claims.extend(Option::map(claim, |claim| (id, claim)));
                        channel.send(ToWorker::Answer(id, answer));
                    }
                    continue;
                }
                message = channel.recv() => message?,
            };
            match message {
                ToGateway::Event(Event::End(ending)) => return Some(ending),
                ToGateway::Event(Event::Started { .. }) if *progress > Progress::Waiting => {}
                ToGateway::Event(Event::Text(_) | Event::Reasoning(_)) if is_stopped => {}
                ToGateway::Event(event) => {
                    progress.advance(match event {
                        Event::Started { .. } => Progress::Started,
                        _ => Progress::Visible,
                    });
                    let _ = job.events.send(event).await;
                }
                ToGateway::Ask(id, request) => {
                    progress.advance(match request {
                        Request::Situation => Progress::Started,
                        Request::Claim(..) | Request::Reserve(..) => Progress::Building,
                        _ => Progress::Visible,
                    });
                    let (call, handle) =
                        abortable(async move { (id, self.perform(job, request).await) });
                    calls.push(call);
                    handles.insert(id, handle);
                }
                ToGateway::Withdraw(id) | ToGateway::Release(id) => {
                    handles.remove(&id).inspect(|call| call.abort());
                    claims.remove(&id);
                }
                ToGateway::Parked => job.worker.release(),
            }
        }
    }

    async fn perform(&self, job: &Job, request: Request) -> (Value, Option<Claim>) {
        let Job { world, coordinator, events, submission, .. } = job;
        let body = world.body.as_ref();
        let answer = match request {
            Request::Run(command) => json!(world.run(command).await),
            Request::RunBulk(commands) => json!(world.run_bulk(commands).await),
            Request::ReadBlocks(dimension, bounds) => {
                let reading = world.blocks.as_ref().map(|it| it.read(dimension, bounds));
                json!(OptionFuture::from(reading).await)
            }
            Request::Situation => json!(OptionFuture::from(body.map(|it| it.situation())).await),
            Request::CallTools(calls) => {
                json!(OptionFuture::from(body.map(|it| it.call_tools(calls, events))).await)
            }
            Request::AskAddon(capability, payload) => {
                json!(world.ask_addon(&capability, payload).await)
            }
            Request::BeginActing => json!(coordinator.begin_acting().await),
            Request::Stands(conversation) => {
                json!(coordinator.stands(&submission.asker, &conversation).await)
            }
            Request::Approve(approval) => {
                json!(coordinator.approve(&submission.asker, approval, events).await)
            }
            // The job that was waited for may have run here, and the worker will read its record.
            Request::Idle(player_id) => {
                coordinator.idle(&player_id).await;
                json!(self.agent.store.flush().await)
            }
            Request::Claim(ground) => {
                return self.grant(coordinator.claim(ground).await.map(Ok)).await;
            }
            Request::Reserve(ground, yields) => {
                return self.grant(coordinator.reserve(ground, yields).await).await;
            }
        };
        (answer, None)
    }

    /// The worker is told the boxes in the way, if any. It will read the records of the jobs before it.
    async fn grant(&self, outcome: Result<Result<Claim, Vec<Bounds>>>) -> (Value, Option<Claim>) {
        match outcome {
            Ok(Ok(claim)) => (json!(self.agent.store.flush().await.map(|()| [(); 0])), Some(claim)),
            other => (json!(other.map(Result::err)), None),
        }
    }
}
