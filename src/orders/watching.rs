//! Looks at the world for what players set off. It asks only for what some order waits for, and as seldom as will do.

use std::time::Duration;

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::{triggers, zones::WatchedZone};
use crate::{
    build::{footprint::moves_players, place::rescue},
    minecraft::{ids, syntax},
    model::{BlockPos, CommandLine, Dimension, Order, PlayerName, Role, Trigger},
    policy,
    store::stamp,
    tools::OrderEvent,
    world::{TAKE_DEEDS, World, queries},
};

/// The time between two looks at who is in the world, and at players who are far from every zone.
pub const SLOW: Duration = Duration::from_secs(4);
const QUICK: Duration = Duration::from_millis(400);
const DEEDS_INTERVAL: Duration = Duration::from_millis(500);
/// The game lists a player who still sees the loading screen, and would miss a greeting.
const LOADING_TIME: Duration = Duration::from_secs(3);
/// Blocks a second, a little over a galloping horse's.
const TOP_SPEED: f64 = 15.0;
const DAY_TICKS: i64 = 24_000;
const TICKS_PER_SECOND: f64 = 20.0;
/// Someone may set the time, so it is read this often even when nothing is near.
const DAYTIME_INTERVAL: Duration = Duration::from_secs(20);
/// A time of day that was passed by more was slept through or skipped.
const LATEST_TICKS: i64 = 1200;
/// A death this soon after an order's harmful command is taken for that order's work.
const HARM_TIME: Duration = Duration::from_secs(5);

/// What one look has found.
#[derive(Default)]
pub struct Sighting {
    /// Each with its order's `at`.
    pub events: Vec<(i64, OrderEvent)>,
    /// Who is in the world, if that was asked.
    pub players: Option<Vec<PlayerName>>,
}

/// What the add-on tells of.
#[derive(Deserialize)]
struct Deed {
    on: String,
    player: String,
    #[serde(default)]
    block: String,
    at: BlockPos,
    dimension: String,
}

/// What was last seen, and when each kind of look is next due. A kind that no order needs has no time.
#[derive(Default)]
pub struct Watcher {
    players_due: Option<Instant>,
    players: Option<Vec<PlayerName>>,
    loading: Vec<(PlayerName, Instant)>,
    zones_due: Option<Instant>,
    zones: Vec<WatchedZone>,
    daytime_due: Option<Instant>,
    daytime: Option<i64>,
    deeds_due: Option<Instant>,
    harmed_at: Option<Instant>,
}

fn by(player: &PlayerName, trigger: &Trigger) -> OrderEvent {
    OrderEvent { player: Some(player.clone()), ..OrderEvent::of(trigger.clone(), stamp()) }
}

/// Whether its target is entities of some other type.
fn spares_players(line: &str) -> bool {
    let target = syntax::parse(line)
        .and_then(|it| syntax::Words::new(it.arguments).next())
        .unwrap_or_default()
        .replace(' ', "");
    let mut types = target.split(['[', ',', ']']).filter_map(|it| it.strip_prefix("type="));
    target.starts_with("@e") && types.any(|it| it.starts_with('!') == it.ends_with("player"))
}

impl Watcher {
    /// Takes the orders as they are now. On a server, an operator's rights are seen only while they are on it.
    pub fn follow(&mut self, orders: &[Order], is_server: bool) {
        let (now, mut old) = (Instant::now(), std::mem::take(&mut self.zones));
        for (order, trigger) in triggers(orders) {
            let &Trigger::Near(zone) = trigger else { continue };
            let known = old.extract_if(.., |it| it.order == order.at && it.zone == zone).next();
            if known.is_none() {
                self.zones_due = Some(now);
            }
            // A game's next place may be where somebody already stands.
            self.zones.push(known.unwrap_or_else(|| {
                WatchedZone::new(order.at, zone, order.dimension, order.script.is_some())
            }));
        }
        let keep_if = |due: &mut Option<Instant>, is_needed: bool| {
            *due = is_needed.then(|| due.unwrap_or(now))
        };
        let awaits = |is_meant: fn(&Trigger) -> bool| triggers(orders).any(|(_, it)| is_meant(it));
        let awaits_owner =
            orders.iter().any(|it| it.stopped.is_some() || (is_server && it.role == Role::Admin));
        keep_if(&mut self.players_due, awaits_owner || awaits(|it| *it == Trigger::Join));
        keep_if(&mut self.zones_due, !self.zones.is_empty());
        keep_if(&mut self.deeds_due, awaits(|it| it.deed().is_some()));
        self.daytime_due = awaits(|it| matches!(it, Trigger::Daytime { .. })).then_some(now);
        self.daytime.take_if(|_| self.daytime_due.is_none());
        if self.players_due.is_none() {
            (self.players, self.loading) = (None, Vec::new());
        }
    }

    pub fn next_look(&self) -> Option<Instant> {
        [self.players_due, self.zones_due, self.daytime_due, self.deeds_due]
            .into_iter()
            .flatten()
            .min()
    }

