//! The turn loop: a submission goes in and events come out. It knows nothing of sockets or chat.

mod account;
mod calls;
mod compaction;
mod composing;
mod dialogue;
mod focus;
mod prompt;
mod recall;
mod reloading;
mod repeats;
mod review;
mod turn;
mod view;

use std::sync::{Arc, Mutex};

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::{
    config::LiveConfig,
    llm::{Provider, Providers},
    model::{Ending, Event, Op, Result, Submission, Text, lock, text},
    store::{PlayerSession, Store},
    tools::{Context, Coordinator, Registry, Services, Worker},
    world::World,
};
use account::Accounting;
use compaction::{Compacted, Compaction};
use reloading::LastReading;

pub use account::{Account, price_older_spending};
pub use compaction::{history_tokens, turn_threshold};
pub use prompt::template_names;

/// What runs submissions: the providers, the tools and the store.
pub struct Agent {
    pub config: LiveConfig,
    providers: Mutex<Arc<Providers>>,
    last_reading: Mutex<LastReading>,
    pub store: Arc<Store>,
    pub services: Arc<Services>,
    pub accounting: Arc<Accounting>,
    tools: Registry,
}

/// A submission, with the world that it acts on and the channel for its events.
pub struct Job {
    pub submission: Submission,
    pub world: World,
    pub coordinator: Arc<dyn Coordinator>,
    pub events: mpsc::Sender<Event>,
    pub cancel: CancellationToken,
    pub worker: Arc<dyn Worker>,
}

impl Agent {
    /// `terminal` is an account that pays for every request as well.
    pub async fn start(config: LiveConfig, terminal: Option<Account>) -> Result<Arc<Self>> {
        let first = config.now();
        let (store, providers) = (Store::open(&first).await?, Providers::new(&first));
        providers.read_cached_list(&first);
        let mut accounting = Accounting::open(config.clone(), store.clone()).await?;
        accounting.terminal = terminal;
        Ok(Arc::new(Self {
            providers: Mutex::new(providers.into()),
            last_reading: Mutex::new(LastReading::of(&first)),
            accounting: Arc::new(accounting),
            services: Services::start(&config, store.clone()),
            store,
            tools: Registry::new(),
            config,
        }))
    }

    pub fn providers(&self) -> Arc<Providers> {
        lock(&self.providers).clone()
    }

    /// Settings that load, and will not do what their writer expects.
    pub fn warnings(&self) -> Vec<Text> {
        let settings = &self.config.now().settings;
        let has_other_tools = settings.mcp.enabled
            || settings.adapters.port.is_some()
            || self.config.now().path(&settings.tools.dir).exists();
        let only = settings.tools.only.as_deref().filter(|_| !has_other_tools).unwrap_or_default();
        self.tools.unknown(only).map(|name| text!("tool-only-unknown", name = name)).collect()
    }

    /// Runs one submission. Its last event is always [`Event::End`].
    pub async fn run(self: &Arc<Self>, job: Job) {
        let events = job.events.clone();
        let ending = self.perform(job).await.unwrap_or_else(Ending::Failed);
        // A reader that has left needs no ending.
        let _ = events.send(Event::End(ending)).await;
    }

    async fn perform(self: &Arc<Self>, job: Job) -> Result<Ending> {
        let Job { submission, world, coordinator, events, cancel, worker } = job;
        let Submission { asker, op, profile } = submission;
        let session = self.store.last_known_session(asker.owner()).await?;
        session.catch_up().await?;
        let (conversation, question) = match &op {
            Op::Ask { conversation, question } => (conversation.clone(), question.as_str().into()),
            Op::Compact { conversation } => (conversation.clone(), "".into()),
            Op::Call(_) | Op::Compose { .. } => (session.active().name, "".into()),
        };
        let is_typed = matches!(op, Op::Call(_));
        let mut context = Context {
            config: self.config.now(),
            services: self.services.clone(),
            asker,
            profile,
            session,
            conversation,
            question,
            world,
            coordinator,
            events,
            worker,
            jobs: Default::default(),
            is_typed,
            has_read: None,
        };
        let provider = (!is_typed).then(|| self.provider_of(&context.session));
        let (provider, model) =
            provider.map(|it| (it.endpoint.name.clone(), it.model().into())).unzip();
        context.emit(Event::Started { provider, model }).await;
        // Boxed apart, so that a question's future is small, and quick to set up.
        let ending = match op {
            Op::Ask { .. } => Some(turn::answer(self, &mut context, &cancel).await),
            Op::Compact { .. } => {
                cancel.run_until_cancelled(Box::pin(self.compact_now(&context))).await
            }
            Op::Compose { request } => {
                cancel
                    .run_until_cancelled(Box::pin(composing::compose(self, &context, request)))
                    .await
            }
            Op::Call(call) => {
                cancel.run_until_cancelled(Box::pin(calls::run_typed(self, &context, call))).await
            }
        };
        context.jobs.close();
        context.jobs.wait().await;
        ending.unwrap_or(Ok(Ending::Stopped))
    }

    async fn compact_now(self: &Arc<Self>, context: &Context) -> Result<Ending> {
        let keep = self.config.now().settings.agent.compression_keep_recent_turns;
        let compaction = Compaction::of(self, context, &self.provider_of(&context.session));
        let notice = match compaction.run(|_| Some(keep)).await? {
            Compacted::Nothing => text!("compacted-nothing", keep = keep),
            Compacted::Summarised(count) => text!("compacted", count = count),
            Compacted::Trimmed(count) => text!("compacted-trimmed", count = count),
        };
        context.emit(Event::Notice(notice)).await;
        Ok(Ending::Done)
    }

    fn provider_of(&self, session: &PlayerSession) -> Arc<Provider> {
        self.providers().chosen(session.preferences().provider.as_deref()).clone()
    }

    fn account(&self, context: &Context) -> Account {
        let (accounting, session) = (self.accounting.clone(), context.session.clone());
        Account { accounting, session, role: context.asker.role, turn: 0 }
    }
}

#[cfg(test)]
mod tests;
