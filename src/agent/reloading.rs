//! Puts changed settings in force while the agent runs. A turn that has begun keeps those that it began with.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use tokio::{task::spawn_blocking, time::sleep};

use super::Agent;
use crate::{
    config::{Config, FileStamps, SettingsEdit},
    llm, locale,
    model::{Failure, Result, Text, failure, lock, text},
    policy::CAUTIOUS_PRICE,
};

const POLL: Duration = Duration::from_millis(500);
/// For an editor to finish writing.
const SETTLING_TIME: Duration = Duration::from_millis(100);

/// The state of the files when they were last read, and why that reading is not in force.
pub(super) struct LastReading {
    stamps: FileStamps,
    refusal: Option<Failure>,
}

impl LastReading {
    pub fn of(config: &Config) -> Self {
        Self { stamps: config.origin.stamps, refusal: None }
    }
}

fn kept_old(reason: Failure) -> Text {
    text!("reload-refused").with("reason", reason)
}

impl Agent {
    /// Reads the files again whenever they change, for as long as the agent lives.
    pub async fn watch_settings(this: Weak<Self>) -> Option<()> {
        loop {
            sleep(POLL).await;
            let agent = this.upgrade()?;
            let stamps = || FileStamps::of(&agent.config.now().dir);
            let seen = stamps();
            if seen == lock(&agent.last_reading).stamps {
                continue;
            }
            sleep(SETTLING_TIME).await;
            if seen == stamps() {
                let _ = agent.change_settings(None).await;
            }
        }
    }

    /// Saves an edit, and puts it in force before it returns.
    pub async fn edit_settings(self: &Arc<Self>, edit: SettingsEdit) -> Result<()> {
        if self.config.now().settings.broker.url.is_some() {
            return Err(failure!(Conflict, "settings-in-cluster"));
        }
        self.change_settings(Some(edit)).await
    }

    /// Why the files are not wholly in force, if they are not.
    pub fn refused_settings(&self) -> Option<Text> {
        let refusal = lock(&self.last_reading).refusal.clone();
        refusal.map(kept_old).or_else(|| self.config.now().origin.restart_notice.clone())
    }

    async fn change_settings(self: &Arc<Self>, edit: Option<SettingsEdit>) -> Result<()> {
        let agent = self.clone();
        let changed = spawn_blocking(move || agent.save_and_reload(edit.as_ref())).await;
        changed.map_err(|_| failure!(Internal, "turn-crashed"))??;
        tokio::spawn(self.clone().look_up_models());
        Ok(())
    }

    /// The lock keeps two edits from losing each other's lines.
    fn save_and_reload(&self, edit: Option<&SettingsEdit>) -> Result<()> {
        let mut last = lock(&self.last_reading);
        let old = self.config.now();
        edit.map(|it| it.save(&old)).transpose()?;
        last.stamps = FileStamps::of(&old.dir);
        let outcome = old.reloaded().and_then(|new| self.put_in_force(&old, new));
        last.refusal = outcome.clone().err();
        outcome.inspect_err(|reason| tracing::warn!("{}", kept_old(reason.clone())))
    }

    fn put_in_force(&self, old: &Config, mut new: Config) -> Result<()> {
        llm::check_apis(&new)?;
        // The logs, the routes and the open connections hold clones of the old one.
        old.redactor
            .learn(&new.redactor)
            .map_err(|error| failure!(Internal, "verbatim", words = error))?;
        new.redactor = old.redactor.clone();
        let providers = self.providers().renewed(&new);
        providers.read_cached_list(&new);
        locale::configure(new.settings.language.fixed());
        let fresh = new.warnings.iter().filter(|it| !old.warnings.contains(it));
        for warning in fresh.chain(&new.origin.restart_notice) {
            tracing::warn!("{warning}");
        }
        *lock(&self.providers) = providers.into();
        self.config.replace(new.into());
        tracing::info!("{}", text!("reload-done"));
        Ok(())
    }

    /// Fetches the limits and prices that are not known, and warns if the default model has no price.
    pub async fn look_up_models(self: Arc<Self>) {
        let (config, providers) = (self.config.now(), self.providers());
        if let Err(reason) = providers.fetch_list(&config).await {
            tracing::info!("{reason}");
        }
        let provider = providers.chosen(None);
        if provider.price(&config.settings).is_none() {
            let (model, price) = (provider.model(), CAUTIOUS_PRICE);
            tracing::warn!(
                "{}",
                text!("model-unpriced", model = model, input = price.input, output = price.output)
            );
        }
    }
}
