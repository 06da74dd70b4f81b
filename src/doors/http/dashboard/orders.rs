//! The standing orders of all worlds, connected or not.

use axum::{Json, extract::Query};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    actions::refused,
    views::{DashboardState, JsonResult, LanguageQuery},
};
use crate::{
    model::{Order, PlayerId, PlayerName, WorldId},
    orders,
    store::stamp,
};

/// The standing orders in the dashboard.
const MAX_ORDERS: i64 = 200;

pub async fn list(dashboard: DashboardState, page: Query<LanguageQuery>) -> JsonResult {
    let backend = &dashboard.apps.backend;
    let worlds = backend.chat.worlds.all();
    let shown = |(world, order): (WorldId, Order)| {
        let connected = worlds.iter().find(|it| it.id == world);
        let hindrance = connected
            .and_then(|it| orders::hindrance(&order, &backend.agent, &world, &it.game_admins()));
        json!({"world": world, "at": order.at, "player": order.player, "line": order.described(stamp()).render(page.lang),
            "hindrance": hindrance.map(|it| it.render(page.lang)), "connected": connected.is_some()})
    };
    Ok(Json(backend.agent.store.newest_orders(MAX_ORDERS).await?.into_iter().map(shown).collect()))
}

/// An order, named by its world and its time.
#[derive(Deserialize)]
pub struct OrderId {
    world: WorldId,
    at: i64,
}

pub async fn cancel(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(id): Json<OrderId>,
) -> JsonResult {
    let backend = &dashboard.apps.backend;
    let mut meant = backend.agent.store.orders(&id.world).await?;
    meant.retain(|it| it.at == id.at);
    let operator = PlayerId { world: id.world, player: PlayerName::operator() };
    backend.chat.cancel_orders(&operator, &meant).await.map_err(refused(page.lang))?;
    Ok(Json(Value::Null))
}
