//! Changes to `config.json` and `.env` that keep the user's other lines, comments and layout.

use std::{fs, path::Path};

use jsonc_parser::cst::{CstObject, CstObjectProp, CstRootNode};
use reqwest::Url;
use serde::Deserialize;
use serde_json::Value;

use super::{CONFIG_FILE, Config, Env, PRESETS, Secret, cst_input, read_text, write_private};
use crate::model::{Result, failure};

/// Settings to write, each by its path, and a variable.
#[derive(Clone, Default)]
pub struct SettingsEdit {
    settings: Vec<(String, Value)>,
    variable: Option<(String, Secret)>,
}

/// The provider that a host wants as the default. What is blank stays as it is.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ModelChoice {
    pub provider: String,
    pub key: Option<Secret>,
    pub model: String,
    pub base_url: String,
}

impl SettingsEdit {
    pub fn set(mut self, path: &str, value: impl Into<Value>) -> Self {
        self.settings.push((path.to_owned(), value.into()));
        self
    }

    /// The key goes into `.env`, since people pass `config.json` around.
    pub fn of_model(config: &Config, choice: ModelChoice) -> Result<Self> {
        let name = choice.provider.trim().to_lowercase();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        let is_name =
            name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(is_plain);
        let current = config.endpoints.iter().find(|it| it.name == name);
        if name == "default" || name.contains('.') || !(is_name || current.is_some()) {
            return Err(failure!(Invalid, "setup-bad-name"));
        }
        let path = |key: &str| format!("providers.{name}.{key}");
        let (model, address) = (choice.model.trim(), choice.base_url.trim().trim_end_matches('/'));
        let key = choice.key.filter(|it| !it.is_blank());
        if key.as_ref().is_some_and(|it| !it.expose().chars().all(|c| c.is_ascii_graphic())) {
            return Err(failure!(Invalid, "setup-bad-key"));
        }

        // It would be expanded, and send a secret to that address.
        if [model, address].iter().any(|it| it.contains("${")) {
            return Err(failure!(Invalid, "setup-no-variables", mark = "${"));
        }
        let mut edit = Self::default().set("providers.default", name.as_str());
        if !model.is_empty() && current.is_none_or(|it| it.model.as_deref() != Some(model)) {
            edit = edit.set(&path("model"), model);
        }
        if !address.is_empty() && current.is_none_or(|it| it.base_url != address) {
            let origin = |url: &str| Url::parse(url).ok().map(|it| it.origin());
            // Otherwise whoever can edit a setting could have a stored key sent to them.
            if key.is_none()
                && current
                    .is_some_and(|it| it.key.is_some() && origin(&it.base_url) != origin(address))
            {
                return Err(failure!(Invalid, "setup-key-again"));
            }
            edit = edit.set(&path("base_url"), address);
        } else if current.is_none() {
            return Err(failure!(Invalid, "setup-no-address"));
        }
        let Some(key) = key else { return Ok(edit) };

        // Another provider may read the usual variable, and must neither lose its key nor be sent this one.
        let (env, replaced) = (Env::load(&config.dir)?, current.and_then(|it| it.key.as_ref()));
        let others = |config: &Config| -> Vec<_> {
            config.endpoints.iter().filter(|it| it.name != name).map(|it| it.key.clone()).collect()
        };
        let before = others(&edit.preview(config)?);
        let is_free = |variable: &String| {
            !env.is_set_by_process(variable)
                && env.secret(variable).is_none_or(|it| Some(&it) == replaced)
        };
        for variable in variables_for(&name).filter(is_free) {
            edit.variable = Some((variable.clone(), key.clone()));
            let after = edit.preview(config)?;
            if others(&after) == before {
                let is_found = after
                    .endpoints
                    .iter()
                    .any(|it| it.name == name && it.key.as_ref() == Some(&key));
                return Ok(if is_found {
                    edit
                } else {
                    edit.set(&path("api_key"), format!("${{{variable}}}"))
                });
            }
        }
        Err(failure!(Invalid, "setting-not-editable", path = path("api_key")))
    }

    /// The config that saving it would give. Nothing is written.
    pub fn preview(&self, config: &Config) -> Result<Config> {
        let mut env = Env::load(&config.dir)?;
        self.variable.iter().for_each(|(name, value)| env.set_in_file(name, value.expose()));
        config.followed_by(Some(&self.document(&config.dir)?), &env)
    }

    /// It writes nothing that would not load.
    pub fn save(&self, config: &Config) -> Result<()> {
        self.preview(config)?;
        let (path, document) = (config.dir.join(CONFIG_FILE), self.document(&config.dir)?);
        if let Some((name, value)) = &self.variable {
            Env::save(&config.dir, name, value.expose())?;
        }
        // A link must stay a link.
        write_private(&fs::canonicalize(&path).unwrap_or(path), &document)
    }

    fn document(&self, dir: &Path) -> Result<String> {
        let path = dir.join(CONFIG_FILE);
        let source = read_text(&path)?.filter(|it| !it.trim().is_empty());
        let root = CstRootNode::parse(source.as_deref().unwrap_or("{\n}\n"), &Default::default())
            .map_err(|error| {
            failure!(Invalid, "file-not-json", path = path.display(), reason = error)
        })?;
        let top =
            root.object_value_or_create().ok_or_else(|| failure!(Setup, "config-not-object"))?;
        for (path, value) in &self.settings {
            let mut keys = path.split('.');
            let last = keys.next_back().unwrap_or_default();
            let parent = keys.fold(top.clone(), |it, key| property(&it, key).object_value_or_set());
            property(&parent, last).set_value(cst_input(value));
        }
        Ok(root.to_string())
    }
}

/// Of two with one name the last counts, and a provider's name may be written in any case.
fn property(object: &CstObject, key: &str) -> CstObjectProp {
    let is_named =
        |it: &CstObjectProp| it.decoded_name().is_some_and(|it| it.eq_ignore_ascii_case(key));
    let found = object.properties().into_iter().rfind(is_named);
    found.unwrap_or_else(|| object.append(key, cst_input(&Value::Null)))
}

/// The vendor's usual one, and then some of our own.
fn variables_for(provider: &str) -> impl Iterator<Item = String> {
    let preset = PRESETS.iter().find(|it| it.name == provider).and_then(|it| it.key_variable());
    let own = provider.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let usual = preset.map_or_else(|| format!("{own}_API_KEY"), str::to_owned);
    [usual].into_iter().chain((2..10).map(move |number| format!("{own}_{number}_API_KEY")))
}
