//! Model providers behind one call, [`Provider::complete`]. Each wire API has a file.

mod api;
mod chat;
mod discovery;
mod error;
mod masking;
mod messages;
mod metadata;
mod meter;
mod prices;
mod responses;
mod think;
mod transport;
mod wire;

use std::{
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

use futures_util::StreamExt;

use tokio::{
    sync::{OnceCell, mpsc},
    time::{Instant, sleep, timeout_at},
};

pub use error::{ErrorKind, LlmError};
pub use masking::mask_reply;
pub use meter::Payer;
pub use prices::price_of;
pub use wire::{Completion, Finish, Request, estimate_tokens};

use crate::{
    config::{Config, Endpoint, Price, Redactor, Settings},
    model::{Event, Text, lock, text},
};
use masking::Masked;
use meter::{Metered, Progress};
use prices::ListedPrice;
use transport::Transport;
use wire::{Assembly, Call, Quirks};

/// The tracing target of raw model traffic.
pub const RAW_LOG: &str = "llm_raw";
const RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// How long the usage figures may trail the end of a reply.
const USAGE_WAIT: Duration = Duration::from_secs(1);

/// Only this module knows which values a provider's `api` can have.
pub fn check_apis(config: &Config) -> Result<(), Text> {
    config.endpoints.iter().try_for_each(|it| api::of(it).map(drop))
}

pub struct Providers {
    all: Vec<Arc<Provider>>,
    default: Arc<Provider>,
}

impl Providers {
    pub fn new(config: &Config) -> Self {
        let all: Vec<_> = config
            .endpoints
            .iter()
            .cloned()
            .map(|it| Arc::new(Provider::new(it, config.redactor.clone())))
            .collect();
        let default = all.iter().find(|it| it.endpoint.name == config.default_provider);
        Self { default: default.expect("the config names one of its endpoints").clone(), all }
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Provider>> {
        self.all.iter().find(|it| it.endpoint.name == name.to_lowercase())
    }

    /// A player's choice for as long as it is available, and otherwise the default.
    pub fn chosen(&self, choice: Option<&str>) -> &Arc<Provider> {
        choice
            .and_then(|name| self.named(name))
            .filter(|it| it.endpoint.is_available())
            .unwrap_or(&self.default)
    }

    pub fn available(&self) -> impl Iterator<Item = &Arc<Provider>> {
        self.all.iter().filter(|it| it.endpoint.is_available())
    }

    pub fn available_names(&self) -> String {
        self.available().map(|it| it.endpoint.name.as_str()).collect::<Vec<_>>().join(", ")
    }
}

pub struct Provider {
    pub endpoint: Endpoint,
    /// Made on first use, so that an unused provider costs nothing.
    transport: OnceLock<Result<Transport, Text>>,
    listed_model: OnceCell<String>,
    /// What the server itself, or the metadata source, has said of its context window.
    reported_window: Mutex<Option<u32>>,
    listed_price: Mutex<Option<ListedPrice>>,
    quirks: Mutex<Quirks>,
    redactor: Redactor,
}

impl Provider {
    fn new(endpoint: Endpoint, redactor: Redactor) -> Self {
        Self {
            endpoint,
            transport: OnceLock::new(),
            listed_model: OnceCell::new(),
            reported_window: Mutex::default(),
            listed_price: Mutex::default(),
            quirks: Mutex::default(),
            redactor,
        }
    }

    /// The model's name, as far as it is known without asking the server.
    pub fn model(&self) -> &str {
        self.endpoint.model.as_ref().or(self.listed_model.get()).map_or("auto", String::as_str)
    }

    /// `None` for a hosted model of which nothing is known.
    pub fn price(&self, settings: &Settings) -> Option<Price> {
        price_of(settings, Some(&self.endpoint), self.model(), *lock(&self.listed_price))
    }

    /// Streams one reply to `events`, and tries again where that can help before `deadline`.
    pub async fn complete(
        &self,
        request: Request<'_>,
        payer: &dyn Payer,
        events: &mpsc::Sender<Event>,
        deadline: Instant,
    ) -> Result<Completion, LlmError> {
        let masked = Masked::of(&request, &self.redactor);
        let messages: Vec<_> = masked.iter().flat_map(|it| &it.messages).collect();
        let request = (masked.as_ref()).map_or(request, |it| Request {
            system: &it.system,
            messages: &messages,
            tools: &it.tools,
        });
        let mut quirks = *lock(&self.quirks);
        let mut retries = 0;
        loop {
            let assembly = Assembly::default();
            let mut metered =
                Metered { provider: self, payer, request, assembly, progress: Progress::Unsent };
            let error = match self.attempt(quirks, &mut metered, events).await {
                Ok(origin) => {
                    *lock(&self.quirks) = quirks.lasting();
                    let completion =
                        std::mem::take(&mut metered.assembly).complete(origin, &request);
                    metered.progress = Progress::Done(completion.usage);
                    return Ok(completion);
                }
                Err(error) => error,
            };
            if metered.progress == Progress::Sent && metered.assembly.progress == 0 {
                metered.progress = match error.kind {
                    ErrorKind::Unreachable => Progress::Unsent,
                    ErrorKind::Cut | ErrorKind::Stalled | ErrorKind::Runaway => Progress::Sent,
                    _ => Progress::Refused,
                };
            }
            let may_have_been_read = metered.assembly.may_have_been_read();
            drop(metered);
            tracing::warn!(provider = self.endpoint.name, kind = ?error.kind, "model request failed: {}", error.detail);
            if may_have_been_read {
                return Err(LlmError { kind: ErrorKind::Cut, ..error });
            }
            if !quirks.adapt_to(&error) {
                let backoff =
                    FIRST_BACKOFF.mul_f64(f64::from(1 << retries) * rand::random_range(0.75..1.0));
                let wait = error.retry_after.unwrap_or(backoff);
                if !error.is_transient() || retries == RETRIES || Instant::now() + wait >= deadline
                {
                    return Err(error);
                }
                retries += 1;
                sleep(wait).await;
            }
            let _ = events.send(Event::Restart).await;
        }
    }

    /// As `complete`, for a reply that nobody follows as it streams.
    pub async fn complete_unheard(
        &self,
        request: Request<'_>,
        payer: &dyn Payer,
        deadline: Instant,
    ) -> Result<Completion, LlmError> {
        let (nowhere, _) = mpsc::channel(1);
        self.complete(request, payer, &nowhere, deadline).await
    }

    /// Returns the origin with which to tag the reply.
    async fn attempt(
        &self,
        quirks: Quirks,
        Metered { request, assembly, progress, .. }: &mut Metered<'_>,
        events: &mpsc::Sender<Event>,
    ) -> Result<String, LlmError> {
        let endpoint = &self.endpoint;
        let transport = self.transport()?;
        let model = self.resolve_model().await?;
        let api = transport.api;
        let origin = format!("{}/{}/{model}", endpoint.name, api.name());
        let tools = if quirks.no_tools { &[] } else { request.tools };
        let call = Call {
            endpoint,
            model,
            origin: &origin,
            quirks,
            request: Request { tools, ..*request },
        };
        let (body, mut reader) = (api.encode(&call)?, api.reader(endpoint));
        tracing::debug!(target: RAW_LOG, "to {}: {body}", endpoint.name);

        let stalled = || LlmError::new(ErrorKind::Stalled, "no token came in time");
        let mut deadline = Instant::now() + endpoint.first_token_timeout;
        *progress = Progress::Sent;
        let mut stream =
            timeout_at(deadline, api.open(transport, body)).await.map_err(|_| stalled())??;
        loop {
            let event = match timeout_at(deadline, stream.next()).await {
                Ok(Some(Ok(event))) => event,
                _ if assembly.finish.is_some() => break,
                Ok(Some(Err(error))) => return Err(error),
                Ok(None) => {
                    return Err(LlmError::new(
                        ErrorKind::Cut,
                        "the stream closed before its end marker",
                    ));
                }
                Err(_) => return Err(stalled()),
            };
            tracing::debug!(target: RAW_LOG, "from {}: {event}", endpoint.name);
            let (was_finished, progress) = (assembly.finish.is_some(), assembly.progress);
            reader.read(&event, assembly)?;
            assembly.check_size()?;
            // A keep-alive is no progress.
            if !was_finished && assembly.finish.is_some() {
                deadline = Instant::now() + USAGE_WAIT;
            } else if !was_finished && assembly.progress != progress {
                deadline = Instant::now() + endpoint.token_timeout;
            }
            for event in std::mem::take(&mut assembly.news) {
                // A reader that has left cancels the turn by itself.
                let _ = events.send(event).await;
            }
        }
        Ok(origin)
    }

    fn transport(&self) -> Result<&Transport, LlmError> {
        if !self.endpoint.is_available() {
            return Err(LlmError::new(ErrorKind::NoKey, "no key is set"));
        }
        let transport = self.transport.get_or_init(|| Transport::new(&self.endpoint));
        transport.as_ref().map_err(|reason| LlmError::new(ErrorKind::Unreachable, reason))
    }

    /// One line that names the cause and the next step. It holds none of the provider's words.
    pub fn explain(&self, error: &LlmError) -> Text {
        let endpoint = &self.endpoint;
        let is_ollama = endpoint.vendor == crate::config::Vendor::Ollama;
        let cause = match error.kind {
            ErrorKind::NoKey => text!("llm-no-key").with("fix", endpoint.key_setting.clone()),
            ErrorKind::KeyRefused => {
                text!("llm-key-refused").with("fix", endpoint.key_setting.clone())
            }
            ErrorKind::Forbidden => {
                text!("llm-forbidden").with("fix", endpoint.key_setting.clone())
            }
            ErrorKind::Unreachable | ErrorKind::NoModel | ErrorKind::NotFound
                if is_ollama && endpoint.model.is_none() =>
            {
                text!("llm-none")
            }
            ErrorKind::Unreachable if is_ollama => text!("llm-ollama-down"),
            ErrorKind::NotFound if is_ollama => text!("llm-ollama-pull", model = self.model()),
            ErrorKind::Unreachable => text!("llm-unreachable"),
            ErrorKind::NoModel => text!("llm-no-model"),
            ErrorKind::NotFound => text!("llm-not-found", model = self.model()),
            ErrorKind::NoMoney => text!("llm-no-money"),
            ErrorKind::RateLimited => text!(
                "llm-rate-limited",
                seconds = error.retry_after.map_or(60, |it| it.as_secs().max(1))
            ),
            ErrorKind::Overloaded => text!("llm-overloaded"),
            ErrorKind::ContextOverflow => text!("llm-context-overflow"),
            ErrorKind::Rejected => text!("llm-rejected"),
            ErrorKind::Stalled => text!("llm-stalled"),
            ErrorKind::Cut => text!("llm-cut"),
            ErrorKind::Runaway => text!("llm-runaway"),
        };
        cause.with("provider", text!("verbatim", words = endpoint.name))
    }
}

#[cfg(test)]
mod tests;
