//! Loads or calls a script tool, in the process that the script host has started for that.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use rquickjs::{Ctx, Exception, Function, Module, Object, Promise};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    model::{Failure, FailureKind, Language, Result, Text, clip, failure},
    script::{Engine, Limits, Parent},
};

/// Limit: the time for a script tool's call, without the time of its commands.
const TIME: Duration = Duration::from_secs(3);
/// The time to load a script tool.
const LOAD_TIME: Duration = Duration::from_millis(500);
/// Limit: the bytes of memory for a script tool.
const MEMORY_BYTES: usize = 32 << 20;
/// Limit: the commands, log lines and events in one call of a script tool.
const MAX_REQUESTS: u32 = 200;
/// Limit: the MiB of JSON in a script's result or batch. Parsing takes up to 40 times that.
const MAX_JSON_MIB: usize = 1;
/// The characters of a script tool's event.
const EVENT_CHARACTERS: usize = 100;
/// The characters of a script tool's log line.
const LOG_CHARACTERS: usize = 1000;
const HOST: &str = include_str!("host.js");

/// What to do with a script's file.
#[derive(Serialize, Deserialize)]
pub struct Task {
    pub file: String,
    pub source: String,
    /// The arguments and the player. With none, the script is asked for its metadata.
    pub call: Option<(Value, String)>,
}

/// What a running script asks of us. Each is answered with a `Result<String>`.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// One approval covers them all.
    Commands(Vec<String>),
    Log(String),
    Event(String),
}

impl Task {
    pub const KIND: &str = "tool";

    pub fn time(&self) -> Duration {
        if self.call.is_some() { TIME } else { LOAD_TIME }
    }

    pub fn perform(self, parent: Parent) -> Result<Value> {
        let (file, limits) = (&self.file, Limits { time: self.time(), memory_bytes: MEMORY_BYTES });
        let json = Engine::run(limits, |ctx, engine| -> rquickjs::Result<String> {
            let host = exports(ctx, "host", HOST)?;
            let class: rquickjs::Value<'_> = exports(ctx, file, &self.source)?.get("default")?;
            let Some((arguments, player)) = &self.call else {
                return host.get::<_, Function<'_>>("describe")?.call((class,));
            };
            let (count, name, deadline) = (Cell::new(0), file.clone(), engine.deadline.clone());
            let ask = move |ctx: Ctx<'_>, kind: String, words: String| {
                count.set(count.get() + 1);
                let began = Instant::now();
                let answer = if count.get() > MAX_REQUESTS {
                    Err(failure!(Throttled, "script-too-busy", most = MAX_REQUESTS))
                } else {
                    request(&parent, &name, &kind, &words)
                };
                deadline.set(deadline.get() + began.elapsed());
                answer
                    .map_err(|reason| Exception::throw_message(&ctx, &reason.render(Language::En)))
            };
            let given = (class, arguments.to_string(), player, Function::new(ctx.clone(), ask)?);
            host.get::<_, Function<'_>>("execute")?.call::<_, Promise<'_>>(given)?.finish()
        });
        let json = json.map_err(|failure| {
            let place = failure.line_in(file).map_or(file.clone(), |line| format!("{file}:{line}"));
            broken(&place, failure.reason)
        })?;
        parsed(&json).map_err(|reason| broken(file, reason))
    }
}

pub fn broken(place: &str, reason: impl Into<Text>) -> Failure {
    failure!(BrokenScript, "script-broken", place = place).with("reason", reason)
}

/// A command that the game refuses is a result. One that was not run, or whose outcome is unknown, is an error.
fn request(parent: &Parent, file: &str, kind: &str, words: &str) -> Result<String> {
    let ask = |request| parent.ask::<Result<String>>(request)?;
    match kind {
        "commands" => match ask(Request::Commands(parsed(words)?)) {
            Ok(message) => Ok(json!({"success": true, "message": message}).to_string()),
            Err(reason) if reason.kind == FailureKind::CommandFailed => {
                Ok(json!({"success": false, "message": reason.render(Language::En)}).to_string())
            }
            Err(reason) => Err(reason),
        },
        "event" => ask(Request::Event(clip(words, EVENT_CHARACTERS).into_owned())),
        level => ask(Request::Log(format!("{file} [{level}] {}", clip(words, LOG_CHARACTERS)))),
    }
}

fn parsed<T: DeserializeOwned>(json: &str) -> Result<T> {
    if json.len() > MAX_JSON_MIB << 20 {
        return Err(failure!(Invalid, "script-too-large", most = MAX_JSON_MIB));
    }
    serde_json::from_str(json).map_err(|error| failure!(Reported, "verbatim", words = error))
}

fn exports<'js>(ctx: &Ctx<'js>, name: &str, source: &str) -> rquickjs::Result<Object<'js>> {
    let (module, evaluated) = Module::declare(ctx.clone(), name, source)?.eval()?;
    evaluated.finish::<()>()?;
    module.namespace()
}
