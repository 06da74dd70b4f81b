//! What a server can say about itself without spending a token.

use super::{
    ErrorKind, LlmError, Provider,
    wire::{count, items, string},
};
use crate::{config::Vendor, model::lock};

/// What Ollama gives a model unless it is told otherwise, and a guess for an unknown model.
const OLLAMA_WINDOW: u32 = 4096;
const UNKNOWN_WINDOW: u32 = 8192;

/// Context windows by the start of a model's name, as of 2026-12-25. The first match counts.
const WINDOWS: &[(&str, u32)] = &[
    ("deepseek-flash", 1_000_000),
    ("deepseek-v4", 1_000_000),
    ("deepseek", 128_000),
    ("gpt-6", 922_000),
    ("gpt-4o", 128_000),
    ("gpt-4-turbo", 128_000),
    ("gpt-4.", 128_000),
    ("gpt-4", 8192),
    ("gpt-3.5-turbo", 16_385),
    ("claude-", 200_000),
    ("llama3.", 128_000),
    ("llama3", 4096),
    ("codellama", 16_384),
];

impl Provider {
    /// Opens the connection, and finds out whether there is a model behind it.
    pub async fn warm_up(&self) -> Result<(), LlmError> {
        let reached = match self.endpoint.model {
            None => self.resolve_model().await.map(drop),
            Some(_) => match self.list_models().await {
                // Not every compatible server lists its models.
                Err(error) if matches!(error.kind, ErrorKind::NotFound | ErrorKind::Rejected) => {
                    Ok(())
                }
                other => other.map(drop),
            },
        };
        if reached.is_ok() {
            self.learn_window().await;
        }
        reached
    }

    /// In tokens, for the prompt and the answer together.
    pub fn context_window(&self) -> u32 {
        let reported = *lock(&self.reported_window);
        self.endpoint.context_window.or(reported).or(self.listed_window()).unwrap_or(UNKNOWN_WINDOW)
    }

    /// By the settings or our own table.
    pub(super) fn listed_window(&self) -> Option<u32> {
        let name = self.model().rsplit('/').next().unwrap_or_default();
        let listed =
            WINDOWS.iter().find(|(start, _)| name.starts_with(start)).map(|&(_, window)| window);
        // Ollama drops what does not fit its own setting, whatever the model could take.
        let usual =
            if self.endpoint.vendor == Vendor::Ollama { Some(OLLAMA_WINDOW) } else { listed };
        self.endpoint.context_window.or(usual)
    }

    /// Ollama reports the window of a model once it is loaded, so ask after a request.
    pub async fn learn_window(&self) {
        let root = self.endpoint.base_url.trim_end_matches("/v1");
        if self.endpoint.vendor == Vendor::Ollama
            && let Ok(transport) = self.transport()
            && let Ok(loaded) = transport.get_json(&format!("{root}/api/ps")).await
        {
            let is_ours = |name: &str| {
                name == self.model() || name.strip_suffix(":latest") == Some(self.model())
            };
            let ours = items(&loaded["models"])
                .iter()
                .find(|it| is_ours(string(&it["name"])) || is_ours(string(&it["model"])));
            if let Some(window @ 1..) =
                ours.and_then(|it| u32::try_from(count(&it["context_length"])).ok())
            {
                *lock(&self.reported_window) = Some(window);
            }
        }
    }

    pub(super) async fn resolve_model(&self) -> Result<&str, LlmError> {
        if let Some(model) = &self.endpoint.model {
            return Ok(model);
        }
        let first = async || {
            let mut models = self.list_models().await?.into_iter();
            models
                .find(|name| !name.contains("embed"))
                .ok_or_else(|| LlmError::new(ErrorKind::NoModel, "no model is listed"))
        };
        self.listed_model.get_or_try_init(first).await.map(String::as_str)
    }

    async fn list_models(&self) -> Result<Vec<String>, LlmError> {
        let list =
            self.transport()?.get_json(&format!("{}/models", self.endpoint.base_url)).await?;
        Ok(items(&list["data"])
            .iter()
            .filter_map(|it| it["id"].as_str())
            .map(str::to_owned)
            .collect())
    }
}
