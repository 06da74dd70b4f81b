//! Gets one reply from a provider, in as many tries as can help.

use std::{sync::atomic::Ordering, time::Duration};

use futures_util::StreamExt;
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, timeout_at},
};

use super::{
    Completion, ErrorKind, Finish, LlmError, Payer, Provider, RAW_LOG, Request,
    api::{self, Api},
    chat::Chat,
    constrained::ConstrainedRequest,
    masking::MaskedRequest,
    meter::{AttemptStage, MeteredAttempt},
    partial_reply::PartialReply,
    picture::without_pictures,
    quirks::{RequestFix, RequestShape, Target},
    transport::Events,
    wire::{Attempt, Reader},
};
use crate::model::{Event, lock};

/// Limit: the retries of one request to a model.
const RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// Limit: the wait before a retry. If a provider asks for more, the player is told to come back.
const MAX_RETRY_WAIT: Duration = Duration::from_secs(90);
/// The wait for usage figures after a reply. Then they are estimated.
const USAGE_WAIT: Duration = Duration::from_secs(1);
/// Limit: the wait for a token, unless a setting gives one. A model may be loading, or in a queue.
const TOKEN_WAIT: Duration = Duration::from_secs(600);
/// However full the window, an answer gets this many tokens.
const LEAST_OUTPUT: u32 = 1024;

impl Provider {
    /// Streams one reply to `events`, and tries again where that can help before `deadline`.
    pub async fn complete(
        &self,
        request: Request<'_>,
        payer: &dyn Payer,
        events: &mut EventSink<'_>,
        deadline: Option<Instant>,
    ) -> Result<Completion, LlmError> {
        let masked = MaskedRequest::of(&request, &self.redactor);
        let messages: Vec<_> = masked.iter().flat_map(|it| &it.messages).collect();
        let request = (masked.as_ref()).map_or(request, |it| Request {
            system: &it.system,
            messages: &messages,
            ..request
        });
        let (mut fixes, mut retries) = (lock(&self.learned).clone(), 0);
        loop {
            let discovered = self.discover().await;
            let (shape, partial) = (self.shape_with(&fixes), PartialReply::default());
            let mut metered = MeteredAttempt {
                provider: self,
                payer,
                request,
                partial,
                stage: AttemptStage::Unsent,
            };
            let outcome = match discovered {
                // With a model's name, a request can do without what its server has to say.
                Err(error) if self.endpoint.model.is_none() => Err(error),
                _ => self.attempt(shape, &mut metered, events).await,
            };
            let error = match outcome {
                Ok(origin) => {
                    fixes.retain(|it| it.lasts);
                    let mut learned = lock(&self.learned);
                    if fixes.len() > learned.len() {
                        *learned = fixes;
                    }
                    let completion =
                        std::mem::take(&mut metered.partial).complete(origin, &request);
                    metered.stage = AttemptStage::Done(completion.usage);
                    self.note_working();
                    return Ok(completion);
                }
                // A key that is only being tried is in no other redactor.
                Err(error) => LlmError {
                    detail: self.redactor.redact(&without_pictures(&error.detail)).into(),
                    ..error
                },
            };
            if metered.stage == AttemptStage::Sent && metered.partial.progress == 0 {
                metered.stage = match error.kind {
                    ErrorKind::Unreachable => AttemptStage::Unsent,
                    ErrorKind::Cut | ErrorKind::Stalled | ErrorKind::Runaway => AttemptStage::Sent,
                    _ => AttemptStage::Refused,
                };
            }
            let may_have_been_read = metered.partial.may_have_been_read();
            drop(metered);
            tracing::warn!(provider = self.endpoint.name, kind = ?error.kind, "model request failed: {}", error.detail);
            // After a retry, the player would read the same sentence twice.
            if may_have_been_read {
                return Err(LlmError { kind: ErrorKind::Cut, ..error });
            }
            if let Some(fix) = shape.fix_for(&error) {
                fixes.push(fix);
            } else {
                let backoff =
                    FIRST_BACKOFF.mul_f64(f64::from(1 << retries) * rand::random_range(0.75..1.0));
                let wait = error.retry_after.unwrap_or(backoff);
                let is_late =
                    wait > MAX_RETRY_WAIT || deadline.is_some_and(|it| Instant::now() + wait >= it);
                if !error.is_transient() || retries == RETRIES || is_late {
                    self.has_worked.store(false, Ordering::Relaxed);
                    return Err(error);
                }
                retries += 1;
                sleep(wait).await;
            }
            events.send(Event::Restart).await;
        }
    }

