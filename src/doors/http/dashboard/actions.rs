//! What the dashboard's buttons do.

use axum::{
    Json,
    extract::{Query, State},
    http::StatusCode,
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::views::{Answer, BuildId, Page, Reader};
use crate::{
    build::{history, save},
    doors::http::{approvals::Verdict, auth::Problem, run::conclusion},
    model::{Failure, GAME_APP, Language, PlayerId, PlayerName, Role, WorldId, failure, lock},
    policy::{self, REPEAT_GUARD},
    tools,
};

fn refused(language: Language) -> impl Fn(Failure) -> Problem {
    move |reason| Problem::new(StatusCode::CONFLICT, reason.render(language))
}

#[derive(Deserialize)]
pub struct RoleChange {
    world: String,
    player: String,
    role: Role,
}

pub async fn role(
    State(dashboard): Page,
    Query(Reader { lang }): Query<Reader>,
    Json(change): Json<RoleChange>,
) -> Answer {
    let (backend, refused) = (&dashboard.apps.backend, refused(lang));
    let live = backend.chat.worlds.find(Some(&change.world)).map_err(&refused)?;
    let player = PlayerName::new(&change.player)
        .ok_or_else(|| refused(failure!(Invalid, "bad-player-name", name = change.player)))?;
    let (player_id, store) = (PlayerId { world: live.id, player }, &backend.agent.store);
    let before = policy::role_of(
        &backend.agent.config.settings,
        &store.roles,
        &player_id,
        live.host.as_ref(),
    );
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
    State(dashboard): Page,
    Query(Reader { lang }): Query<Reader>,
    Json(verdict): Json<Verdict>,
) -> Answer {
    let (backend, refused, mut decided_at) =
        (&dashboard.apps.backend, refused(lang), lock(&dashboard.decided_at));
    if verdict.approve {
        if decided_at.is_some_and(|at| at.elapsed() < REPEAT_GUARD) {
            return Err(refused(failure!(Forbidden, "approval-too-quick")));
        }
        backend
            .agent
            .services
            .approvals
            .check_tap(verdict.connection, &verdict.id)
            .map_err(&refused)?;
    }
    verdict.apply(backend).map_err(refused)?;
    *decided_at = Some(Instant::now());
    Ok(Json(Value::Null))
}

/// It goes through the gate like any caller's undo. For a build that is undone, it is a redo.
pub async fn undo(
    State(dashboard): Page,
    Query(Reader { lang }): Query<Reader>,
    Json(id): Json<BuildId>,
) -> Answer {
    let (apps, refused) = (&dashboard.apps, refused(lang));
    let (store, live) = (
        &apps.backend.agent.store,
        apps.backend.chat.worlds.find(Some(id.world.as_str())).map_err(&refused)?,
    );
    let builds = store.builds(&id.world).await?;
    let open = save::open_in(&live.world).await;
    let is_next =
        |it: &&crate::store::Build| it.is_in(open.as_deref()) && history::is_next(&builds, it);
    let build = builds
        .iter()
        .filter(|it| it.at == id.at)
        .find(is_next)
        .ok_or_else(|| refused(failure!(Conflict, "undo-changed")))?;
    let user = store
        .session(&PlayerId { world: WorldId::of_app(GAME_APP), player: PlayerName::dashboard() })
        .await?;
    let outcome = conclusion(apps.call(
        &user,
        live,
        tools::typed_undo(build.is_undone, build.player.as_str()),
    )?)
    .await;
    if outcome.failed {
        Err(Problem::new(StatusCode::CONFLICT, outcome.text))
    } else {
        Ok(Json(Value::Null))
    }
}
