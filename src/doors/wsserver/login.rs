//! How a world proves itself, and what it is told on arrival.

use std::{net::IpAddr, time::Duration};

use percent_encoding::percent_decode_str;
use tokio::time::Instant;

use super::{Server, connection::Connection};
use crate::{
    chat::{ConnectedWorld, ParsedCommand, Response},
    minecraft::commands::Audience,
    model::{Failure, Language, PlayerName, Result, WorldId, failure, text},
    policy::{Login, LoginError},
};

/// The least time between two reminders to log in.
const REMINDER_GAP: Duration = Duration::from_millis(500);

/// What the address proved. `Err(None)` means that it held no password.
pub type AddressLogin = Result<Login, Option<LoginError>>;

impl Server {
    pub async fn check_address(&self, peer: IpAddr, path: &str) -> AddressLogin {
        match percent_decode_str(path.trim_matches('/')).decode_utf8_lossy().trim() {
            attempt if self.backend.agent.config.now().settings.dev_mode => {
                self.backend.authenticator.admit_without_password(attempt).await.map_err(Some)
            }
            "" => Err(None),
            attempt => self.backend.authenticator.admit_game(peer, attempt).await.map_err(Some),
        }
    }
}

fn explain(refusal: LoginError) -> Failure {
    match refusal {
        LoginError::Wrong => failure!(Forbidden, "login-wrong"),
        LoginError::Wait(wait) => failure!(Throttled, "login-wait", seconds = wait.as_secs() + 1),
        LoginError::Unchecked(reason) => reason,
    }
}

impl Connection {
    /// Welcomes a game whose address has proved it, or tells it how to log in.
    pub(super) async fn greet(&mut self, login: AddressLogin) {
        match login {
            Ok(login) => self.log_in(login, None).await,
            Err(error) => {
                self.tell_host(error.map_or(failure!(Forbidden, "login-needed"), explain)).await
            }
        }
    }

    /// Handles `#登录`, and any other command that comes before the login.
    pub(super) async fn handle_login(&mut self, player: PlayerName, command: &ParsedCommand<'_>) {
        let fixed = self.backend.agent.config.now().settings.language.fixed();
        let language = fixed.or(command.language).unwrap_or(self.chat.likely_languages()[0]);
        let response = if command.is_login() {
            self.check_password(&player, command.argument).await
        } else {
            Err(failure!(Forbidden, "login-needed"))
        };
        match response {
            Ok(Some(login)) => {
                self.take_as_host(&player);
                let done = Ok(Response::Success(text!("login-done")));
                self.chat.connected.writer.respond(Some(&player), language, done).await;
                self.log_in(login, Some(language)).await;
            }
            Ok(None) => {
                self.chat.connected.writer.inform(&player, language, text!("login-already")).await
            }
            Err(_)
                if self.login.is_none()
                    && self.reminded.is_some_and(|at| at.elapsed() < REMINDER_GAP) => {}
            Err(reason) => {
                self.reminded = Some(Instant::now());
                self.chat.connected.writer.respond(Some(&player), language, Err(reason)).await;
            }
        }
    }

    /// `None` if there is nothing left to prove.
    async fn check_password(
        &mut self,
        player: &PlayerName,
        attempt: &str,
    ) -> Result<Option<Login>> {
        match &self.chat.connected.host {
            _ if self.backend.agent.config.now().settings.dev_mode => Ok(None),
            Some(_) if self.login.is_some() => Ok(None),
            // A guest's guesses are not even looked at, so they cannot lock the host out.
            Some(host) if host != player => {
                Err(failure!(Forbidden, "login-host-only", host = host))
            }
            _ if attempt.is_empty() => Err(failure!(Forbidden, "login-needed")),
            _ => {
                let login = self.backend.authenticator.admit_game(self.peer, attempt).await;
                self.reminded.take_if(|_| matches!(login, Err(LoginError::Wrong)));
                login.map(Some).map_err(explain)
            }
        }
    }

    async fn log_in(&mut self, mut login: Login, language: Option<Language>) {
        let connected = &mut self.chat.connected;
        if let Some(host) = connected.host.as_ref().filter(|_| login.world.is_none()) {
            login.world =
                Some(self.backend.agent.store.database.stored_id_of(WorldId::of_host(host)).await);
        }
        if let Some(world) = &login.world {
            connected.id = world.clone();
        }
        // A game that names no host can log in twice: by its address, and then by its host.
        if self.login.replace(login).is_none() {
            self.watch_for_addon();
        }
        self.stranger_slot = None;
        self.chat.open(self.peer);
        let languages = language.map_or_else(|| self.chat.likely_languages(), |it| vec![it]);
        self.chat.welcome(Audience::Everyone, &languages).await;
    }

    pub(super) async fn tell_host(&self, reason: Failure) {
        let ConnectedWorld { writer, host, .. } = &self.chat.connected;
        for language in self.chat.likely_languages() {
            writer.respond(host.as_ref(), language, Err(reason.clone())).await;
        }
    }
}
