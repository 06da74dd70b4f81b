//! What the dashboard's buttons do.

use axum::{Json, extract::Query};
use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;

use super::views::{BuildId, DashboardState, JsonResult, LanguageQuery};
use crate::{
    build::{history, save},
    chat::ConnectedWorld,
    doors::http::{Apps, approvals::ApprovalAnswer, auth::ApiError, run::RunOutcome},
    model::{Failure, Language, PlayerId, PlayerName, Role, ToolCall, failure, lock},
    policy::REPEAT_GUARD,
    tools,
};

pub fn refused(language: Language) -> impl Fn(Failure) -> ApiError {
    move |reason| ApiError::conflict(reason.render(language))
}

/// A request to change one player's role.
#[derive(Deserialize)]
pub struct RoleChange {
    world: String,
    player: String,
    role: Role,
}

pub async fn role(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(change): Json<RoleChange>,
) -> JsonResult {
    let (backend, refused) = (&dashboard.apps.backend, refused(page.lang));
    let connected = backend.chat.worlds.find(Some(&change.world)).map_err(&refused)?;
    let player = PlayerName::new(&change.player)
        .ok_or_else(|| refused(failure!(Invalid, "bad-player-name", name = change.player)))?;
    if backend.chat.role_of(&connected, &player) == Role::Admin || change.role == Role::Admin {
        return Err(refused(failure!(Forbidden, "dashboard-admins")));
    }
    backend.chat.set_role(&connected, &PlayerName::operator(), &player, Some(change.role)).await;
    backend.agent.store.confirm().await.map_err(refused)?;
    Ok(Json(Value::Null))
}

/// A request to trust everyone in a world, or nobody.
#[derive(Deserialize)]
pub struct Trust {
    world: String,
    trusted: bool,
}

pub async fn role_all(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(trust): Json<Trust>,
) -> JsonResult {
    let (backend, refused) = (&dashboard.apps.backend, refused(page.lang));
    let connected = backend.chat.worlds.find(Some(&trust.world)).map_err(&refused)?;
    let role = if trust.trusted { Role::Member } else { Role::Guest };
    backend.chat.set_roles(&connected, &PlayerName::operator(), role).await.map_err(&refused)?;
    backend.agent.store.confirm().await.map_err(refused)?;
    Ok(Json(Value::Null))
}

/// One answer to a request, and to the others that the page has shown with it.
#[derive(Deserialize)]
pub struct Answers {
    #[serde(flatten)]
    first: ApprovalAnswer,
    #[serde(default)]
    others: Vec<String>,
}

/// It fails only if none of them waits any more.
pub async fn decide(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(answers): Json<Answers>,
) -> JsonResult {
    let Answers { first: ApprovalAnswer { connection, id, approve }, others: mut ids } = answers;
    ids.push(id);
    let (backend, refused, mut decided_at) =
        (&dashboard.apps.backend, refused(page.lang), lock(&dashboard.decided_at));
    if approve {
        if decided_at.is_some_and(|at| at.elapsed() < REPEAT_GUARD) {
            return Err(refused(failure!(Forbidden, "approval-too-quick")));
        }
        let approvals = &backend.agent.services.approvals;
        ids.iter().try_for_each(|id| approvals.check_tap(connection, id)).map_err(&refused)?;
    }
    let outcomes =
        ids.into_iter().map(|id| ApprovalAnswer { connection, id, approve }.apply(backend));
    outcomes.reduce(Result::or).transpose().map_err(refused)?;
    *decided_at = Some(Instant::now());
    Ok(Json(Value::Null))
}

/// It goes through the gate like any caller's undo. For a build that is undone, it is a redo.
pub async fn undo(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(id): Json<BuildId>,
) -> JsonResult {
    let (apps, refused) = (&dashboard.apps, refused(page.lang));
    let store = &apps.backend.agent.store;
    let connected = apps.backend.chat.worlds.find(Some(id.world.as_str())).map_err(&refused)?;
    let builds = store.builds(&id.world).await?;
    let open = save::open_in(&connected.world).await;
    let is_next =
        |it: &&crate::store::Build| it.is_in(open.as_deref()) && history::is_next(&builds, it);
    let build = builds.iter().filter(|it| it.at == id.at).find(is_next);
    let build = build.ok_or_else(|| refused(failure!(Conflict, "undo-changed")))?;
    run_call(apps, connected, tools::typed_undo(build.is_undone, build.player.as_str())).await
}

/// A request to take back everybody's builds.
#[derive(Deserialize)]
pub struct Recent {
    world: String,
    minutes: Option<u32>,
}

/// It answers once its request for approval, which the page shows, has been decided.
pub async fn undo_all(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(recent): Json<Recent>,
) -> JsonResult {
    let connected =
        dashboard.apps.backend.chat.worlds.find(Some(&recent.world)).map_err(refused(page.lang))?;
    run_call(&dashboard.apps, connected, tools::typed_undo_all(recent.minutes)).await
}

async fn run_call(apps: &Apps, connected: ConnectedWorld, call: ToolCall) -> JsonResult {
    let user = apps.backend.agent.store.session(&PlayerId::of_dashboard()).await?;
    // A phone drops the request when its screen goes off, which must not stop an undo halfway.
    let outcome = tokio::spawn(RunOutcome::of(apps.call(&user, connected, call)?)).await;
    let outcome = outcome.map_err(|_| failure!(Internal, "turn-crashed"))?;
    if outcome.failed { Err(ApiError::conflict(outcome.text)) } else { Ok(Json(Value::Null)) }
}
