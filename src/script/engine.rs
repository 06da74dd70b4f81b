//! A fresh QuickJS under limits. It has no files, network or modules.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::{Duration, Instant},
};

use rquickjs::{
    CatchResultExt, CaughtError, Context, Ctx, Exception, Persistent, Runtime, Value,
    promise::{PromiseHookType, PromiseState},
};

use super::too_slow;
use crate::model::{Text, clip, text};

/// The bytes of stack for a build program or a script tool.
const STACK_BYTES: usize = 512 << 10;

/// The time and memory that one run may take.
#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub memory_bytes: usize,
}

/// Why JavaScript did not come to its end.
pub struct ScriptFailure {
    pub reason: Text,
    stack: String,
}

impl ScriptFailure {
    /// A failure at the place that the engine has reached. Finding that can run the script's own code.
    pub fn here(ctx: &Ctx<'_>, reason: Text) -> Self {
        let stack = Exception::from_message(ctx.clone(), "").ok().and_then(|it| it.stack());
        Self { reason, stack: stack.unwrap_or_default() }
    }

    /// The first line of this file that its stack trace names.
    pub fn line_in(&self, file: &str) -> Option<&str> {
        self.stack.split_once(&format!("{file}:"))?.1.split(|c: char| !c.is_ascii_digit()).next()
    }

    fn of(error: &CaughtError<'_>) -> Self {
        let words = |words: &str| text!("verbatim", words = clip(words, 300));
        let (reason, stack) = match error {
            CaughtError::Exception(it) => (words(&it.message().unwrap_or_default()), it.stack()),
            CaughtError::Value(it) if it.is_null() => (words("out of memory"), None),
            CaughtError::Error(rquickjs::Error::WouldBlock) => (text!("script-never-ends"), None),
            other => (words(&other.to_string()), None),
        };
        Self { reason, stack: stack.unwrap_or_default() }
    }
}

type Promises = Rc<RefCell<Vec<Persistent<Value<'static>>>>>;

/// The state of one run of JavaScript.
pub struct Engine {
    /// Time that is not the script's own moves it back.
    pub deadline: Rc<Cell<Instant>>,
    /// Those that may still be pending.
    made: Promises,
    /// Those that were rejected with nobody to hear of it.
    unhandled: Promises,
}

impl Engine {
    pub fn run<T>(
        limits: Limits,
        work: impl for<'js> FnOnce(&Ctx<'js>, &Self) -> rquickjs::Result<T>,
    ) -> Result<T, ScriptFailure> {
        let broken = |error| ScriptFailure::of(&CaughtError::Error(error));
        let runtime = Runtime::new().map_err(broken)?;
        let deadline = Rc::new(Cell::new(Instant::now() + limits.time));
        let (made, unhandled) = Default::default();
        let engine = Self { deadline: deadline.clone(), made, unhandled };
        runtime.set_memory_limit(limits.memory_bytes);
        runtime.set_max_stack_size(STACK_BYTES);
        runtime.set_interrupt_handler(Some(Box::new(move || Instant::now() > deadline.get())));
        engine.watch_promises(&runtime);
        Context::full(&runtime).map_err(broken)?.with(|ctx| {
            let outcome =
                work(&ctx, &engine).catch(&ctx).map_err(|error| match ScriptFailure::of(&error) {
                    failure if Instant::now() > engine.deadline.get() => {
                        ScriptFailure { reason: too_slow(limits.time).text, ..failure }
                    }
                    failure => failure,
                });
            // The runtime must not outlive its values.
            drop((engine.made.take(), engine.unhandled.take()));
            outcome
        })
    }

    /// Runs all that was begun to its end. It fails if some of that threw, or can never end.
    pub fn finish(&self, ctx: &Ctx<'_>) -> rquickjs::Result<()> {
        ctx.drain_jobs().map_err(|error| {
            error.into_value(ctx).map_or(rquickjs::Error::Unknown, |it| ctx.throw(it))
        })?;
        if let Some(rejected) = self.unhandled.take().into_iter().next() {
            rejected.restore(ctx)?.into_promise().map(|it| it.finish::<Value<'_>>()).transpose()?;
        }
        let is_stuck = self.made.take().iter().any(|it| is_pending(ctx, it));
        if is_stuck { Err(rquickjs::Error::WouldBlock) } else { Ok(()) }
    }

    fn watch_promises(&self, runtime: &Runtime) {
        let (made, unhandled) = (self.made.clone(), self.unhandled.clone());
        runtime.set_promise_hook(Some(Box::new(move |ctx, event, promise, _| {
            if event == PromiseHookType::Init {
                let mut made = made.borrow_mut();
                if made.len() == made.capacity() {
                    made.retain(|it| is_pending(&ctx, it));
                    let room = made.len();
                    made.reserve(room);
                }
                made.push(Persistent::save(&ctx, promise));
            }
        })));
        runtime.set_host_promise_rejection_tracker(Some(Box::new(
            move |ctx, promise, _, is_handled| {
                let (promise, mut unhandled) =
                    (Persistent::save(&ctx, promise), unhandled.borrow_mut());
                if is_handled {
                    unhandled.retain(|it| *it != promise)
                } else {
                    unhandled.push(promise)
                }
            },
        )));
    }
}

fn is_pending(ctx: &Ctx<'_>, promise: &Persistent<Value<'static>>) -> bool {
    let promise = promise.clone().restore(ctx).ok().and_then(Value::into_promise);
    promise.is_some_and(|it| it.state() == PromiseState::Pending)
}
