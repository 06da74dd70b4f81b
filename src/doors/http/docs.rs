//! `/openapi.json`, and Swagger UI at `/docs`. Both are embedded, and need no token.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::Path,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use serde_json::{Value, json};

use super::Apps;
use crate::model::{GAME_APP, text};

const SESSIONS: &str = "/apps/{app}/users/{user}/sessions";
const SESSION: &str = "/apps/{app}/users/{user}/sessions/{id}";

pub fn routes() -> Router<Arc<Apps>> {
    Router::new()
        .route("/openapi.json", get(async || Json(openapi())))
        .route("/docs", get(async || axum::response::Redirect::to("/docs/index.html")))
        .route("/docs/", get(async || file("")))
        .route("/docs/{name}", get(async |Path(name): Path<String>| file(&name)))
}

fn file(name: &str) -> Response {
    // By default the page sends the description to a validator elsewhere.
    let config = utoipa_swagger_ui::Config::from("/openapi.json").validator_url("none");
    match utoipa_swagger_ui::serve(name, config.into()) {
        Ok(Some(file)) => ([(header::CONTENT_TYPE, file.content_type)], file.bytes).into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

fn openapi() -> Value {
    let message = json!({"role": "user", "parts": [{"text": "What is a creeper?"}]});
    let run = json!({"appName": GAME_APP, "userId": "me", "sessionId": "s1", "newMessage": message, "streaming": false, "stateDelta": {}});
    let operations = [
        ("get", "/health", text!("route-health"), Value::Null),
        ("get", "/version", text!("route-version"), Value::Null),
        ("get", "/list-apps", text!("route-apps"), Value::Null),
        ("post", "/run", text!("route-run"), run.clone()),
        ("post", "/run_sse", text!("route-run-sse"), run),
        ("get", SESSIONS, text!("route-list"), Value::Null),
        ("post", SESSIONS, text!("route-create"), json!({"sessionId": "s1", "state": {}})),
        ("get", SESSION, text!("route-read"), Value::Null),
        ("post", SESSION, text!("route-create-named"), json!({"world": true})),
        ("patch", SESSION, text!("route-change"), json!({"stateDelta": {"world": true}})),
        ("delete", SESSION, text!("route-delete"), Value::Null),
        (
            "patch",
            "/apps/{app}/users/{user}/memory",
            text!("route-memory"),
            json!({"sessionId": "s1"}),
        ),
    ];
    let mut paths = json!({});
    for (method, path, summary, example) in operations {
        let parameter = |&(name, example): &(&str, &str)| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}, "example": example});
        let parameters: Value = [("app", GAME_APP), ("user", "me"), ("id", "s1")]
            .iter()
            .filter(|(name, _)| path.contains(&format!("{{{name}}}")))
            .map(parameter)
            .collect();
        let kind = if path == "/run_sse" { "text/event-stream" } else { "application/json" };
        let operation = &mut paths[path][method];
        *operation = json!({"summary": summary.to_string(), "parameters": parameters, "responses": {"200": {"description": "OK", "content": {kind: {}}}}});
        if !example.is_null() {
            operation["requestBody"] = json!({"content": {"application/json": {"schema": {"type": "object"}, "example": example}}});
        }
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "mcbe-agent", "version": env!("CARGO_PKG_VERSION")},
        "components": {"securitySchemes": {"API_TOKEN": {"type": "http", "scheme": "bearer"}}},
        "security": [{"API_TOKEN": []}],
        "paths": paths,
    })
}
