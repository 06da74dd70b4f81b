//! Limits and prices that the built-in tables lack, from `model_metadata.source_url`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Provider, Providers,
    limits::TokenLimits,
    prices::{ListedPrice, fixed_price},
};
use crate::{
    config::{Config, Price, read_json, write_private},
    model::{Result, failure, lock},
    net,
};

/// The bytes of the list at `model_metadata.source_url`.
const MAX_SOURCE_BYTES: usize = 32 << 20;

/// In the Python server's format, keyed by `<provider>:<model>`.
#[derive(Default, Serialize, Deserialize)]
struct Cache {
    models: BTreeMap<String, CachedModel>,
}

#[derive(Serialize, Deserialize)]
struct CachedModel {
    provider: String,
    model: String,
    context_window: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_limit: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    price: Option<Price>,
    #[serde(default)]
    open_weights: bool,
}

#[derive(Deserialize)]
struct ListedVendor {
    #[serde(default)]
    models: BTreeMap<String, ListedModel>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListedModel {
    limit: Value,
    cost: Value,
    open_weights: Value,
}

impl Cache {
    fn entry_of(&self, provider: &Provider) -> Option<&CachedModel> {
        self.models.get(&format!("{}:{}", provider.endpoint.name, provider.model()))
    }

    /// A gateway has a name of the user's choosing, so any vendor's entry will do: the smallest.
    fn limit_of(&self, provider: &Provider, limit: fn(&CachedModel) -> Option<u32>) -> Option<u32> {
        let others = self.models.values().filter(|it| it.model == provider.model());
        let tokens = |it: &CachedModel| limit(it).filter(|&tokens| tokens > 0);
        self.entry_of(provider).and_then(tokens).or_else(|| others.filter_map(tokens).min())
    }

    /// The provider's own price for the model, or else the dearest of any vendor.
    fn price_of(&self, provider: &Provider) -> Option<ListedPrice> {
        let others =
            || self.models.values().filter(|it| it.model.eq_ignore_ascii_case(provider.model()));
        let total = |it: &Price| it.input + it.output;
        let dearest =
            || others().filter_map(|it| it.price).max_by(|a, b| total(a).total_cmp(&total(b)));
        let price = self.entry_of(provider).and_then(|it| it.price).or_else(dearest)?;
        Some(ListedPrice { price, has_open_weights: others().any(|it| it.open_weights) })
    }

    fn apply(&self, providers: &[&Provider]) {
        for provider in providers {
            let mut limits = lock(&provider.listed_limits);
            *limits = TokenLimits {
                window: self.limit_of(provider, |it| it.context_window).or(limits.window),
                output: self.limit_of(provider, |it| it.output_limit).or(limits.output),
            };
            self.price_of(provider).inspect(|&it| *lock(&provider.listed_price) = Some(it));
        }
    }
}

impl Providers {
    /// The providers whose limits or price only the list can tell.
    fn to_look_up(&self, config: &Config) -> Vec<&Provider> {
        let is_unknown = |it: &&Provider| {
            let is_told = it.endpoint.context_window.is_some() || it.endpoint.vendor.is_local();
            !is_told && it.built_in_limits().is_none()
                || fixed_price(&config.settings, Some(&it.endpoint), it.model()).is_none()
        };
        let wanted = self.available().filter(|_| config.settings.model_metadata.enabled);
        wanted.map(|it| &**it).filter(is_unknown).collect()
    }

    /// Does nothing if every window and price is known.
    pub fn read_cached_list(&self, config: &Config) {
        let unknown = self.to_look_up(config);
        if !unknown.is_empty() {
            // A damaged cache is replaced by the next fetch.
            let cache = read_json(&config.path(&config.settings.model_metadata.cache_path));
            Cache::apply(&cache.ok().flatten().unwrap_or_default(), &unknown);
        }
    }

    pub async fn fetch_list(&self, config: &Config) -> Result<()> {
        let (settings, unknown) = (&config.settings.model_metadata, self.to_look_up(config));
        // A server may have named its model only now.
        if unknown.iter().any(|it| it.endpoint.model.is_none()) {
            self.read_cached_list(config);
        }
        if !settings.refresh_on_startup || unknown.is_empty() {
            return Ok(());
        }
        let failed = |error: &dyn std::error::Error| {
            failure!(Unavailable, "metadata-failed", reason = net::root_cause(error))
        };
        let request = net::client_for(&settings.source_url)?.get(&settings.source_url);
        let sent = request.timeout(settings.timeout.0).send().await;
        let response = sent.and_then(|it| it.error_for_status());
        let response = response.map_err(|error| failed(&error.without_url()))?;
        let body = net::whole_body(MAX_SOURCE_BYTES, response).await;
        let body =
            body.map_err(|reason| failure!(Unavailable, "metadata-failed").with("reason", reason))?;
        let source: BTreeMap<String, ListedVendor> =
            serde_json::from_slice(&body).map_err(|error| failed(&error))?;
        let mut cache = Cache::default();
        for (provider, vendor) in source {
            for (model, listed) in vendor.models {
                let [context_window, output_limit] = ["context", "output"]
                    .map(|key| listed.limit[key].as_u64().and_then(|it| it.try_into().ok()));
                let price = Price::deserialize(&listed.cost)
                    .ok()
                    .filter(|it| it.input >= 0.0 && it.output >= 0.0);
                let open_weights = listed.open_weights == true;
                let (key, provider) = (format!("{provider}:{model}"), provider.clone());
                let entry = CachedModel {
                    provider,
                    model,
                    context_window,
                    output_limit,
                    price,
                    open_weights,
                };
                cache.models.insert(key, entry);
            }
        }
        cache.apply(&unknown);
        write_private(&config.path(&settings.cache_path), &serde_json::json!(cache).to_string())
    }
}
