//! Checks what a world offers as its password.

use std::{
    net::IpAddr,
    sync::{Arc, Mutex},
    time::Duration,
};

use tokio::time::Instant;

use super::{throttle::Throttle, token};
use crate::{
    config::Config,
    model::{WorldId, lock},
};

/// A successful login.
#[derive(Clone, Debug, Default)]
pub struct Pass {
    /// A login by token ends with the token.
    pub expires: Option<Instant>,
    /// The world whose own key was given.
    pub world: Option<WorldId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    Wrong,
    /// The attempt was not looked at.
    Wait(Duration),
}

pub struct Doorman {
    config: Arc<Config>,
    throttle: Mutex<Throttle>,
}

impl Doorman {
    pub fn new(config: Arc<Config>) -> Self {
        Self { config, throttle: Mutex::default() }
    }

    pub fn admit(&self, address: IpAddr, attempt: &str) -> Result<Pass, Refusal> {
        let (mut throttle, now) = (lock(&self.throttle), Instant::now());
        if let Some(wait) = throttle.wait(address, now) {
            return Err(Refusal::Wait(wait));
        }
        self.recognise(attempt, now).ok_or_else(|| {
            tracing::warn!(%address, "wrong password");
            throttle.record_failure(address, now);
            Refusal::Wrong
        })
    }

    /// With no login needed, a key still says which world this is.
    pub fn wave_through(&self, attempt: &str) -> Pass {
        Pass { world: self.config.world_with_key(attempt), expires: None }
    }

    fn recognise(&self, attempt: &str, now: Instant) -> Option<Pass> {
        if let world @ Some(_) = self.config.world_with_key(attempt) {
            return Some(Pass { world, expires: None });
        }
        let auth = &self.config.settings.auth;
        if auth.default_password.as_ref().is_some_and(|password| password.matches(attempt)) {
            return Some(Pass::default());
        }
        token::verify(auth, token::Audience::Game, attempt)
            .map(|it| Pass { expires: Some(now + it.left), world: None })
    }
}
