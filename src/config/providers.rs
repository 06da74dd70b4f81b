//! `providers`: from what the operator wrote to endpoints that are ready to call.

use std::{collections::BTreeMap, fmt, num::NonZeroU32, time::Duration};

use reqwest::Url;
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::{Map, Value};

use super::{
    Env, Seconds, Secret,
    presets::{PRESETS, Preset, Vendor},
    wrong_setting,
};
use crate::model::{Result, Text, text};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct ProviderSettings {
    /// The key, if not in the vendor's variable. `null` means no key.
    #[serde(deserialize_with = "present")]
    api_key: Option<Option<Secret>>,
    /// The address, if not the vendor's.
    base_url: Option<String>,
    /// The model, if not the built-in one or the first listed.
    model: Option<String>,
    /// `chat`, `responses`, `messages` or `ollama`, if not the vendor's.
    api: Option<String>,
    /// How much to think. With none, as little as possible.
    reasoning_effort: Option<String>,
    /// The output limit of one request, if not the model's.
    max_tokens: Option<NonZeroU32>,
    /// Tokens for prompt and answer, if not the model's.
    context_window: Option<NonZeroU32>,
    /// Fields to set in every request.
    extra_body: Map<String, Value>,
    /// The model writes `</think>` with no `<think>`.
    starts_in_thought: bool,
    /// Whether the model is small, where that is misjudged.
    small: Option<bool>,
    /// The `anthropic-version` header.
    anthropic_version: Option<String>,
    /// Wait for the first token, if not the usual.
    first_token_timeout: Option<Seconds>,
    /// Wait for each later one.
    token_timeout: Option<Seconds>,
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<Secret>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// A provider with all its settings resolved, ready to call.
#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub name: String,
    pub vendor: Vendor,
    /// The vendor's own service, and not a gateway in front of it.
    pub official: bool,
    /// The name of its wire API, which `llm` checks.
    pub api: String,
    /// With no slash at the end.
    pub base_url: String,
    pub key: Option<Secret>,
    /// What to tell the operator to change when the key is missing or refused.
    pub key_setting: Text,
    /// `None` means the first model that the server lists.
    pub model: Option<String>,
    /// `None` means as little thinking as the model allows.
    pub reasoning_effort: Option<String>,
    /// `None` means the model's own limit.
    pub max_tokens: Option<u32>,
    pub context_window: Option<u32>,
    pub extra_body: Map<String, Value>,
    pub starts_in_thought: bool,
    /// `None` means by the model's size.
    pub is_small: Option<bool>,
    pub anthropic_version: Option<String>,
    pub first_token_timeout: Option<Duration>,
    pub token_timeout: Option<Duration>,
}

impl Endpoint {
    pub fn is_available(&self) -> bool {
        self.key.is_some() || !self.official || self.vendor.is_local()
    }

    fn new(preset: Preset<'_>, written: ProviderSettings, env: &Env) -> Result<Self> {
        let name = preset.name;
        let path = |key: &str| format!("providers.{name}.{key}");
        let wrong = |key: &str, expected| wrong_setting(&path(key), expected);
        let written_url = written.base_url.as_deref().map(str::trim).filter(|url| !url.is_empty());
        let url = Url::parse(written_url.or(preset.addresses.first().copied()).unwrap_or_default())
            .ok()
            .filter(|url| {
                matches!(url.scheme(), "http" | "https")
                    && url.password().is_none()
                    && url.query().is_none()
            })
            .ok_or_else(|| wrong("base_url", text!("expected-url")))?;
        let is_here = |own: &&str| Url::parse(own).is_ok_and(|own| own.origin() == url.origin());
        let official = preset.addresses.iter().any(is_here);
        let is_borrowed = !official && preset.vendor.lends_its_name();
        let preset = if is_borrowed { Preset::compatible(name) } else { preset };
        let vendor = preset.vendor;
        let usual_api = match vendor {
            Vendor::Anthropic => "messages",
            Vendor::Ollama => "ollama",
            // Behind another address, the Python server's `openai` means Chat Completions.
            Vendor::OpenAi if official => "responses",
            _ => "chat",
        };
        let api = written.api.unwrap_or_else(|| usual_api.into());
        let mut base_url = url.as_str().trim_end_matches('/').to_owned();
        let versioned = vendor.is_local() && url.path() == "/"
            || vendor == Vendor::Ollama
            || matches!(&*api, "messages" | "ollama")
            || (vendor == Vendor::OpenAi && official);
        if versioned && !base_url.ends_with("/v1") {
            base_url += "/v1";
        }

        // A vendor's key goes to another address only where the operator has said so.
        let variable = preset.key_variable();
        let implied_key = || variable.filter(|_| official).and_then(|name| env.secret(name));
        let key_setting = match (variable, &written.api_key) {
            (Some(name), Some(Some(key))) if env.get(name) == Some(key.expose()) => {
                text!("key-in-env", name = name)
            }
            (Some(name), None) if official => text!("key-in-env", name = name),
            _ => text!("key-in-config", path = path("api_key")),
        };
        let key = written.api_key.unwrap_or_else(implied_key).filter(|key| !key.is_blank());
        let headers = [
            ("api_key", key.as_ref().map(Secret::expose)),
            ("anthropic_version", written.anthropic_version.as_deref()),
        ];
        for (setting, value) in headers {
            if !value.unwrap_or_default().chars().all(|c| c.is_ascii_graphic()) {
                return Err(wrong(setting, text!("expected-key")));
            }
        }
        let mut models = written.model.into_iter().chain([preset.model.to_owned()]);

        Ok(Self {
            name: name.to_owned(),
            vendor,
            official,
            api,
            base_url,
            key,
            key_setting,
            model: models.find(|it| !it.is_empty()),
            reasoning_effort: written.reasoning_effort,
            max_tokens: written.max_tokens.map(NonZeroU32::get),
            context_window: written.context_window.map(NonZeroU32::get),
            extra_body: written.extra_body,
            starts_in_thought: written.starts_in_thought,
            anthropic_version: written.anthropic_version,
            is_small: written.small,
            first_token_timeout: written.first_token_timeout.map(|it| it.0),
            token_timeout: written.token_timeout.map(|it| it.0),
        })
    }

