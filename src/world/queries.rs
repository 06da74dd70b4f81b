//! What plain commands can read of a world.

use serde::Deserialize;

use super::World;
use crate::{
    minecraft::{
        block::Facing,
        commands::{quoted, target},
    },
    model::{Answer, Cell, CommandLine, Dimension, PlayerName, Result, failure},
};

const EYE_HEIGHT: f64 = 1.62;

#[derive(Clone, Copy, Debug)]
pub struct Standpoint {
    pub dimension: Dimension,
    /// The cell of the feet.
    pub cell: Cell,
    /// Where the feet are.
    pub position: [f64; 3],
    pub facing: Facing,
}

#[derive(Deserialize)]
struct Details {
    dimension: serde_json::Value,
    position: Position,
    #[serde(default, rename = "yRot")]
    yaw: f64,
}

#[derive(Deserialize)]
struct Position {
    x: f64,
    y: f64,
    z: f64,
}

pub fn standpoint_query(player: &PlayerName) -> String {
    format!("querytarget {}", target(player))
}

pub async fn standpoint(world: &World, player: &PlayerName) -> Result<Standpoint> {
    let query = CommandLine::new(standpoint_query(player))?;
    let answer = world.run(query).await.answer()?;
    standpoints_in(&answer)
        .into_iter()
        .next()
        .ok_or_else(|| failure!(NotFound, "player-not-found", player = player))
}

/// The players in the answer to `querytarget`, which names none of them.
pub fn standpoints_in(answer: &Answer) -> Vec<Standpoint> {
    let details: Option<Vec<Details>> =
        answer.body["details"].as_str().and_then(|it| serde_json::from_str(it).ok());
    let standpoint = |Details { dimension, position: Position { x, y, z }, yaw }| {
        let dimension = match dimension.as_i64() {
            Some(0) => Dimension::Overworld,
            Some(1) => Dimension::Nether,
            Some(2) => Dimension::TheEnd,
            _ => Dimension::Custom,
        };
        // The game's floats are inexact, so feet on a block may read as just inside it.
        let position = [x, y - EYE_HEIGHT + 0.01, z].map(|axis| axis.clamp(-3e7, 3e7));
        Standpoint {
            dimension,
            cell: position.map(|it| it.floor() as i32),
            position,
            facing: Facing::of_yaw(yaw),
        }
    };
    details.into_iter().flatten().map(standpoint).collect()
}

pub async fn game_mode(world: &World, player: &PlayerName) -> Option<&'static str> {
    let name = &if player.as_str().chars().all(char::is_alphanumeric) {
        player.to_string()
    } else {
        quoted(player.as_str())
    };
    let is_in = |mode: &'static str| async move {
        let test = CommandLine::new(format!("testfor @a[name={name},m={mode}]")).ok()?;
        world.run(test).await.answer().ok()?.succeeded().then_some(mode)
    };
    let modes = ["survival", "creative", "adventure", "spectator"];
    futures_util::future::join_all(modes.map(is_in)).await.into_iter().flatten().next()
}

/// The height in the answer to `gettopsolidblock`.
pub fn height_in(answer: &Answer) -> Option<i32> {
    answer.body["position"]["y"].as_f64().map(|y| y.clamp(-1000.0, 1000.0).floor() as i32)
}

pub async fn players(world: &World) -> Result<Vec<PlayerName>> {
    if !world.runs_commands() {
        return Ok(world.known_players());
    }
    let answer = world.run(CommandLine::fixed("list")).await.answer()?;
    Ok(listed(&answer)
        .filter(|name| !world.is_stand_in(name))
        .filter_map(PlayerName::new)
        .collect())
}

/// The names in the answer to `list`.
pub fn listed(answer: &Answer) -> impl Iterator<Item = &str> {
    answer.body["players"].as_str().unwrap_or_default().split(", ")
}
