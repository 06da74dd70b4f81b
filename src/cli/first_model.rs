//! Leads whoever sits at the terminal to a model that answers. Nothing is saved that has not.

use std::sync::Arc;

use super::{ask, caution, check, say};
use crate::{
    agent::Account,
    config::{Config, ModelChoice, PRESETS, SettingsEdit},
    llm::{Providers, question_cost},
    model::{FailureKind, Result, Text, text},
};

/// One line of the menu.
struct Offer {
    provider: String,
    /// Of a local program. A hosted provider has its usual one.
    model: String,
    key_page: Option<&'static str>,
    about: Text,
}

async fn offers(config: &Config) -> Vec<Offer> {
    let providers = Providers::new(config);
    let local = providers.find_local().await.into_iter().filter_map(|(provider, models)| {
        let model = models.into_iter().next()?;
        let about = text!("offer-local", model = model);
        Some(Offer { provider, model, key_page: None, about })
    });
    let hosted = PRESETS.iter().filter_map(|preset| {
        let about = match providers.named(preset.name)?.price(&config.settings) {
            Some(price) => {
                text!("offer-price", cost = format!("{:.2}", 100.0 * question_cost(price)))
            }
            None => text!("offer-no-price"),
        };
        let key_page = Some(preset.key_page()?);
        Some(Offer { provider: preset.name.into(), model: String::new(), key_page, about })
    });
    local.chain(hosted).collect()
}

/// Returns whether one was saved. `question` also says what Enter alone does.
pub async fn choose(config: Arc<Config>, question: Text) -> Result<bool> {
    let offers = offers(&config).await;
    say(text!("setup-intro"));
    loop {
        for (number, it) in (1..).zip(&offers) {
            say(format!("  {number:>2}  {:<11} {}", it.provider, it.about));
        }
        let Some(answer) = ask::line(&question).filter(|it| !it.is_empty()) else {
            return Ok(false);
        };
        let mut numbered = (1u8..).zip(&offers);
        let chosen =
            numbered.find(|(number, it)| answer == it.provider || answer == number.to_string());
        let Some((_, offer)) = chosen else {
            caution(text!("setup-number-first"));
            continue;
        };
        if set_up(&config, offer).await? {
            return Ok(true);
        }
    }
}

/// Asks for keys until one works. A blank one leads back to the menu.
async fn set_up(config: &Arc<Config>, offer: &Offer) -> Result<bool> {
    offer.key_page.iter().for_each(|url| say(text!("setup-key-page", url = url)));
    loop {
        let key =
            offer.key_page.and_then(|_| ask::secret(&text!("ask-key", provider = offer.provider)));
        if offer.key_page.is_some() && key.is_none() {
            return Ok(false);
        }
        let (provider, model) = (offer.provider.clone(), offer.model.clone());
        let reason =
            match tested(config, ModelChoice { provider, model, key, ..ModelChoice::default() })
                .await
            {
                Ok(edit) => return edit.save(config).map(|()| true),
                Err(reason) => reason,
            };
        // Without a prompt for a key, another round would never wait for anyone.
        let is_about_key = offer.key_page.is_some() && reason.kind == FailureKind::Invalid;
        caution(text!("setup-not-saved").with("reason", reason));
        if !is_about_key {
            say(text!("setup-more-in-dashboard"));
            return Ok(false);
        }
    }
}

async fn tested(config: &Arc<Config>, choice: ModelChoice) -> Result<SettingsEdit> {
    let edit = SettingsEdit::of_model(config, choice)?;
    let providers = Providers::new(&edit.preview(config)?);
    let account = Account::of_terminal(config.clone()).await?;
    let outcome = check::show_test(providers.chosen(None), &account).await;
    account.close().await?;
    outcome.map_err(|error| providers.chosen(None).explain_in_setup(&error)).map(|()| edit)
}
