//! A trigger as a model or a script writes it.

use chrono::{NaiveTime, Timelike};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    minecraft::{
        chat,
        ids::{self, Kind},
    },
    model::{BlockPos, Result, SECOND, Trigger, Vec3, Zone, clip, failure, one_line},
};

/// Limit: the shortest interval of an order, in seconds.
pub const MIN_INTERVAL: i64 = 2;
/// The longest delay or interval of an order, in days.
const MAX_DAYS: i64 = 366;
/// The radius within which an order notices players.
const MAX_RADIUS: u32 = 256;
const USUAL_RADIUS: f64 = 4.0;

/// The names of the game's `time set`, and their everyday twins.
const DAYTIMES: [(&str, i64); 11] = [
    ("day", 1000),
    ("morning", 1000),
    ("noon", 6000),
    ("sunset", 12_000),
    ("dusk", 12_000),
    ("evening", 12_000),
    ("night", 13_000),
    ("nightfall", 13_000),
    ("midnight", 18_000),
    ("sunrise", 23_000),
    ("dawn", 23_000),
];

/// One of after, every and on
#[derive(Deserialize, JsonSchema)]
pub struct When {
    after: Option<f64>,
    /// At least 2 seconds
    every: Option<f64>,
    /// Of after and every. Default: seconds
    unit: Option<Unit>,
    on: Option<On>,
    /// For chat
    words: Option<String>,
    /// x,y,z for near, break or button. For near, the default is where the player stands
    at: Option<Vec<f64>>,
    radius: Option<f64>,
    /// For clock such as 18:30, and for daytime dawn, noon, dusk or midnight
    #[schemars(with = "Option<String>")]
    time: Option<Value>,
    /// For break
    block: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum On {
    Join,
    Chat,
    Near,
    Clock,
    Daytime,
    Death,
    Break,
    Button,
}

// A small model cannot be trusted to multiply by 60.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Unit {
    Seconds = 1,
    Minutes = 60,
    Hours = 3600,
}

impl When {
    pub fn is_empty(&self) -> bool {
        self.on.is_none() && self.after.is_none() && self.every.is_none()
    }

    /// Some models fill every field, so a zero or an empty one counts only where there is nothing else.
    pub fn trigger(self, here: Option<BlockPos>, now: i64) -> Result<Trigger> {
        let time = self
            .time
            .as_ref()
            .map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_lowercase));
        let time = time.unwrap_or_default();
        let bad_time = || failure!(BadArguments, "order-bad-time", time = clip(&time, 20));
        Ok(match self.on {
            None => return self.timer(now),
            Some(On::Join) => Trigger::Join,
            Some(On::Death) => Trigger::Death,
            Some(On::Chat) => {
                let words = one_line(&chat::plain(&self.words.unwrap_or_default()));
                Trigger::Chat { words: words.chars().take(100).collect() }
            }
            Some(On::Near) => Trigger::Near(self.zone(here)?),
            Some(On::Clock) => {
                let formats = ["%H:%M", "%H:%M:%S", "%I:%M %p"];
                let read =
                    formats.iter().find_map(|it| NaiveTime::parse_from_str(time.trim(), it).ok());
                read.map(|it| Trigger::Clock { hour: it.hour(), minute: it.minute() })
                    .ok_or_else(bad_time)?
            }
            Some(On::Daytime) => {
                let named = DAYTIMES.iter().find(|(name, _)| *name == time.trim()).map(|it| it.1);
                let ticks =
                    named.or(time.trim().parse().ok()).filter(|it| (0..24_000).contains(it));
                Trigger::Daytime { ticks: ticks.ok_or_else(bad_time)? }
            }
            Some(On::Break) => {
                let block = self.block.as_deref().filter(|it| !it.is_empty());
                Trigger::Break { block: block.map(block_id).transpose()?, at: self.cell()? }
            }
            Some(On::Button) => Trigger::Button { at: self.cell()? },
        })
    }

    fn timer(&self, now: i64) -> Result<Trigger> {
        let seconds = |given: f64| match given.ceil() as i64 {
            seconds if seconds > MAX_DAYS * 86_400 => {
                Err(failure!(Invalid, "order-too-late", most = MAX_DAYS))
            }
            seconds => Ok(seconds.max(0)),
        };
        let [after, every] = [self.after, self.every]
            .map(|it| Some(it? * f64::from(self.unit.unwrap_or(Unit::Seconds) as u16)));
        let delay = after.map(seconds).transpose()?;
        match (every.filter(|&it| it != 0.0 || delay.is_none()), delay) {
            (Some(every), _) if every < MIN_INTERVAL as f64 => {
                Err(failure!(Invalid, "order-too-often", least = MIN_INTERVAL))
            }
            (Some(every), _) => {
                let seconds = seconds(every)?;
                Ok(Trigger::Every {
                    seconds,
                    first: now + delay.filter(|&it| it > 0).unwrap_or(seconds) * SECOND,
                })
            }
            (None, Some(seconds)) => Ok(Trigger::After { seconds, due: now + seconds * SECOND }),
            (None, None) => Err(failure!(BadArguments, "order-no-when")),
        }
    }

    fn cell(&self) -> Result<Option<BlockPos>> {
        match self.at.as_deref().unwrap_or_default() {
            [] => Ok(None),
            &[x, y, z] => Ok(Some(Vec3 { x, y, z }.clamped().cell())),
            _ => Err(failure!(BadArguments, "order-bad-place")),
        }
    }

    fn zone(&self, here: Option<BlockPos>) -> Result<Zone> {
        let radius = self.radius.filter(|&it| it > 0.0).unwrap_or(USUAL_RADIUS).ceil() as u32;
        if radius > MAX_RADIUS {
            return Err(failure!(Invalid, "order-too-wide", most = MAX_RADIUS));
        }
        if let Some(&[x, z]) = self.at.as_deref() {
            let BlockPos { x, z, .. } = Vec3 { x, y: 0.0, z }.clamped().cell();
            return Ok(Zone { x, y: None, z, radius });
        }
        let BlockPos { x, y, z } =
            self.cell()?.or(here).ok_or_else(|| failure!(BadArguments, "order-bad-place"))?;
        Ok(Zone { x, y: Some(y), z, radius })
    }
}

