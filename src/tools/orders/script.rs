//! One run of an order's script. It can only speak, choose among the order's commands and say what it waits for.

use std::time::Duration;

use rquickjs::{Function, Module};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{
    MAX_WORDS_CHARACTERS,
    when::{MIN_INTERVAL, When},
};
use crate::{
    minecraft::chat,
    model::{BlockPos, Order, OrderScript, PlayerName, Result, SECOND, Trigger, clip, failure},
    script::{Engine, Limits, Process},
    store::stamp,
    tools::scripts::broken,
};

/// Limit: the time for one run of an order's script.
const TIME: Duration = Duration::from_millis(500);
const MEMORY_BYTES: usize = 8 << 20;
/// Limit: the bytes of an order's script, of its settings, and of its state.
const MAX_BYTES: usize = 16 << 10;
/// The messages and commands of one run of an order's script.
const MAX_ACTIONS: usize = 60;
/// The things that an order's script waits for at once.
const MAX_TRIGGERS: usize = 8;
const HOST: &str = include_str!("scripts/host.js");

/// What has set an order off.
#[derive(Clone, Debug)]
pub struct OrderEvent {
    pub trigger: Trigger,
    pub time: i64,
    pub player: Option<PlayerName>,
    /// A chat line, or a broken block's id.
    pub words: String,
    pub cell: Option<BlockPos>,
}

impl OrderEvent {
    pub fn of(trigger: Trigger, time: i64) -> Self {
        Self { trigger, time, player: None, words: String::new(), cell: None }
    }
}

/// What one firing is to do.
#[derive(Default)]
pub struct OrderActions {
    /// Each with the one player whom it is for, if it is not for everyone.
    pub said: Vec<(String, Option<PlayerName>)>,
    /// Each with the player for whom it runs, if the script names one.
    pub commands: Vec<(String, Option<PlayerName>)>,
}

/// What `host.js` returns.
#[derive(Deserialize)]
struct Returned {
    said: Vec<(String, Option<String>)>,
    runs: Vec<(usize, Option<String>)>,
    listens: Option<Vec<When>>,
    state: String,
}

/// A script with its input, for the process that runs JavaScript.
#[derive(Serialize, Deserialize)]
pub struct ScriptTask {
    source: String,
    input: String,
}

impl OrderScript {
    pub fn new(source: String, settings: Map<String, Value>) -> Result<Self> {
        let settings = Value::Object(settings).to_string();
        within_limit(&source).and(within_limit(&settings))?;
        Ok(Self { source, settings, state: "{}".into() })
    }
}

fn within_limit(text: &str) -> Result<()> {
    if text.len() <= MAX_BYTES {
        Ok(())
    } else {
        Err(failure!(Invalid, "order-script-too-large", most = MAX_BYTES >> 10))
    }
}

impl ScriptTask {
    pub const KIND: &str = "order";

    /// Runs an order's script, if it has one, and gives the order its new state and triggers.
    pub async fn run(order: &mut Order, event: OrderEvent) -> Result<OrderActions> {
        let Some(script) = &mut order.script else { return Ok(OrderActions::default()) };
        let index = order.triggers.iter().position(|it| *it == event.trigger);
        let input = json!({
            "event": {"on": json!(event.trigger)["on"], "index": index, "time": event.time / 1000,
                "player": event.player, "words": event.words, "at": event.cell},
            "order": {"owner": order.player, "language": order.language, "commands": order.commands},
            "settings": script.settings,
            "state": script.state,
        });
        let task = Self { source: script.source.clone(), input: input.to_string() };
        let json: String = Process::run(Self::KIND, &task, TIME).await?;
        let Returned { said, runs, listens, state } = serde_json::from_str(&json)
            .map_err(|error| failure!(BadArguments, "tool-bad-arguments", reason = error))?;
        within_limit(&state)?;
        if said.len() + runs.len() > MAX_ACTIONS
            || listens.as_ref().is_some_and(|it| it.len() > MAX_TRIGGERS)
        {
            return Err(failure!(
                Invalid,
                "order-script-too-busy",
                actions = MAX_ACTIONS,
                triggers = MAX_TRIGGERS
            ));
        }
        let named = |name: Option<String>| {
            name.map(|it| {
                PlayerName::new(&it)
                    .ok_or_else(|| failure!(Invalid, "bad-player-name", name = clip(&it, 64)))
            })
            .transpose()
        };
        let said = said.into_iter().map(|(words, to)| {
            Ok((clip(&chat::plain(&words), MAX_WORDS_CHARACTERS).into(), named(to)?))
        });
        let runs = runs
            .into_iter()
            .filter_map(|(index, player)| Some((order.commands.get(index)?.clone(), player)));
        let outcome = OrderActions {
            said: said.collect::<Result<_>>()?,
            commands: runs
                .map(|(command, player)| Ok((command, named(player)?)))
                .collect::<Result<_>>()?,
        };
        match listens {
            Some(listens) => {
                order.triggers = listens.into_iter().map(trigger_of).collect::<Result<_>>()?
            }
            None => order.triggers.retain(|it| *it != event.trigger || !it.is_spent_once_fired()),
        }
        script.state = state;
        Ok(outcome)
    }

    pub fn perform(self) -> Result<String> {
        let outcome = Engine::run(Limits { time: TIME, memory_bytes: MEMORY_BYTES }, |ctx, _| {
            let (host, evaluated) = Module::declare(ctx.clone(), "host", HOST)?.eval()?;
            evaluated.finish::<()>()?;
            host.get::<_, Function<'_>>("perform")?.call((self.source, self.input))
        });
        outcome.map_err(|failure| broken("script", failure.reason))
    }
}

/// A script can wait again and again, so each of its delays is an interval.
fn trigger_of(when: When) -> Result<Trigger> {
    let now = stamp();
    Ok(match when.trigger(None, now)? {
        Trigger::After { seconds, .. } if seconds < MIN_INTERVAL => {
            Trigger::After { seconds: MIN_INTERVAL, due: now + MIN_INTERVAL * SECOND }
        }
        other => other,
    })
}
