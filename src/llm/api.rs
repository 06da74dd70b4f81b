//! What a wire API is. Each has a file, which declares it with `inventory::submit!`.

use async_trait::async_trait;
use reqwest::header::AUTHORIZATION;
use serde_json::Value;

use super::{
    LlmError,
    transport::{Events, Transport},
    wire::{Attempt, Body, Reader},
};
use crate::{
    config::Endpoint,
    model::{Result, ToolSpec, failure},
};

/// The names and values of a request's headers.
pub type Headers = Vec<(&'static str, String)>;

/// A wire protocol of model providers.
#[async_trait]
pub trait Api: Sync {
    /// Stored replies are tagged with it. In lower case, it is a provider's `api` setting.
    fn name(&self) -> &'static str;

    fn headers(&self, endpoint: &Endpoint) -> Headers {
        bearer(endpoint)
    }

    /// The body, but for its tools.
    fn fields(&self, attempt: &Attempt<'_>) -> Value;

    fn tool(&self, spec: &ToolSpec) -> Value;

    async fn open(&self, transport: &Transport, body: Body) -> Result<Events, LlmError>;

    fn reader(&self) -> Box<dyn Reader>;
}

inventory::collect!(&'static dyn Api);

pub fn all() -> impl Iterator<Item = &'static dyn Api> {
    inventory::iter::<&dyn Api>().copied()
}

pub fn of(endpoint: &Endpoint) -> Result<&'static dyn Api> {
    let setting = |api: &dyn Api| api.name().to_lowercase();
    all().find(|&it| setting(it) == endpoint.api).ok_or_else(|| {
        let mut known: Vec<String> = all().map(setting).collect();
        known.sort();
        let path = format!("providers.{}.api", endpoint.name);
        failure!(Setup, "config-wrong-value", path = path, expected = known.join(" | "))
    })
}

pub fn bearer(endpoint: &Endpoint) -> Headers {
    let value = endpoint.key.iter().map(|key| format!("Bearer {}", key.expose()));
    value.map(|value| (AUTHORIZATION.as_str(), value)).collect()
}
