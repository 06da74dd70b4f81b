//! A page's login: a link that works once, or the API's token, for a JWT in a cookie.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension, Json, Router,
    extract::{DefaultBodyLimit, Query, Request, State},
    http::{
        HeaderMap, HeaderName, Method, StatusCode,
        header::{COOKIE, SET_COOKIE},
    },
    middleware::{self, Next},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use serde::Deserialize;

use crate::{
    config::AuthSettings,
    doors::http::{
        auth::{Problem, bearer, header, is_foreign},
        listener::Visit,
    },
    model::failure,
    policy::{
        Authenticator, LoginError,
        token::{self, Audience, Grant, Verified},
    },
};

const LIFETIME: Duration = Duration::from_secs(7 * 86_400);
/// No other body is read from a stranger, and there may be one on every connection.
const MAX_BYTES: usize = 4 << 10;

struct Login {
    authenticator: Arc<Authenticator>,
    audience: Audience,
    /// What signs the cookie.
    auth: AuthSettings,
}

type Shared = State<Arc<Login>>;
type Visitor = Extension<Arc<Visit>>;

/// Puts routes behind the login, and adds `/login` and `/logout` beside them.
pub fn behind_login<S>(
    private: Router<S>,
    authenticator: Arc<Authenticator>,
    audience: Audience,
) -> Router<S>
where
    S: Clone + Send + Sync + 'static,
{
    let login = Arc::new(Login {
        auth: token::for_cookies(&authenticator.config.settings.auth),
        authenticator,
        audience,
    });
    let own = Router::new()
        .route("/login", get(by_link).post(by_token).layer(DefaultBodyLimit::max(MAX_BYTES)))
        .route("/logout", post(log_out));
    private
        .route_layer(middleware::from_fn_with_state(login.clone(), require))
        .merge(own.with_state(login))
}

#[derive(Deserialize)]
struct Proof {
    code: String,
}

impl Login {
    fn cookie_name(&self) -> String {
        format!("mcbe_agent_{}", self.audience.name())
    }

    /// With no slash at the end.
    fn path(&self) -> &'static str {
        if matches!(self.audience, Audience::Dashboard) { "/dashboard" } else { "" }
    }

    fn cookie(&self, value: &str, lifetime: Duration, visit: &Visit) -> [(HeaderName, String); 1] {
        let (name, seconds) = (self.cookie_name(), lifetime.as_secs());
        let path = Some(self.path()).filter(|it| !it.is_empty()).unwrap_or("/");
        let secure = if visit.is_encrypted { "; Secure" } else { "" };
        [(
            SET_COOKIE,
            format!(
                "{name}={value}; Path={path}; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}"
            ),
        )]
    }

    fn new_cookie(&self, visit: &Visit) -> Result<[(HeaderName, String); 1], Problem> {
        Ok(self.cookie(
            &token::issue(&self.auth, self.audience, Grant::default(), LIFETIME)?,
            LIFETIME,
            visit,
        ))
    }

    fn signed_cookie(&self, headers: &HeaderMap) -> Option<Verified> {
        let cookies = headers
            .get_all(COOKIE)
            .iter()
            .filter_map(|it| it.to_str().ok())
            .flat_map(|it| it.split(';'));
        let mut ours =
            cookies.filter_map(|it| it.trim().strip_prefix(&self.cookie_name())?.strip_prefix('='));
        ours.find_map(|jwt| token::verify(&self.auth, self.audience, jwt))
    }
}

fn refused(refusal: LoginError) -> Problem {
    match refusal {
        LoginError::Wrong => {
            Problem::new(StatusCode::UNAUTHORIZED, failure!(Forbidden, "dashboard-login"))
        }
        other => other.into(),
    }
}

/// A used link leads to the page too, which asks for the token.
async fn by_link(
    State(login): Shared,
    Extension(visit): Visitor,
    Query(proof): Query<Proof>,
) -> Result<Response, Problem> {
    let Authenticator { config, store, .. } = &*login.authenticator;
    let id = token::link_id(&config.settings.auth, login.audience, &proof.code);
    // A stranger's code must cost no write.
    let is_fresh = store.database.credential(&id).await.map_err(LoginError::from)?.is_some()
        && store.database.take_credential(&id).await?.is_some_and(|it| it.is_in_force());
    let cookie = is_fresh.then(|| login.new_cookie(&visit)).transpose()?;
    Ok((cookie, Redirect::to(&format!("{}/", login.path()))).into_response())
}

async fn by_token(
    State(login): Shared,
    Extension(visit): Visitor,
    Json(proof): Json<Proof>,
) -> Result<Response, Problem> {
    login.authenticator.admit_operator(visit.peer, proof.code.trim()).await.map_err(refused)?;
    Ok((login.new_cookie(&visit)?, Json(())).into_response())
}

/// It also ends every copy of the cookie.
async fn log_out(
    State(login): Shared,
    Extension(visit): Visitor,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    if let Some(cookie) = login.signed_cookie(&headers) {
        login.authenticator.store.revoke(cookie.credential(login.audience));
        login.authenticator.store.confirm().await?;
    }
    Ok((login.cookie("", Duration::ZERO, &visit), Json(())).into_response())
}

async fn require(
    State(login): Shared,
    Extension(visit): Visitor,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let (headers, authenticator) = (request.headers(), &login.authenticator);
    match (login.signed_cookie(headers), bearer(headers), login.audience) {
        (Some(cookie), ..) => authenticator.require_unrevoked(Some(&cookie.id)).await,
        // Programs read the traces too.
        (None, Some(token), Audience::Traces) => {
            authenticator.admit_operator(visit.peer, token).await
        }
        _ => Err(LoginError::Wrong),
    }
    .map_err(refused)?;
    // A page on another port of this host is the same site to a cookie, so a change must also name our origin.
    if ![Method::GET, Method::HEAD].contains(request.method())
        && (is_foreign(headers) || header(headers, "origin").is_none())
    {
        return Err(Problem::new(StatusCode::FORBIDDEN, failure!(Forbidden, "api-foreign")));
    }
    visit.admit();
    Ok(next.run(request).await)
}
