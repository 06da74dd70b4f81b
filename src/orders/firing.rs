//! One firing of an order: whether it may, what it does, and what follows if that fails.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Runner, Scene, role_for, watching};
use crate::{
    build::{footprint::changes_blocks, save},
    minecraft::{
        chat,
        commands::as_player,
        syntax::{self, Words},
        template,
    },
    model::{
        Approvers, Asker, CommandLine, Ending, Event, Failure, FailureKind, Firing, Op, Order,
        PlayerId, PlayerName, Result, Role, SECOND, Submission, Text, Trigger, TurnProfile, clip,
        fill, text,
    },
    policy::RateLimiter,
    store::{local_time, stamp},
    tools::{self, OrderActions, OrderEvent, ScriptTask},
    world::queries,
};

/// Limit: the failures in a row that stop an order.
const MAX_FAILURES: u32 = 3;
/// Limit: the times in a minute that one order is set off.
const MAX_RATE: usize = 300;
/// Limit: the times in a minute that one player sets off one order.
const MAX_PLAYERS_RATE: usize = 20;
/// Limit: the times in a minute that one order asks the model.
const MAX_ASKING_RATE: usize = 4;
/// No other save can be opened in this time.
const SAVE_FRESH: Duration = Duration::from_millis(1500);
/// How far apart two connections of one world may notice the same moment or line.
const SKEW: i64 = 3 * SECOND / 2;

/// How an order has fared on this connection.
pub struct Record {
    rate: RateLimiter,
    players_rate: RateLimiter,
    failures: u32,
    has_fired: bool,
}

impl Record {
    fn of(order: &Order) -> Self {
        let most = if order.ask.is_some() { MAX_ASKING_RATE } else { MAX_RATE };
        let [rate, players_rate] =
            [most, MAX_PLAYERS_RATE].map(|it| RateLimiter::new(Some(it), Instant::now()));
        Self { rate, players_rate, failures: 0, has_fired: false }
    }
}

