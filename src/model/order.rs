//! A standing order, and what sets it off. Their JSON is part of the stored format.

use serde::{Deserialize, Serialize};

use super::{
    Asker, BlockPos, Dimension, Language, PlayerName, Result, Role, Text, clip, failure, text,
};

/// Times are in microseconds.
pub const SECOND: i64 = 1_000_000;

/// Something that the agent does by itself, for the player who ordered it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// When it was made, which is also its id.
    pub at: i64,
    pub player: PlayerName,
    pub name: String,
    pub language: Language,
    /// Its owner's when it was made. With a lower one it is held.
    pub role: Role,
    /// The game made its owner an admin when they were last seen. A server tells that only of those who are on it.
    pub is_by_game_admin: bool,
    /// The mark of the save that it was made in.
    pub save: Option<String>,
    pub dimension: Dimension,
    /// It ends when none is left.
    pub triggers: Vec<Trigger>,
    pub is_once: bool,
    pub say: Option<String>,
    /// What the model is asked. Its answer is said.
    pub ask: Option<String>,
    /// Its words are only for the player who set it off.
    pub is_private: bool,
    /// With a script, the only ones that this may run.
    pub commands: Vec<String>,
    /// Its commands needed a yes, and got it.
    pub is_approved: bool,
    pub script: Option<OrderScript>,
    /// What its owner has yet to read about why it fires no more.
    pub stopped: Option<String>,
}

/// An order's JavaScript, with what that keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrderScript {
    pub source: String,
    /// These two are JSON as text, so that `forget` finds a name in a key too.
    pub settings: String,
    pub state: String,
}

/// One thing that an order waits for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "on", rename_all = "lowercase")]
pub enum Trigger {
    /// A script's first run.
    Start,
    After {
        seconds: i64,
        due: i64,
    },
    Every {
        seconds: i64,
        first: i64,
    },
    /// Each day, by the server's clock.
    Clock {
        hour: u32,
        minute: u32,
    },
    /// Each day of the game.
    Daytime {
        ticks: i64,
    },
    Join,
    /// With no words, any line.
    Chat {
        words: String,
    },
    Near(Zone),
    Death,
    Break {
        block: Option<String>,
        at: Option<BlockPos>,
    },
    Button {
        at: Option<BlockPos>,
    },
}

/// The surroundings of a place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub x: i32,
    /// With none, it reaches to any height.
    pub y: Option<i32>,
    pub z: i32,
    pub radius: u32,
}

impl Trigger {
    /// Otherwise time sets it off, and its owner stands for `{player}`.
    pub fn is_by_player(&self) -> bool {
        matches!(self, Self::Join | Self::Chat { .. } | Self::Near(_)) || self.deed().is_some()
    }

    pub fn is_spent_once_fired(&self) -> bool {
        matches!(self, Self::Start | Self::After { .. })
    }

    /// The add-on's name for it, if only that can tell of it.
    pub fn deed(&self) -> Option<&'static str> {
        match self {
            Self::Death => Some("death"),
            Self::Break { .. } => Some("break"),
            Self::Button { .. } => Some("button"),
            _ => None,
        }
    }

    fn described(&self, now: i64) -> Text {
        let located = |event: Text, cell: &Option<BlockPos>| match cell {
            Some(cell) => text!("when-at", place = cell).with("event", event),
            None => event,
        };
        match self {
            Self::Start => text!("when-start"),
            Self::After { seconds, due } => text!("when-after")
                .with("span", span((*seconds).min((due - now) / SECOND + 1).max(0))),
            Self::Every { seconds, .. } => text!("when-every").with("span", span(*seconds)),
            Self::Clock { hour, minute } => {
                text!("when-clock", time = format!("{hour:02}:{minute:02}"))
            }
            Self::Daytime { ticks: 12_000 } => text!("when-dusk"),
            Self::Daytime { ticks: 23_000 } => text!("when-dawn"),
            Self::Daytime { ticks } => text!("when-daytime", ticks = ticks),
            Self::Join => text!("when-join"),
            Self::Chat { words } if words.is_empty() => text!("when-any-chat"),
            Self::Chat { words } => text!("when-chat", words = words),
            Self::Near(Zone { x, y, z, radius }) => {
                let y = y.map_or("~".into(), |it| it.to_string());
                text!("when-near", place = format!("{x} {y} {z}"), radius = radius)
            }
            Self::Death => text!("when-death"),
            Self::Break { block: None, at } => located(text!("when-any-break"), at),
            Self::Break { block: Some(block), at } => {
                located(text!("when-break", block = block), at)
            }
            Self::Button { at } => located(text!("when-button"), at),
        }
    }
}

/// In the largest unit that says it nearly enough.
fn span(seconds: i64) -> Text {
    match seconds {
        _ if seconds >= 36_000 || (seconds > 0 && seconds % 3600 == 0) => {
            text!("span-hours", count = (seconds + 1800) / 3600)
        }
        _ if seconds >= 600 || (seconds > 0 && seconds % 60 == 0) => {
            text!("span-minutes", count = (seconds + 30) / 60)
        }
        _ => text!("span-seconds", count = seconds),
    }
}

impl Order {
    /// Its name, when it fires and what it does, in one line.
    pub fn described(&self, now: i64) -> Text {
        let listed = |first, second| text!("two-items").with("first", first).with("second", second);
        let when = self
            .triggers
            .iter()
            .map(|it| it.described(now))
            .reduce(listed)
            .unwrap_or(text!("none"));
        let when = if self.is_once { text!("when-once").with("when", when) } else { when };
        let commands =
            self.commands.iter().map(|it| format!("/{it}")).collect::<Vec<_>>().join("; ");
        let deeds = [
            self.say.as_ref().map(|it| text!("order-says", words = clip(it, 60))),
            self.ask.as_ref().map(|it| text!("order-asks", words = clip(it, 60))),
            self.script.as_ref().map(|_| text!("order-has-script")),
            (!commands.is_empty()).then(|| text!("order-runs", commands = clip(&commands, 80))),
        ];
        let what = deeds.into_iter().flatten().reduce(listed).unwrap_or(text!("none"));
        text!("order-described", name = self.name).with("when", when).with("what", what)
    }

    pub fn is_by(&self, player: &PlayerName) -> bool {
        self.player.matches(player.as_str())
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }

    /// Those that a player may cancel, or those of this name among them: their own, or else for an admin anyone's.
    pub fn meant(mut all: Vec<Self>, asker: &Asker, name: Option<&str>) -> Result<Vec<Self>> {
        let player = &asker.player_id.player;
        all.retain(|it| asker.role == Role::Admin || it.is_by(player));
        let names = all.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        all.retain(|it| name.is_none_or(|name| it.is_called(name)));
        if name.is_some() && all.iter().any(|it| it.is_by(player)) {
            all.retain(|it| it.is_by(player));
        }
        match name {
            _ if names.is_empty() => Err(failure!(NotFound, "orders-none")),
            Some(name) if all.is_empty() => {
                Err(failure!(NotFound, "order-unknown", name = clip(name, 40), names = names))
            }
            _ => Ok(all),
        }
    }

    pub fn cancelled(all: &[Self]) -> Text {
        let names: Vec<_> = all.iter().map(|it| format!("{} ({})", it.name, it.player)).collect();
        text!("orders-cancelled", names = names.join(", "))
    }
}
