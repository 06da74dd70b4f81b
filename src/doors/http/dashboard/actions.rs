//! What the dashboard's buttons do.

use axum::{Json, extract::Query};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::views::{BuildId, DashboardState, JsonResult, LanguageQuery};
use crate::{
    build::{history, save},
    doors::http::{approvals::ApprovalAnswer, auth::ApiError, run::RunOutcome},
    model::{Failure, GAME_APP, Language, PlayerId, PlayerName, Role, WorldId, failure, lock},
    policy::{self, REPEAT_GUARD},
    tools,
};

fn refused(language: Language) -> impl Fn(Failure) -> ApiError {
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
    let (player_id, store) =
        (PlayerId { world: connected.id.clone(), player }, &backend.agent.store);
    let settings = &backend.agent.config.settings;
    let before = policy::role_of(settings, &store.roles, &player_id, &connected.game_admins());
    if before == Role::Admin || change.role == Role::Admin {
        return Err(refused(failure!(Forbidden, "dashboard-admins")));
    }
    store.roles.set(&player_id, Some(change.role));
    let operator = PlayerId { world: player_id.world.clone(), player: PlayerName::operator() };
    let noted = json!({"player": player_id.player, "role": change.role, "before": before});
    backend.broker.observer.note_admin(&operator, "set_role", noted);
    if change.role < before {
        backend.chat.overrule(&player_id).await;
    }
    store.confirm().await.map_err(refused)?;
    Ok(Json(Value::Null))
}

pub async fn decide(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(answer): Json<ApprovalAnswer>,
) -> JsonResult {
    let (backend, refused, mut decided_at) =
        (&dashboard.apps.backend, refused(page.lang), lock(&dashboard.decided_at));
    if answer.approve {
        if decided_at.is_some_and(|at| at.elapsed() < REPEAT_GUARD) {
            return Err(refused(failure!(Forbidden, "approval-too-quick")));
        }
        let approvals = &backend.agent.services.approvals;
        approvals.check_tap(answer.connection, &answer.id).map_err(&refused)?;
    }
    answer.apply(backend).map_err(refused)?;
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
    let user = PlayerId { world: WorldId::of_app(GAME_APP), player: PlayerName::dashboard() };
    let call = tools::typed_undo(build.is_undone, build.player.as_str());
    let user = store.session(&user).await?;
    let outcome = RunOutcome::of(apps.call(&user, connected, call)?).await;
    if outcome.failed { Err(ApiError::conflict(outcome.text)) } else { Ok(Json(Value::Null)) }
}
