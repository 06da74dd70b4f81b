//! Our calls to one run of a server's pack, and their answers.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    sync::{Semaphore, mpsc},
    time::{Instant, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{
    config::Config,
    doors::addon::{self, OpenCalls},
    minecraft::commands::{FAILED, PARSE_ERROR},
    model::{Answer, CommandLine, NoAnswer, Outcome, Result, failure, lock, text},
    world::{BULK_WINDOW, in_batches},
};

/// The pack works on a build's calls one by one, so more would only run out of time there.
const BULK_CALLS: usize = 2;

/// The messages to one pack, whatever carries them.
pub struct Link {
    outbox: mpsc::Sender<Value>,
    config: Arc<Config>,
    calls: Mutex<OpenCalls>,
    single: Semaphore,
    bulk: Semaphore,
    /// Cancelled when this run of the pack has ended.
    pub alive: CancellationToken,
}

/// What the pack can tell of a command.
#[derive(Deserialize)]
struct Ran {
    status: Status,
    #[serde(default)]
    message: String,
    #[serde(default)]
    body: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Done,
    Failed,
    Unparsed,
    /// It is run for its output, which no script can read.
    Unreadable,
}

impl From<Ran> for Answer {
    fn from(Ran { status, message, body }: Ran) -> Self {
        let (code, message) = match status {
            Status::Done => (0, message),
            Status::Failed if message.is_empty() => (FAILED, text!("bds-no-reason").to_string()),
            Status::Failed => (FAILED, message),
            Status::Unparsed => (PARSE_ERROR, message),
            Status::Unreadable => (FAILED, text!("bds-no-output").to_string()),
        };
        Self { code, message, body }
    }
}

/// Why a call has no answer.
#[derive(Clone, Copy)]
struct Silence {
    was_sent: bool,
    cause: NoAnswer,
}

impl Silence {
    fn outcome(self) -> Outcome {
        if self.was_sent { Outcome::Unknown(self.cause) } else { Outcome::NotSent(self.cause) }
    }
}

impl Link {
    pub fn new(outbox: mpsc::Sender<Value>, config: Arc<Config>) -> Self {
        let (single, bulk) = (Semaphore::new(BULK_WINDOW), Semaphore::new(BULK_CALLS));
        Self {
            outbox,
            config,
            calls: Mutex::default(),
            single,
            bulk,
            alive: CancellationToken::new(),
        }
    }

    /// Returns whether there was room for it. It is masked before it is cut into parts.
    pub fn send(&self, message: Value) -> bool {
        addon::masked(message, &self.config.redactor)
            .is_some_and(|it| self.outbox.try_send(it).is_ok())
    }

    /// For words that are cut before they are sent.
    pub fn mask(&self, words: &mut String) {
        self.config.redactor.redact_in_place(words);
    }

    pub fn take_answer(&self, answer: Value) {
        if let Some(id) = answer["id"].as_str().map(str::to_owned) {
            lock(&self.calls).answer(&id, answer);
        }
    }

    pub async fn run(&self, command: CommandLine) -> Outcome {
        self.run_lines(&[command], false).await.swap_remove(0)
    }

    pub async fn run_bulk(&self, commands: Vec<CommandLine>) -> Vec<Outcome> {
        in_batches(&commands, |batch| self.run_lines(batch, true)).await
    }

    /// One outcome for each line.
    async fn run_lines(&self, lines: &[CommandLine], is_bulk: bool) -> Vec<Outcome> {
        let message = json!({"type": "run", "lines": lines, "isBulk": is_bulk});
        let answer = self.exchange(message, if is_bulk { &self.bulk } else { &self.single }).await;
        match answer.map(|it| Vec::<Ran>::deserialize(&it["payload"])) {
            Ok(Ok(ran)) if ran.len() == lines.len() => {
                ran.into_iter().map(|it| Outcome::Answered(it.into())).collect()
            }
            Ok(_) => vec![Outcome::Unknown(NoAnswer::Slow); lines.len()],
            Err(silence) => vec![silence.outcome(); lines.len()],
        }
    }

    pub async fn ask(&self, capability: &str, payload: Value) -> Result<Value> {
        let call = json!({"type": "call", "name": capability, "payload": payload});
        match self.exchange(call, &self.bulk).await {
            Ok(answer) => addon::payload_of(answer),
            Err(Silence { was_sent: true, cause }) => Err(addon::unanswered(cause.text())),
            Err(Silence { cause, .. }) => {
                Err(failure!(Unavailable, "outcome-not-sent").with("cause", cause.text()))
            }
        }
    }

    /// Has the game run a harmless command, and returns how long that took.
    pub async fn test(&self) -> Result<Duration> {
        let began = Instant::now();
        let answer = self.exchange(json!({"type": "test"}), &self.single).await;
        let answer = answer.map_err(|_| failure!(Unavailable, "bds-stalled"))?;
        let refused = failure!(Setup, "bds-no-commands");
        (answer["payload"]["status"] == "done").then(|| began.elapsed()).ok_or(refused)
    }

    /// Dropping the future withdraws a call that still waits for its place in `window`.
    async fn exchange(&self, mut message: Value, window: &Semaphore) -> Result<Value, Silence> {
        let unsent = |cause| Silence { was_sent: false, cause };
        let _place = self.in_time(window.acquire()).await.map_err(unsent)?;
        let id = addon::new_key();
        let answer = lock(&self.calls).open(&id);
        message["id"] = id.into();
        self.send(message).then_some(()).ok_or(unsent(NoAnswer::Slow))?;
        let answer =
            self.in_time(answer).await.and_then(|it| it.map_err(|_| NoAnswer::Disconnected));
        answer.map_err(|cause| Silence { was_sent: true, cause })
    }

    async fn in_time<T>(&self, wait: impl Future<Output = T>) -> Result<T, NoAnswer> {
        let limited = timeout(self.config.settings.agent.run_command_timeout.0, wait);
        self.alive
            .run_until_cancelled(limited)
            .await
            .ok_or(NoAnswer::Disconnected)?
            .map_err(|_| NoAnswer::Slow)
    }
}
