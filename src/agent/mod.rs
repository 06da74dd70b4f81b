//! The turn loop: a submission goes in and events come out. It knows nothing of sockets or chat.

mod calls;
mod compaction;
mod prompt;
mod turn;

use std::sync::Arc;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub use compaction::{history_tokens, turn_threshold};
pub use prompt::template_names;

use crate::{
    config::Config,
    llm::{Provider, Providers},
    model::{Ending, Event, Language, Op, Submission, Text, Usage, World, text},
    policy::Gate,
    store::{Session, Spending, Store},
    tools::{Context, Registry},
};
use compaction::{Compacted, Compaction};

pub struct Agent {
    pub config: Arc<Config>,
    pub providers: Providers,
    pub store: Arc<Store>,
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
    pub async fn start(config: Arc<Config>) -> Result<Arc<Self>, Text> {
        Ok(Arc::new(Self {
            providers: Providers::new(&config),
            store: Store::open(&config).await?,
            tools: Registry::new(&config),
            gate: Gate::new(&config.settings.agent.runtime_harness),
            config,
        }))
    }

    /// Runs one submission. Its last event is always [`Event::End`].
    pub async fn run(self: &Arc<Self>, job: Job) {
        let events = job.events.clone();
        let ending = self.perform(job).await.unwrap_or_else(Ending::Failed);
        // A reader that has left needs no ending.
        let _ = events.send(Event::End(ending)).await;
    }

    async fn perform(self: &Arc<Self>, job: Job) -> Result<Ending, Text> {
        let Job { submission: Submission { asker, op }, world, events, cancel } = job;
        let language = if matches!(op, Op::Call(_)) { asker.language } else { Language::En };
        let session = self.store.session(&asker.seat).await?;
        let context =
            Context { config: self.config.clone(), asker, session, world, events, language };
        let ending = match op {
            Op::Ask { question, conversation } => {
                Some(turn::answer(self, &context, &question, conversation, &cancel).await)
            }
            Op::Compact { conversation } => {
                cancel.run_until_cancelled(self.compact_now(&context, &conversation)).await
            }
            Op::Call(call) => {
                cancel.run_until_cancelled(calls::run_typed(self, &context, call)).await.map(Ok)
            }
        };
        ending.unwrap_or(Ok(Ending::Stopped))
    }

    async fn compact_now(&self, context: &Context, conversation: &str) -> Result<Ending, Text> {
        let (session, keep) =
            (&context.session, self.config.settings.agent.compression_keep_recent_turns);
        let provider = self.providers.chosen(session.profile().provider.as_deref());
        let compaction = Compaction { agent: self, session, conversation, provider };
        let notice = match compaction.run(|_| Some(keep)).await? {
            Compacted::Nothing => text!("compacted-nothing", keep = keep),
            Compacted::Summarised(count) => text!("compacted", count = count),
            Compacted::Trimmed(count) => text!("compacted-trimmed", count = count),
        };
        context.emit(Event::Notice(notice)).await;
        Ok(Ending::Done)
    }

    /// Books one model request. `turn` is 0 for a summary.
    fn spend(&self, session: &Session, provider: &Provider, turn: i64, usage: Usage) {
        session.record_spending(&Spending::new(
            turn,
            &provider.endpoint.name,
            provider.model(),
            usage,
        ));
    }
}
