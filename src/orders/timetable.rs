//! When time sets an order off. Times are fixed by the order, so every connection finds the same ones.

use chrono::{Days, Local};

use super::triggers;
use crate::{
    model::{Order, SECOND, Trigger},
    store::local_time,
};

/// Limit: the seconds by which an order may be late and still fire.
pub const GRACE: i64 = 10;

/// What has become of a timer.
#[derive(Debug, PartialEq)]
pub enum Due {
    At(i64),
    /// It was for one time, which is past.
    Missed,
}

/// The first time of a trigger after `since`. That of one that fires only once may be earlier.
fn first_after(order: &Order, trigger: &Trigger, since: i64) -> Option<i64> {
    match *trigger {
        Trigger::Start => Some(order.at),
        Trigger::After { due, .. } => Some(due),
        Trigger::Every { first, .. } if since < first => Some(first),
        Trigger::Every { seconds, first } => {
            Some(since + seconds * SECOND - (since - first).checked_rem(seconds * SECOND)?)
        }
        Trigger::Clock { hour, minute } => {
            let (since, today) = (since.max(order.at), local_time(since).date_naive());
            // A day on which summer time skips that minute has none.
            let times = (0..3).filter_map(|days| {
                today
                    .checked_add_days(Days::new(days))?
                    .and_hms_opt(hour, minute, 0)?
                    .and_local_timezone(Local)
                    .earliest()
            });
            times.map(|it| it.timestamp_micros()).find(|&it| it > since)
        }
        _ => None,
    }
}

/// When to look again. A timer that is past and still there was held, and is tried once a second.
pub fn next(orders: &[Order], seen_until: i64) -> Option<i64> {
    let times = triggers(orders).filter_map(|(order, it)| first_after(order, it, seen_until));
    times.map(|it| if it > seen_until { it } else { seen_until + SECOND }).min()
}

/// The timers that have come due, each at most once, with their order's `at`.
pub fn due(orders: &[Order], seen_until: i64, now: i64) -> Vec<(i64, Trigger, Due)> {
    let since = seen_until.max(now - GRACE * SECOND);
    let due = |(order, trigger): (&Order, &Trigger)| {
        let time = first_after(order, trigger, since).filter(|&it| it <= now)?;
        let due = match *trigger {
            Trigger::Every { seconds, .. } => {
                Due::At(now - (now - time).checked_rem(seconds * SECOND)?)
            }
            _ if now - time > GRACE * SECOND => Due::Missed,
            _ => Due::At(time),
        };
        Some((order.at, trigger.clone(), due))
    };
    triggers(orders).filter_map(due).collect()
}

#[cfg(test)]
pub mod tests {
    use serde_json::json;

    use super::*;

    pub fn order(triggers: &[Trigger]) -> Order {
        let order = json!({"at": 0, "player": "Alex", "name": "sample", "language": "en", "role": "admin",
            "is_by_game_admin": true, "dimension": "overworld", "triggers": triggers, "is_once": false,
            "is_private": false, "commands": [], "is_approved": false});
        serde_json::from_value(order).unwrap()
    }

    fn due_between(trigger: Trigger, from: i64, until: i64) -> Vec<Due> {
        due(&[order(&[trigger])], from * SECOND, until * SECOND)
            .into_iter()
            .map(|it| it.2)
            .collect()
    }

    #[test]
    fn an_interval_keeps_its_beat_and_makes_up_for_nothing() {
        let every = |seconds| Trigger::Every { seconds, first: seconds * SECOND };
        assert_eq!(next(&[order(&[every(60)])], 70 * SECOND), Some(120 * SECOND));
        assert_eq!(due_between(every(60), 70, 121), [Due::At(120 * SECOND)]);
        assert_eq!(due_between(every(60), 120, 121), []);
        assert_eq!(due_between(every(60), 70, 3630), []);
        assert_eq!(due_between(every(2), 70, 3601), [Due::At(3600 * SECOND)]);
    }

    #[test]
    fn a_delay_that_is_long_past_is_missed() {
        let after = || Trigger::After { seconds: 60, due: 60 * SECOND };
        assert_eq!(due_between(after(), 0, 59), []);
        assert_eq!(due_between(after(), 62, 63), [Due::At(60 * SECOND)]);
        assert_eq!(due_between(after(), 99, 100), [Due::Missed]);
    }

    #[test]
    fn a_time_of_the_clock_comes_once_a_day() {
        let (orders, start) =
            ([order(&[Trigger::Clock { hour: 18, minute: 30 }])], 1_800_000_000 * SECOND);
        let first = next(&orders, start).unwrap();
        assert_eq!(local_time(first).format("%H:%M:%S").to_string(), "18:30:00");
        assert_eq!(due(&orders, start, first + SECOND).len(), 1);
        assert!(due(&orders, start, first + 60 * SECOND).is_empty());
        assert_eq!(next(&orders, first), Some(first + 86_400 * SECOND));
    }
}
