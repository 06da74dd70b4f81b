//! The transport of MCP 2024-11-05, which the SDK has dropped: events down, and a POST for each message up.

use std::{future::ready, pin::Pin};

use eventsource_stream::Eventsource;
use futures_util::{Sink, StreamExt, sink, stream::BoxStream};
use reqwest::header::{ACCEPT, HeaderMap};
use rmcp::{
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::sink_stream::SinkStreamTransport,
};

use crate::{
    model::{Text, text},
    net,
};

const MAX_EVENT_BYTES: usize = 8 << 20;

type Up = Pin<Box<dyn Sink<ClientJsonRpcMessage, Error = reqwest::Error> + Send>>;
type Down = BoxStream<'static, ServerJsonRpcMessage>;

pub async fn connect(url: &str, headers: HeaderMap) -> Result<SinkStreamTransport<Up, Down>, Text> {
    let failed =
        |error: reqwest::Error| text!("verbatim", words = net::root_cause(&error.without_url()));
    let client = net::client_for(url)?;
    let request = client.get(url).headers(headers.clone()).header(ACCEPT, "text/event-stream");
    let response =
        request.send().await.and_then(reqwest::Response::error_for_status).map_err(failed)?;
    let home = response.url().clone();

    // The parser has no limit of its own.
    let mut line_bytes = 0;
    let bytes = response.bytes_stream().take_while(move |chunk| {
        let chunk = chunk.as_deref().unwrap_or_default();
        line_bytes = if chunk.contains(&b'\n') { 0 } else { line_bytes + chunk.len() };
        ready(line_bytes < MAX_EVENT_BYTES)
    });
    let mut events = bytes
        .eventsource()
        .take_while(|it| ready(it.is_ok()))
        .filter_map(|it| ready(it.ok()))
        .boxed();
    let named = events.next().await.filter(|it| it.event == "endpoint");
    // Our headers must not be sent to another site.
    let endpoint = named
        .and_then(|it| home.join(it.data.trim()).ok())
        .filter(|it| it.origin() == home.origin());
    let endpoint = endpoint.ok_or_else(|| text!("mcp-no-endpoint"))?;

    let up = sink::unfold((), move |(), message: ClientJsonRpcMessage| {
        let post = client.post(endpoint.clone()).headers(headers.clone()).json(&message);
        async { post.send().await?.error_for_status().map(drop) }
    });
    let down = events.filter_map(|it| ready(serde_json::from_str(&it.data).ok()));
    Ok(SinkStreamTransport::new(Box::pin(up), down.boxed()))
}
