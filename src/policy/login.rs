//! Checks the passwords, keys and tokens of every door, under one throttle.

use std::{
    net::IpAddr,
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::{
    ConnectionCap,
    throttle::{Throttle, network},
    token::{self, Audience, Verified},
};
use crate::{
    config::{LiveConfig, PasswordLogin, Secret},
    model::{Failure, Result, WorldId, failure, lock},
    store::{Credential, Store},
};

// The kinds of stored credential that are no token.
pub const WORLD_KEY: &str = "world";
pub const SERVER_KEY: &str = "server";
pub const INSTANCE: &str = "instance";

// A stranger may share the owner's address, behind a tunnel or a proxy. So a throttled address is
// only slowed down, as far as a secret of that length can bear.
/// From this length, which is that of the password that we make, a try is looked at after `HOLD`.
const STRONG_BYTES: usize = 12;
/// From this length a try is looked at at once.
const UNGUESSABLE_BYTES: usize = 32;
const HOLD: Duration = Duration::from_secs(2);
/// The login attempts from throttled addresses that wait to be checked.
const MAX_HELD: usize = 64;

/// A game's successful login.
#[derive(Clone, Debug, Default)]
pub struct Login {
    /// A login by token ends with the token.
    pub expires: Option<Instant>,
    /// The world whose own key was given.
    pub world: Option<WorldId>,
    /// The id of the credential, if it can be revoked.
    pub credential: Option<String>,
    /// A login by a password of the settings ends when that is changed.
    pub password: Option<PasswordLogin>,
}

impl From<PasswordLogin> for Login {
    fn from(password: PasswordLogin) -> Self {
        Self { world: password.world.clone(), password: Some(password), ..Self::default() }
    }
}

/// Why a secret was not accepted.
#[derive(Clone, Debug)]
pub enum LoginError {
    Wrong,
    /// Too many tries from this address were wrong.
    Wait(Duration),
    /// The store could not say whether it is still good.
    Unchecked(Failure),
}

impl From<Failure> for LoginError {
    fn from(reason: Failure) -> Self {
        // The reason names the database, which is nothing for a stranger.
        tracing::warn!("{reason}");
        Self::Unchecked(failure!(Unavailable, "login-unchecked"))
    }
}

/// The checker of secrets that all doors share, so that guesses count together.
pub struct Authenticator {
    pub config: LiveConfig,
    pub store: Arc<Store>,
    throttle: Mutex<Throttle>,
    held: ConnectionCap,
}

impl Authenticator {
    pub fn new(config: LiveConfig, store: Arc<Store>) -> Arc<Self> {
        let held = ConnectionCap::new(MAX_HELD);
        Arc::new(Self { config, store, throttle: Mutex::default(), held })
    }

    /// Has `recognise` look at a secret, when and if the throttle lets it.
    pub async fn try_secret<T>(
        &self,
        address: IpAddr,
        attempt: &str,
        recognise: impl FnOnce() -> Option<T>,
    ) -> Result<T, LoginError> {
        let wait = lock(&self.throttle).wait(address, Instant::now());
        if let Some(wait) = wait.filter(|_| attempt.len() < UNGUESSABLE_BYTES)
            && (attempt.len() < STRONG_BYTES || !self.hold(address).await)
        {
            return Err(LoginError::Wait(wait));
        }
        recognise().ok_or_else(|| {
            lock(&self.throttle).record_failure(address, Instant::now());
            wait.map(LoginError::Wait).unwrap_or_else(|| {
                tracing::warn!(%address, "wrong password or token");
                LoginError::Wrong
            })
        })
    }

    /// Whether the try kept its place until its time.
    async fn hold(&self, address: IpAddr) -> bool {
        let pushed_out = CancellationToken::new();
        let _place = self.held.enter(address, pushed_out.clone());
        pushed_out.run_until_cancelled(sleep(HOLD)).await.is_some()
    }

    pub async fn admit_game(&self, address: IpAddr, attempt: &str) -> Result<Login, LoginError> {
        if let Some(login) = self.stored_key(WORLD_KEY, attempt).await? {
            return Ok(login);
        }
        let login = self.try_secret(address, attempt, || self.recognise_game(attempt)).await?;
        self.require_unrevoked(login.credential.as_deref()).await.map(|()| login)
    }

    /// With no login needed, a key still says which world this is.
    pub async fn admit_without_password(&self, attempt: &str) -> Result<Login, LoginError> {
        let world = self.config.now().login_by(attempt).and_then(|it| it.world);
        Ok(self
            .stored_key(WORLD_KEY, attempt)
            .await?
            .unwrap_or(Login { world, ..Login::default() }))
    }

    /// The world of a rented server, whose pack holds this key.
    pub async fn admit_server(&self, attempt: &str) -> Result<WorldId, LoginError> {
        self.stored_key(SERVER_KEY, attempt).await?.and_then(|it| it.world).ok_or(LoginError::Wrong)
    }

    /// Such a key is too long to be guessed, so it needs no throttle.
    async fn stored_key(&self, kind: &str, attempt: &str) -> Result<Option<Login>> {
        if !Secret::is_world_key(attempt) {
            return Ok(None);
        }
        let found = self.store.database.credential(&Secret::fingerprint(attempt)).await?;
        Ok(found.filter(|it| it.kind == kind && it.is_in_force()).map(|it| Login {
            world: Some(WorldId::stored(it.subject)),
            credential: Some(it.id),
            ..Login::default()
        }))
    }

    fn recognise_game(&self, attempt: &str) -> Option<Login> {
        let config = self.config.now();
        if let Some(password) = config.login_by(attempt) {
            return Some(password.into());
        }
        let Verified { left, id, .. } =
            token::verify(&config.settings.auth, Audience::Game, attempt)?;
        Some(Login {
            expires: Some(Instant::now() + left),
            credential: Some(id),
            ..Login::default()
        })
    }

    /// `None` for `API_TOKEN` itself.
    pub async fn admit_caller(
        &self,
        address: IpAddr,
        attempt: &str,
    ) -> Result<Option<Verified>, LoginError> {
        let auth = &self.config.now().settings.auth;
        let recognise = || match self.is_api_token(attempt) {
            true => Some(None),
            false => token::verify(auth, Audience::Api, attempt).map(Some),
        };
        let token = self.try_secret(address, attempt, recognise).await?;
        self.require_unrevoked(token.as_ref().map(|it| &*it.id)).await.map(|()| token)
    }

    /// Only `API_TOKEN` will do.
    pub async fn admit_operator(&self, address: IpAddr, attempt: &str) -> Result<(), LoginError> {
        self.try_secret(address, attempt, || self.is_api_token(attempt).then_some(())).await
    }

    fn is_api_token(&self, attempt: &str) -> bool {
        let own = &self.config.now().settings.auth.api_token;
        own.as_ref().is_some_and(|it| !it.is_well_known() && it.matches(attempt))
    }

    pub async fn require_unrevoked(&self, id: Option<&str>) -> Result<(), LoginError> {
        match id {
            Some(id) if self.store.is_revoked(id).await? => Err(LoginError::Wrong),
            _ => Ok(()),
        }
    }

    /// An adapter's instance belongs to the first that claims it: to its own file of tokens, or with
    /// the shared token to its address. Returns the binding that is in the way, if one is.
    pub async fn bind_instance(
        &self,
        world: &WorldId,
        file: Option<&Path>,
        address: IpAddr,
    ) -> Result<Option<Credential>> {
        let detail =
            file.map_or_else(|| network(address).to_string(), |it| it.display().to_string());
        let (database, id) = (&self.store.database, Secret::fingerprint(world.as_str()));
        let claim = Credential { detail, ..Credential::new(id, INSTANCE, world.as_str(), None) };
        let mut first = database.credential(&claim.id).await?;
        if first.is_none() {
            database.put_credential(&claim).await?;
            // Another may have claimed it meanwhile.
            first = database.credential(&claim.id).await?;
        }
        Ok(first.filter(|it| it.detail != claim.detail))
    }
}