    /// Keeps what an order's commands have done from setting off any order.
    pub fn overlook(&mut self, commands: &[String]) {
        let on_players = || commands.iter().filter(|it| !spares_players(it));
        let has = |roots: &[&str]| {
            on_players()
                .filter_map(|it| syntax::parse(it))
                .any(|it| roots.contains(&it.bare_root()))
        };
        let (now, moves) =
            (Instant::now(), on_players().any(|it| moves_players(it)) || has(&["kill"]));
        if moves && !self.zones.is_empty() {
            self.zones.iter_mut().for_each(WatchedZone::forget);
            self.zones_due = Some(now);
        }
        if has(&["time", "function"]) && self.daytime.take().is_some() {
            self.daytime_due = Some(now);
        }
        if on_players().any(|it| policy::may_harm(it)) {
            self.harmed_at = Some(now);
        }
    }

    /// Makes the looks that are due, side by side.
    pub async fn look(&mut self, world: &World, orders: &[Order]) -> Sighting {
        let now = Instant::now();
        // One that is nearly due goes along, so that a world wakes less often.
        let is_due = |due: Option<Instant>| due.is_some_and(|it| it <= now + QUICK / 2);
        let ask = async |due, line| match is_due(due) {
            true => Some(world.run(CommandLine::fixed(line)).await.answer().ok()),
            false => None,
        };
        let (list, everyone, daytime) = tokio::join!(
            ask(self.players_due, "list"),
            ask(self.zones_due, rescue::QUERY),
            ask(self.daytime_due, "time query daytime"),
        );
        let mut sighting = Sighting::default();
        if let Some(list) = list {
            self.players_due = Some(now + SLOW);
            sighting.players =
                list.filter(|it| it.succeeded()).map(|it| queries::people(world, &it));
            for player in sighting.players.iter().flat_map(|it| self.joiners(it, now)) {
                let joins = triggers(orders).filter(|(_, it)| **it == Trigger::Join);
                sighting.events.extend(joins.map(|(order, it)| (order.at, by(&player, it))));
            }
        }
        if let Some(everyone) = everyone {
            let everyone = everyone.map(|it| queries::standpoints_in(&it, world));
            sighting.events.extend(Box::pin(self.arrivals(world, everyone, now)).await);
        }
        if let Some(answer) = daytime {
            sighting
                .events
                .extend(self.times_of_day(answer.and_then(|it| it.body["data"].as_i64()), orders));
        }
        if is_due(self.deeds_due) {
            sighting.events.extend(Box::pin(self.deeds(world, orders)).await);
        }
        sighting
    }

    /// Those who are there at the first look have not joined.
    fn joiners(&mut self, players: &[PlayerName], now: Instant) -> Vec<PlayerName> {
        if let Some(before) = self.players.replace(players.to_vec()) {
            self.loading.extend(
                players
                    .iter()
                    .filter(|it| !before.contains(it))
                    .map(|it| (it.clone(), now + LOADING_TIME)),
            );
        }
        self.loading.retain(|(player, _)| players.contains(player));
        let loaded =
            self.loading.extract_if(.., |(_, at)| *at <= now + QUICK).map(|it| it.0).collect();
        self.players_due = self.loading.iter().map(|it| it.1).chain(self.players_due).min();
        loaded
    }

    async fn arrivals(
        &mut self,
        world: &World,
        everyone: Option<Vec<queries::Standpoint>>,
        now: Instant,
    ) -> Vec<(i64, OrderEvent)> {
        self.zones_due = Some(now + SLOW);
        let Some(everyone) = everyone else { return Vec::new() };
        let gaps =
            self.zones.iter().flat_map(|zone| everyone.iter().map(|it| zone.gap_to(it).abs()));
        let to_edge = gaps.fold(SLOW.as_secs_f64(), |least, gap| least.min(gap / TOP_SPEED));
        self.zones_due = Some(now + Duration::from_secs_f64(to_edge).max(QUICK));
        let changed: Vec<_> =
            self.zones.iter_mut().filter_map(|it| it.glance(&everyone).then_some(it)).collect();
        if changed.is_empty() {
            return Vec::new();
        }
        let (time, names) = (stamp(), queries::players(world).await.unwrap_or_default());
        let places = join_all(names.iter().map(|it| queries::standpoint(world, it))).await;
        let players: Vec<_> =
            names.into_iter().zip(places).filter_map(|(name, it)| Some((name, it.ok()?))).collect();
        let events = |zone: &mut WatchedZone| {
            let (order, trigger) = (zone.order, Trigger::Near(zone.zone));
            zone.arrivals(&players)
                .into_iter()
                .map(move |it| (order, OrderEvent { time, ..by(&it, &trigger) }))
        };
        changed.into_iter().flat_map(events).collect()
    }

