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
    api::{approvals::Verdict, auth::Problem, run::conclusion},
    build::{history, save},
    model::{GAME_APP, Language, PlayerName, Role, Seat, Text, WorldId, lock, text},
    policy::{self, REPEAT_GUARD},
    tools,
};

fn refused(language: Language) -> impl Fn(Text) -> Problem {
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
    let (games, refused) = (&dashboard.apps.games, refused(lang));
    let live = games.live.find(Some(&change.world)).map_err(&refused)?;
    let player = PlayerName::new(&change.player)
        .ok_or_else(|| refused(text!("bad-player-name", name = change.player)))?;
    let (seat, store) = (Seat { world: live.id, player }, &games.agent.store);
    let before =
        policy::role_of(&games.agent.config.settings, &store.roles, &seat, live.host.as_ref());
    if before == Role::Admin || change.role == Role::Admin {
        return Err(refused(text!("dashboard-admins")));
    }
    store.roles.set(&seat, Some(change.role));
    let operator = Seat { world: seat.world.clone(), player: PlayerName::operator() };
    let noted = json!({"player": seat.player, "role": change.role, "before": before});
    games.broker.observer.note_admin(&operator, "set_role", noted);
    if change.role < before {
        games.overrule(&seat).await;
    }
    store.confirm().await.map_err(refused)?;
    Ok(Json(Value::Null))
}

pub async fn decide(
    State(dashboard): Page,
    Query(Reader { lang }): Query<Reader>,
    Json(verdict): Json<Verdict>,
) -> Answer {
    let (games, refused, mut decided_at) =
        (&dashboard.apps.games, refused(lang), lock(&dashboard.decided_at));
    if verdict.approve {
        if decided_at.is_some_and(|at| at.elapsed() < REPEAT_GUARD) {
            return Err(refused(text!("approval-too-quick")));
        }
        games
            .agent
            .services
            .approvals
            .check_tap(verdict.connection, &verdict.id)
            .map_err(&refused)?;
    }
    verdict.apply(games).map_err(refused)?;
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
    let (store, live) =
        (&apps.games.agent.store, apps.games.live.find(Some(id.world.as_str())).map_err(&refused)?);
    let builds = store.builds(&id.world).await?;
    let open = save::open_in(&*live.world()).await;
    let is_next =
        |it: &&crate::store::Build| it.is_in(open.as_deref()) && history::is_next(&builds, it);
    let build = builds
        .iter()
        .filter(|it| it.at == id.at)
        .find(is_next)
        .ok_or_else(|| refused(text!("undo-changed")))?;
    let user = store
        .session(&Seat { world: WorldId::of_app(GAME_APP), player: PlayerName::dashboard() })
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
