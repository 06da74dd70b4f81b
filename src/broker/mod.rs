//! Decides when each submission runs, and runs it.

#[cfg(feature = "redis")]
mod cluster;
mod scheduler;

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

use async_trait::async_trait;
use futures_util::future::BoxFuture;
use tokio::{
    sync::{Notify, mpsc},
    time::Instant,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    agent::{Agent, Job},
    model::{
        ClusterUpdate, ConnectionId, Ending, Event, Failure, Op, PlayerId, Result, Role,
        Submission, WorldId, failure, lock,
    },
    observe::{Observer, Recorder},
    policy::RateLimiter,
    store::stamp,
    tools::{self, Worker},
    world::World,
};
use scheduler::{JobId, JobKind, Scheduler};

const EVENTS_BUFFERED: usize = 64;
/// The wait for a session's stopped run, before the session is deleted all the same.
const END_WAIT: Duration = Duration::from_secs(5);

/// The queue of all submissions. It knows no door, and runs each through its `JobRunner`.
pub struct Broker {
    agent: Arc<Agent>,
    runner: Arc<dyn JobRunner>,
    pub observer: Arc<Observer>,
    state: Mutex<State>,
    /// Once it is closed, no more questions are taken.
    tasks: TaskTracker,
}

/// The place where submissions run: this process, or a cluster's workers.
#[async_trait]
trait JobRunner: Send + Sync {
    /// Waits for `slot.start`, and ends with [`Event::End`] whatever happens.
    async fn run(&self, job: Job, slot: &QueueSlot);
}

struct InProcess(Arc<Agent>);

#[async_trait]
impl JobRunner for InProcess {
    async fn run(&self, job: Job, slot: &QueueSlot) {
        match job.cancel.run_until_cancelled(slot.start.notified()).await {
            Some(()) => Box::pin(self.0.run(job)).await,
            None => _ = job.events.send(Event::End(Ending::Stopped)).await,
        }
    }
}

/// A process's part in a cluster.
pub struct Membership {
    pub broker: Arc<Broker>,
    /// Takes no more turns, and gives those that have begun time to end.
    pub drain: BoxFuture<'static, ()>,
}

#[cfg(feature = "redis")]
pub use cluster::join;

#[cfg(not(feature = "redis"))]
pub async fn join(_: Arc<Agent>, _url: &str, _takes_turns: bool) -> Result<Membership> {
    Err(failure!(Setup, "built-without", feature = "redis"))
}

/// A submission's events. Audit, trace and metrics read each as the front door takes it.
pub struct Events {
    receiver: mpsc::Receiver<Event>,
    recorder: Recorder,
    aborted: Aborted,
}

/// Why a job was cancelled, if nobody asked for that.
type Aborted = Arc<OnceLock<Failure>>;

impl Events {
    pub async fn recv(&mut self) -> Option<Event> {
        let event = match (self.receiver.recv().await?, self.aborted.get()) {
            (Event::End(Ending::Stopped), Some(reason)) => {
                Event::End(Ending::Failed(reason.clone()))
            }
            (event, _) => event,
        };
        self.recorder.read(&event);
        Some(event)
    }
}

struct State {
    scheduler: Scheduler,
    rate: RateLimiter,
    /// Of typed calls such as `cmd`, which are counted apart from questions.
    call_rate: RateLimiter,
    jobs: HashMap<JobId, JobControl>,
}

/// What the broker keeps of a job, to start and to stop it.
struct JobControl {
    /// An admin in the game asked for it.
    is_from_admin: bool,
    player_id: PlayerId,
    /// It differs from `player_id` for a caller who acts from the host's place.
    owner: PlayerId,
    session: String,
    start: Arc<Notify>,
    cancel: CancellationToken,
    connection: ConnectionId,
    aborted: Aborted,
}

impl State {
    fn start_due(&mut self) {
        while let Some(job_id) = self.scheduler.poll_start() {
            if let Some(job) = self.jobs.get(&job_id) {
                job.start.notify_one();
            }
        }
    }
}

impl Broker {
    pub fn new(agent: Arc<Agent>) -> Arc<Self> {
        Self::with_runner(agent.clone(), Arc::new(InProcess(agent)))
    }