impl Runner {
    pub(super) async fn fire(&mut self, at: i64, event: OrderEvent) {
        let Some((mut order, role)) = self.admit(at, &event).await else { return };
        let before = order.clone();
        let outcome = match order.script {
            Some(_) => ScriptTask::run(&mut order, event.clone()).await,
            None => Ok(without_script(&mut order, &event)),
        };
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(reason) => return self.note_outcome(at, Err(reason)).await,
        };
        // It is stored first, so that nothing is done twice after a crash.
        if order != before
            && self.scene.agent.store.update_order(&self.scene.id, &order).await.is_err()
        {
            return;
        }
        let has_fired =
            self.records.get_mut(&at).is_some_and(|it| std::mem::replace(&mut it.has_fired, true));
        let is_routine = has_fired && event.player.is_none();
        let firing =
            Firing { name: order.name.clone(), is_approved: order.is_approved, is_routine };
        let asker = self.scene.messenger.asker(&order, role);
        let act = Act {
            scene: self.scene.clone(),
            alive: self.alive.clone(),
            order,
            event,
            asker,
            firing,
        };
        for (words, to) in outcome.said {
            act.say(to, &words).await;
        }
        let ran = act.run(outcome.commands, &mut self.watcher).await;
        match (ran, act.order.triggers.is_empty()) {
            (Ok(()), _) if act.order.ask.is_some() => {
                _ = self.asking.spawn(async move { (at, act.ask().await) })
            }
            (Err(reason), true) => act.tell_of_last(reason).await,
            (ran, _) => self.note_outcome(at, ran).await,
        }
    }

    /// The order as it is stored and its owner's role, if it may fire now, and here.
    async fn admit(&mut self, at: i64, event: &OrderEvent) -> Option<(Order, Role)> {
        let scene = self.scene.clone();
        let order = self.orders.iter().find(|it| it.at == at)?;
        scene.role_for(order)?;
        let (record, now) =
            (self.records.entry(at).or_insert_with(|| Record::of(order)), Instant::now());
        let player_id =
            |player: &PlayerName| PlayerId { world: scene.id.clone(), player: player.clone() };
        if let Some(player) = &event.player {
            record.players_rate.admit(&player_id(player), now).ok()?;
        }
        record.rate.admit(&player_id(&order.player), now).ok()?;
        // A connection that is dead or paused gives no answer, and so claims nothing.
        if self.save.as_ref().is_none_or(|(_, seen_at)| seen_at.elapsed() > SAVE_FRESH) {
            let list = scene.world.run(CommandLine::fixed(save::LIST)).await.answer().ok()?;
            self.save = Some((save::mark_in(&list), Instant::now()));
        }
        order.is_in(self.save.as_ref()?.0.as_deref()).then_some(())?;
        let order = self.claim(at, event).await?;
        scene.role_for(&order).map(|role| (order, role))
    }

    async fn claim(&self, at: i64, OrderEvent { trigger, time, .. }: &OrderEvent) -> Option<Order> {
        let is_polled =
            matches!(trigger, Trigger::Join | Trigger::Near(_) | Trigger::Daytime { .. });
        let idle_since =
            time - SKEW - if is_polled { watching::SLOW.as_micros() as i64 } else { 0 };
        let Scene { agent, id, connection, .. } = &*self.scene;
        agent
            .store
            .claim_order(id, at, *connection, idle_since)
            .await
            .ok()?
            .filter(|it| it.triggers.contains(trigger))
    }

    /// A game goes on with its delay begun anew. Any other order is over, and its owner is told.
    pub(super) async fn miss(&mut self, at: i64, trigger: Trigger) {
        let Some(mut order) = self.claim(at, &OrderEvent::of(trigger.clone(), stamp())).await
        else {
            return;
        };
        match trigger {
            Trigger::After { seconds, .. } if order.script.is_some() => {
                let again = Trigger::After { seconds, due: stamp() + seconds * SECOND };
                order
                    .triggers
                    .iter_mut()
                    .filter(|it| **it == trigger)
                    .for_each(|it| *it = again.clone());
                let _ = self.scene.agent.store.update_order(&self.scene.id, &order).await;
            }
            _ => {
                let due = if let Trigger::After { due, .. } = trigger { due } else { at };
                let time = local_time(due).format("%Y-%m-%d %H:%M");
                self.stop(order.clone(), text!("order-missed", name = order.name, time = time))
                    .await;
            }
        }
    }

    pub(super) async fn note_outcome(&mut self, at: i64, outcome: Result<()>) {
        let Some((record, order)) =
            self.records.get_mut(&at).zip(self.orders.iter().find(|it| it.at == at))
        else {
            return;
        };
        match outcome {
            Ok(()) => record.failures = 0,
            Err(reason) if is_passing(&reason) => {}
            Err(reason) => {
                record.failures += 1;
                if record.failures >= MAX_FAILURES {
                    let notice = text!("order-stopped", name = order.name, count = MAX_FAILURES)
                        .with("reason", reason);
                    self.stop(order.clone(), notice).await;
                }
            }
        }
    }

    /// It is deleted once its owner is there to read why.
    async fn stop(&self, order: Order, notice: Text) {
        tracing::info!(world = %self.scene.id, player = %order.player, "{notice}");
        let order = Order {
            triggers: Vec::new(),
            stopped: Some(clip(&notice.render(order.language), 600).into()),
            ..order
        };
        let _ = self.scene.agent.store.update_order(&self.scene.id, &order).await;
    }

    /// Tells owners who are here of their stopped orders, and notes whether a server still has them as operators.
    pub(super) async fn note_owners(&self, players: &[PlayerName]) {
        let Scene { agent, id, messenger, .. } = &*self.scene;
        let game_admins = messenger.game_admins();
        for order in self.orders.iter().filter(|it| players.contains(&it.player)) {
            let is_by_game_admin = game_admins.contains(&order.player);
            if let Some(notice) = &order.stopped {
                if agent.store.delete_orders(id, std::slice::from_ref(order)).await.is_ok() {
                    messenger.tell(&order.player, text!("verbatim", words = notice)).await;
                }
            } else if id.is_server() && is_by_game_admin != order.is_by_game_admin {
                let _ = agent
                    .store
                    .update_order(id, &Order { is_by_game_admin, ..order.clone() })
                    .await;
            }
        }
    }
}

impl Scene {
    /// `None` while the order is held.
    fn role_for(&self, order: &Order) -> Option<Role> {
        let game_admins = self.messenger.game_admins();
        // An owner who is on the server shows their rights at once, before the next look.
        let is_deopped = self.id.is_server()
            && self.world.known_players().contains(&order.player)
            && !game_admins.contains(&order.player);
        let order =
            Order { is_by_game_admin: order.is_by_game_admin && !is_deopped, ..order.clone() };
        role_for(&order, &self.agent, &self.id, &game_admins).ok()
    }
}

/// It says nothing of the order itself.
fn is_passing(reason: &Failure) -> bool {
    use FailureKind::*;
    matches!(reason.kind, Stopped | Unavailable | OutcomeUnknown)
}

/// What an order with no script does. One that fires only once is left with no triggers.
fn without_script(order: &mut Order, event: &OrderEvent) -> OrderActions {
    if order.is_once || event.trigger.is_spent_once_fired() {
        order.triggers.clear();
    }
    OrderActions {
        said: Vec::from_iter(
            order.say.as_ref().map(|it| (filled(it, order, event), listener(order, event))),
        ),
        commands: order.commands.iter().map(|it| (it.clone(), None)).collect(),
    }
}

fn filled(words: &str, order: &Order, event: &OrderEvent) -> String {
    fill(words, |name| match name {
        "player" => Some(event.player.as_ref().unwrap_or(&order.player).to_string()),
        "words" => Some(clip(&event.words, 200).into()),
        _ => None,
    })
}

/// `None` for everyone.
fn listener(order: &Order, event: &OrderEvent) -> Option<PlayerName> {
    order.is_private.then(|| event.player.as_ref().unwrap_or(&order.player).clone())
}

