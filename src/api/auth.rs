//! Who an HTTP caller is, and how a refusal is answered.

use std::{net::IpAddr, sync::Arc};

use axum::{
    Json,
    extract::FromRequestParts,
    http::{HeaderMap, Method, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use reqwest::Url;
use serde_json::{Value, json};

use super::Apps;
use crate::{
    model::{DEV_APP, Text, text},
    net,
    policy::token::{self, Audience},
};

#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

/// An answer in ADK's shape: `{"detail": …}`.
pub struct Problem(pub StatusCode, pub Value);

impl Problem {
    pub fn new(status: StatusCode, detail: impl ToString) -> Self {
        Self(status, detail.to_string().into())
    }

    pub fn words(&self) -> String {
        self.1.as_str().map_or_else(|| self.1.to_string(), str::to_owned)
    }
}

impl From<Text> for Problem {
    fn from(reason: Text) -> Self {
        let status = match &*reason.key {
            "rate-limited" | "budget-spent" | "queue-full" | "queue-full-for-player" => {
                StatusCode::TOO_MANY_REQUESTS
            }
            "world-none" | "world-which" | "paused" => StatusCode::CONFLICT,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, reason)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let challenge =
            (self.0 == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (self.0, challenge, Json(json!({"detail": self.1}))).into_response()
    }
}

#[derive(Clone)]
pub struct Caller {
    /// The one user whom their token is good for.
    pub user: Option<String>,
    has_token: bool,
}

impl Caller {
    /// Only `API_TOKEN` itself will do.
    pub fn require_operator(&self) -> Result<(), Problem> {
        if self.has_token && self.user.is_none() {
            Ok(())
        } else {
            Err(Problem::new(StatusCode::FORBIDDEN, text!("api-operator-only")))
        }
    }

    pub fn may_act_as(&self, app: &str, user: &str) -> Result<(), Problem> {
        if app == DEV_APP && !self.has_token {
            Err(Problem::new(StatusCode::UNAUTHORIZED, text!("api-no-token")))
        } else if self.user.as_deref().is_some_and(|own| own != user) {
            Err(Problem::new(StatusCode::FORBIDDEN, text!("api-other-user")))
        } else {
            Ok(())
        }
    }
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// Whether a page of another site made the request.
pub fn is_foreign(headers: &HeaderMap) -> bool {
    let origin = || header(headers, "origin")?.split_once("://").map(|(_, host)| host);
    headers.contains_key(header::ORIGIN) && origin() != header(headers, "host")
}

pub fn has_loopback_host(headers: &HeaderMap) -> bool {
    let host = header(headers, "host").and_then(|it| Url::parse(&format!("http://{it}")).ok());
    host.as_ref().and_then(Url::host_str).is_some_and(net::is_loopback)
}

/// From a program on this machine, and not through a proxy or a name that a web page controls.
fn is_local(parts: &Parts) -> bool {
    let is_forwarded = parts.headers.keys().any(|name| {
        name.as_str().contains("forwarded") || ["via", "x-real-ip"].contains(&name.as_str())
    });
    parts.extensions.get().is_some_and(|Peer(ip)| ip.to_canonical().is_loopback())
        && has_loopback_host(&parts.headers)
        && !is_forwarded
        && !is_foreign(&parts.headers)
}

impl FromRequestParts<Arc<Apps>> for Caller {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, apps: &Arc<Apps>) -> Result<Self, Response> {
        let settings = &apps.config().settings;
        if parts.method != Method::GET && is_foreign(&parts.headers) {
            return Err((StatusCode::FORBIDDEN, text!("api-foreign").to_string()).into_response());
        }
        let bearer = header(&parts.headers, "authorization")
            .and_then(|it| it.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let caller = match bearer.map(|(_, token)| token.trim()) {
            Some(token)
                if settings
                    .auth
                    .api_token
                    .as_ref()
                    .is_some_and(|it| !it.is_well_known() && it.matches(token)) =>
            {
                Some(Self { user: None, has_token: true })
            }
            Some(token) => token::verify(&settings.auth, Audience::Api, token)
                .map(|it| Self { user: it.user, has_token: true }),
            None => (settings.dev_mode && is_local(parts))
                .then_some(Self { user: None, has_token: false }),
        };
        caller.ok_or_else(|| {
            Problem::new(StatusCode::UNAUTHORIZED, text!("api-no-token")).into_response()
        })
    }
}
