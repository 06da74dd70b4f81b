//! Keeps secrets out of a request, wherever its text came from. A `ToolSet` has none.

use std::borrow::Cow;

use super::Request;
use crate::{
    config::Redactor,
    model::{Message, Reply, ToolResult},
};

/// A copy of a request that had something to hide.
pub(super) struct MaskedRequest {
    pub system: String,
    pub messages: Vec<Message>,
}

impl MaskedRequest {
    pub fn of(request: &Request<'_>, redactor: &Redactor) -> Option<Self> {
        let in_message = |message: &&Message| match message {
            Message::User { text } | Message::Tool(ToolResult { text, .. }) => {
                redactor.may_find(text)
            }
            Message::Assistant(reply) => {
                redactor.may_find(&reply.text)
                    || reply.calls.iter().any(|it| redactor.may_find(&it.arguments))
            }
        };
        let has_any = redactor.may_find(request.system) || request.messages.iter().any(in_message);
        has_any.then(|| Self {
            system: redactor.redact(request.system).into_owned(),
            messages: request.messages.iter().map(|&it| masked(it.clone(), redactor)).collect(),
        })
    }
}

fn masked(mut message: Message, redactor: &Redactor) -> Message {
    match &mut message {
        Message::User { text } | Message::Tool(ToolResult { text, .. }) => {
            redactor.redact_in_place(text)
        }
        Message::Assistant(reply) => mask_reply(reply, redactor),
    }
    message
}

pub fn mask_reply(reply: &mut Reply, redactor: &Redactor) {
    redactor.redact_in_place(&mut reply.text);
    for call in &mut reply.calls {
        if let Cow::Owned(arguments) = redactor.redact_json(&call.arguments) {
            call.arguments = arguments;
        }
    }
}
