//! How a world proves itself, and what it is told on arrival.

use std::{net::IpAddr, time::Duration};

use percent_encoding::percent_decode_str;
use tokio::time::Instant;

use super::commands;
use super::{Games, connection::Connection, table::Recognised, voice::Response};
use crate::{
    model::{Language, PlayerName, Text, WorldId, fill, text},
    policy::{Pass, Refusal},
};

/// A stranger cannot make us flood a chat.
const REMINDER_GAP: Duration = Duration::from_millis(500);

/// What the address proved. `Err(None)` means that it held no password.
pub type Arrival = Result<Pass, Option<Refusal>>;

impl Games {
    pub async fn check_address(&self, peer: IpAddr, path: &str) -> Arrival {
        match percent_decode_str(path.trim_matches('/')).decode_utf8_lossy().trim() {
            attempt if self.agent.config.settings.dev_mode => {
                self.doorman.wave_through(attempt).await.map_err(Some)
            }
            "" => Err(None),
            attempt => self.doorman.admit_game(peer, attempt).await.map_err(Some),
        }
    }
}

fn explain(refusal: Refusal) -> Text {
    match refusal {
        Refusal::Wrong => text!("login-wrong"),
        Refusal::Wait(wait) => text!("login-wait", seconds = wait.as_secs() + 1),
        Refusal::Unchecked(reason) => reason,
    }
}

impl Connection {
    pub(super) async fn arrive(&mut self, arrival: Arrival) {
        match arrival {
            Ok(pass) => self.log_in(pass, None).await,
            Err(refusal) => {
                for language in self.likely_languages() {
                    let reason = refusal.clone().map_or(text!("login-needed"), explain);
                    self.voice.respond(self.host.as_ref(), language, Err(reason)).await;
                }
            }
        }
    }

    /// Handles `#登录`, and any other command that comes before the login.
    pub(super) async fn handle_login(&mut self, player: PlayerName, command: &Recognised<'_>) {
        let fixed = self.games.agent.config.settings.language.fixed();
        let language = fixed.or(command.language).unwrap_or(self.likely_languages()[0]);
        let response = if command.kind == commands::LOGIN {
            self.check_password(&player, command.argument).await
        } else {
            Err(text!("login-needed"))
        };
        match response {
            Ok(Some(pass)) => {
                self.host.get_or_insert_with(|| player.clone());
                self.voice
                    .respond(Some(&player), language, Ok(Response::Success(text!("login-done"))))
                    .await;
                self.log_in(pass, Some(language)).await;
            }
            Ok(None) => {
                self.voice
                    .respond(Some(&player), language, Ok(Response::info(text!("login-already"))))
                    .await
            }
            Err(_)
                if self.pass.is_none()
                    && self.reminded.is_some_and(|at| at.elapsed() < REMINDER_GAP) => {}
            Err(reason) => {
                self.reminded = Some(Instant::now());
                self.voice.respond(Some(&player), language, Err(reason)).await;
            }
        }
    }

    /// `None` if there is nothing left to prove.
    async fn check_password(
        &mut self,
        player: &PlayerName,
        attempt: &str,
    ) -> Result<Option<Pass>, Text> {
        match &self.host {
            _ if self.games.agent.config.settings.dev_mode => Ok(None),
            Some(_) if self.pass.is_some() => Ok(None),
            // A guest's guesses are not even looked at, so they cannot lock the host out.
            Some(host) if host != player => Err(text!("login-host-only", host = host)),
            _ if attempt.is_empty() => Err(text!("login-needed")),
            _ => self.games.doorman.admit_game(self.peer, attempt).await.map(Some).map_err(
                |refusal| {
                    self.reminded.take_if(|_| matches!(refusal, Refusal::Wrong));
                    explain(refusal)
                },
            ),
        }
    }

    async fn log_in(&mut self, mut pass: Pass, language: Option<Language>) {
        if let Some(host) = self.host.as_ref().filter(|_| pass.world.is_none()) {
            pass.world =
                Some(self.games.agent.store.database.place_of(WorldId::of_host(host)).await);
        }
        // A game that names no host can log in twice: by its address, and then by its host.
        if self.pass.replace(pass).is_none() {
            self.watch_for_addon();
        }
        self.lobby_place = None;
        self.settle_in();

        let settings = &self.games.agent.config.settings;
        let provider = self.games.agent.providers.chosen(None);
        let mut languages = language.map_or_else(|| self.likely_languages(), |it| vec![it]);
        if settings.minecraft.welcome_message_template.is_some() {
            languages.truncate(1);
        }
        for language in languages {
            let prefix = |kind| self.games.table.prefix(kind, language);
            let words = match &settings.minecraft.welcome_message_template {
                Some(template) => fill(template, |name| match name {
                    "version" => Some(env!("CARGO_PKG_VERSION").into()),
                    "connection_id" => Some(self.id.to_string()),
                    "provider" => Some(provider.endpoint.name.clone()),
                    "model" => Some(provider.model().into()),
                    "context_status" => Some(self.voice.context_status(true, language)),
                    "help_command" => Some(prefix(commands::HELP).into()),
                    _ => None,
                }),
                None => text!(
                    "welcome",
                    provider = provider.endpoint.name,
                    model = provider.model(),
                    help = prefix(commands::HELP)
                )
                .render(language),
            };
            self.voice.announce(&words).await;
        }
    }

    pub(super) async fn end_login(&mut self, reason: Text) {
        for language in self.likely_languages() {
            self.voice.respond(self.host.as_ref(), language, Err(reason.clone())).await;
        }
    }

    /// Before anyone has typed, the operator's language is the best guess, and the other follows.
    fn likely_languages(&self) -> Vec<Language> {
        match (
            self.games.agent.config.settings.language.fixed(),
            crate::locale::operator_language(),
        ) {
            (Some(language), _) => vec![language],
            (None, Language::Zh) => vec![Language::Zh, Language::En],
            (None, Language::En) => vec![Language::En, Language::Zh],
        }
    }
}
