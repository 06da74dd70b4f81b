//! Today's spending against the day's caps. It is read from the store once, and kept up in memory.

use std::{
    collections::{HashMap, HashSet},
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};

use chrono::NaiveDate;

use super::Tally;
use crate::{
    config::{LiveConfig, Settings},
    model::{FailureKind, PlayerId, PlayerName, Result, Role, Text, WorldId, lock, text},
    store::{Database, local_now},
};

const WARNING_SHARE: f64 = 0.8;
// Parts of a world's or the server's cap. What they leave is always there for its owner.
const OTHERS_SHARE: f64 = 0.8;
const GUESTS_SHARE: f64 = 0.5;
const ONE_GUESTS_SHARE: f64 = 0.125;
/// The least time between two looks at what other processes have spent.
const CATCH_UP_INTERVAL: Duration = Duration::from_millis(250);

/// The record of today's spending by player, world and server.
pub struct Ledger {
    config: LiveConfig,
    day: Mutex<Day>,
}

#[derive(Default)]
struct Day {
    date: NaiveDate,
    players: HashMap<PlayerId, Tally>,
    worlds: HashMap<WorldId, Shares>,
    server: Shares,
    /// Other processes book it, so it is read from the store.
    terminal: Tally,
    caught_up: Option<Instant>,
    warned: HashSet<(PlayerId, &'static str)>,
}

/// The spending under one cap.
#[derive(Clone, Copy, Default)]
struct Shares {
    all: Tally,
    /// Of all but the admins whose cap it is.
    others: Tally,
    guests: Tally,
}

impl Shares {
    fn add(&mut self, role: Role, tally: Tally) {
        self.all += tally;
        if role < Role::Admin {
            self.others += tally;
        }
        if role < Role::Member {
            self.guests += tally;
        }
    }

    /// The cap as a player of this role meets it, and the parts of it that hold for them.
    fn caps(
        &self,
        whole: DailyCap,
        role: Role,
        own: Tally,
        measure: fn(Tally) -> f64,
    ) -> Vec<DailyCap> {
        let part = |part, share, tally| DailyCap {
            part: Some((part, share)),
            spent: measure(tally),
            ..whole
        };
        // Requests under way can take the others past their share, which must not be at the owner's cost.
        let excess = (measure(self.others) - whole.most * OTHERS_SHARE).max(0.0);
        let spent = measure(self.all) - if role == Role::Admin { excess } else { 0.0 };
        let mut caps = vec![DailyCap { spent, ..whole }];
        caps.extend((role < Role::Admin).then(|| part("cap-others", OTHERS_SHARE, self.others)));
        if role < Role::Member {
            caps.push(part("cap-guests", GUESTS_SHARE, self.guests));
            caps.push(part("cap-guest", ONE_GUESTS_SHARE, own));
        }
        caps
    }
}

/// The admins of a lent world do not pay for the server.
fn role_on_server(world: &WorldId, role: Role) -> Role {
    if Settings::is_lent(world) { role.min(Role::Member) } else { role }
}

impl Day {
    fn add(&mut self, world: &WorldId, player: Option<PlayerName>, role: Role, tally: Tally) {
        if *world == PlayerId::of_terminal().world {
            return self.terminal += tally;
        }
        self.server.add(role_on_server(world, role), tally);
        self.worlds.entry(world.clone()).or_default().add(role, tally);
        if let Some(player) = player {
            *self.players.entry(PlayerId { world: world.clone(), player }).or_default() += tally;
        }
    }

    fn shares(&self, player_id: &PlayerId) -> (Tally, Shares, Shares) {
        let mut server = self.server;
        server.all += self.terminal;
        let own = self.players.get(player_id).copied().unwrap_or_default();
        (own, self.worlds.get(&player_id.world).copied().unwrap_or_default(), server)
    }
}

#[derive(Clone, Copy)]
struct DailyCap {
    /// The key of its name in the locale.
    name: &'static str,
    setting: &'static str,
    most: f64,
    /// The key and the share of the part of it that is meant.
    part: Option<(&'static str, f64)>,
    spent: f64,
}

impl DailyCap {
    fn room(&self) -> f64 {
        self.most * self.part.map_or(1.0, |(_, share)| share)
    }

    fn named_in(&self, message: Text) -> Text {
        let whole = text!(self.name, most = self.most);
        let cap = self.part.map_or(whole.clone(), |(part, _)| text!(part).with("cap", whole));
        message.with("cap", cap).with("setting", text!("verbatim", words = self.setting))
    }
}

impl Ledger {
    pub async fn load(config: LiveConfig, database: &Database) -> Result<Self> {
        let ledger = Self { config, day: Mutex::default() };
        ledger.reload(database).await?;
        Ok(ledger)
    }

    pub async fn reload(&self, database: &Database) -> Result<()> {
        let mut day = Day { date: local_now().date_naive(), ..Day::default() };
        for sum in database.spending_on(day.date).await? {
            let (world, player) =
                (WorldId::stored(sum.world.clone()), PlayerName::new(&sum.player));
            day.add(&world, player, sum.role(), Tally::of_sum(&sum));
        }
        let mut today = self.today();
        *today = Day { warned: std::mem::take(&mut today.warned), ..day };
        Ok(())
    }

