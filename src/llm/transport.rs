//! Sends a request once and gives its answer as a stream of JSON events.

use std::{io, time::Duration};

use async_openai::{
    error::OpenAIError, middleware::HttpRequestFactory, types::stream::StreamResponse,
};
use eventsource_stream::Eventsource;
use futures_util::{
    StreamExt, TryStreamExt, future,
    stream::{self, BoxStream},
};
use hyper::body::Bytes;
use reqwest::{
    Client, Method, RequestBuilder, Response,
    header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue},
};
use secrecy::SecretString;
use serde_json::Value;
use tokio_util::{
    codec::{FramedRead, LinesCodec},
    io::StreamReader,
};

use super::{ErrorKind, LlmError, api, wire::Body};
use crate::{config::Endpoint, model::Result, net};

/// The bytes of one event of a model's stream, or of a JSON body.
const MAX_EVENT_BYTES: usize = 2 << 20;
/// The bytes of a provider's error that are read.
const MAX_ERROR_BYTES: usize = 16 << 10;
/// The wait for a provider's list of models.
const LIST_WAIT: Duration = Duration::from_secs(10);

/// The events of one streamed reply.
pub type Events = BoxStream<'static, Result<Value, LlmError>>;

/// The HTTP client of one provider.
pub struct Transport {
    http: Client,
    address: ClientConfig,
    pub openai: async_openai::Client<ClientConfig>,
}

/// The address and headers for `async_openai`. Its own config would send `OPENAI_API_KEY` anywhere.
#[derive(Clone)]
pub struct ClientConfig {
    base_url: String,
    headers: HeaderMap,
    unused_key: SecretString,
}

impl async_openai::config::Config for ClientConfig {
    fn headers(&self) -> HeaderMap {
        self.headers.clone()
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base_url)
    }

    fn query(&self) -> Vec<(&str, &str)> {
        Vec::new()
    }

    fn api_base(&self) -> &str {
        &self.base_url
    }

    fn api_key(&self) -> &SecretString {
        &self.unused_key
    }
}

impl Transport {
    pub fn new(endpoint: &Endpoint) -> Result<Self> {
        let (api, http) = (api::of(endpoint)?, net::client_for(&endpoint.base_url)?);
        let address = ClientConfig {
            base_url: endpoint.base_url.clone(),
            headers: api.headers(endpoint).into_iter().filter_map(secret_header).collect(),
            unused_key: "".into(),
        };
        // The library's own service retries by itself and drops the headers of an error.
        let sender = http.clone();
        let send_once = tower::service_fn(move |factory: HttpRequestFactory| {
            let sender = sender.clone();
            async move {
                let sent = sender.execute(factory.build().await?).await;
                event_response(sent).await.map_err(|error| OpenAIError::Boxed(error.into()))
            }
        });
        let openai =
            async_openai::Client::build(http.clone(), address.clone()).with_http_service(send_once);
        Ok(Self { http, address, openai })
    }

    /// `path` follows the provider's address.
    pub async fn post(&self, path: &str, body: Body) -> Result<Events, LlmError> {
        let url = format!("{}{path}", self.address.base_url);
        let sent = self.request(Method::POST, &url).json(&body).send().await;
        let events = event_response(sent).await?.bytes_stream().eventsource();
        Ok(events.filter_map(|event| future::ready(json_event(event.map(|it| it.data)))).boxed())
    }

    /// For an answer that is one JSON text a line.
    pub async fn post_for_lines(&self, url: &str, body: Body) -> Result<Events, LlmError> {
        let response = successful(self.request(Method::POST, url).json(&body).send().await).await?;
        let bytes = StreamReader::new(response.bytes_stream().map_err(io::Error::other));
        let lines = FramedRead::new(bytes, LinesCodec::new_with_max_length(MAX_EVENT_BYTES));
        Ok(lines.filter_map(|line| future::ready(json_event(line))).boxed())
    }

    pub async fn get_json(&self, url: &str) -> Result<Value, LlmError> {
        json_answer(self.request(Method::GET, url)).await
    }

    pub async fn post_json(&self, url: &str, body: &Value) -> Result<Value, LlmError> {
        json_answer(self.request(Method::POST, url).json(body)).await
    }

    pub fn base_url(&self) -> &str {
        &self.address.base_url
    }

    fn request(&self, method: Method, url: &str) -> RequestBuilder {
        self.http.request(method, url).headers(self.address.headers.clone())
    }
}

async fn json_answer(request: RequestBuilder) -> Result<Value, LlmError> {
    let response = successful(request.timeout(LIST_WAIT).send().await).await?;
    let body = net::body_up_to(MAX_EVENT_BYTES, response).await.map_err(unreachable)?;
    Ok(serde_json::from_slice(&body).unwrap_or_default())
}

