//! What plain commands can read of a world.

use serde::Deserialize;

use super::commands::target;
use crate::model::{CommandLine, PlayerName, Text, World, text};

const EYE_HEIGHT: f64 = 1.62;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dimension {
    Overworld,
    Nether,
    TheEnd,
}

impl Dimension {
    /// As `execute in` takes it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Overworld => "overworld",
            Self::Nether => "nether",
            Self::TheEnd => "the_end",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Standpoint {
    pub dimension: Dimension,
    /// The cell of the feet.
    pub cell: [i32; 3],
}

#[derive(Deserialize)]
struct Details {
    dimension: i32,
    position: Position,
}

#[derive(Deserialize)]
struct Position {
    x: f64,
    y: f64,
    z: f64,
}

pub async fn standpoint(world: &dyn World, player: &PlayerName) -> Result<Standpoint, Text> {
    let query = CommandLine::new(format!("querytarget {}", target(player)))?;
    let answer = world.run(query).await.answer()?;
    let details = answer.body["details"].as_str().and_then(|it| serde_json::from_str(it).ok());
    let Details { dimension, position: Position { x, y, z } } = details
        .and_then(|all: Vec<Details>| all.into_iter().next())
        .ok_or_else(|| text!("player-not-found", player = player))?;
    let dimension = match dimension {
        1 => Dimension::Nether,
        2 => Dimension::TheEnd,
        _ => Dimension::Overworld,
    };
    // The game's floats are inexact, so feet on a block may read as just inside it.
    let cell = [x, y - EYE_HEIGHT + 0.01, z].map(|axis| axis.floor().clamp(-3e7, 3e7) as i32);
    Ok(Standpoint { dimension, cell })
}

pub async fn players(world: &dyn World) -> Result<Vec<PlayerName>, Text> {
    let answer = world.run(CommandLine::fixed("list")).await.answer()?;
    Ok(answer.body["players"]
        .as_str()
        .unwrap_or_default()
        .split(", ")
        .filter_map(PlayerName::new)
        .collect())
}
