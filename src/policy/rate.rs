//! Turns per minute, for each player.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use tokio::time::Instant;

use crate::model::{PlayerId, Result, failure};

const MINUTE: Duration = Duration::from_secs(60);

/// A limit on how often each player may do something in a minute.
pub struct RateLimiter {
    most: Option<usize>,
    recent: HashMap<PlayerId, VecDeque<Instant>>,
    swept: Instant,
}

impl RateLimiter {
    pub fn new(most: Option<usize>, now: Instant) -> Self {
        Self { most, recent: HashMap::new(), swept: now }
    }

    /// What has been counted stays counted.
    pub fn at_most(&mut self, most: Option<usize>) -> &mut Self {
        self.most = most;
        self
    }

    /// Counts a turn, unless the player has had their share.
    pub fn admit(&mut self, player_id: &PlayerId, now: Instant) -> Result<()> {
        let Some(most) = self.most else { return Ok(()) };
        if self.swept + MINUTE < now {
            self.swept = now;
            self.recent.retain(|_, times| times.back().is_some_and(|&last| last + MINUTE > now));
        }
        let times = self.recent.entry(player_id.clone()).or_default();
        while times.pop_front_if(|first| *first + MINUTE <= now).is_some() {}
        if times.len() >= most {
            let wait = times.front().map_or(MINUTE, |&first| first + MINUTE - now);
            let seconds = wait.as_secs() + 1;
            return Err(failure!(Throttled, "rate-limited", most = most, seconds = seconds));
        }
        times.push_back(now);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{PlayerName, WorldId};

    #[test]
    fn a_turn_counts_for_one_minute_and_a_refusal_not_at_all() {
        let player_id =
            PlayerId { world: WorldId::named("w"), player: PlayerName::new("Sam").unwrap() };
        let start = Instant::now();
        let mut rate = RateLimiter::new(Some(2), start);
        let admitted = [0, 30, 31, 59, 60, 61, 90]
            .map(|second| rate.admit(&player_id, start + Duration::from_secs(second)).is_ok());
        assert_eq!(admitted, [true, true, false, false, true, false, true]);
    }
}
