//! The running daemon, as `chat` and `mcp serve` reach it over HTTP.

use std::time::Duration;

use eventsource_stream::Eventsource;
use futures_util::{
    StreamExt,
    future::ready,
    stream::{self, BoxStream},
};
use reqwest::{Client, Method, RequestBuilder, Url, header::CONTENT_TYPE};
use serde_json::Value;

use super::{bds::LastRun, startup::local_url};
use crate::{
    config::{Config, Secret, wrong_setting},
    model::{Failure, Result, clip, failure, text},
    net,
};

/// A client of the running server.
#[derive(Clone)]
pub struct Daemon {
    url: Url,
    client: Client,
    token: Option<Secret>,
}

impl Daemon {
    pub fn of(config: &Config) -> Result<Self> {
        let (url, token) =
            (config.settings.apps.url.clone(), config.settings.auth.api_token.clone());
        Self::at(&url.unwrap_or_else(|| local_url(config)), token)
    }

    /// As `of`, but the agent beside a dedicated server comes first, whose port a flag may have set.
    pub async fn of_last_run(config: &Config) -> Result<Self> {
        let url = LastRun::read(config).and_then(|it| it.url);
        match url.and_then(|it| Self::at(&it, config.settings.auth.api_token.clone()).ok()) {
            Some(beside_server) if beside_server.is_running().await => Ok(beside_server),
            _ => Self::of(config),
        }
    }

    pub fn at(url: &str, token: Option<Secret>) -> Result<Self> {
        let wrong = || wrong_setting("apps.url", text!("expected-url"));
        let parsed = Url::parse(url).ok().filter(|it| !it.cannot_be_a_base()).ok_or_else(wrong)?;
        Ok(Self { url: parsed, client: net::client_for(url)?, token })
    }

    /// Whether the answer at `/health` is that of an agent that takes requests.
    pub async fn is_running(&self) -> bool {
        let request = self.client.get(self.address(&["health"])).timeout(Duration::from_secs(3));
        let Ok(response) = request.send().await else { return false };
        let health: Value = response.json().await.unwrap_or_default();
        (health["status"] == "ok" || health["status"] == "not-saving")
            && health["version"].is_string()
    }

    /// Whether it runs and takes our token. Some other program on the port is not sent the token.
    pub async fn check(&self) -> Result<()> {
        if !self.is_running().await {
            return Err(self.absent());
        }
        self.send(self.request(Method::GET, &["version"])).await.map(drop)
    }

    fn address(&self, path: &[&str]) -> Url {
        let mut url = self.url.clone();
        let _ =
            url.path_segments_mut().map(|mut segments| _ = segments.pop_if_empty().extend(path));
        url
    }

    pub fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let request = self.client.request(method, self.address(path));
        self.token.iter().fold(request, |request, token| request.bearer_auth(token.expose()))
    }

    /// The frames of an event stream, or else the one JSON answer.
    pub async fn send(&self, request: RequestBuilder) -> Result<BoxStream<'static, Value>> {
        let response = request.send().await.map_err(|_| self.absent())?;
        if response.headers().get(CONTENT_TYPE).is_some_and(|it| it == "text/event-stream") {
            let events = response.bytes_stream().eventsource().take_while(|it| ready(it.is_ok()));
            let frames = events.map(|it| serde_json::from_str(&it.ok()?.data).ok());
            return Ok(frames.filter_map(ready).boxed());
        }
        let (status, body) = (response.status(), response.text().await.map_err(|_| self.absent())?);
        let answer: Value = serde_json::from_str(&body).unwrap_or_default();
        if !status.is_success() {
            let detail = clip(answer["detail"].as_str().unwrap_or(&body), 300);
            return Err(failure!(Reported, "verbatim", words = detail));
        }
        Ok(stream::iter([answer]).boxed())
    }

    fn absent(&self) -> Failure {
        failure!(NotFound, "daemon-absent", url = self.url.origin().ascii_serialization())
    }
}
