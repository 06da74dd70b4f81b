//! Today's spending against the day's caps. It is read from the store once, and kept up in memory.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard},
};

use chrono::{Local, NaiveDate};

use super::Tally;
use crate::{
    config::Config,
    model::{PlayerName, Seat, Text, WorldId, lock, text},
    store::Database,
};

const WARNING_SHARE: f64 = 0.8;

pub struct Ledger {
    config: Arc<Config>,
    day: Mutex<Day>,
}

#[derive(Default)]
struct Day {
    date: NaiveDate,
    players: HashMap<Seat, Tally>,
    worlds: HashMap<WorldId, Tally>,
    server: Tally,
    warned: HashSet<(Seat, &'static str)>,
}

impl Day {
    fn add(&mut self, world: &WorldId, player: Option<PlayerName>, tally: Tally) {
        self.server += tally;
        *self.worlds.entry(world.clone()).or_default() += tally;
        if let Some(player) = player {
            *self.players.entry(Seat { world: world.clone(), player }).or_default() += tally;
        }
    }

    fn tallies(&self, seat: &Seat) -> [Tally; 3] {
        [self.players.get(seat), self.worlds.get(&seat.world), Some(&self.server)]
            .map(|it| it.copied().unwrap_or_default())
    }
}

struct Cap {
    /// The key of its name in the locale.
    name: &'static str,
    setting: &'static str,
    spent: f64,
    most: f64,
}

impl Cap {
    fn told(&self, message: Text) -> Text {
        message
            .with("cap", text!(self.name, most = self.most))
            .with("setting", text!("verbatim", words = self.setting))
    }
}

impl Ledger {
    pub async fn load(config: Arc<Config>, database: &Database) -> Result<Self, Text> {
        let ledger = Self { config, day: Mutex::default() };
        ledger.reload(database).await?;
        Ok(ledger)
    }

    pub async fn reload(&self, database: &Database) -> Result<(), Text> {
        let mut day = Day { date: Local::now().date_naive(), ..Day::default() };
        for sum in database.spending_on(day.date).await? {
            day.add(
                &WorldId::stored(sum.world.clone()),
                PlayerName::new(&sum.player),
                Tally::of_sum(&self.config, &sum),
            );
        }
        let mut today = self.today();
        *today = Day { warned: std::mem::take(&mut today.warned), ..day };
        Ok(())
    }

    /// Whether a model request may be made for this player.
    pub fn check(&self, seat: &Seat) -> Result<(), Text> {
        let reached = self.caps(&self.today(), seat).find(|cap| cap.spent >= cap.most);
        reached.map_or(Ok(()), |cap| Err(cap.told(text!("budget-spent"))))
    }

    pub fn book(&self, seat: &Seat, tally: Tally) {
        self.today().add(&seat.world, Some(seat.player.clone()), tally);
    }

    /// Each player is warned of each cap once a day.
    pub fn warning(&self, seat: &Seat) -> Option<Text> {
        let mut day = self.today();
        let mut near = self.caps(&day, seat).filter(|cap| cap.spent >= cap.most * WARNING_SHARE);
        let cap = near.find(|cap| day.warned.insert((seat.clone(), cap.name)))?;
        Some(cap.told(text!(
            "budget-warning",
            percent = (cap.spent / cap.most * 100.0).min(100.0).floor()
        )))
    }

    /// Today's spending of the player, of their world and of the server.
    pub fn tallies(&self, seat: &Seat) -> [Tally; 3] {
        self.today().tallies(seat)
    }

    /// Those who spent most come first.
    pub fn spenders(&self, world: &WorldId) -> Vec<(PlayerName, Tally)> {
        let day = self.today();
        let theirs = day.players.iter().filter(|(seat, _)| seat.world == *world);
        let mut spenders: Vec<_> =
            theirs.map(|(seat, &tally)| (seat.player.clone(), tally)).collect();
        spenders.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.usage.total()));
        spenders
    }

    fn caps(&self, day: &Day, seat: &Seat) -> impl Iterator<Item = Cap> + use<> {
        let (limits, [player, world, server]) = (&self.config.settings.limits, day.tallies(seat));
        let tokens = |cap: Option<u64>| cap.map(|it| it as f64);
        let caps = [
            (
                "cap-player",
                "limits.player_tokens_per_day",
                player.usage.total() as f64,
                tokens(limits.player_tokens_per_day),
            ),
            (
                "cap-world",
                "limits.world_tokens_per_day",
                world.usage.total() as f64,
                tokens(limits.world_tokens_per_day),
            ),
            ("cap-server", "limits.cost_per_day", server.cost, limits.cost_per_day),
        ];
        caps.into_iter().filter_map(|(name, setting, spent, most)| {
            Some(Cap { name, setting, spent, most: most? })
        })
    }

    fn today(&self) -> MutexGuard<'_, Day> {
        let (mut day, date) = (lock(&self.day), Local::now().date_naive());
        if day.date < date {
            *day = Day { date, ..Day::default() };
        }
        day
    }
}
