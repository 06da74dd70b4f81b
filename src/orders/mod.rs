//! Fires the standing orders of one connected world.
//!
//! `timetable` tells when time sets an order off, and `watching` when a player does. `firing` checks its
//! owner's rights, and `act` hands its commands to the broker, so that they pass the gate like any others.

mod act;
mod firing;
mod timetable;
mod watching;
mod zones;

use std::{collections::HashMap, sync::Arc, time::Duration};

use async_trait::async_trait;
use tokio::{
    sync::{mpsc, watch},
    task::JoinSet,
    time::{Instant, sleep},
};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{
    agent::Agent,
    broker::Broker,
    model::{
        Asker, ConnectionId, Order, PlayerId, PlayerName, Result, Role, SECOND, Text, Trigger,
        WorldId, mentions, text,
    },
    policy,
    store::stamp,
    tools::OrderEvent,
    world::World,
};
use firing::{Record, SpeechRate};
use timetable::Due;
use watching::Watcher;

/// The chat lines that wait for a world's orders. Later ones set nothing off.
const MAX_UNHEARD: usize = 128;
/// A timer sleeps no longer, since the clock may be set or the machine suspended meanwhile.
const MAX_SLEEP: Duration = Duration::from_secs(30);
const RETRY_PAUSE: Duration = Duration::from_secs(5);

/// What orders need of a world's chat.
#[async_trait]
pub trait Messenger: Send + Sync {
    fn game_admins(&self) -> Vec<PlayerName>;
    /// An order's owner, with the rights that they have now.
    fn asker(&self, order: &Order, role: Role) -> Asker;
    /// To one player, or to everyone.
    async fn say(&self, owner: &PlayerName, to: Option<PlayerName>, words: String);
    async fn tell(&self, player: &PlayerName, notice: Text);
}

/// The world in which orders fire.
pub struct Scene {
    pub agent: Arc<Agent>,
    pub broker: Arc<Broker>,
    pub id: WorldId,
    pub connection: ConnectionId,
    pub host: Option<PlayerName>,
    pub world: World,
    pub messenger: Box<dyn Messenger>,
}

/// The task that fires one connection's orders. Dropping it ends that.
pub struct StandingOrders {
    said: mpsc::Sender<Box<OrderEvent>>,
    _stop: DropGuard,
}

impl StandingOrders {
    pub fn start(scene: Scene) -> Self {
        let ((said, heard), alive) = (mpsc::channel(MAX_UNHEARD), CancellationToken::new());
        tokio::spawn(alive.clone().run_until_cancelled_owned(run(
            Arc::new(scene),
            heard,
            alive.clone(),
        )));
        Self { said, _stop: alive.drop_guard() }
    }

    /// Takes a line of talk among players.
    pub fn hear(&self, player: &PlayerName, line: &str) {
        let event = OrderEvent::of(Trigger::Chat { words: String::new() }, stamp());
        let _ = self.said.try_send(Box::new(OrderEvent {
            player: Some(player.clone()),
            words: line.into(),
            ..event
        }));
    }
}

/// The role with which an order acts now, or why it is held.
fn role_for(
    order: &Order,
    was_operator: bool,
    agent: &Agent,
    world: &WorldId,
    game_admins: &[PlayerName],
) -> Result<Role, Text> {
    let (owner, roles) =
        (PlayerId { world: world.clone(), player: order.player.clone() }, &agent.store.roles);
    // A server lists only the operators who are on it. One whom an admin has since blocked is none.
    let is_operator = world.is_server() && was_operator && roles.of(&owner) != Some(Role::Blocked);
    match if is_operator {
        Role::Admin
    } else {
        policy::role_of(&agent.config.now().settings, roles, &owner, game_admins)
    } {
        _ if roles.is_paused(world) => Err(text!("order-paused")),
        role if role < order.role => Err(text!("order-held")),
        role => Ok(role),
    }
}

/// Why an order does not fire just now, if so.
pub fn hindrance(
    order: &Order,
    agent: &Agent,
    world: &WorldId,
    game_admins: &[PlayerName],
) -> Option<Text> {
    let stopped = order.stopped.as_ref().map(|it| text!("verbatim", words = it));
    stopped.or(role_for(order, order.is_by_game_admin, agent, world, game_admins).err())
}

fn triggers(orders: &[Order]) -> impl Iterator<Item = (&Order, &Trigger)> {
    orders.iter().flat_map(|order| order.triggers.iter().map(move |it| (order, it)))
}

type Heard = mpsc::Receiver<Box<OrderEvent>>;

