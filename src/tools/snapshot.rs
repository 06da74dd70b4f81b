//! What can be known of the players with no add-on.

use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Context, Plan, Tool, register};
use crate::{
    model::{PlayerName, Result, failure, text},
    world::{
        World,
        queries::{self, Standpoint},
    },
};

/// The players in a snapshot. The rest are only counted.
const MAX_PLAYERS: usize = 10;

/// Where players are, which way they face, and their game mode.
#[derive(Deserialize, JsonSchema)]
struct PlayerSnapshot {
    /// A name, @s, or @a (default)
    target: Option<String>,
}

register!(PlayerSnapshot, "get_player_snapshot", WithCommands, ReadWorld, Low);
impl Tool for PlayerSnapshot {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let one = one_player(self.target.as_deref(), context)?;
        Ok(Plan::reading(text!("snapshot-summary"), context, async move {
            let world = &context.world;
            if let Some(snapshot) = from_addon(world, one.as_ref()).await {
                return Ok(snapshot);
            }
            if let Some(player) = one {
                return Ok(json!({"players": [describe(world, &player).await?]}).to_string());
            }
            let mut players = queries::players(world).await?;
            players.sort_by_key(|it| it != context.player());
            let described =
                join_all(players.iter().take(MAX_PLAYERS).map(|it| describe(world, it))).await;
            let described: Vec<Value> = described.into_iter().flatten().collect();
            Ok(json!({"online": players.len(), "players": described}).to_string())
        }))
    }
}

/// An add-on also knows health and tags.
async fn from_addon(world: &World, player: Option<&PlayerName>) -> Option<String> {
    world.can(PlayerSnapshot::NAME).then_some(())?;
    let target = json!({"target": player.map_or("@a", PlayerName::as_str)});
    let answer = world.ask_addon(PlayerSnapshot::NAME, target).await.ok()?;
    let all = answer["players"].as_array()?.iter();
    let real = all.filter(|it| !world.is_stand_in(it["name"].as_str().unwrap_or_default()));
    let players: Vec<&Value> = real.take(MAX_PLAYERS).collect();
    // In a crowd, the plain way makes sure of the asker and gives the count.
    (1..MAX_PLAYERS)
        .contains(&players.len())
        .then(|| super::addon::compact(&json!({"players": players})))
}

/// `None` means everyone.
pub(super) fn one_player(target: Option<&str>, context: &Context) -> Result<Option<PlayerName>> {
    match target.unwrap_or_default().trim() {
        "" | "@a" => Ok(None),
        "@s" | "@p" => Ok(Some(context.player().clone())),
        name => PlayerName::typed(name)
            .map(Some)
            .ok_or_else(|| failure!(Invalid, "bad-player-name", name = name)),
    }
}

async fn describe(world: &World, player: &PlayerName) -> Result<Value> {
    let (standpoint, mode) =
        tokio::join!(queries::standpoint(world, player), queries::game_mode(world, player));
    let Standpoint { dimension, cell, facing, .. } = standpoint?;
    let [x, y, z] = cell.to_array();
    Ok(
        json!({"name": player, "location": {"x": x, "y": y, "z": z}, "dimension": dimension, "facing": facing.name(), "gameMode": mode}),
    )
}
