//! Decides when each submission runs, and runs it.

#[cfg(feature = "redis")]
mod cluster;
mod scheduler;

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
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
        ClusterUpdate, Ending, Event, Op, PlayerId, Result, Role, Submission, WorldId, failure,
        lock,
    },
    observe::{Observer, Recorder},
    policy::Rate,
    store::stamp,
    tools::{self, Worker},
    world::World,
};
use scheduler::{Full, Lane, Scheduler, Ticket};

const EVENTS_BUFFERED: usize = 64;
const END_WAIT: Duration = Duration::from_secs(5);

pub struct Broker {
    agent: Arc<Agent>,
    runner: Arc<dyn Runner>,
    pub observer: Arc<Observer>,
    state: Mutex<State>,
    /// Once it is closed, no more questions are taken.
    tasks: TaskTracker,
}

/// Where submissions run.
#[async_trait]
trait Runner: Send + Sync {
    /// Waits for `place.go`, and ends with [`Event::End`] whatever happens.
    async fn run(&self, job: Job, place: &Place);
}

struct InProcess(Arc<Agent>);

#[async_trait]
impl Runner for InProcess {
    async fn run(&self, job: Job, place: &Place) {
        match job.cancel.run_until_cancelled(place.go.notified()).await {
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
}

impl Events {
    pub async fn recv(&mut self) -> Option<Event> {
        self.receiver.recv().await.inspect(|event| self.recorder.read(event))
    }
}

struct State {
    scheduler: Scheduler,
    rate: Rate,
    /// Of typed calls such as `cmd`, which are counted apart from questions.
    call_rate: Rate,
    jobs: HashMap<Ticket, Handle>,
}

struct Handle {
    /// An admin in the game asked for it.
    is_admins: bool,
    player_id: PlayerId,
    /// It differs from `player_id` for a caller who acts from the host's place.
    owner: PlayerId,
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
        Self::with_runner(agent.clone(), Arc::new(InProcess(agent)))
    }

    fn with_runner(agent: Arc<Agent>, runner: Arc<dyn Runner>) -> Arc<Self> {
        let queue = &agent.config.settings.queue;
        let scheduler = Scheduler::new(queue.llm_worker_count.get(), queue.max_size.get());
        let most = agent.config.settings.limits.requests_per_minute;
        let [rate, call_rate] = [(); 2].map(|()| Rate::new(most, Instant::now()));
        Arc::new(Self {
            observer: Arc::new(Observer::new(agent.config.clone(), tools::label_of)),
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
        let receiver =
            self.queue(submission, world, caller).inspect_err(|reason| recorder.reject(reason))?;
        Ok(Events { receiver, recorder })
    }

    fn queue(
        self: &Arc<Self>,
        submission: Submission,
        world: World,
        caller: &CancellationToken,
    ) -> Result<mpsc::Receiver<Event>> {
        if self.agent.store.roles.is_paused(&submission.asker.player_id.world)
            && !passes_a_pause(&submission)
        {
            return Err(failure!(Conflict, "paused"));
        }
        let lane = if matches!(submission.op, Op::Call(_)) { Lane::Priority } else { Lane::Model };
        let (player_id, go, cancel) =
            (submission.asker.player_id.clone(), Arc::new(Notify::new()), caller.child_token());
        let owner = submission.asker.owner().clone();
        let session = session_of(&submission).to_owned();
        if lane == Lane::Model {
            if self.is_draining() {
                return Err(failure!(Unavailable, "server-draining"));
            }
            self.agent.accounting.may_spend(&owner, submission.asker.role)?;
            lock(&self.state).rate.admit(&owner, Instant::now())?;
            self.agent.store.updates.send(|| ClusterUpdate::Asked(owner.clone()));
        }
        let mut state = lock(&self.state);
        // Undo is wanted most after a flood.
        if matches!(&submission.op, Op::Call(call) if !tools::is_typed_undo(call))
            && submission.asker.remote.is_none()
        {
            state.call_rate.admit(&owner, Instant::now())?;
        }
        let ticket = state.scheduler.admit((owner.clone(), lane, session.clone())).map_err(
            |full| match full {
                Full::Queue => failure!(Throttled, "queue-full"),
                Full::Player => failure!(Throttled, "queue-full-for-player"),
            },
        )?;
        state.jobs.insert(
            ticket,
            Handle {
                is_admins: submission.asker.is_admin_in_world(),
                player_id,
                owner,
                session,
                go: go.clone(),
                cancel: cancel.clone(),
            },
        );
        state.start_due();
        let place = Arc::new(Place { broker: self.clone(), ticket, asked_at: stamp(), go });
        drop(state);

        let (events, receiver) = mpsc::channel(EVENTS_BUFFERED);
        let coordinator = self.agent.services.clone();
        let (mut erased, owner) =
            (self.agent.store.erased.subscribe(), submission.asker.owner().clone());
        let job = Job {
            submission,
            world,
            coordinator,
            events,
            cancel: cancel.clone(),
            worker: place.clone(),
        };
        self.tasks.spawn(async move {
            let mut running = place.broker.runner.run(job, &place);
            loop {
                tokio::select! {
                    () = &mut running => break,
                    // It would bring the name back into the logs.
                    Ok(player) = erased.recv() => if player.matches(owner.player.as_str()) {
                        cancel.cancel();
                    },
                }
            }
        });
        Ok(receiver)
    }

    /// Ends a player's running and waiting submissions, and returns whether there were any.
    pub fn stop(&self, player_id: &PlayerId) -> bool {
        self.stop_in(player_id, None)
    }

    /// With an app's session or a companion's conversation only those in it, and with an empty one
    /// only those in no such.
    pub fn stop_in(&self, player_id: &PlayerId, session: Option<&str>) -> bool {
        let news = || ClusterUpdate::Stop {
            player_id: player_id.clone(),
            session: session.map(str::to_owned),
        };
        self.agent.store.updates.send(news);
        self.stop_here(player_id, session)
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

    /// The player_id that a typed name means, as its submissions spell it.
    pub fn spelling_of(&self, typed: &PlayerId) -> PlayerId {
        let state = lock(&self.state);
        state
            .jobs
            .values()
            .map(|job| &job.player_id)
            .find(|it| is_meant(it, typed))
            .unwrap_or(typed)
            .clone()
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
        state
            .jobs
            .values()
            .filter(|job| job.player_id.world == *world && !job.is_admins)
            .filter_map(|job| {
                job.cancel.cancel();
                (job.owner == job.player_id).then(|| job.player_id.clone())
            })
            .collect()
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

/// What an admin types in the game does, and so does the dashboard's Undo, which is wanted most then.
fn passes_a_pause(Submission { asker, op, .. }: &Submission) -> bool {
    let Op::Call(call) = op else { return false };
    asker.role == Role::Admin && (asker.remote.is_none() || tools::is_typed_undo(call))
}

/// An app's sessions need not wait for each other, and nor need a player's companions.
fn session_of(submission: &Submission) -> &str {
    match &submission.op {
        Op::Ask { conversation, .. } if submission.profile.has_own_queue => conversation,
        _ => "",
    }
}

/// A submission's place with the scheduler, given up however its task ends.
struct Place {
    broker: Arc<Broker>,
    ticket: Ticket,
    /// It orders a player's turns across gateways.
    #[cfg_attr(not(feature = "redis"), expect(dead_code))]
    asked_at: i64,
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
