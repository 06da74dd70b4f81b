//! `init` and `password`: the verbs that make files and secrets.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use serde_json::{Value, json};

use super::{ask, first_model, load_quietly, reveal, say, warn};
use crate::{
    config::{
        API_TOKEN_VARIABLE, CONFIG_FILE, Config, Env, PASSWORD_VARIABLE, PRESETS,
        SIGNING_KEY_VARIABLE, Secret, write_private,
    },
    model::{Result, failure, text},
};

pub async fn init(dir: &Path, force: bool) -> Result<()> {
    let path = dir.join(CONFIG_FILE);
    if path.exists() && !force && !ask::confirm(&text!("ask-overwrite", path = path.display())) {
        return Err(failure!(Conflict, "init-kept", path = path.display()));
    }
    // `.env` only ever gains lines here, so no secret in it is lost.
    let env = Env::load(dir)?;
    for (variable, fresh) in [
        (PASSWORD_VARIABLE, Secret::new_password()),
        (SIGNING_KEY_VARIABLE, Secret::new_key()),
        (API_TOKEN_VARIABLE, Secret::new_key()),
    ] {
        if env.get(variable).is_none() {
            Env::save(dir, variable, fresh.expose())?;
        }
    }

    let reference = |variable: &str| format!("${{{variable}}}");
    let mut providers = json!({});
    for preset in PRESETS {
        if let Some(variable) = preset.key_variable().filter(|variable| env.get(variable).is_some())
        {
            providers[preset.name] = json!({"api_key": reference(variable)});
        }
    }
    let document = json!({
        "server": {"host": "0.0.0.0", "port": 8080},
        "auth": {"default_password": reference(PASSWORD_VARIABLE), "jwt_secret": reference(SIGNING_KEY_VARIABLE)},
        "providers": providers,
    });
    write_private(&path, &format!("{document:#}\n"))?;
    if io::stdin().is_terminal() {
        first_model::choose(load_quietly(dir, &json!({}))?.into(), text!("ask-provider")).await?;
    }
    say(text!("init-done", config = path.display(), env = dir.join(Env::FILE).display()));
    Ok(())
}

/// The config with the secrets that a first run lacks. `flags` are those that it was loaded with.
pub fn with_secrets(config: Config, flags: &Value) -> Result<Config> {
    if add_missing_secrets(&config)? { load_quietly(&config.dir, flags) } else { Ok(config) }
}

/// Makes the secrets that a first run lacks, and returns whether there were any.
pub fn add_missing_secrets(config: &Config) -> Result<bool> {
    let auth = &config.settings.auth;
    if auth.default_password.is_none() {
        Env::save(&config.dir, PASSWORD_VARIABLE, Secret::new_password().expose())?;
    }
    if auth.jwt_secret.is_none() {
        Env::save(&config.dir, SIGNING_KEY_VARIABLE, Secret::new_key().expose())?;
    }
    // A folder that cannot be written only goes without the HTTP apps.
    let made_token = auth.api_token.is_none()
        && Env::save(&config.dir, API_TOKEN_VARIABLE, Secret::new_key().expose()).is_ok();
    Ok(auth.default_password.is_none() || auth.jwt_secret.is_none() || made_token)
}

pub fn new_password(dir: &Path) -> Result<()> {
    let password = Secret::new_password();
    Env::save(dir, PASSWORD_VARIABLE, password.expose())?;
    let in_force = load_quietly(dir, &json!({}))?.settings.auth.default_password;
    if !in_force.is_some_and(|it| it.matches(password.expose())) {
        return Err(failure!(Conflict, "password-overridden"));
    }
    reveal(password.expose());
    warn(text!("password-saved"));
    Ok(())
}
