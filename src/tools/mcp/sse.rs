//! The transport of MCP 2024-11-05, which the SDK has dropped: events down, and a POST for each message up.

use std::{
    future::ready,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use eventsource_stream::{Event, EventStreamError, Eventsource};
use futures_util::{Sink, StreamExt, TryStreamExt, sink, stream::BoxStream};
use reqwest::{
    Response,
    header::{ACCEPT, HeaderMap},
};
use rmcp::{
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::sink_stream::SinkStreamTransport,
};

use super::MAX_MESSAGE_BYTES;
use crate::{
    model::{Result, clip, failure},
    net::{self, request_failed},
};

type Up = Pin<Box<dyn Sink<ClientJsonRpcMessage, Error = reqwest::Error> + Send>>;
type Down = BoxStream<'static, ServerJsonRpcMessage>;

pub async fn connect(url: &str, headers: HeaderMap) -> Result<SinkStreamTransport<Up, Down>> {
    let client = net::client_for(url)?;
    let request = client.get(url).headers(headers.clone()).header(ACCEPT, "text/event-stream");
    let response =
        request.send().await.and_then(Response::error_for_status).map_err(request_failed)?;
    let home = response.url().clone();

    let mut events = events(response);
    let named = events.next().await.transpose()?.filter(|it| it.event == "endpoint");
    // Our headers must not be sent to another site.
    let endpoint = named.and_then(|it| home.join(it.data.trim()).ok());
    let endpoint = endpoint.filter(|it| it.origin() == home.origin());
    let endpoint = endpoint.ok_or_else(|| failure!(Setup, "mcp-no-endpoint"))?;

    let up = sink::unfold((), move |(), message: ClientJsonRpcMessage| {
        let post = client.post(endpoint.clone()).headers(headers.clone()).json(&message);
        async { post.send().await?.error_for_status().map(drop) }
    });
    let down = events
        .inspect_err(|reason| tracing::warn!(%reason, "an MCP server's stream is closed"))
        .take_while(|it| ready(it.is_ok()))
        .filter_map(|it| ready(it.ok().and_then(|it| serde_json::from_str(&it.data).ok())));
    Ok(SinkStreamTransport::new(Box::pin(up), down.boxed()))
}

/// The parser has no limit of its own, so the bytes since its last event are counted.
fn events(response: Response) -> BoxStream<'static, Result<Event>> {
    let unparsed = Arc::new(AtomicUsize::new(0));
    let counted = unparsed.clone();
    let bytes = response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(request_failed)?;
        match counted.fetch_add(chunk.len(), Ordering::Relaxed) > MAX_MESSAGE_BYTES {
            true => Err(failure!(Invalid, "body-too-large", most = MAX_MESSAGE_BYTES >> 20)),
            false => Ok(chunk),
        }
    });
    let explain = |error| match error {
        EventStreamError::Transport(reason) => reason,
        other => failure!(Unavailable, "verbatim", words = clip(&other.to_string(), 200)),
    };
    let events = bytes.eventsource().inspect(move |_| unparsed.store(0, Ordering::Relaxed));
    events.map_err(explain).boxed()
}