/// A world with no orders only waits here, and holds no room for the rest.
async fn run(scene: Arc<Scene>, mut heard: Heard, alive: CancellationToken) {
    let mut changes = scene.agent.store.watch_orders(&scene.id);
    loop {
        match Box::pin(scene.agent.store.orders(&scene.id)).await {
            Err(_) => sleep(RETRY_PAUSE).await,
            Ok(orders) if orders.is_empty() => loop {
                tokio::select! {
                    _ = changes.changed() => break,
                    Some(_) = heard.recv() => {}
                }
            },
            Ok(orders) => {
                let runner = Runner::new(scene.clone(), orders, alive.clone());
                Box::pin(runner.run(&mut heard, &mut changes)).await;
            }
        }
    }
}

/// The orders of a world that has some, and what is known of them on this connection.
struct Runner {
    scene: Arc<Scene>,
    alive: CancellationToken,
    orders: Vec<Order>,
    /// By each order's `at`.
    records: HashMap<i64, Record>,
    watcher: Watcher,
    /// Of the messages of all of one owner's orders.
    speech_rate: SpeechRate,
    /// Timers up to this time have been seen to.
    seen_until: i64,
    /// The save that was open, and when.
    save: Option<(Option<String>, Instant)>,
    /// The model's answers that are awaited, each with its order's `at`.
    asking: JoinSet<(i64, Result<()>)>,
}

impl Runner {
    fn new(scene: Arc<Scene>, orders: Vec<Order>, alive: CancellationToken) -> Self {
        let (records, watcher, speech_rate, asking) = Default::default();
        let mut runner = Self {
            scene,
            alive,
            orders: Vec::new(),
            records,
            watcher,
            speech_rate,
            seen_until: stamp(),
            save: None,
            asking,
        };
        runner.take(orders);
        runner
    }

    fn take(&mut self, orders: Vec<Order>) {
        self.records.retain(|at, _| orders.iter().any(|it| it.at == *at));
        // A new order may have given the save its mark.
        self.save.take_if(|(mark, _)| mark.is_none());
        self.watcher.follow(&orders, self.scene.id.is_server());
        self.orders = orders;
    }

    /// Until no order is left.
    async fn run(mut self, heard: &mut Heard, changes: &mut watch::Receiver<()>) {
        while !self.orders.is_empty() || !self.asking.is_empty() {
            let timer =
                timetable::next(&self.orders, self.seen_until).map(|it| (it - stamp()).max(0));
            let timer = timer.map(|it| Duration::from_micros(it.unsigned_abs()).min(MAX_SLEEP));
            let look =
                self.watcher.next_look().map(|it| it.saturating_duration_since(Instant::now()));
            let pause = timer.into_iter().chain(look).min();
            tokio::select! {
                biased;
                _ = changes.changed() => match self.scene.agent.store.orders(&self.scene.id).await {
                    Ok(orders) => self.take(orders),
                    Err(_) => {
                        sleep(RETRY_PAUSE).await;
                        changes.mark_changed();
                    }
                },
                Some(Ok((at, outcome))) = self.asking.join_next() => self.note_outcome(at, outcome).await,
                () = sleep(pause.unwrap_or_default()), if pause.is_some() => {
                    Box::pin(self.keep_time()).await;
                    Box::pin(self.look()).await;
                }
                Some(line) = heard.recv() => Box::pin(self.hear(*line)).await,
            }
        }
    }

    async fn keep_time(&mut self) {
        let now = stamp();
        for (at, trigger, due) in
            timetable::due(&self.orders, std::mem::replace(&mut self.seen_until, now), now)
        {
            match due {
                Due::At(time) => self.fire(at, OrderEvent::of(trigger, time)).await,
                Due::Missed => self.miss(at, trigger).await,
            }
        }
    }

    async fn look(&mut self) {
        let sighting = self.watcher.look(&self.scene.world, &self.orders).await;
        if let Some(players) = sighting.players {
            self.note_owners(&players).await;
        }
        for (at, event) in sighting.events {
            self.fire(at, event).await;
        }
    }

    async fn hear(&mut self, line: OrderEvent) {
        let is_meant =
            |it: &&Trigger| matches!(it, Trigger::Chat { words } if mentions(&line.words, words));
        let meant = self
            .orders
            .iter()
            .filter_map(|it| Some((it.at, it.triggers.iter().find(is_meant)?.clone())));
        for (at, trigger) in meant.collect::<Vec<_>>() {
            if stamp() - line.time < timetable::GRACE * SECOND {
                self.fire(at, OrderEvent { trigger, ..line.clone() }).await;
            }
        }
    }
}
