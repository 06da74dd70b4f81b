//! Expiring tokens that stand in for a password.

use std::time::Duration;

use jsonwebtoken::{
    Algorithm, DecodingKey, EncodingKey, Header, Validation, get_current_timestamp,
};
use serde::{Deserialize, Serialize};

use crate::{
    config::{AuthSettings, JwtAlgorithm, Secret},
    model::{Text, text},
};

/// A token names where it works, and works nowhere else.
#[derive(Clone, Copy)]
pub enum Audience {
    Game,
    Api,
    Dashboard,
}

impl Audience {
    fn name(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Api => "api",
            Self::Dashboard => "dashboard",
        }
    }
}

pub struct Verified {
    pub left: Duration,
    /// The one user whom it is good for.
    pub user: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Claims {
    aud: String,
    exp: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sub: Option<String>,
}

/// Anyone could forge a token under a well-known key, so such a key counts as none.
fn signing(auth: &AuthSettings) -> Option<(Algorithm, &[u8])> {
    let algorithm = match auth.jwt_algorithm {
        JwtAlgorithm::Hs256 => Algorithm::HS256,
        JwtAlgorithm::Hs384 => Algorithm::HS384,
        JwtAlgorithm::Hs512 => Algorithm::HS512,
    };
    auth.jwt_secret
        .as_ref()
        .filter(|key| !key.is_well_known())
        .map(|key| (algorithm, key.expose().as_bytes()))
}

/// The configured key, or if that is no good, one that lasts as long as the process.
pub fn with_a_key(auth: &AuthSettings) -> AuthSettings {
    let key = signing(auth).and(auth.jwt_secret.clone());

    AuthSettings {
        jwt_secret: Some(key.unwrap_or_else(Secret::new_key)),
        jwt_algorithm: auth.jwt_algorithm,
        ..AuthSettings::default()
    }
}

pub fn issue(
    auth: &AuthSettings,
    audience: Audience,
    user: Option<String>,
    lifetime: Duration,
) -> Result<String, Text> {
    let (algorithm, key) = signing(auth).ok_or_else(|| text!("token-no-key"))?;
    let claims = Claims {
        aud: audience.name().into(),
        sub: user,
        exp: get_current_timestamp() + lifetime.as_secs(),
    };
    EncodingKey::from_secret(key)
        .and_then(|key| jsonwebtoken::encode(&Header::new(algorithm), &claims, &key))
        .map_err(|error| text!("verbatim", words = error))
}

pub fn verify(auth: &AuthSettings, audience: Audience, token: &str) -> Option<Verified> {
    let (algorithm, key) = signing(auth)?;
    let mut validation = Validation::new(algorithm);
    validation.leeway = 0;
    validation.set_audience(&[audience.name()]);
    validation.set_required_spec_claims(&["exp", "aud"]);
    let claims: Claims =
        jsonwebtoken::decode(token, &DecodingKey::from_secret(key).ok()?, &validation).ok()?.claims;
    let left = claims.exp.checked_sub(get_current_timestamp()).filter(|&left| left > 0)?;
    Some(Verified { left: Duration::from_secs(left.min(u32::MAX.into())), user: claims.sub })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn auth(key: &str) -> AuthSettings {
        AuthSettings { jwt_secret: Some(Secret::new(key)), ..AuthSettings::default() }
    }

    fn forged(key: &str, audience: &str) -> String {
        let claims = Claims { sub: None, aud: audience.into(), exp: get_current_timestamp() + 60 };
        jsonwebtoken::encode(
            &Header::default(),
            &claims,
            &EncodingKey::from_secret(key.as_bytes()).unwrap(),
        )
        .unwrap()
    }

    #[test]
    fn a_token_works_under_its_key_for_its_audience_until_it_expires() {
        let ours = auth("a long key");
        assert!(
            verify(
                &ours,
                Audience::Game,
                &issue(&ours, Audience::Game, None, Duration::from_secs(60)).unwrap()
            )
            .is_some()
        );
        assert!(
            verify(
                &ours,
                Audience::Game,
                &issue(&ours, Audience::Game, None, Duration::ZERO).unwrap()
            )
            .is_none()
        );
        assert!(verify(&ours, Audience::Game, &forged("another key", "game")).is_none());
        assert!(verify(&ours, Audience::Game, &forged("a long key", "api")).is_none());
    }

    #[test]
    fn the_template_key_neither_signs_nor_verifies() {
        let template = "change-me-in-production";
        assert!(issue(&auth(template), Audience::Game, None, Duration::from_secs(60)).is_err());
        assert!(verify(&auth(template), Audience::Game, &forged(template, "game")).is_none());
        let replaced = with_a_key(&auth(template));
        assert!(issue(&replaced, Audience::Game, None, Duration::from_secs(60)).is_ok());
        assert!(verify(&replaced, Audience::Game, &forged(template, "game")).is_none());
    }
}
