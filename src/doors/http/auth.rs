//! Who an HTTP caller is, and how a refusal is answered.

use std::sync::Arc;

use axum::{
    Json,
    extract::FromRequestParts,
    http::{HeaderMap, Method, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{Apps, listener::HttpConnection};
use crate::{
    chat::ConnectedWorld,
    model::{DEV_APP, Failure, FailureKind, Text, text},
    net,
    policy::{LoginError, token::Grant},
};

/// An HTTP error: a status, and the `detail` of ADK's `{"detail": …}`.
pub struct ApiError(pub StatusCode, pub Value);

impl ApiError {
    pub fn new(status: StatusCode, detail: impl ToString) -> Self {
        Self(status, detail.to_string().into())
    }

    pub fn bad_request(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn conflict(detail: impl ToString) -> Self {
        Self::new(StatusCode::CONFLICT, detail)
    }

    pub fn words(&self) -> String {
        self.1.as_str().map_or_else(|| self.1.to_string(), str::to_owned)
    }
}

impl From<Failure> for ApiError {
    fn from(reason: Failure) -> Self {
        let status = match reason.kind {
            FailureKind::Throttled => StatusCode::TOO_MANY_REQUESTS,
            FailureKind::Conflict => StatusCode::CONFLICT,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, reason)
    }
}

impl From<LoginError> for ApiError {
    fn from(refusal: LoginError) -> Self {
        match refusal {
            LoginError::Wrong => Self::new(StatusCode::UNAUTHORIZED, text!("api-no-token")),
            LoginError::Wait(wait) => Self::new(
                StatusCode::TOO_MANY_REQUESTS,
                text!("login-wait", seconds = wait.as_secs() + 1),
            ),
            LoginError::Unchecked(reason) => Self::new(StatusCode::SERVICE_UNAVAILABLE, reason),
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let challenge =
            (self.0 == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (self.0, challenge, Json(json!({"detail": self.1}))).into_response()
    }
}

/// An authenticated HTTP caller, with what their token allows.
#[derive(Clone)]
pub struct Caller {
    /// A grant that names no user covers all users, all worlds and the workspace.
    grant: Grant,
    has_token: bool,
}

fn require(is_allowed: bool, reason: Text) -> Result<(), ApiError> {
    is_allowed.then_some(()).ok_or_else(|| ApiError::new(StatusCode::FORBIDDEN, reason))
}

impl Caller {
    /// The one user whom their token is good for.
    pub fn user(&self) -> Option<&String> {
        self.grant.user.as_ref()
    }

    /// Only `API_TOKEN` itself will do.
    pub fn require_operator(&self) -> Result<(), ApiError> {
        require(self.has_token && self.user().is_none(), text!("api-operator-only"))
    }

    /// For a route that shows every user's data.
    pub fn require_all_users(&self) -> Result<(), ApiError> {
        require(self.user().is_none(), text!("api-operator-only"))
    }

    pub fn has_workspace(&self) -> bool {
        self.user().is_none() || self.grant.workspace
    }

    pub fn reaches(&self, world: &ConnectedWorld) -> bool {
        self.user().is_none() || self.grant.worlds.iter().any(|name| world.is_called(name))
    }

    pub fn require_a_world(&self) -> Result<(), ApiError> {
        require(self.user().is_none() || !self.grant.worlds.is_empty(), text!("api-no-world"))
    }

    pub fn may_set(&self, name: &str) -> Result<(), ApiError> {
        require(self.user().is_none() || !name.starts_with("app:"), text!("api-app-state"))
    }

    pub fn may_act_as(&self, app: &str, user: &str) -> Result<(), ApiError> {
        if app == DEV_APP && !self.has_token {
            return Err(LoginError::Wrong.into());
        }
        require(self.user().is_none_or(|own| own == user), text!("api-other-user"))?;
        require(app != DEV_APP || self.has_workspace(), text!("api-no-workspace"))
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

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header(headers, "authorization")?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

impl FromRequestParts<Arc<Apps>> for Caller {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, apps: &Arc<Apps>) -> Result<Self, Response> {
        let headers = &parts.headers;
        if parts.method != Method::GET && is_foreign(headers) {
            return Err((StatusCode::FORBIDDEN, text!("api-foreign").to_string()).into_response());
        }
        let refused = |refusal: LoginError| ApiError::from(refusal).into_response();
        let connection: &Arc<HttpConnection> =
            parts.extensions.get().ok_or_else(|| refused(LoginError::Wrong))?;
        let is_local = connection.peer.to_canonical().is_loopback()
            && !net::is_relayed(headers)
            && !is_foreign(headers);
        let caller = match bearer(headers) {
            Some(token) => {
                let authenticator = &apps.backend.authenticator;
                let token =
                    authenticator.admit_caller(connection.peer, token).await.map_err(refused)?;
                Self { grant: token.map(|it| it.grant).unwrap_or_default(), has_token: true }
            }
            None if apps.config().settings.dev_mode && is_local => {
                Self { grant: Grant::default(), has_token: false }
            }
            None => return Err(refused(LoginError::Wrong)),
        };
        connection.admit();
        Ok(caller)
    }
}
