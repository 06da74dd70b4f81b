//! Runs a script tool in a fresh QuickJS, which has no files, network or other modules.

use std::{
    cell::Cell,
    rc::Rc,
    time::{Duration, Instant},
};

use rquickjs::{
    CatchResultExt, CaughtError, Context, Ctx, Exception, Function, Module, Object, Promise,
    Runtime,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::model::{Language, Text, clip, text};

/// Of its own work. The time that its commands take does not count.
pub const TIME: Duration = Duration::from_secs(3);
const LOAD_TIME: Duration = Duration::from_millis(500);
const MEMORY_BYTES: usize = 32 << 20;
const STACK_BYTES: usize = 512 << 10;
/// Commands, log lines and events together.
const MAX_REQUESTS: u32 = 200;
/// Parsed, it can take forty times as much, and that is outside the engine's memory limit.
const MAX_JSON_MIB: usize = 1;
const HOST: &str = include_str!("host.js");

/// What a running script asks of us.
pub enum Request {
    /// One approval covers them all.
    Commands(Vec<String>, oneshot::Sender<Result<String, Text>>),
    Log(String),
    Event(String),
}

pub fn too_slow() -> Text {
    text!("build-too-slow", seconds = TIME.as_secs())
}

pub fn metadata(file: &str, source: &str) -> Result<Value, Text> {
    with_tool(file, source, LOAD_TIME, |_, host, class, _| {
        host.get::<_, Function<'_>>("describe")?.call((class,))
    })
}

pub fn execute(
    file: &str,
    source: &str,
    arguments: &Value,
    player: &str,
    requests: mpsc::Sender<Request>,
) -> Result<Value, Text> {
    with_tool(file, source, TIME, |ctx, host, class, deadline| {
        let (count, name) = (Cell::new(0), file.to_owned());
        let ask = move |ctx: Ctx<'_>, kind: String, words: String| {
            count.set(count.get() + 1);
            let began = Instant::now();
            let answer = if count.get() > MAX_REQUESTS {
                Err(text!("script-too-busy", most = MAX_REQUESTS))
            } else {
                request(&requests, &name, &kind, words)
            };
            // Once the call has been stopped, the script's time is up.
            deadline.set(if requests.is_closed() {
                began
            } else {
                deadline.get() + began.elapsed()
            });
            answer.map_err(|reason| Exception::throw_message(&ctx, &reason.render(Language::En)))
        };
        let running: Promise<'_> = host.get::<_, Function<'_>>("execute")?.call((
            class,
            arguments.to_string(),
            player,
            Function::new(ctx.clone(), ask)?,
        ))?;
        running.finish()
    })
}

/// A command that the game refuses is a result. One that was not run, or whose outcome is unknown, is an error.
fn request(
    requests: &mpsc::Sender<Request>,
    file: &str,
    kind: &str,
    words: String,
) -> Result<String, Text> {
    let send = |request| requests.blocking_send(request).map_err(|_| text!("stopped"));
    match kind {
        "commands" => {
            let (sender, answer) = oneshot::channel();
            send(Request::Commands(parsed(&words)?, sender))?;
            match answer.blocking_recv().map_err(|_| text!("stopped"))? {
                Ok(message) => Ok(json!({"success": true, "message": message}).to_string()),
                Err(reason) if reason.key == "command-failed" => {
                    Ok(json!({"success": false, "message": reason.render(Language::En)})
                        .to_string())
                }
                Err(reason) => Err(reason),
            }
        }
        "event" => send(Request::Event(clip(&words, 100).into_owned())).map(|()| String::new()),
        level => send(Request::Log(format!("{file} [{level}] {}", clip(&words, 1000))))
            .map(|()| String::new()),
    }
}

/// `work` is given the functions of `host.js` and the tool's class, and returns JSON.
fn with_tool(
    file: &str,
    source: &str,
    time: Duration,
    work: impl for<'js> FnOnce(
        &Ctx<'js>,
        Object<'js>,
        rquickjs::Value<'js>,
        Rc<Cell<Instant>>,
    ) -> rquickjs::Result<String>,
) -> Result<Value, Text> {
    let failed = |error: rquickjs::Error| text!("verbatim", words = error);
    let (runtime, deadline) =
        (Runtime::new().map_err(failed)?, Rc::new(Cell::new(Instant::now() + time)));
    let watched = deadline.clone();
    runtime.set_memory_limit(MEMORY_BYTES);
    runtime.set_max_stack_size(STACK_BYTES);
    runtime.set_interrupt_handler(Some(Box::new(move || Instant::now() > watched.get())));
    Context::full(&runtime).map_err(failed)?.with(|ctx| {
        let run = || {
            let host = exports(&ctx, "host", HOST)?;
            work(&ctx, host, exports(&ctx, file, source)?.get("default")?, deadline.clone())
        };
        let error = match run().catch(&ctx) {
            Ok(json) => {
                let broken = |reason| text!("script-broken", place = file).with("reason", reason);
                return parsed(&json).map_err(broken);
            }
            Err(error) => error,
        };
        let (stack, message) = match &error {
            CaughtError::Exception(it) => (
                it.stack().unwrap_or_default(),
                text!("verbatim", words = clip(&it.message().unwrap_or_default(), 300)),
            ),
            CaughtError::Error(rquickjs::Error::WouldBlock) => {
                (String::new(), text!("script-never-ends"))
            }
            other => (String::new(), text!("verbatim", words = clip(&other.to_string(), 300))),
        };
        let place = crate::build::line_in(&stack, file)
            .map_or(file.to_owned(), |line| format!("{file}:{line}"));
        let reason = if Instant::now() > deadline.get() {
            text!("build-too-slow", seconds = time.as_secs_f64())
        } else {
            message
        };
        Err(text!("script-broken", place = place).with("reason", reason))
    })
}

fn parsed<T: DeserializeOwned>(json: &str) -> Result<T, Text> {
    if json.len() > MAX_JSON_MIB << 20 {
        return Err(text!("script-too-large", most = MAX_JSON_MIB));
    }
    serde_json::from_str(json).map_err(|error| text!("verbatim", words = error))
}

fn exports<'js>(ctx: &Ctx<'js>, name: &str, source: &str) -> rquickjs::Result<Object<'js>> {
    let (module, evaluated) = Module::declare(ctx.clone(), name, source)?.eval()?;
    evaluated.finish::<()>()?;
    module.namespace()
}
