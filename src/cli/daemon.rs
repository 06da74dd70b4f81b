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

use super::startup::local_name;
use crate::{
    config::{Config, Secret},
    model::{Failure, Result, clip, failure, text},
    net,
};

/// Whether an answer at `/health` is that of an agent that takes requests.
pub fn is_ours(health: &Value) -> bool {
    (health["status"] == "ok" || health["status"] == "not-saving") && health["version"].is_string()
}

#[derive(Clone)]
pub struct Daemon {
    url: Url,
    client: Client,
    token: Option<Secret>,
}

impl Daemon {
    pub fn of(config: &Config) -> Result<Self> {
        let (settings, server) = (&config.settings, &config.settings.server);
        let own = format!("http://{}:{}", local_name(&server.host), server.port);
        Self::at(settings.apps.url.as_ref().unwrap_or(&own), settings.auth.api_token.clone())
    }

    pub fn at(url: &str, token: Option<Secret>) -> Result<Self> {
        let wrong = || {
            failure!(Setup, "config-wrong-value", path = "apps.url")
                .with("expected", text!("expected-url"))
        };
        Ok(Self {
            url: Url::parse(url).ok().filter(|it| !it.cannot_be_a_base()).ok_or_else(wrong)?,
            client: net::client_for(url)?,
            token,
        })
    }

    /// Whether it runs and takes our token. Some other program on the port is not sent the token.
    pub async fn check(&self) -> Result<()> {
        let health = self.client.get(self.address(&["health"])).timeout(Duration::from_secs(3));
        let response = health.send().await.map_err(|_| self.absent())?;
        if !response.json().await.is_ok_and(|it| is_ours(&it)) {
            return Err(self.absent());
        }
        self.send(self.request(Method::GET, self.address(&["version"]))).await.map(drop)
    }

    pub fn address(&self, path: &[&str]) -> Url {
        let mut url = self.url.clone();
        let _ =
            url.path_segments_mut().map(|mut segments| _ = segments.pop_if_empty().extend(path));
        url
    }

    pub fn request(&self, method: Method, url: Url) -> RequestBuilder {
        self.token.iter().fold(self.client.request(method, url), |request, token| {
            request.bearer_auth(token.expose())
        })
    }

    /// The frames of an event stream, or else the one JSON answer.
    pub async fn send(&self, request: RequestBuilder) -> Result<BoxStream<'static, Value>> {
        let response = request.send().await.map_err(|_| self.absent())?;
        if response.headers().get(CONTENT_TYPE).is_some_and(|it| it == "text/event-stream") {
            let events = response.bytes_stream().eventsource().take_while(|it| ready(it.is_ok()));
            return Ok(events
                .filter_map(|it| ready(it.ok().and_then(|it| serde_json::from_str(&it.data).ok())))
                .boxed());
        }
        let (status, body) = (response.status(), response.text().await.map_err(|_| self.absent())?);
        let answer: Value = serde_json::from_str(&body).unwrap_or_default();
        if status.is_success() {
            Ok(stream::iter([answer]).boxed())
        } else {
            Err(failure!(
                Reported,
                "verbatim",
                words = clip(answer["detail"].as_str().unwrap_or(&body), 300)
            ))
        }
    }

    fn absent(&self) -> Failure {
        failure!(NotFound, "daemon-absent", url = self.url.origin().ascii_serialization())
    }
}
