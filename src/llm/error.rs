//! Sorts a provider's failures by what can be done about them.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

use super::quirks;
use crate::model::clip;

/// The characters of a provider's error that are logged.
const MAX_DETAIL_CHARACTERS: usize = 600;

/// The cause of an [`LlmError`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrorKind {
    NoKey,
    KeyRefused,
    Forbidden,
    NoMoney,
    /// None is configured, and the server lists none.
    NoModel,
    NotFound,
    Rejected,
    ContextOverflow,
    /// The provider will not read some text of the request.
    Moderated,
    /// It has read the request, and will not pass on what the model wrote.
    AnswerRefused,
    RateLimited,
    Overloaded,
    Unreachable,
    Stalled,
    Cut,
    Runaway,
}

/// A failed request to a provider.
#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub struct LlmError {
    pub kind: ErrorKind,
    /// For the log alone: a provider may echo what it was sent.
    pub detail: String,
    pub retry_after: Option<Duration>,
    pub should_retry: Option<bool>,
}

impl LlmError {
    pub fn new(kind: ErrorKind, detail: impl ToString) -> Self {
        Self { kind, detail: detail.to_string(), retry_after: None, should_retry: None }
    }

    pub fn is_transient(&self) -> bool {
        use ErrorKind::{Cut, Overloaded, RateLimited, Stalled, Unreachable};
        let by_kind = matches!(self.kind, RateLimited | Overloaded | Unreachable | Stalled | Cut);
        self.kind != ErrorKind::NoMoney && self.should_retry.unwrap_or(by_kind)
    }

    /// Whether a request with a picture would always fail so. Some servers say that with a 404 or a 500.
    pub fn may_be_about_pictures(&self) -> bool {
        match self.kind {
            ErrorKind::Rejected | ErrorKind::NotFound => true,
            ErrorKind::Overloaded => self.detail.to_lowercase().contains("image"),
            _ => false,
        }
    }

    /// The body may be JSON of any shape, or HTML, so it is searched as text.
    pub fn from_response(status: u16, headers: &HeaderMap, body: &str) -> Self {
        // Written anew, JSON has no spaces after its colons and no escapes for Chinese.
        let body = serde_json::from_str::<Value>(body).map_or(body.into(), |it| it.to_string());
        let kind = match (status, quirks::meaning_of(&body.to_lowercase())) {
            (401, _) => ErrorKind::KeyRefused,
            (402, _) => ErrorKind::NoMoney,
            // A limit on tokens a minute is worded much like an overflow.
            (429, None | Some(ErrorKind::ContextOverflow)) => ErrorKind::RateLimited,
            (_, Some(kind)) => kind,
            (403, _) => ErrorKind::Forbidden,
            (413, _) => ErrorKind::ContextOverflow,
            (300..=399 | 404 | 405, _) => ErrorKind::NotFound,
            (408 | 409 | 500.., _) => ErrorKind::Overloaded,
            _ => ErrorKind::Rejected,
        };
        let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
        let milliseconds =
            header("retry-after-ms").and_then(|it| it.parse().ok()).map(|it: f64| it / 1000.0);
        let seconds = milliseconds
            .or_else(|| seconds_until(header("retry-after")?))
            .filter(|it| !it.is_nan());
        Self {
            kind,
            detail: format!("status {status}: {}", clip(body.trim(), MAX_DETAIL_CHARACTERS)),
            retry_after: seconds.map(|it| Duration::from_secs_f64(it.clamp(0.0, 86_400.0))),
            should_retry: header("x-should-retry").and_then(|it| it.parse().ok()),
        }
    }

    /// An error that came after a 200, sorted by the status that it would have had.
    pub fn from_event(error: &Value) -> Self {
        let said = error.to_string();
        let named = [
            ("authentication_error", 401),
            ("invalid_api_key", 401),
            ("permission_error", 403),
            ("not_found", 404),
            ("rate_limit", 429),
            ("invalid_request", 400),
            ("invalid_prompt", 400),
        ];
        let numbered = error["code"].as_u64().filter(|code| (400..600).contains(code));
        let named = named.iter().find(|(name, _)| said.contains(name)).map(|&(_, status)| status);
        let status = numbered.map(|code| code as u16).or(named);
        Self::from_response(status.unwrap_or(500), &HeaderMap::new(), &said)
    }
}

/// `Retry-After` holds seconds or a date.
fn seconds_until(retry_after: &str) -> Option<f64> {
    retry_after.parse().ok().or_else(|| {
        let date = chrono::DateTime::parse_from_rfc2822(retry_after).ok()?;
        Some((date.to_utc() - chrono::Utc::now()).as_seconds_f64())
    })
}