fn json_event(data: Result<String, impl ToString>) -> Option<Result<Value, LlmError>> {
    match data {
        Ok(data) => serde_json::from_str(&data).map_or_else(|_| not_json(&data), |it| Some(Ok(it))),
        Err(error) => Some(Err(cut(error))),
    }
}

fn secret_header((name, value): (&str, String)) -> Option<(HeaderName, HeaderValue)> {
    let mut value = HeaderValue::try_from(value).ok()?;
    value.set_sensitive(true);
    Some((name.parse().ok()?, value))
}

/// The events of a stream that [`Transport::openai`] has opened.
pub fn library_events(
    opened: Result<StreamResponse<Value>, OpenAIError>,
) -> Result<Events, LlmError> {
    let events = opened.map_err(from_library)?.filter_map(|event| {
        future::ready(match event {
            Err(OpenAIError::JSONDeserialize(_, data)) => not_json(&data),
            other => Some(other.map_err(from_library)),
        })
    });
    Ok(events.boxed())
}

/// A damaged event may have held part of the reply; anything else is some server's keep-alive.
fn not_json(data: &str) -> Option<Result<Value, LlmError>> {
    data.starts_with('{').then(|| Err(cut("an event is not JSON")))
}

fn from_library(error: OpenAIError) -> LlmError {
    match error {
        OpenAIError::Boxed(boxed) => boxed.downcast().map_or_else(cut, |ours| *ours),
        other => cut(other),
    }
}

fn cut(detail: impl ToString) -> LlmError {
    LlmError::new(ErrorKind::Cut, detail)
}

fn unreachable(error: reqwest::Error) -> LlmError {
    LlmError::new(ErrorKind::Unreachable, net::root_cause(&error))
}

async fn successful(sent: reqwest::Result<Response>) -> Result<Response, LlmError> {
    let response = sent.map_err(unreachable)?;
    if response.status().is_success() {
        return Ok(response);
    }
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let body = net::body_up_to(MAX_ERROR_BYTES, response).await.unwrap_or_default();
    Err(LlmError::from_response(status, &headers, &String::from_utf8_lossy(&body)))
}

/// A response whose body is a bounded event stream. A plain JSON body becomes one event.
async fn event_response(sent: reqwest::Result<Response>) -> Result<Response, LlmError> {
    let response = successful(sent).await?;
    let content_type =
        response.headers().get(CONTENT_TYPE).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let body = if content_type.starts_with("text/html") {
        return Err(LlmError::new(ErrorKind::NotFound, "the address serves a web page"));
    } else if content_type.starts_with("application/json") {
        let whole = net::body_up_to(MAX_EVENT_BYTES, response).await.map_err(unreachable)?;
        let message: Value = serde_json::from_slice(&whole).map_err(cut)?;
        format!("data: {message}\n\n").into()
    } else {
        // The parser panics on a byte order mark at the very start, and drops an unfinished last event.
        let fixed = |bytes| stream::iter([Ok(Bytes::from_static(bytes))]);
        let body = EventBody { response: Some(response), event_bytes: 0, ended: false };
        let chunks = stream::try_unfold(body, EventBody::next);
        reqwest::Body::wrap_stream(fixed(b":\n").chain(chunks).chain(fixed(b"\n\n")))
    };
    Ok(hyper::Response::new(body).into())
}

struct EventBody {
    response: Option<Response>,
    /// Since the last blank line.
    event_bytes: usize,
    ended: bool,
}

impl EventBody {
    async fn next(mut self) -> io::Result<Option<(Bytes, Self)>> {
        let Some(response) = &mut self.response else { return Ok(None) };
        let Some(chunk) = response.chunk().await.map_err(io::Error::other)? else {
            return Ok(None);
        };
        let ends_event =
            chunk.len() < 3 || chunk.windows(2).any(|pair| matches!(pair, b"\n\n" | b"\n\r"));
        self.event_bytes = if ends_event { 0 } else { self.event_bytes + chunk.len() };
        if self.event_bytes > MAX_EVENT_BYTES {
            return Err(io::Error::other("an event is too large"));
        }
        self.ended = chunk.trim_ascii_end().ends_with(b"[DONE]");
        Ok(Some((chunk, self)))
    }
}

impl Drop for EventBody {
    /// The library stops reading at `[DONE]`. Reading on to the end keeps the connection for reuse.
    fn drop(&mut self) {
        if let (true, Some(mut response), Ok(runtime)) =
            (self.ended, self.response.take(), tokio::runtime::Handle::try_current())
        {
            runtime.spawn(async move {
                tokio::time::timeout(Duration::from_secs(1), response.chunk()).await.is_ok()
            });
        }
    }
}
