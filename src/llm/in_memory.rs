//! A wire API with no socket, which a test answers by hand.

use std::cell::RefCell;

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::{
    LlmError,
    api::Api,
    chat,
    transport::{Events, Transport},
    wire::{Attempt, Body, Reader},
};
use crate::model::ToolSpec;

/// A request's body, and where the chunks of its answer go. Dropping that ends the stream.
pub type Exchange = (Value, UnboundedSender<Value>);

thread_local!(static REQUESTS: RefCell<Option<UnboundedSender<Exchange>>> = RefCell::default());

/// The requests that this thread's providers with `"api": "memory"` make from now on.
pub fn requests() -> UnboundedReceiver<Exchange> {
    let (sender, requests) = unbounded_channel();
    REQUESTS.set(Some(sender));
    requests
}

struct InMemory;

inventory::submit!(&InMemory as &dyn Api);

#[async_trait]
impl Api for InMemory {
    fn name(&self) -> &'static str {
        "Memory"
    }

    fn fields(&self, attempt: &Attempt<'_>) -> Value {
        chat::body(attempt)
    }

    fn tool(&self, spec: &ToolSpec) -> Value {
        chat::Chat.tool(spec)
    }

    async fn open(&self, _: &Transport, body: Body) -> Result<Events, LlmError> {
        let (answer, mut chunks) = unbounded_channel();
        let exchange = (serde_json::to_string(&body).unwrap().parse().unwrap(), answer);
        REQUESTS.with_borrow(|it| it.as_ref().unwrap().send(exchange)).unwrap();
        Ok(stream::poll_fn(move |context| chunks.poll_recv(context)).map(Ok).boxed())
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<chat::ChatReader>::default()
    }
}