/// An order that is firing.
struct Act {
    scene: Arc<Scene>,
    alive: CancellationToken,
    order: Order,
    event: OrderEvent,
    asker: Asker,
    firing: Firing,
}

impl Act {
    /// A member's words carry their name, so that they cannot pass for the agent's or an admin's.
    async fn say(&self, to: Option<PlayerName>, words: &str) {
        let words = match self.asker.role {
            Role::Admin => words.to_owned(),
            _ => words
                .lines()
                .map(|it| format!("[{}] {it}", self.order.player))
                .collect::<Vec<_>>()
                .join("\n"),
        };
        self.scene.messenger.say(to, chat::plain(&words)).await;
    }

    async fn run(
        &self,
        commands: Vec<(String, Option<PlayerName>)>,
        watcher: &mut watching::Watcher,
    ) -> Result<()> {
        let (Self { scene, order, event, .. }, owner) = (self, &self.order.player);
        if commands.is_empty() {
            return Ok(());
        }
        let is_owner_here = scene.host.as_ref() == Some(owner)
            || queries::players(&scene.world).await?.contains(owner);
        let is_owners_own = is_owner_here && event.player.is_none() && order.script.is_none();
        let line = |(command, player): &(String, Option<PlayerName>)| {
            let player =
                player.as_ref().or(event.player.as_ref()).or(is_owner_here.then_some(owner));
            let line = template::filled(command, player.unwrap_or(owner), &event.words);
            match player {
                // The look at blocks, and their undo, are made from the owner's place.
                _ if changes_blocks(&line) => is_owner_here.then_some(line),
                Some(_) if is_owners_own => Some(line),
                Some(player) => Some(as_player(player, &line)),
                None => (!template::needs_executor(command)).then_some(line),
            }
        };
        // Later commands may build on earlier ones, so none runs unless all can.
        let Some(lines) = commands.iter().map(line).collect::<Option<Vec<_>>>() else {
            return Ok(());
        };
        let asker =
            Asker { owns_socket: self.asker.owns_socket || !is_owners_own, ..self.asker.clone() };
        let mut outcome = Ok(());
        for batch in lines
            .chunks(scene.agent.config.settings.agent.runtime_harness.max_batch_commands.max(1))
        {
            let ran = self.submit(asker.clone(), Op::Call(tools::typed_commands(batch))).await;
            watcher.overlook(batch);
            let found_nothing = |it: &Failure| {
                it.kind == FailureKind::Reported && batch.iter().all(|it| may_find_nothing(it))
            };
            outcome = outcome
                .and(ran.map(drop).or_else(|it| if found_nothing(&it) { Ok(()) } else { Err(it) }));
        }
        outcome
    }

    /// With nobody in the world, no request is made.
    async fn ask(self) -> Result<()> {
        let (Self { scene, order, event, .. }, request) =
            (&self, self.order.ask.as_deref().unwrap_or_default());
        let (players, listener) = (queries::players(&scene.world).await?, listener(order, event));
        if !players.iter().any(|it| listener.as_ref().is_none_or(|listener| it == listener)) {
            return Ok(());
        }
        match self
            .submit(self.asker.clone(), Op::Compose { request: filled(request, order, event) })
            .await
        {
            Ok(words) => self.say(listener, &words).await,
            Err(reason) if order.triggers.is_empty() => self.tell_of_last(reason).await,

            Err(reason) => return Err(reason),
        }
        Ok(())
    }

    /// For a last firing that has failed, of which no later one could tell.
    async fn tell_of_last(&self, reason: Failure) {
        let notice = text!("order-failed", name = self.order.name).with("reason", reason);
        self.scene.messenger.tell(&self.order.player, notice).await;
    }

    /// Returns the model's words, if it was asked.
    async fn submit(&self, asker: Asker, op: Op) -> Result<String> {
        let profile = TurnProfile {
            approvers: Approvers::Nobody,
            firing: Some(self.firing.clone()),
            ..TurnProfile::default()
        };
        let mut events = self.scene.broker.submit(
            Submission { asker, op, profile },
            self.scene.world.clone(),
            &self.alive,
        )?;
        let mut outcome = Ok(String::new());
        while let Some(event) = events.recv().await {
            match event {
                Event::Replied { text, .. } => outcome = Ok(text),
                Event::ToolResult { error: Some(reason), .. }
                | Event::End(Ending::Failed(reason)) => outcome = Err(reason),
                _ => {}
            }
        }
        outcome
    }
}

/// The game also refuses a command that had nothing to do, such as `kill` with no zombie about.
fn may_find_nothing(line: &str) -> bool {
    let is_filter = |word: &str| {
        word.starts_with("@e")
            || (word.starts_with('@') && word.contains('[') && !word.starts_with("@a[name="))
    };
    changes_blocks(line)
        || Words::new(line).any(|it| is_filter(it) || ["if", "unless"].contains(&it))
        || syntax::parse(line).is_some_and(|it| ["clear", "tag"].contains(&it.bare_root()))
}
