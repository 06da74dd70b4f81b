//! What a server can say about itself without spending a token.

use std::time::Duration;

use serde_json::Value;
use tokio::time::timeout;

use super::{
    ErrorKind, LlmError, Provider, ollama,
    wire::{items, string},
};
use crate::{config::Vendor, net};

/// A model with fewer parameters loses its way among many tools.
const SMALL_PARAMETERS: f64 = 10e9;
/// A nearby server that takes longer to list its models is not asked again.
const NEARBY_LIST_WAIT: Duration = Duration::from_secs(3);

/// The model as its server has described it.
#[derive(Default)]
pub struct ServedModel {
    pub model: String,
    pub window: Option<u32>,
    pub parameters: Option<u64>,
    /// The server can hold a reply to a JSON schema.
    pub can_constrain: bool,
    pub no_tools: bool,
    pub no_pictures: bool,
    /// The server has Ollama's own API.
    pub is_ollama: bool,
}

impl ServedModel {
    pub fn is_small(&self) -> bool {
        let parameters = self.parameters.map(|it| it as f64).or(parameters_in(&self.model));
        parameters.is_some_and(|it| it < SMALL_PARAMETERS)
    }

    /// From an entry of `GET /models`, as llama.cpp and vLLM fill it.
    fn listed(model: &str, entry: &Value, vendor: Vendor) -> Self {
        let window = entry["meta"]["n_ctx"].as_u64().or(entry["max_model_len"].as_u64());
        Self {
            model: model.to_owned(),
            window: window.and_then(|it| it.try_into().ok()).filter(|&it| it > 0),
            parameters: entry["meta"]["n_params"].as_u64(),
            can_constrain: vendor == Vendor::LmStudio
                || matches!(string(&entry["owned_by"]), "llamacpp" | "vllm"),
            ..Self::default()
        }
    }
}

/// The size in a name such as `qwen3:8b` or `SmolLM2-360M`. Of `30b-a3b`, it is the whole.
fn parameters_in(model: &str) -> Option<f64> {
    let size = |word: &str| match word.strip_suffix('b') {
        Some(billions) => Some(billions.trim_start_matches('e').parse::<f64>().ok()? * 1e9),
        // `1m` is a context window.
        None => Some(word.strip_suffix('m')?.parse::<f64>().ok().filter(|&it| it >= 100.0)? * 1e6),
    };
    model.to_lowercase().split(['-', '_', ':', '/', ' ', '@']).filter_map(size).reduce(f64::max)
}

impl Provider {
    /// Opens the connection, and finds out whether there is a model behind it. Returns the listed ones.
    pub async fn warm_up(&self) -> Result<Vec<String>, LlmError> {
        let listed = match self.list_models().await {
            // Not every compatible server lists its models.
            Err(error) if matches!(error.kind, ErrorKind::NotFound | ErrorKind::Rejected) => None,
            other => Some(other?),
        };
        let names =
            listed.iter().flatten().filter_map(|it| it["id"].as_str()).map(str::to_owned).collect();
        self.served.get_or_try_init(|| self.ask_server(listed)).await.map(|_| names)
    }

    /// Asks the server until it has answered once.
    pub async fn discover(&self) -> Result<&ServedModel, LlmError> {
        self.served.get_or_try_init(|| Box::pin(self.ask_server(None))).await
    }

    /// `listed` is the server's list of models, if that has just been read.
    async fn ask_server(&self, listed: Option<Vec<Value>>) -> Result<ServedModel, LlmError> {
        let endpoint = &self.endpoint;
        let is_list_wanted = endpoint.model.is_none()
            || endpoint.api != "ollama" && net::is_nearby(&endpoint.base_url);
        let listed = match listed {
            _ if !is_list_wanted => Vec::new(),
            Some(listed) => listed,
            None if endpoint.model.is_none() => self.list_models().await?,
            None => match timeout(NEARBY_LIST_WAIT, self.list_models()).await {
                // It may be starting up.
                Ok(Err(error)) if error.is_transient() => return Err(error),
                other => other.ok().and_then(Result::ok).unwrap_or_default(),
            },
        };
        let mut names = listed.iter().filter_map(|it| it["id"].as_str());
        let model = (endpoint.model.as_deref())
            .or_else(|| names.find(|name| !name.contains("embed")))
            .ok_or_else(|| LlmError::new(ErrorKind::NoModel, "no model is listed"))?;
        if endpoint.api == "ollama"
            && let Some(served) = ollama::describe(self.transport()?, model).await?
        {
            return Ok(served);
        }
        // llama.cpp serves its one model under any name.
        let is_only = |entry: &Value| listed.len() == 1 && entry["meta"].is_object();
        let entry = listed.iter().find(|it| it["id"] == model || is_only(it));
        Ok(ServedModel::listed(model, entry.unwrap_or(&Value::Null), endpoint.vendor))
    }

    pub(super) async fn list_models(&self) -> Result<Vec<Value>, LlmError> {
        let list =
            self.transport()?.get_json(&format!("{}/models", self.endpoint.base_url)).await?;
        Ok(items(&list["data"]).to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_models_name_tells_whether_it_is_small() {
        let is_small =
            |name: &str| ServedModel { model: name.into(), ..ServedModel::default() }.is_small();
        let small = ["qwen3:8b", "Qwen/Qwen2.5-1.5B-Instruct", "SmolLM2-360M", "gemma3n:e4b"];
        assert_eq!(small.map(is_small), [true; 4]);
        let others =
            ["qwen3:30b-a3b", "mixtral:8x7b", "glm-4-1m", "deepseek-flash", "llama3:70b", "b"];
        assert_eq!(others.map(is_small), [false; 6]);
    }
}
