//! The dashboard's login: a link that works once, or the API's token, for a JWT in a cookie.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    Json,
    extract::{Query, Request, State},
    http::{
        HeaderMap, Method, StatusCode,
        header::{COOKIE, SET_COOKIE},
    },
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use serde::Deserialize;

use super::Dashboard;
use crate::{
    api::auth::{Problem, header, is_foreign},
    config::Secret,
    model::{lock, text},
    policy::token::{self, Audience},
};

const NAME: &str = "mcbe_agent_dashboard";
const LIFETIME: Duration = Duration::from_secs(7 * 86_400);
/// No other body is read from a stranger, and there may be one on every connection.
pub const MAX_BYTES: usize = 4 << 10;

/// What the banner prints, and the first-run page repeats.
pub struct Invitation {
    /// What follows `/wsserver`.
    pub addresses: Vec<String>,
    code: Mutex<Option<Secret>>,
}

impl Invitation {
    pub fn new(addresses: Vec<String>) -> Self {
        Self {
            addresses,
            code: Mutex::new(Some(Secret::new(&uuid::Uuid::new_v4().simple().to_string()))),
        }
    }

    pub fn path(&self) -> String {
        format!("/dashboard/login?code={}", lock(&self.code).as_ref().map_or("", Secret::expose))
    }
}

#[derive(Deserialize)]
pub struct Proof {
    code: String,
}

fn cookie(value: &str, lifetime: Duration) -> [(axum::http::HeaderName, String); 1] {
    [(
        SET_COOKIE,
        format!(
            "{NAME}={value}; Path=/dashboard; Max-Age={}; HttpOnly; SameSite=Strict",
            lifetime.as_secs()
        ),
    )]
}

fn admitted(
    dashboard: &Dashboard,
) -> Result<impl axum::response::IntoResponseParts + use<>, Problem> {
    Ok(cookie(&token::issue(&dashboard.auth, Audience::Dashboard, None, LIFETIME)?, LIFETIME))
}

/// A used link leads to the page too, which asks for the token.
pub async fn by_link(
    State(dashboard): State<Arc<Dashboard>>,
    Query(proof): Query<Proof>,
) -> Result<Response, Problem> {
    let is_fresh =
        lock(&dashboard.invitation.code).take_if(|code| code.matches(&proof.code)).is_some();
    Ok((is_fresh.then(|| admitted(&dashboard)).transpose()?, Redirect::to("/dashboard/"))
        .into_response())
}

pub async fn by_token(
    State(dashboard): State<Arc<Dashboard>>,
    Json(proof): Json<Proof>,
) -> Result<Response, Problem> {
    match &dashboard.apps.config().settings.auth.api_token {
        Some(token) if !token.is_well_known() && token.matches(proof.code.trim()) => {
            Ok((admitted(&dashboard)?, Json(())).into_response())
        }
        _ => Err(Problem::new(StatusCode::UNAUTHORIZED, text!("dashboard-login"))),
    }
}

pub async fn log_out() -> Response {
    (cookie("", Duration::ZERO), Json(())).into_response()
}

fn is_logged_in(dashboard: &Dashboard, headers: &HeaderMap) -> bool {
    let cookies = headers
        .get_all(COOKIE)
        .iter()
        .filter_map(|it| it.to_str().ok())
        .flat_map(|it| it.split(';'));
    let mut ours = cookies.filter_map(|it| it.trim().strip_prefix(NAME)?.strip_prefix('='));
    ours.any(|jwt| token::verify(&dashboard.auth, Audience::Dashboard, jwt).is_some())
}

/// A page on another port of this host is the same site to a cookie, so a change must also name our origin.
pub async fn require(
    State(dashboard): State<Arc<Dashboard>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let headers = request.headers();
    if !is_logged_in(&dashboard, headers) {
        return Err(Problem::new(StatusCode::UNAUTHORIZED, text!("dashboard-login")));
    }
    if request.method() != Method::GET
        && (is_foreign(headers) || header(headers, "origin").is_none())
    {
        return Err(Problem::new(StatusCode::FORBIDDEN, text!("api-foreign")));
    }
    Ok(next.run(request).await)
}