/// An id with a namespace of its own is an add-on's, which the tables lack.
fn block_id(written: &str) -> Result<String> {
    let foreign = Some(ids::bare(written)).filter(|it| it.contains(':') && it.len() <= 100);
    let id = foreign.or(Kind::Block.find(written).map(Into::into));
    id.ok_or_else(|| failure!(UnknownId, "order-unknown-block", id = clip(written, 40)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_models_write_is_read_or_refused_with_its_cause() {
        let cases = [
            (
                json!({"after": 90, "every": 0}),
                Ok(Trigger::After { seconds: 90, due: 90 * SECOND }),
            ),
            (
                json!({"after": 0, "every": 2.5}),
                Ok(Trigger::Every { seconds: 3, first: 3 * SECOND }),
            ),
            (json!({"after": 0, "every": 0, "on": "join", "at": []}), Ok(Trigger::Join)),
            (
                json!({"on": "clock", "time": "6:30 PM"}),
                Ok(Trigger::Clock { hour: 18, minute: 30 }),
            ),
            (json!({"on": "daytime", "time": "Dusk"}), Ok(Trigger::Daytime { ticks: 12_000 })),
            (json!({"on": "daytime", "time": 500}), Ok(Trigger::Daytime { ticks: 500 })),
            (
                json!({"on": "near", "at": [1.5, -2]}),
                Ok(Trigger::Near(Zone { x: 1, y: None, z: -2, radius: 4 })),
            ),
            (
                json!({"after": 1.5, "unit": "minutes"}),
                Ok(Trigger::After { seconds: 90, due: 90 * SECOND }),
            ),
            (json!({"every": 1.9}), Err("order-too-often")),
            (json!({"every": -5}), Err("order-too-often")),
            (json!({"after": 1e300}), Err("order-too-late")),
            (json!({"on": "clock", "time": "25:00"}), Err("order-bad-time")),
            (json!({"on": "near"}), Err("order-bad-place")),
            (json!({}), Err("order-no-when")),
        ];
        for (written, expected) in cases {
            let read = When::deserialize(&written).unwrap().trigger(None, 0);
            assert_eq!(read.map_err(|it| it.text.key), expected.map_err(Into::into), "{written}");
        }
    }
}