    /// Moves off a model that its vendor has retired, and returns what to tell the operator.
    fn replace_retired_model(&mut self, new: &str) -> Option<Text> {
        let old = self.model.clone()?;
        match (self.vendor, old.as_str()) {
            (Vendor::OpenAi, "gpt-4o") => {
                return Some(text!("model-retiring", model = old, date = "2027-01-14"));
            }
            (Vendor::DeepSeek, "deepseek-reasoner") => {
                _ = self.reasoning_effort.get_or_insert("high".into())
            }
            (Vendor::DeepSeek, "deepseek-chat")
            | (Vendor::Anthropic, "claude-sonnet-4-20250514") => {}
            _ => return None,
        }

        self.model = Some(new.to_owned());
        Some(text!("model-retired", old = old, new = new))
    }
}

/// The `providers` settings.
#[derive(Debug, Default)]
pub struct ProviderSection {
    /// The provider to use. With none, the first that is set up.
    default: Option<String>,
    named: BTreeMap<String, ProviderSettings>,
}

impl ProviderSection {
    /// The built-in providers, then the operator's own.
    pub(super) fn endpoints(&self, env: &Env, warnings: &mut Vec<Text>) -> Result<Vec<Endpoint>> {
        let own =
            self.named.keys().filter(|name| PRESETS.iter().all(|preset| preset.name != *name));
        let mut endpoints = Vec::new();
        for preset in PRESETS.iter().copied().chain(own.map(|name| Preset::compatible(name))) {
            let written = self.named.get(preset.name).cloned().unwrap_or_default();
            let mut endpoint = Endpoint::new(preset, written, env)?;
            warnings.extend(
                endpoint.replace_retired_model(preset.model).filter(|_| endpoint.is_available()),
            );
            endpoints.push(endpoint);
        }
        Ok(endpoints)
    }

    /// The one named as default, else the first with a key, else one that is set up, else Ollama.
    /// A key that other programs commonly leave in the environment comes after all that `config.json` sets up.
    pub(super) fn default_among(&self, endpoints: &[Endpoint]) -> Result<String> {
        if let Some(name) = &self.default {
            let named = endpoints.iter().find(|it| it.name.eq_ignore_ascii_case(name));
            return named.map(|it| it.name.clone()).ok_or_else(|| {
                let names: Vec<&str> = endpoints.iter().map(|it| it.name.as_str()).collect();
                wrong_setting("providers.default", text!("verbatim", words = names.join(" | ")))
            });
        }
        let is_written = |it: &Endpoint| self.named.contains_key(&it.name);
        let ranks: [&dyn Fn(&Endpoint) -> bool; 4] = [
            &|it| it.key.is_some() && (is_written(it) || !it.vendor.lends_its_name()),
            &|it| !it.official || it.vendor == Vendor::LmStudio && is_written(it),
            &|it| it.vendor == Vendor::Ollama && it.model.is_some(),
            &|it| it.key.is_some(),
        ];
        let chosen = ranks.iter().find_map(|is_of| endpoints.iter().find(|it| is_of(it)));
        Ok(chosen.map_or("ollama", |it| &it.name).to_owned())
    }
}

/// `#[serde(flatten)]` would hide unknown keys and the path of a wrong value.
impl<'de> Deserialize<'de> for ProviderSection {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for ProviderSection {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            if name == "default" {
                self.default = map.next_value()?;
            } else {
                self.named.insert(name.to_lowercase(), map.next_value()?);
            }
        }
        Ok(self)
    }
}
