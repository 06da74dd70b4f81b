//! Expiring tokens that stand in for a password.

use std::{sync::LazyLock, time::Duration};

use jsonwebtoken::{
    Algorithm, DecodingKey, EncodingKey, Header, Validation, get_current_timestamp,
};
use serde::{Deserialize, Serialize};

use crate::{
    config::{AuthSettings, JwtAlgorithm, Secret},
    model::{DEV_APP, Result, failure},
    store::{Credential, Database},
};

/// The one place where a token works.
#[derive(Clone, Copy)]
pub enum Audience {
    Game,
    Api,
    Dashboard,
    /// The page of `trace serve`.
    Traces,
}

impl Audience {
    pub fn name(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Api => "api",
            Self::Dashboard => "dashboard",
            Self::Traces => "traces",
        }
    }
}

/// The user for whom an API token is good, and what it reaches beside their own sessions.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Grant {
    #[serde(rename = "sub", skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub worlds: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub workspace: bool,
}

/// A token whose signature, audience and lifetime are good.
pub struct Verified {
    pub id: String,
    pub left: Duration,
    pub grant: Grant,
}

impl Verified {
    /// What is stored to list or to revoke it.
    pub fn credential(&self, audience: Audience) -> Credential {
        let Grant { user, worlds, workspace } = &self.grant;
        let reach: Vec<&str> =
            worlds.iter().map(String::as_str).chain(workspace.then_some(DEV_APP)).collect();
        // The record of a revocation must outlast the token, whose clock counts whole seconds.
        let lifetime = Some(self.left + Duration::from_secs(1));
        let subject = user.as_deref().unwrap_or_default();
        let own = Credential::new(self.id.clone(), audience.name(), subject, lifetime);
        Credential { detail: reach.join(", "), ..own }
    }
}

#[derive(Serialize, Deserialize)]
struct Claims {
    aud: String,
    exp: u64,
    /// It keeps two tokens of one second apart.
    #[serde(default)]
    jti: String,
    #[serde(flatten)]
    grant: Grant,
}

/// Anyone could forge a token under a well-known key, so such a key counts as none.
fn signing(auth: &AuthSettings) -> Option<(Algorithm, &[u8])> {
    let algorithm = match auth.jwt_algorithm {
        JwtAlgorithm::Hs256 => Algorithm::HS256,
        JwtAlgorithm::Hs384 => Algorithm::HS384,
        JwtAlgorithm::Hs512 => Algorithm::HS512,
    };
    let key = auth.jwt_secret.as_ref().filter(|key| !key.is_well_known())?;
    Some((algorithm, key.expose().as_bytes()))
}

/// The key of cookies, which a new `API_TOKEN` changes too. If `SECRET_KEY` is no good, it lasts as long as the process.
pub fn for_cookies(auth: &AuthSettings) -> AuthSettings {
    static OF_PROCESS: LazyLock<Secret> = LazyLock::new(Secret::new_key);
    let key = signing(auth).and(auth.jwt_secret.as_ref()).unwrap_or_else(|| &OF_PROCESS);
    AuthSettings {
        jwt_secret: Some(Secret::new(&bound_to_api_token(auth, key.expose()))),
        jwt_algorithm: auth.jwt_algorithm,
        ..AuthSettings::default()
    }
}

const LINK_LIFETIME: Duration = Duration::from_secs(86_400);

fn bound_to_api_token(auth: &AuthSettings, words: &str) -> String {
    Secret::fingerprint(&format!("{words}\n{}", auth.api_token.as_ref().map_or("", Secret::expose)))
}

/// The id under which the code of a login link is stored.
pub fn link_id(auth: &AuthSettings, audience: Audience, code: &str) -> String {
    bound_to_api_token(auth, &format!("{} {code}", audience.name()))
}

/// The code of a link that logs in once.
pub async fn new_link(
    auth: &AuthSettings,
    audience: Audience,
    database: &Database,
) -> Result<String> {
    let code = format!("{:032x}", rand::random::<u128>());
    let link = Credential::new(link_id(auth, audience, &code), "link", "", Some(LINK_LIFETIME));
    database.put_credential(&link).await.map(|()| code)
}

pub fn issue(
    auth: &AuthSettings,
    audience: Audience,
    grant: Grant,
    lifetime: Duration,
) -> Result<String> {
    let (algorithm, key) = signing(auth).ok_or_else(|| failure!(Setup, "token-no-key"))?;
    let claims = Claims {
        aud: audience.name().into(),
        grant,
        jti: format!("{:08x}", rand::random::<u32>()),
        exp: get_current_timestamp() + lifetime.as_secs(),
    };
    EncodingKey::from_secret(key)
        .and_then(|key| jsonwebtoken::encode(&Header::new(algorithm), &claims, &key))
        .map_err(|error| failure!(Internal, "verbatim", words = error))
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
    // What is signed has one spelling, and a signature may have several.
    let id = Secret::fingerprint(token.rsplit_once('.')?.0);
    Some(Verified { id, left: Duration::from_secs(left.min(u32::MAX.into())), grant: claims.grant })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn auth(key: &str) -> AuthSettings {
        AuthSettings { jwt_secret: Some(Secret::new(key)), ..AuthSettings::default() }
    }

    fn forged(key: &str, audience: &str) -> String {
        let claims = Claims {
            grant: Grant::default(),
            jti: String::new(),
            aud: audience.into(),
            exp: get_current_timestamp() + 60,
        };
        let key = EncodingKey::from_secret(key.as_bytes()).unwrap();
        jsonwebtoken::encode(&Header::default(), &claims, &key).unwrap()
    }

    fn issued(auth: &AuthSettings, seconds: u64) -> Result<String> {
        issue(auth, Audience::Game, Grant::default(), Duration::from_secs(seconds))
    }

    #[test]
    fn a_token_works_under_its_key_for_its_audience_until_it_expires() {
        let ours = auth("a long key");
        for (case, token, works) in [
            ("fresh", issued(&ours, 60).unwrap(), true),
            ("expired", issued(&ours, 0).unwrap(), false),
            ("other key", forged("another key", "game"), false),
            ("other audience", forged("a long key", "api"), false),
        ] {
            assert_eq!(verify(&ours, Audience::Game, &token).is_some(), works, "{case}");
        }
    }

    #[test]
    fn the_template_key_neither_signs_nor_verifies() {
        let template = "change-me-in-production";
        assert!(issued(&auth(template), 60).is_err());
        assert!(verify(&auth(template), Audience::Game, &forged(template, "game")).is_none());
        let replaced = for_cookies(&auth(template));
        assert!(issued(&replaced, 60).is_ok());
        assert!(verify(&replaced, Audience::Game, &forged(template, "game")).is_none());
    }
}
