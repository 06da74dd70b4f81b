//! `/openapi.json`, and Swagger UI at `/docs`. Both are embedded, and need no token.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use serde_json::{Value, json};

use super::{Apps, documented_routes};
use crate::model::Text;

pub fn routes() -> Router<Arc<Apps>> {
    Router::new()
        .route("/openapi.json", get(openapi))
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

/// The document is made anew for each request, so an idle server holds none.
/// A route's `summary` is a locale key, and a route that lists no `responses` answers with JSON.
async fn openapi(apps: State<Arc<Apps>>) -> Json<Value> {
    let mut document = json!(documented_routes(&apps.backend).into_openapi());
    document["info"] = json!({"title": "mcbe-agent", "version": env!("CARGO_PKG_VERSION")});
    document["components"]["securitySchemes"]["API_TOKEN"] =
        json!({"type": "http", "scheme": "bearer"});
    document["security"] = json!([{"API_TOKEN": []}]);
    let paths = document["paths"].as_object_mut().into_iter().flat_map(|it| it.values_mut());
    for operation in paths.filter_map(Value::as_object_mut).flat_map(|it| it.values_mut()) {
        let key = operation["summary"].as_str().unwrap_or_default().to_owned().into();
        operation["summary"] = Text { key, arguments: Default::default() }.to_string().into();
        if operation["responses"] == json!({}) {
            operation["responses"]["200"] =
                json!({"description": "OK", "content": {"application/json": {}}});
        }
    }
    Json(document)
}
