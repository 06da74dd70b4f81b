//! The requests that wait, for the operator: at `/approvals`, and in the dashboard.

use std::sync::Arc;

use axum::{Json, Router, extract::State, routing::get};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Apps,
    auth::{ApiError, Caller},
};
use crate::{
    doors::Backend,
    locale::operator_language,
    model::{Approval, ConnectionId, Decision, Language, Result},
};

/// The operator's yes or no to one request for approval.
#[derive(Deserialize)]
pub struct ApprovalAnswer {
    pub connection: ConnectionId,
    pub id: String,
    pub approve: bool,
}

impl ApprovalAnswer {
    pub fn apply(&self, backend: &Backend) -> Result<()> {
        let decision = if self.approve { Decision::Approved } else { Decision::Denied };
        backend.agent.services.approvals.decide_any(self.connection, &self.id, decision)
    }
}

pub fn waiting(backend: &Backend, language: Language) -> Value {
    described(backend, backend.agent.services.approvals.all(), language)
}

pub fn described(
    backend: &Backend,
    requests: Vec<(ConnectionId, Approval)>,
    language: Language,
) -> Value {
    let (agent, worlds) =
        (&backend.agent, if requests.is_empty() { Vec::new() } else { backend.chat.worlds.all() });
    let describe = |(connection, approval): (ConnectionId, Approval)| {
        let left =
            agent.services.approvals.time_left(connection, &approval.id).map(|it| it.as_secs());
        let [lines, brief]: [Vec<String>; 2] = [&approval.lines, &approval.brief]
            .map(|all| all.iter().map(|it| it.render(language)).collect());
        let world = worlds.iter().find(|it| it.connection == connection).map(|it| &it.id);
        json!({"connection": connection, "id": approval.id, "world": world, "player": approval.asker, "lines": lines,
            "number": approval.number, "brief": brief, "pictures": approval.pictures.len(), "seconds_left": left})
    };
    requests.into_iter().map(describe).collect()
}

pub fn routes() -> Router<Arc<Apps>> {
    Router::new().route("/approvals", get(list).post(decide))
}

async fn list(apps: State<Arc<Apps>>, caller: Caller) -> Result<Json<Value>, ApiError> {
    caller.require_operator().map(|()| Json(waiting(&apps.backend, operator_language())))
}

async fn decide(
    apps: State<Arc<Apps>>,
    caller: Caller,
    Json(answer): Json<ApprovalAnswer>,
) -> Result<Json<()>, ApiError> {
    caller.require_operator()?;
    answer.apply(&apps.backend).map(Json).map_err(ApiError::conflict)
}