    fn with_runner(agent: Arc<Agent>, runner: Arc<dyn JobRunner>) -> Arc<Self> {
        let queue = &agent.config.now().settings.queue;
        let scheduler = Scheduler::new(queue.llm_worker_count.get(), queue.max_size.get());
        let most = agent.config.now().settings.limits.requests_per_minute;
        let [rate, call_rate] = [(); 2].map(|()| RateLimiter::new(most, Instant::now()));
        Arc::new(Self {
            observer: Arc::new(Observer::new(agent.config.now(), tools::label_of)),
            agent,
            runner,
            state: Mutex::new(State { scheduler, rate, call_rate, jobs: HashMap::new() }),
            tasks: TaskTracker::new(),
        })
    }

    /// Queues a submission and returns its events. It ends early when `caller` is cancelled.
    pub fn submit(
        self: &Arc<Self>,
        submission: Submission,
        world: World,
        caller: &CancellationToken,
    ) -> Result<Events> {
        let mut recorder = Recorder::new(self.observer.clone(), &submission);
        let (receiver, aborted) =
            self.queue(submission, world, caller).inspect_err(|reason| recorder.reject(reason))?;
        Ok(Events { receiver, recorder, aborted })
    }

    fn queue(
        self: &Arc<Self>,
        submission: Submission,
        world: World,
        caller: &CancellationToken,
    ) -> Result<(mpsc::Receiver<Event>, Aborted)> {
        let (asker, store) = (&submission.asker, &self.agent.store);
        if store.roles.is_paused(&asker.player_id.world) && !passes_a_pause(&submission) {
            return Err(failure!(Conflict, "paused"));
        }
        let kind = self.check_limits(&submission)?;
        let (owner, session) = (asker.owner().clone(), session_of(&submission).to_owned());
        let (start, cancel) = (Arc::new(Notify::new()), caller.child_token());
        let mut state = lock(&self.state);
        let job_id = state.scheduler.admit((owner.clone(), kind, session.clone()))?;
        let aborted = Aborted::default();
        let control = JobControl {
            is_from_admin: asker.is_admin_in_world() && submission.profile.firing.is_none(),
            player_id: asker.player_id.clone(),
            owner: owner.clone(),
            session,
            start: start.clone(),
            cancel: cancel.clone(),
            connection: asker.connection,
            aborted: aborted.clone(),
        };
        state.jobs.insert(job_id, control);
        state.start_due();
        let slot = Arc::new(QueueSlot { broker: self.clone(), job_id, asked_at: stamp(), start });
        drop(state);

        let (events, receiver) = mpsc::channel(EVENTS_BUFFERED);
        let (coordinator, worker) = (self.agent.services.clone(), slot.clone());
        let job = Job { submission, world, coordinator, events, cancel: cancel.clone(), worker };
        let mut erased = store.erased.subscribe();
        self.tasks.spawn(async move {
            let mut running = slot.broker.runner.run(job, &slot);
            loop {
                tokio::select! {
                    () = &mut running => break,
                    // A forgotten player's turn would bring their name back into the logs.
                    Ok(player) = erased.recv() => if player.matches(owner.player.as_str()) {
                        cancel.cancel();
                    },
                }
            }
        });
        Ok((receiver, aborted))
    }

    /// Counts a submission against its owner's budget and rate.
    fn check_limits(&self, Submission { asker, op, profile }: &Submission) -> Result<JobKind> {
        let (owner, most) =
            (asker.owner(), self.agent.config.now().settings.limits.requests_per_minute);
        if let Op::Call(call) = op {
            // Undo is wanted most after a flood, and orders have a rate of their own.
            if !tools::is_typed_undo(call) && asker.remote.is_none() && profile.firing.is_none() {
                lock(&self.state).call_rate.at_most(most).admit(owner, Instant::now())?;
            }
            return Ok(JobKind::Call);
        }
        if self.is_draining() {
            return Err(failure!(Unavailable, "server-draining"));
        }
        self.agent.accounting.may_spend(owner, asker.role)?;
        if profile.firing.is_none() {
            lock(&self.state).rate.at_most(most).admit(owner, Instant::now())?;
            self.agent.store.updates.send(|| ClusterUpdate::Asked(owner.clone()));
        }
        Ok(JobKind::Model)
    }

    fn reschedule(&self, change: impl FnOnce(&mut Scheduler)) {
        let mut state = lock(&self.state);
        change(&mut state.scheduler);
        state.start_due();
    }

    /// Ends a player's running and waiting submissions, and returns whether there were any.
    pub fn stop(&self, player_id: &PlayerId) -> bool {
        self.stop_in(player_id, None)
    }

    /// As `stop`, within one session of an app or one companion's conversation. An empty `session`
    /// means the submissions that belong to neither.
    pub fn stop_in(&self, player_id: &PlayerId, session: Option<&str>) -> bool {
        let update = || ClusterUpdate::Stop {
            player_id: player_id.clone(),
            session: session.map(str::to_owned),
        };
        self.agent.store.updates.send(update);
        self.stop_here(player_id, session)
    }

