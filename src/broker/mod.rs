//! Decides when each submission runs, and runs it.

mod scheduler;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use async_trait::async_trait;
use tokio::{
    sync::{Notify, mpsc},
    time::Instant,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    agent::{Agent, Job},
    model::{Ending, Event, Op, Role, Seat, Submission, Text, World, WorldId, lock, text},
    observe::{Observer, Recorder},
    policy::Rate,
    tools::Worker,
};
use scheduler::{Full, Lane, Scheduler, Ticket};

const EVENTS_BUFFERED: usize = 64;

pub struct Broker {
    agent: Arc<Agent>,
    pub observer: Arc<Observer>,
    state: Mutex<State>,
    tasks: TaskTracker,
}

/// A submission's events. Audit, trace and metrics read each as the front door takes it.
pub struct Events {
    receiver: mpsc::Receiver<Event>,
    recorder: Recorder,
}

impl Events {
    pub async fn recv(&mut self) -> Option<Event> {
        self.receiver.recv().await.inspect(|event| self.recorder.read(event))
    }
}

struct State {
    scheduler: Scheduler,
    rate: Rate,
    jobs: HashMap<Ticket, Handle>,
}

struct Handle {
    /// An admin in the game asked for it.
    is_admins: bool,
    seat: Seat,
    session: String,
    go: Arc<Notify>,
    cancel: CancellationToken,
}

impl State {
    fn start_due(&mut self) {
        while let Some(ticket) = self.scheduler.poll_start() {
            if let Some(job) = self.jobs.get(&ticket) {
                job.go.notify_one();
            }
        }
    }
}

impl Broker {
    pub fn new(agent: Arc<Agent>) -> Arc<Self> {
        let queue = &agent.config.settings.queue;
        let scheduler = Scheduler::new(queue.llm_worker_count.get(), queue.max_size.get());
        let rate = Rate::new(agent.config.settings.limits.requests_per_minute, Instant::now());
        Arc::new(Self {
            observer: Arc::new(Observer::new(agent.config.clone())),
            agent,
            state: Mutex::new(State { scheduler, rate, jobs: HashMap::new() }),
            tasks: TaskTracker::new(),
        })
    }

    /// Queues a submission and returns its events. It ends early when `caller` is cancelled.
    pub fn submit(
        self: &Arc<Self>,
        submission: Submission,
        world: Arc<dyn World>,
        caller: &CancellationToken,
    ) -> Result<Events, Text> {
        let mut recorder = Recorder::new(self.observer.clone(), &submission);
        let receiver =
            self.queue(submission, world, caller).inspect_err(|reason| recorder.reject(reason))?;
        Ok(Events { receiver, recorder })
    }

    fn queue(
        self: &Arc<Self>,
        submission: Submission,
        world: Arc<dyn World>,
        caller: &CancellationToken,
    ) -> Result<mpsc::Receiver<Event>, Text> {
        let lane = if matches!(submission.op, Op::Call(_)) { Lane::Priority } else { Lane::Model };
        let (seat, go, cancel) =
            (submission.asker.seat.clone(), Arc::new(Notify::new()), caller.child_token());
        let owner = submission.asker.owner().clone();
        let session = match &submission.op {
            // An app's sessions need not wait for each other, and nor need a player's companions.
            Op::Ask { conversation, .. }
                if submission.asker.remote.is_some() || conversation.starts_with('@') =>
            {
                conversation.clone()
            }
            _ => String::new(),
        };
        if lane == Lane::Model {
            self.agent.may_spend(&owner)?;
            lock(&self.state).rate.admit(&owner, Instant::now())?;
        }
        let mut state = lock(&self.state);
        let ticket =
            state.scheduler.admit((owner, lane, session.clone())).map_err(|full| match full {
                Full::Queue => text!("queue-full"),
                Full::Player => text!("queue-full-for-player"),
            })?;
        state.jobs.insert(
            ticket,
            Handle {
                is_admins: submission.asker.role == Role::Admin
                    && submission.asker.remote.is_none(),
                seat,
                session,
                go: go.clone(),
                cancel: cancel.clone(),
            },
        );
        state.start_due();
        drop(state);

        let (events, receiver) = mpsc::channel(EVENTS_BUFFERED);
        let place = Arc::new(Place { broker: self.clone(), ticket, go });
        self.tasks.spawn(async move {
            match cancel.run_until_cancelled(place.go.notified()).await {
                Some(()) => {
                    Box::pin(place.broker.agent.run(Job {
                        submission,
                        world,
                        events,
                        cancel,
                        worker: place.clone(),
                    }))
                    .await
                }
                None => _ = events.send(Event::End(Ending::Stopped)).await,
            }
        });
        Ok(receiver)
    }

    /// Ends a player's running and waiting submissions, and returns whether there were any.
    pub fn stop(&self, seat: &Seat) -> bool {
        self.stop_in(seat, None)
    }

    /// With a companion's conversation only those in it, and with an empty one only those in no such.
    pub fn stop_in(&self, seat: &Seat, session: Option<&str>) -> bool {
        let state = lock(&self.state);
        let theirs = state.jobs.values().filter(|job| {
            session.is_none_or(|it| it == job.session)
                && job.seat.world == seat.world
                && job.seat.player.matches(seat.player.as_str())
        });
        theirs.map(|job| job.cancel.cancel()).count() > 0
    }

    pub fn stop_all_but_admins(&self, world: &WorldId) {
        let state = lock(&self.state);
        state
            .jobs
            .values()
            .filter(|job| job.seat.world == *world && !job.is_admins)
            .for_each(|job| job.cancel.cancel());
    }

    /// Questions that have not started.
    pub fn queue_depth(&self) -> usize {
        lock(&self.state).scheduler.waiting()
    }

    pub fn is_idle(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Waits until no submission is left.
    pub async fn drained(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }
}

/// A submission's place with the scheduler, given up however its task ends.
struct Place {
    broker: Arc<Broker>,
    ticket: Ticket,
    go: Arc<Notify>,
}

#[async_trait]
impl Worker for Place {
    fn release(&self) {
        let mut state = lock(&self.broker.state);
        state.scheduler.park(self.ticket);
        state.start_due();
    }

    async fn reclaim(&self) {
        {
            let mut state = lock(&self.broker.state);
            state.scheduler.resume(self.ticket);
            state.start_due();
        }
        self.go.notified().await;
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut state = lock(&self.broker.state);
        state.jobs.remove(&self.ticket);
        state.scheduler.finish(self.ticket);
        state.start_due();
    }
}
