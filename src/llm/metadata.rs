//! Context windows of models that the built-in table lacks, from `model_metadata.source_url`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Provider, Providers};
use crate::{
    config::{Config, read_json, write_private},
    model::{Text, lock, text},
    net,
};

const MAX_SOURCE_BYTES: usize = 32 << 20;

/// In the Python server's format, keyed by `<provider>:<model>`.
#[derive(Default, Serialize, Deserialize)]
struct Cache {
    models: BTreeMap<String, Cached>,
}

#[derive(Serialize, Deserialize)]
struct Cached {
    provider: String,
    model: String,
    context_window: Option<u32>,
}

#[derive(Deserialize)]
struct Vendor {
    #[serde(default)]
    models: BTreeMap<String, Listed>,
}

#[derive(Deserialize)]
struct Listed {
    #[serde(default)]
    limit: serde_json::Value,
}

impl Cache {
    /// A gateway has a name of the user's choosing, so any vendor's entry will do: the smallest.
    fn window_of(&self, provider: &Provider) -> Option<u32> {
        let own = self.models.get(&format!("{}:{}", provider.endpoint.name, provider.model()));
        let others = self.models.values().filter(|it| it.model == provider.model());
        let window = |it: &Cached| it.context_window.filter(|&tokens| tokens > 0);
        own.and_then(window).or_else(|| others.filter_map(window).min())
    }
}

impl Providers {
    /// Reads the cache, and then the source. It does neither if every window is known.
    pub async fn look_up_windows(&self, config: &Config) -> Result<(), Text> {
        let settings = &config.settings.model_metadata;
        let unknown: Vec<_> = self.available().filter(|it| it.known_window().is_none()).collect();
        if !settings.enabled || unknown.is_empty() {
            return Ok(());
        }
        let apply = |cache: &Cache| {
            for provider in &unknown {
                cache
                    .window_of(provider)
                    .inspect(|&it| *lock(&provider.reported_window) = Some(it));
            }
        };
        let path = config.path(&settings.cache_path);
        // A damaged cache is replaced below.
        apply(&read_json(&path).ok().flatten().unwrap_or_default());
        if !settings.refresh_on_startup {
            return Ok(());
        }
        let failed = |error: &dyn std::error::Error| {
            text!("metadata-failed", reason = net::root_cause(error))
        };
        let request = net::client_for(&settings.source_url)?.get(&settings.source_url);
        let sent = request.timeout(settings.timeout.0).send().await;
        let response = sent.and_then(|it| it.error_for_status());
        let body = net::whole_body(
            MAX_SOURCE_BYTES,
            response.map_err(|error| failed(&error.without_url()))?,
        )
        .await
        .map_err(|reason| text!("metadata-failed").with("reason", reason))?;
        let source: BTreeMap<String, Vendor> =
            serde_json::from_slice(&body).map_err(|error| failed(&error))?;
        let mut cache = Cache::default();
        for (provider, vendor) in source {
            for (model, listed) in vendor.models {
                let context_window =
                    listed.limit["context"].as_u64().and_then(|it| it.try_into().ok());
                let key = format!("{provider}:{model}");
                cache
                    .models
                    .insert(key, Cached { provider: provider.clone(), model, context_window });
            }
        }
        apply(&cache);
        write_private(&path, &serde_json::json!(cache).to_string())
    }
}