    fn times_of_day(&mut self, now: Option<i64>, orders: &[Order]) -> Vec<(i64, OrderEvent)> {
        let (now, mut pause, mut events) =
            (now.map(|it| it.rem_euclid(DAY_TICKS)), DAYTIME_INTERVAL, Vec::new());
        let before = std::mem::replace(&mut self.daytime, now);
        let between = |from: i64, to: i64| (to - from).rem_euclid(DAY_TICKS);
        for (order, trigger) in triggers(orders) {
            let (&Trigger::Daytime { ticks }, Some(now)) = (trigger, now) else { continue };
            if between(ticks, now) <= LATEST_TICKS
                && before.is_some_and(|it| between(ticks, it) > LATEST_TICKS)
            {
                events.push((order.at, OrderEvent::of(trigger.clone(), stamp())));
            }
            let ahead = between(now + 1, ticks) as f64 / TICKS_PER_SECOND;
            pause = pause.min(Duration::from_secs_f64(ahead + 1.0));
        }
        self.daytime_due = Some(Instant::now() + pause);
        events
    }

    async fn deeds(&mut self, world: &World, orders: &[Order]) -> Vec<(i64, OrderEvent)> {
        let mut kinds: Vec<_> = triggers(orders).filter_map(|(_, it)| it.deed()).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let answer = match world.can(TAKE_DEEDS) {
            true => world.ask_addon(TAKE_DEEDS, json!({"kinds": kinds})).await.ok(),
            false => None,
        };
        self.deeds_due =
            Some(Instant::now() + if answer.is_some() { DEEDS_INTERVAL } else { SLOW });
        let deeds =
            answer.and_then(|it| Vec::<Deed>::deserialize(&it["deeds"]).ok()).unwrap_or_default();
        let is_ours = self.harmed_at.is_some_and(|it| it.elapsed() < HARM_TIME);
        let mut events = Vec::new();
        for deed in deeds
            .iter()
            .filter(|it| !(world.is_stand_in(&it.player) || is_ours && it.on == "death"))
        {
            let Some(player) = PlayerName::new(&deed.player) else { continue };
            let meant = triggers(orders).filter(|(order, it)| deed.sets_off(order, it));
            let event = |it| OrderEvent {
                words: ids::bare(&deed.block),
                cell: Some(deed.at),
                ..by(&player, it)
            };
            events.extend(meant.map(|(order, it)| (order.at, event(it))));
        }
        events
    }
}

impl Deed {
    fn sets_off(&self, order: &Order, trigger: &Trigger) -> bool {
        // A model knows the place of a button only roughly: as the block that it is on, or where the player stood.
        let is_at = |at: &Option<BlockPos>, leeway: i32| {
            at.is_none_or(|it| {
                it.steps_to(self.at) <= leeway
                    && Dimension::named(&ids::bare(&self.dimension)) == Some(order.dimension)
            })
        };
        trigger.deed() == Some(&self.on)
            && match trigger {
                Trigger::Break { block, at } => {
                    is_at(at, 0) && block.as_ref().is_none_or(|it| *it == ids::bare(&self.block))
                }
                Trigger::Button { at } => is_at(at, 1),
                _ => true,
            }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::orders::timetable::tests::order;

    #[test]
    fn dusk_comes_once_a_day_and_not_when_it_is_skipped_or_set_by_an_order() {
        let (mut watcher, orders) =
            (Watcher::default(), [order(&[Trigger::Daytime { ticks: 12_000 }])]);
        let times = [12_100, 11_900, 12_010, 12_400, 23_000, 11_000, 18_000, 11_999, 12_000];
        assert_eq!(
            times.map(|it| watcher.times_of_day(Some(it), &orders).len()),
            [0, 0, 1, 0, 0, 0, 0, 0, 1]
        );
        watcher.times_of_day(Some(1000), &orders);
        watcher.overlook(&["execute as Sam at @s run time set sunset".into()]);
        assert!(watcher.times_of_day(Some(12_000), &orders).is_empty());
    }

    #[test]
    fn only_commands_that_can_kill_a_player_hide_a_death() {
        let hides = |line: &str| {
            let mut watcher = Watcher::default();
            watcher.overlook(&[line.into()]);
            watcher.harmed_at.is_some()
        };
        let lines = [
            "kill @e[type=item]",
            "kill @e[type=!player]",
            "effect @a night_vision",
            "effect @s wither",
            "kill @e[type=!cow]",
        ];
        assert_eq!(lines.map(hides), [false, false, false, true, true]);
    }

    #[test]
    fn only_what_an_order_waits_for_is_looked_at() {
        let mut watcher = Watcher::default();
        watcher.follow(
            &[order(&[
                Trigger::Chat { words: "hi".into() },
                Trigger::Every { seconds: 9, first: 0 },
            ])],
            false,
        );
        assert_eq!(watcher.next_look(), None);
        watcher.follow(&[order(&[Trigger::Join])], false);
        assert!(watcher.next_look().is_some());
        watcher.follow(&[], false);
        assert_eq!(watcher.next_look(), None);
    }
}
