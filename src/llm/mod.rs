//! Model providers behind one call, [`Provider::complete`]. Each wire API has a file.

mod api;
mod arguments;
mod chat;
mod checking;
mod completing;
mod constrained;
mod discovery;
mod error;
mod held_text;
#[cfg(test)]
pub mod in_memory;
mod limits;
mod masking;
mod messages;
mod metadata;
mod meter;
mod ollama;
mod partial_reply;
mod picture;
mod prices;
mod quirks;
mod responses;
mod think;
mod tool_set;
mod transport;
mod wire;
mod written_calls;

use std::sync::{Arc, Mutex, Once, OnceLock, atomic::AtomicBool};

use tokio::sync::OnceCell;

use crate::{
    config::{Config, Endpoint, Price, Redactor, Settings},
    model::{Failure, Result, failure, lock, text},
};
use discovery::ServedModel;
use limits::TokenLimits;
use prices::ListedPrice;
use quirks::RequestFix;
use tool_set::RecentToolSets;
use transport::Transport;

pub use completing::EventSink;
pub use constrained::SmallModelGuide;
pub use error::{ErrorKind, LlmError};
pub use masking::mask_reply;
pub use meter::Payer;
pub use picture::Picture;
pub use prices::{price_of, question_cost};
pub use tool_set::ToolSet;
pub use wire::{Completion, Finish, Request, estimate_tokens};

/// The tracing target of raw model traffic.
pub const RAW_LOG: &str = "llm_raw";

/// Only this module knows which values a provider's `api` can have.
pub fn check_apis(config: &Config) -> Result<()> {
    config.endpoints.iter().try_for_each(|it| api::of(it).map(drop))
}

/// All configured providers, and the default among them.
pub struct Providers {
    all: Vec<Arc<Provider>>,
    default: Arc<Provider>,
}

impl Providers {
    pub fn new(config: &Config) -> Self {
        Self::keeping(&[], config)
    }

    /// For changed settings. A provider that is as before keeps its connections and what it has learned.
    pub fn renewed(&self, config: &Config) -> Self {
        Self::keeping(&self.all, config)
    }

    fn keeping(earlier: &[Arc<Provider>], config: &Config) -> Self {
        let provider = |endpoint: &Endpoint| {
            let kept = earlier.iter().find(|it| it.endpoint == *endpoint).cloned();
            kept.unwrap_or_else(|| {
                Arc::new(Provider::new(endpoint.clone(), config.redactor.clone()))
            })
        };
        let all: Vec<_> = config.endpoints.iter().map(provider).collect();
        let default = all.iter().find(|it| it.endpoint.name == config.default_provider);
        Self { default: default.expect("the config names one of its endpoints").clone(), all }
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Provider>> {
        self.all.iter().find(|it| it.endpoint.name == name.to_lowercase())
    }

    /// A player's choice for as long as it is available, and otherwise the default.
    pub fn chosen(&self, choice: Option<&str>) -> &Arc<Provider> {
        let named = choice.and_then(|name| self.named(name));
        named.filter(|it| it.endpoint.is_available()).unwrap_or(&self.default)
    }

    pub fn available(&self) -> impl Iterator<Item = &Arc<Provider>> {
        self.all.iter().filter(|it| it.endpoint.is_available())
    }

    pub fn available_names(&self) -> String {
        self.available().map(|it| it.endpoint.name.as_str()).collect::<Vec<_>>().join(", ")
    }
}

/// One configured endpoint and model, with what has been learned about them.
pub struct Provider {
    pub endpoint: Endpoint,
    /// Made on first use, so that an unused provider costs nothing.
    transport: OnceLock<Result<Transport>>,
    served: OnceCell<ServedModel>,
    /// What the fetched list of models says.
    listed_limits: Mutex<TokenLimits>,
    listed_price: Mutex<Option<ListedPrice>>,
    /// What the server's errors have asked of every request.
    learned: Mutex<Vec<RequestFix>>,
    /// Whether the last request got a reply.
    has_worked: AtomicBool,
    refuses_pictures: AtomicBool,
    tool_sets: Mutex<RecentToolSets>,
    small_window_warning: Once,
    redactor: Redactor,
}

impl Provider {
    fn new(endpoint: Endpoint, redactor: Redactor) -> Self {
        Self {
            endpoint,
            transport: OnceLock::new(),
            served: OnceCell::new(),
            listed_limits: Mutex::default(),
            listed_price: Mutex::default(),
            learned: Mutex::default(),
            has_worked: AtomicBool::new(false),
            refuses_pictures: AtomicBool::new(false),
            tool_sets: Mutex::default(),
            small_window_warning: Once::new(),
            redactor,
        }
    }