    /// Makes every submission in a world's connection fail.
    pub fn abort(&self, connection: ConnectionId, reason: &Failure) {
        for job in lock(&self.state).jobs.values().filter(|it| it.connection == connection) {
            job.aborted.get_or_init(|| reason.clone());
            job.cancel.cancel();
        }
    }

    /// Also waits a while for them to end, so that they store nothing afterwards.
    pub async fn end_in(&self, player_id: &PlayerId, session: &str) {
        self.stop_in(player_id, Some(session));
        let ended = async {
            while self.stop_here(player_id, Some(session)) {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        };
        let _ = tokio::time::timeout(END_WAIT, ended).await;
    }

    pub fn is_busy_for(&self, player_id: &PlayerId) -> bool {
        lock(&self.state).jobs.values().any(|it| it.player_id == *player_id)
    }

    /// The player that a typed name means, as its submissions spell it.
    pub fn spelling_of(&self, typed: &PlayerId) -> PlayerId {
        let state = lock(&self.state);
        let mut known = state.jobs.values().map(|job| &job.player_id);
        known.find(|it| is_meant(it, typed)).unwrap_or(typed).clone()
    }

    fn stop_here(&self, player_id: &PlayerId, session: Option<&str>) -> bool {
        let state = lock(&self.state);
        let theirs = state.jobs.values().filter(|job| {
            session.is_none_or(|it| it == job.session)
                && (is_meant(&job.player_id, player_id) || job.owner == *player_id)
        });
        theirs.map(|job| job.cancel.cancel()).count() > 0
    }

    /// Returns the players whose own submissions it ended. Callers from outside are not among them.
    pub fn stop_all_but_admins(&self, world: &WorldId) -> HashSet<PlayerId> {
        self.agent.store.updates.send(|| ClusterUpdate::StopAllButAdmins(world.clone()));
        self.stop_all_but_admins_here(world)
    }

    fn stop_all_but_admins_here(&self, world: &WorldId) -> HashSet<PlayerId> {
        let state = lock(&self.state);
        let theirs =
            state.jobs.values().filter(|it| it.player_id.world == *world && !it.is_from_admin);
        let stopped = theirs.inspect(|job| job.cancel.cancel());
        stopped.filter(|job| job.owner == job.player_id).map(|job| job.player_id.clone()).collect()
    }

    /// Questions that have not started.
    pub fn queue_depth(&self) -> usize {
        lock(&self.state).scheduler.waiting()
    }

    pub fn is_idle(&self) -> bool {
        self.tasks.is_empty()
    }

    pub fn is_draining(&self) -> bool {
        self.tasks.is_closed()
    }

    /// Takes no more questions, and waits until no submission is left.
    pub async fn drained(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }
}

fn is_meant(player_id: &PlayerId, typed: &PlayerId) -> bool {
    player_id.world == typed.world && player_id.player.matches(typed.player.as_str())
}

/// A pause lets through what an admin types in the game, and the dashboard's Undo.
fn passes_a_pause(Submission { asker, op, profile }: &Submission) -> bool {
    let (Op::Call(call), None) = (op, &profile.firing) else { return false };
    asker.role == Role::Admin && (asker.remote.is_none() || tools::is_typed_undo(call))
}

/// An app's sessions need not wait for each other, and nor need a player's companions or orders.
fn session_of(submission: &Submission) -> &str {
    match &submission.op {
        Op::Ask { conversation, .. } if submission.profile.has_own_queue => conversation,
        _ => submission.profile.firing.as_ref().map_or("", |it| &it.name),
    }
}

/// A job's slot in the scheduler, given up however its task ends.
struct QueueSlot {
    broker: Arc<Broker>,
    job_id: JobId,
    /// It orders a player's turns across gateways.
    #[cfg_attr(not(feature = "redis"), expect(dead_code))]
    asked_at: i64,
    start: Arc<Notify>,
}

#[async_trait]
impl Worker for QueueSlot {
    fn release(&self) {
        self.broker.reschedule(|it| it.park(self.job_id));
    }

    async fn reclaim(&self) {
        self.broker.reschedule(|it| it.resume(self.job_id));
        self.start.notified().await;
    }
}

impl Drop for QueueSlot {
    fn drop(&mut self) {
        let mut state = lock(&self.broker.state);
        state.jobs.remove(&self.job_id);
        state.scheduler.finish(self.job_id);
        state.start_due();
    }
}