    /// Takes in what `eval` and its like have spent meanwhile.
    pub async fn catch_up(&self, database: &Database) -> Result<()> {
        let date = {
            let mut today = self.today();
            if today.caught_up.is_some_and(|it| it.elapsed() < CATCH_UP_INTERVAL) {
                return Ok(());
            }
            today.caught_up = Some(Instant::now());
            today.date
        };
        let mut terminal = Tally::default();
        for sum in database.spending_since(date, &PlayerId::of_terminal()).await? {
            terminal += Tally::of_sum(&sum);
        }
        let mut today = self.today();
        if today.date == date {
            today.terminal = terminal;
        }
        Ok(())
    }

    /// Whether a model request may be made for this player.
    pub fn check(&self, player_id: &PlayerId, role: Role) -> Result<()> {
        let reached = self.caps(&self.today(), player_id, role).find(|cap| cap.spent >= cap.room());
        reached.map_or(Ok(()), |cap| {
            Err(FailureKind::Throttled.because(cap.named_in(text!("budget-spent"))))
        })
    }

    pub fn book(&self, player_id: &PlayerId, role: Role, tally: Tally) {
        self.today().add(&player_id.world, Some(player_id.player.clone()), role, tally);
    }

    /// Each player is warned of each cap once a day.
    pub fn warning(&self, player_id: &PlayerId, role: Role) -> Option<Text> {
        let mut day = self.today();
        let mut near =
            self.caps(&day, player_id, role).filter(|cap| cap.spent >= cap.room() * WARNING_SHARE);
        let cap = near.find(|cap| day.warned.insert((player_id.clone(), cap.name)))?;
        let percent = (cap.spent / cap.room() * 100.0).min(100.0).floor();
        Some(cap.named_in(text!("budget-warning", percent = percent)))
    }

    /// Today's spending of the player, of their world and of the server.
    pub fn tallies(&self, player_id: &PlayerId) -> [Tally; 3] {
        let (own, world, server) = self.today().shares(player_id);
        [own, world.all, server.all]
    }

    /// Those who spent most come first.
    pub fn spenders(&self, world: &WorldId) -> Vec<(PlayerName, Tally)> {
        let day = self.today();
        let theirs = day.players.iter().filter(|(player_id, _)| player_id.world == *world);
        let mut spenders: Vec<_> =
            theirs.map(|(player_id, &tally)| (player_id.player.clone(), tally)).collect();
        spenders.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.usage.total()));
        spenders
    }

    fn caps(
        &self,
        day: &Day,
        player_id: &PlayerId,
        role: Role,
    ) -> impl Iterator<Item = DailyCap> + use<> {
        let (limits, (own, world, server)) =
            (&self.config.now().settings.limits, day.shares(player_id));
        let tokens = |tally: Tally| tally.usage.total() as f64;
        let spent = tokens(own);
        let cap = |name, setting, most| DailyCap { name, setting, most, part: None, spent };
        let of_player = limits
            .player_tokens_per_day
            .map(|most| vec![cap("cap-player", "limits.player_tokens_per_day", most as f64)]);
        let of_world = limits.world_tokens_per_day.map(|most| {
            let whole = cap("cap-world", "limits.world_tokens_per_day", most as f64);
            world.caps(whole, role, own, tokens)
        });
        let of_server = limits.cost_per_day.map(|most| {
            let role = role_on_server(&player_id.world, role);
            server.caps(cap("cap-server", "limits.cost_per_day", most), role, own, |it| it.cost)
        });
        [of_player, of_world, of_server].into_iter().flatten().flatten()
    }

    fn today(&self) -> MutexGuard<'_, Day> {
        let (mut day, date) = (lock(&self.day), local_now().date_naive());
        if day.date < date {
            *day = Day { date, ..Day::default() };
        }
        day
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn whatever_others_spend_the_host_can_ask() {
        let ledger = Ledger {
            config: LiveConfig::new(crate::config::Config::of(json!({}))),
            day: Mutex::default(),
        };
        let player_id = |world: &str, name: &str| PlayerId {
            world: WorldId::stored(world.into()),
            player: PlayerName::new(name).unwrap(),
        };
        let people = [
            (player_id("host:A", "Sam"), Role::Guest),
            (player_id("host:A", "Kim"), Role::Guest),
            (player_id("host:A", "Jo"), Role::Member),
            (player_id("world:lent", "Lee"), Role::Admin),
            (player_id("host:A", "A"), Role::Admin),
        ];
        let may_ask_after = |who: usize, cost: f64| {
            ledger.book(&people[who].0, people[who].1, Tally { cost, ..Tally::default() });
            people
                .each_ref()
                .map(|(player_id, role)| u8::from(ledger.check(player_id, *role).is_ok()))
        };
        assert_eq!(may_ask_after(0, 0.7), [0, 1, 1, 1, 1]);
        assert_eq!(may_ask_after(0, 1.9), [0, 0, 1, 1, 1]);
        assert_eq!(may_ask_after(3, 90.0), [0, 0, 0, 0, 1]);
        assert_eq!(may_ask_after(4, 1.01), [0, 0, 0, 0, 0]);
    }
}