    /// The model's name, as far as it is known without asking the server.
    pub fn model(&self) -> &str {
        let served = self.served.get().map(|it| &it.model);
        self.endpoint.model.as_ref().or(served).map_or("auto", String::as_str)
    }

    /// In lower case, and without the maker's name that a gateway puts before it.
    fn bare_model(&self) -> String {
        self.model().rsplit('/').next().unwrap_or_default().to_lowercase()
    }

    /// Whether the model needs few tools and firm guidance. It is known after `discover`.
    pub fn is_small(&self) -> bool {
        self.endpoint
            .is_small
            .unwrap_or_else(|| self.served.get().is_some_and(ServedModel::is_small))
    }

    /// Warns only once, since it stays true for every question.
    pub fn warn_of_small_window(&self) {
        self.small_window_warning.call_once(|| {
            let (provider, window) = (&self.endpoint.name, self.context_window());
            tracing::warn!("{}", text!("window-too-small", provider = provider, window = window));
        });
    }

    /// `None` for a hosted model of which nothing is known.
    pub fn price(&self, settings: &Settings) -> Option<Price> {
        price_of(settings, Some(&self.endpoint), self.model(), *lock(&self.listed_price))
    }

    fn transport(&self) -> Result<&Transport, LlmError> {
        if !self.endpoint.is_available() {
            return Err(LlmError::new(ErrorKind::NoKey, "no key is set"));
        }
        let transport = self.transport.get_or_init(|| Transport::new(&self.endpoint));
        transport.as_ref().map_err(|reason| LlmError::new(ErrorKind::Unreachable, reason))
    }

    /// One line that names the cause and the next step. It holds none of the provider's words.
    pub fn explain(&self, error: &LlmError) -> Failure {
        use ErrorKind::*;
        let endpoint = &self.endpoint;
        let is_ollama = endpoint.vendor == crate::config::Vendor::Ollama;
        let fix = || endpoint.key_setting.clone();
        let cause = match error.kind {
            NoKey => failure!(Unavailable, "llm-no-key").with("fix", fix()),
            KeyRefused => failure!(Unavailable, "llm-key-refused").with("fix", fix()),
            Forbidden => failure!(Unavailable, "llm-forbidden").with("fix", fix()),
            Unreachable | NoModel | NotFound if is_ollama && endpoint.model.is_none() => {
                failure!(Unavailable, "llm-none")
            }
            Unreachable if is_ollama => failure!(Unavailable, "llm-ollama-down"),
            NotFound if is_ollama => failure!(Unavailable, "llm-ollama-pull", model = self.model()),
            Unreachable => failure!(Unavailable, "llm-unreachable"),
            NoModel => failure!(Unavailable, "llm-no-model"),
            NotFound => failure!(Unavailable, "llm-not-found", model = self.model()),
            NoMoney => failure!(Unavailable, "llm-no-money"),
            RateLimited => {
                let seconds = error.retry_after.map_or(60, |it| it.as_secs().max(1));
                failure!(Unavailable, "llm-rate-limited", seconds = seconds)
            }
            Overloaded => failure!(Unavailable, "llm-overloaded"),
            ContextOverflow => failure!(Unavailable, "llm-context-overflow"),
            AnswerRefused => failure!(Incomplete, "answer-refused"),
            Moderated => failure!(Unavailable, "llm-moderated"),
            Rejected => failure!(Unavailable, "llm-rejected"),
            Stalled => failure!(Unavailable, "llm-stalled"),
            Cut => failure!(Unavailable, "llm-cut"),
            Runaway => failure!(Unavailable, "llm-runaway"),
        };
        cause.with("provider", text!("verbatim", words = endpoint.name))
    }
}

#[cfg(test)]
mod tests;
