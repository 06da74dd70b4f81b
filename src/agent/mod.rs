//! The turn loop: a submission goes in and events come out. It knows nothing of sockets or chat.

mod calls;
mod prompt;
mod sessions;
mod transcript;
mod turn;

use std::sync::Arc;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub use prompt::template_names;
pub use sessions::{Profile, Sessions};

use crate::{
    config::Config,
    llm::Providers,
    model::{Ending, Event, Language, Op, Submission, World},
    policy::Gate,
    tools::{Context, Registry},
};

pub struct Agent {
    pub config: Arc<Config>,
    pub providers: Providers,
    pub sessions: Sessions,
    tools: Registry,
    gate: Gate,
}

/// A submission, with the ways in and out that its front door gives it.
pub struct Job {
    pub submission: Submission,
    pub world: Arc<dyn World>,
    pub events: mpsc::Sender<Event>,
    pub cancel: CancellationToken,
}

impl Agent {
    pub fn new(config: Arc<Config>) -> Self {
        Self {
            providers: Providers::new(&config),
            sessions: Sessions::default(),
            tools: Registry::new(&config),
            gate: Gate::new(&config.settings.agent.runtime_harness),
            config,
        }
    }

    /// Runs one submission. Its last event is always [`Event::End`].
    pub async fn run(&self, job: Job) {
        let Job { submission: Submission { asker, op }, world, events, cancel } = job;
        let language = if matches!(op, Op::Call(_)) { asker.language } else { Language::En };
        let context = Context { config: self.config.clone(), asker, world, events, language };
        let ending = match op {
            Op::Ask { question } => turn::answer(self, &context, &question, &cancel).await,
            Op::Call(call) => cancel
                .run_until_cancelled(calls::run_typed(self, &context, call))
                .await
                .unwrap_or(Ending::Stopped),
        };
        context.emit(Event::End(ending)).await;
    }
}
