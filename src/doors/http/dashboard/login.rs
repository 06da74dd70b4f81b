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
        auth::{ApiError, bearer, header, is_foreign},
        listener::HttpConnection,
    },
    model::text,
    policy::{
        Authenticator, LoginError,
        token::{self, Audience, Grant, Verified},
    },
};

/// Limit: the time that a login to the dashboard lasts.
const LIFETIME: Duration = Duration::from_secs(604_800);
/// The bytes of a login to the dashboard. It is the only body that is read from a stranger.
const MAX_BYTES: usize = 4 << 10;

struct PageLogin {
    authenticator: Arc<Authenticator>,
    audience: Audience,
}

type LoginState = State<Arc<PageLogin>>;
type Answer = Result<Response, ApiError>;
type SetCookie = [(HeaderName, String); 1];
type Connection = Extension<Arc<HttpConnection>>;

/// Puts routes behind the login, and adds `/login` and `/logout` beside them.
pub fn behind_login<S: Clone + Send + Sync + 'static>(
    private: Router<S>,
    authenticator: Arc<Authenticator>,
    audience: Audience,
) -> Router<S> {
    let login = Arc::new(PageLogin { authenticator, audience });
    let own = Router::new()
        .route("/login", get(by_link).post(by_token).layer(DefaultBodyLimit::max(MAX_BYTES)))
        .route("/logout", post(log_out));
    private
        .route_layer(middleware::from_fn_with_state(login.clone(), require_login))
        .merge(own.with_state(login))
}

#[derive(Deserialize)]
struct LoginCode {
    code: String,
}

impl PageLogin {
    /// What signs the cookie.
    fn auth(&self) -> AuthSettings {
        token::for_cookies(&self.authenticator.config.now().settings.auth)
    }

    fn cookie_name(&self) -> String {
        format!("mcbe_agent_{}", self.audience.name())
    }

    /// With no slash at the end.
    fn path(&self) -> &'static str {
        if matches!(self.audience, Audience::Dashboard) { "/dashboard" } else { "" }
    }

    fn cookie(&self, value: &str, lifetime: Duration, connection: &HttpConnection) -> SetCookie {
        let (name, seconds) = (self.cookie_name(), lifetime.as_secs());
        let path = Some(self.path()).filter(|it| !it.is_empty()).unwrap_or("/");
        let secure = if connection.is_encrypted { "; Secure" } else { "" };
        let scope = format!("Path={path}; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}");
        [(SET_COOKIE, format!("{name}={value}; {scope}"))]
    }

    fn new_cookie(&self, connection: &HttpConnection) -> Result<SetCookie, ApiError> {
        let jwt = token::issue(&self.auth(), self.audience, Grant::default(), LIFETIME)?;
        Ok(self.cookie(&jwt, LIFETIME, connection))
    }

    fn signed_cookie(&self, headers: &HeaderMap) -> Option<Verified> {
        let lines = headers.get_all(COOKIE).iter().filter_map(|it| it.to_str().ok());
        let cookies = lines.flat_map(|it| it.split(';'));
        let mut ours =
            cookies.filter_map(|it| it.trim().strip_prefix(&self.cookie_name())?.strip_prefix('='));
        ours.find_map(|jwt| token::verify(&self.auth(), self.audience, jwt))
    }
}

fn refused(refusal: LoginError) -> ApiError {
    match refusal {
        LoginError::Wrong => ApiError::new(StatusCode::UNAUTHORIZED, text!("dashboard-login")),
        other => other.into(),
    }
}

/// A used link leads to the page too, which asks for the token.
async fn by_link(login: LoginState, connection: Connection, given: Query<LoginCode>) -> Answer {
    let Authenticator { config, store, .. } = &*login.authenticator;
    let id = token::link_id(&config.now().settings.auth, login.audience, &given.code);
    // A stranger's code must cost no write.
    let is_fresh = store.database.credential(&id).await.map_err(LoginError::from)?.is_some()
        && store.database.take_credential(&id).await?.is_some_and(|it| it.is_in_force());
    let cookie = is_fresh.then(|| login.new_cookie(&connection)).transpose()?;
    Ok((cookie, Redirect::to(&format!("{}/", login.path()))).into_response())
}

async fn by_token(login: LoginState, connection: Connection, given: Json<LoginCode>) -> Answer {
    let token = given.code.trim();
    login.authenticator.admit_operator(connection.peer, token).await.map_err(refused)?;
    Ok((login.new_cookie(&connection)?, Json(())).into_response())
}

/// It also ends every copy of the cookie.
async fn log_out(login: LoginState, connection: Connection, headers: HeaderMap) -> Answer {
    if let Some(cookie) = login.signed_cookie(&headers) {
        login.authenticator.store.revoke(cookie.credential(login.audience));
        login.authenticator.store.confirm().await?;
    }
    Ok((login.cookie("", Duration::ZERO, &connection), Json(())).into_response())
}

async fn require_login(
    login: LoginState,
    connection: Connection,
    request: Request,
    next: Next,
) -> Answer {
    let (headers, authenticator) = (request.headers(), &login.authenticator);
    match (login.signed_cookie(headers), bearer(headers), login.audience) {
        (Some(cookie), ..) => authenticator.require_unrevoked(Some(&cookie.id)).await,
        // Programs read the traces too.
        (None, Some(token), Audience::Traces) => {
            authenticator.admit_operator(connection.peer, token).await
        }
        _ => Err(LoginError::Wrong),
    }
    .map_err(refused)?;
    // A page on another port of this host is the same site to a cookie, so a change must also name our origin.
    if ![Method::GET, Method::HEAD].contains(request.method())
        && (is_foreign(headers) || header(headers, "origin").is_none())
    {
        return Err(ApiError::new(StatusCode::FORBIDDEN, text!("api-foreign")));
    }
    connection.admit();
    Ok(next.run(request).await)
}
