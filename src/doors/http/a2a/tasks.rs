//! The tasks that run or have lately run. Their conversations are stored, and they themselves are not.

use std::sync::Mutex;

use chrono::{DateTime, Utc};
use indexmap::IndexMap;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{
    doors::http::{
        auth::Caller,
        rpc::RpcError,
        run::{Run, RunOutcome},
    },
    model::{clip, lock, text},
};

const UNKNOWN_TASK: i32 = -32001;
/// Limit: the A2A tasks that are kept. The oldest finished one is dropped.
const MAX_TASKS: usize = 500;
/// The characters of a question in an A2A task's history.
const KEPT_QUESTION_CHARACTERS: usize = 4000;

/// The progress of a task.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Submitted,
    Working,
    Completed,
    Failed,
    Canceled,
}

/// One A2A question, and what became of it.
#[derive(Clone)]
pub struct Task {
    pub id: String,
    pub context: String,
    pub user: String,
    pub message_id: String,
    pub question: String,
    pub state: State,
    pub changed: DateTime<Utc>,
    /// The answer, or why there is none.
    pub text: String,
    pub cancel: CancellationToken,
}

impl Task {
    pub fn new(context: String, user: String, message_id: &str, question: &str) -> Self {
        Self {
            id: uuid::Uuid::new_v4().to_string(),
            context,
            user,
            message_id: clip(message_id, 200).into_owned(),
            question: clip(question, KEPT_QUESTION_CHARACTERS).into_owned(),
            state: State::Working,
            changed: Utc::now(),
            text: String::new(),
            cancel: CancellationToken::new(),
        }
    }

    pub fn is_over(&self) -> bool {
        !matches!(self.state, State::Submitted | State::Working)
    }

    fn is_for(&self, caller: &Caller) -> bool {
        caller.user().is_none_or(|user| *user == self.user)
    }
}

/// The tasks by id, oldest first.
#[derive(Default)]
pub struct Tasks(Mutex<IndexMap<String, watch::Receiver<Task>>>);

impl Tasks {
    pub fn start(&self, task: Task, run: Run) -> watch::Receiver<Task> {
        let (id, cancel) = (task.id.clone(), task.cancel.clone());
        let (sender, receiver) = watch::channel(task);
        let mut tasks = lock(&self.0);
        let oldest = tasks.values().position(|it| it.borrow().is_over());
        if let Some(oldest) = oldest.filter(|_| tasks.len() >= MAX_TASKS) {
            tasks.shift_remove_index(oldest);
        }
        tasks.insert(id, receiver.clone());
        tokio::spawn(async move {
            let outcome = cancel.run_until_cancelled(RunOutcome::of(run)).await.unwrap_or_default();
            let state = match outcome.failed {
                _ if cancel.is_cancelled() => State::Canceled,
                true => State::Failed,
                false => State::Completed,
            };
            sender.send_modify(|task| {
                (task.state, task.text, task.changed) = (state, outcome.text, Utc::now())
            });
        });
        receiver
    }

    pub fn find(&self, id: &str, caller: &Caller) -> Result<watch::Receiver<Task>, RpcError> {
        let task = lock(&self.0).get(id).filter(|it| it.borrow().is_for(caller)).cloned();
        task.ok_or_else(|| RpcError::new(UNKNOWN_TASK, text!("a2a-unknown-task")))
    }

    /// Newest first.
    pub fn all(&self, caller: &Caller) -> Vec<watch::Receiver<Task>> {
        lock(&self.0).values().rev().filter(|it| it.borrow().is_for(caller)).cloned().collect()
    }
}
