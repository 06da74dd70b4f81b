//! One firing of an order: whether it may, and what follows if it fails.

use std::time::Duration;

use smart_default::SmartDefault;
use tokio::time::Instant;

use super::{Runner, Scene, act::Act, role_for, watching};
use crate::{
    build::save,
    model::{
        CommandLine, Failure, FailureKind, Firing, Order, PlayerId, PlayerName, Result, Role,
        SECOND, Text, Trigger, clip, text,
    },
    policy::RateLimiter,
    store::{local_time, stamp},
    tools::{MAX_ASKING_RATE, OrderEvent, ScriptTask},
};

/// Limit: the failures in a row that stop an order.
const MAX_FAILURES: u32 = 3;
/// Limit: the times in a minute that one order is set off.
const MAX_RATE: usize = 300;
/// Limit: the times in a minute that one player sets off one order.
const MAX_PLAYERS_RATE: usize = 20;
/// Limit: the messages in a minute of all of a member's orders.
const MAX_MEMBERS_MESSAGES: usize = 60;
const MAX_ADMINS_MESSAGES: usize = 300;
/// No other save can be opened in this time.
const SAVE_FRESH: Duration = Duration::from_millis(1500);
/// How far apart two connections of one world may notice the same moment or line.
const SKEW: i64 = 3 * SECOND / 2;

fn limiter(most: usize) -> RateLimiter {
    RateLimiter::new(Some(most), Instant::now())
}

/// How an order has fared on this connection.
#[derive(SmartDefault)]
pub struct Record {
    #[default(limiter(MAX_RATE))]
    rate: RateLimiter,
    #[default(limiter(MAX_PLAYERS_RATE))]
    players_rate: RateLimiter,
    #[default(limiter(MAX_ASKING_RATE))]
    asking_rate: RateLimiter,
    failures: u32,
    has_fired: bool,
}

/// Keeps orders from filling the chat.
#[derive(SmartDefault)]
pub struct SpeechRate {
    #[default(limiter(MAX_MEMBERS_MESSAGES))]
    members: RateLimiter,
    #[default(limiter(MAX_ADMINS_MESSAGES))]
    admins: RateLimiter,
}

impl Runner {
    pub(super) async fn fire(&mut self, at: i64, event: OrderEvent) {
        let Some((before, role)) = self.admit(at, &event).await else { return };
        let is_routine =
            event.player.is_none() && self.records.get(&at).is_some_and(|it| it.has_fired);
        let firing =
            Firing { name: before.name.clone(), is_approved: before.is_approved, is_routine };
        let (asker, order) = (self.scene.messenger.asker(&before, role), before.clone());
        let mut act = Act {
            scene: self.scene.clone(),
            alive: self.alive.clone(),
            order,
            event,
            asker,
            firing,
        };
        let actions = match before.script {
            Some(_) => ScriptTask::run(&mut act.order, act.event.clone()).await,
            None => Ok(act.own_actions()),
        };
        let actions = match actions {
            Ok(actions) => actions,
            Err(reason) => return self.note_outcome(at, Err(reason)).await,
        };
        let lines = match act.lines(&actions.commands).await {
            // Its words would tell of what has not happened. A delay stays, and is missed unless the owner is back soon.
            None if before.script.is_none() => return,
            lines => lines.unwrap_or_default(),
        };
        // It is stored first, so that nothing is done twice after a crash.
        if act.order != before
            && self.scene.agent.store.update_order(&self.scene.id, &act.order).await.is_err()
        {
            return;
        }
        let (owner, now) = (act.asker.player_id.clone(), Instant::now());
        let rate = if role == Role::Admin {
            &mut self.speech_rate.admins
        } else {
            &mut self.speech_rate.members
        };
        for (words, to) in actions.said.into_iter().filter(|_| rate.admit(&owner, now).is_ok()) {
            act.say(to, &words).await;
        }
        let ran = act.run(lines, &mut self.watcher).await;
        let record = self.records.entry(at).or_default();
        record.has_fired = true;
        match ran {
            Ok(()) if act.order.ask.is_some() && record.asking_rate.admit(&owner, now).is_ok() => {
                self.asking.spawn(async move { (at, act.ask().await) });
            }
            Err(reason) if act.order.triggers.is_empty() => act.tell_of_last(reason).await,
            ran => self.note_outcome(at, ran).await,
        }
    }

    /// The order as it is stored and its owner's role, if it may fire now, and here.
    async fn admit(&mut self, at: i64, event: &OrderEvent) -> Option<(Order, Role)> {
        let scene = self.scene.clone();
        let order = self.orders.iter().find(|it| it.at == at)?;
        scene.role_for(order)?;
        let (record, now) = (self.records.entry(at).or_default(), Instant::now());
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
        save::counts_in(&order.save, &self.save.as_ref()?.0).then_some(())?;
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
        let was_operator = order.is_by_game_admin && !is_deopped;
        role_for(order, was_operator, &self.agent, &self.id, &game_admins).ok()
    }
}

/// It says nothing of the order itself.
fn is_passing(reason: &Failure) -> bool {
    use FailureKind::*;
    matches!(reason.kind, Stopped | Unavailable | OutcomeUnknown)
}