    /// As `complete`, for a reply that nobody follows as it streams.
    pub async fn complete_unstreamed(
        &self,
        request: Request<'_>,
        payer: &dyn Payer,
        deadline: Instant,
    ) -> Result<Completion, LlmError> {
        let (closed, _) = mpsc::channel(1);
        let mut nowhere = EventSink { sender: &closed, inspect: &mut |_| {} };
        self.complete(request, payer, &mut nowhere, Some(deadline)).await
    }

    /// Whether reasoning that goes back to the model is refused once anything before it has changed.
    pub fn binds_reasoning(&self) -> bool {
        self.usual_shape().binds_reasoning
    }

    /// Whether the server holds a small model's reply to a schema, for which it is shown examples.
    pub fn can_constrain(&self) -> bool {
        self.shape_with(&lock(&self.learned)).can_constrain
    }

    pub(super) fn shape_with(&self, fixes: &[RequestFix]) -> RequestShape {
        let mut shape = self.usual_shape();
        fixes.iter().for_each(|it| (it.change)(&mut shape));
        shape
    }

    fn api(&self) -> &'static dyn Api {
        // A gateway in front of Ollama may pass on Chat Completions alone.
        let is_missing =
            self.endpoint.api == "ollama" && !self.served.get().is_some_and(|it| it.is_ollama);
        api::of(&self.endpoint).ok().filter(|_| !is_missing).unwrap_or(&Chat)
    }

    /// The shape of a request before any error has changed it.
    pub(super) fn usual_shape(&self) -> RequestShape {
        let (endpoint, served, api) = (&self.endpoint, self.served.get(), self.api().name());
        let shape = RequestShape {
            // A limit that the operator has set is not ours to lower.
            output_limit: endpoint.max_tokens.map_or_else(|| self.usual_output_limit(), |_| 0),
            can_constrain: served.is_some_and(|it| it.can_constrain)
                && matches!(api, "Chat" | "Ollama"),
            no_tools: served.is_some_and(|it| it.no_tools),
            ..RequestShape::default()
        };
        let (vendor, is_official) = (endpoint.vendor, endpoint.official);
        shape.for_target(&Target { vendor, is_official, api, model: &self.bare_model() })
    }

    /// Some servers refuse a limit that the rest of the window could not hold.
    fn output_limit(&self, shape: RequestShape, request: &Request<'_>) -> u32 {
        let prompt = || u32::try_from(request.estimated_tokens()).unwrap_or(u32::MAX);
        let left = || self.known_window().map(|it| it.saturating_sub(prompt()).max(LEAST_OUTPUT));
        let fitted = || shape.output_limit.min(left().unwrap_or(u32::MAX));
        self.endpoint.max_tokens.unwrap_or_else(fitted)
    }

    /// Returns the origin with which to tag the reply.
    async fn attempt(
        &self,
        shape: RequestShape,
        MeteredAttempt { request, partial, stage, .. }: &mut MeteredAttempt<'_>,
        events: &mut EventSink<'_>,
    ) -> Result<String, LlmError> {
        let (endpoint, transport, api) = (&self.endpoint, self.transport()?, self.api());
        let origin = format!("{}/{}/{}", endpoint.name, api.name(), self.model());
        let needs_help =
            request.guide.is_some() || shape.no_tools && !request.tool_specs().is_empty();
        let constrained =
            (shape.can_constrain && needs_help).then(|| ConstrainedRequest::of(request));
        let messages: Vec<_> = constrained.iter().flat_map(|it| &it.messages).collect();
        let sent = match &constrained {
            Some(it) => Request { system: &it.system, messages: &messages, ..Request::default() },
            None if shape.no_tools => Request { tools: None, ..*request },
            None => *request,
        };
        let body = Attempt {
            endpoint,
            model: self.model(),
            origin: &origin,
            shape,
            window: self.context_window(),
            output_limit: self.output_limit(shape, &sent),
            schema: constrained.as_ref().map(|it| &it.schema),
            request: sent,
        }
        .body(api);
        tracing::debug!(target: RAW_LOG, "to {}: {}", endpoint.name, without_pictures(&serde_json::json!(body).to_string()));

        *partial = PartialReply::new(endpoint.starts_in_thought, constrained.is_some());
        *stage = AttemptStage::Sent;
        let deadline = TokenDeadline::of(endpoint.first_token_timeout);
        let stream = timeout_at(deadline.until, api.open(transport, body)).await;
        let stream = stream.map_err(|_| deadline.stalled())??;
        self.read(stream, api.reader(), deadline, request, partial, events).await?;
        Ok(origin)
    }

    async fn read(
        &self,
        mut stream: Events,
        mut reader: Box<dyn Reader>,
        mut deadline: TokenDeadline,
        request: &Request<'_>,
        partial: &mut PartialReply,
        events: &mut EventSink<'_>,
    ) -> Result<(), LlmError> {
        loop {
            let event = match timeout_at(deadline.until, stream.next()).await {
                Ok(Some(Ok(event))) => event,
                _ if partial.finish.is_some() => break,
                Ok(Some(Err(error))) => return Err(error),
                Ok(None) => {
                    let reason = "the stream closed before its end marker";
                    return Err(LlmError::new(ErrorKind::Cut, reason));
                }
                Err(_) => return Err(deadline.stalled()),
            };
            tracing::debug!(target: RAW_LOG, "from {}: {}", self.endpoint.name, without_pictures(&event.to_string()));
            let (was_finished, progress) = (partial.finish.is_some(), partial.progress);
            match reader.read(&event, partial) {
                // It is the reply that was refused, and not the request.
                Err(error)
                    if matches!(error.kind, ErrorKind::Moderated | ErrorKind::AnswerRefused)
                        && progress > 0 =>
                {
                    partial.finish = Some(Finish::Refusal)
                }
                other => other?,
            }
            partial.check_size()?;
            // A keep-alive is no progress.
            if !was_finished && partial.finish.is_some() {
                deadline = TokenDeadline::of(Some(USAGE_WAIT));
            } else if !was_finished && partial.progress != progress {
                deadline = TokenDeadline::of(self.endpoint.token_timeout);
            }
            events.drain(partial).await;
        }
        partial.release(request.tool_specs());
        events.drain(partial).await;
        partial.check_size()
    }
}

/// Where the events of a reply go. `inspect` sees each first.
pub struct EventSink<'a> {
    pub sender: &'a mpsc::Sender<Event>,
    pub inspect: &'a mut (dyn FnMut(&Event) + Send),
}

impl EventSink<'_> {
    async fn send(&mut self, event: Event) {
        (self.inspect)(&event);
        // A reader that has left cancels the turn by itself.
        let _ = self.sender.send(event).await;
    }

    async fn drain(&mut self, partial: &mut PartialReply) {
        for event in partial.events.drain(..) {
            self.send(event).await;
        }
    }
}

/// The time by which a stream must have made progress.
#[derive(Clone, Copy)]
struct TokenDeadline {
    until: Instant,
    is_set: bool,
}

impl TokenDeadline {
    fn of(setting: Option<Duration>) -> Self {
        let until = Instant::now() + setting.unwrap_or(TOKEN_WAIT);
        Self { until, is_set: setting.is_some() }
    }

    /// After the usual long wait, a retry would be paid for and waited for in vain.
    fn stalled(self) -> LlmError {
        let error = LlmError::new(ErrorKind::Stalled, "no token came in time");
        LlmError { should_retry: Some(self.is_set), ..error }
    }
}
