//! Keeps secrets out of every answer in JSON, whole or streamed.

use std::borrow::Cow;

use axum::{
    body::{Body, Bytes, HttpBody, to_bytes},
    http::header::CONTENT_LENGTH,
    response::Response,
};
use futures_util::TryStreamExt;

use super::auth::header;
use crate::config::Redactor;

/// The mark on an answer that is meant to show a secret.
#[derive(Clone)]
pub struct ShowsSecret;

pub async fn masked(response: Response, redactor: &Redactor) -> Response {
    let kind = header(response.headers(), "content-type").unwrap_or_default();
    let is_json = ["application/json", "text/event-stream"].iter().any(|it| kind.starts_with(it));
    if !is_json || response.extensions().get::<ShowsSecret>().is_some() {
        return response;
    }
    let ((mut parts, body), redactor) = (response.into_parts(), redactor.clone());
    let mask = move |bytes: Bytes| match str::from_utf8(&bytes).map(|it| redactor.redact_json(it)) {
        Ok(Cow::Owned(masked)) => masked.into(),
        _ => bytes,
    };
    parts.headers.remove(CONTENT_LENGTH);
    let body = match body.size_hint().exact() {
        Some(_) => mask(to_bytes(body, usize::MAX).await.unwrap_or_default()).into(),
        None => Body::from_stream(body.into_data_stream().map_ok(mask)),
    };
    Response::from_parts(parts, body)
}
