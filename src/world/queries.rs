//! What plain commands can read of a world.

use serde::Deserialize;

use super::World;
use crate::{
    minecraft::commands::{quoted, target},
    model::{
        Answer, BlockPos, CommandLine, Dimension, Direction, PlayerName, Result, Vec3, failure,
    },
};

const EYE_HEIGHT: f64 = 1.62;

/// A player's dimension, position and direction.
#[derive(Clone, Copy, Debug)]
pub struct Standpoint {
    pub dimension: Dimension,
    /// The cell of the feet.
    pub cell: BlockPos,
    /// Where the feet are.
    pub position: Vec3,
    pub facing: Direction,
}

/// One entity in the answer to `querytarget`.
#[derive(Deserialize)]
struct TargetDetails {
    dimension: serde_json::Value,
    position: Vec3,
    #[serde(default, rename = "yRot")]
    yaw: f64,
}

pub fn standpoint_query(player: &PlayerName) -> String {
    format!("querytarget {}", target(player))
}

pub async fn standpoint(world: &World, player: &PlayerName) -> Result<Standpoint> {
    let query = CommandLine::new(standpoint_query(player))?;
    let answer = world.run(query).await.answer()?;
    let first = standpoints_in(&answer, world).first().copied();
    first.ok_or_else(|| failure!(NotFound, "player-not-found", player = player))
}

/// The players in the answer to `querytarget`, which names none of them.
pub fn standpoints_in(answer: &Answer, world: &World) -> Vec<Standpoint> {
    standpoints_if(answer, world.deviations().reports_feet)
}

/// As `standpoints_in`, for a game that does or does not give the height of the feet.
pub fn standpoints_if(answer: &Answer, reports_feet: bool) -> Vec<Standpoint> {
    let above_feet = if reports_feet { 0.0 } else { EYE_HEIGHT };
    let details: Option<Vec<TargetDetails>> =
        answer.body["details"].as_str().and_then(|it| serde_json::from_str(it).ok());
    let standpoint = |TargetDetails { dimension, position: eyes, yaw }| {
        let dimension = match dimension.as_i64() {
            Some(0) => Dimension::Overworld,
            Some(1) => Dimension::Nether,
            Some(2) => Dimension::TheEnd,
            _ => Dimension::Custom,
        };
        // The game's floats are inexact, so feet on a block may read as just inside it.
        let position = Vec3 { y: eyes.y - above_feet + 0.01, ..eyes }.clamped();
        Standpoint { dimension, cell: position.cell(), position, facing: Direction::of_yaw(yaw) }
    };
    details.into_iter().flatten().map(standpoint).collect()
}

pub async fn game_mode(world: &World, player: &PlayerName) -> Option<&'static str> {
    let is_one_word = player.as_str().chars().all(char::is_alphanumeric);
    let name = &if is_one_word { player.to_string() } else { quoted(player.as_str()) };
    let is_in = |mode: &'static str| async move {
        let test = CommandLine::new(format!("testfor @a[name={name},m={mode}]")).ok()?;
        world.run(test).await.answer().ok()?.succeeded().then_some(mode)
    };
    let modes = ["survival", "creative", "adventure", "spectator"];
    futures_util::future::join_all(modes.map(is_in)).await.into_iter().flatten().next()
}

/// Asks for the highest solid block below a cell.
pub fn height_query(above: BlockPos) -> String {
    format!("gettopsolidblock {above}")
}

/// The height in the answer to `height_query`.
pub fn height_in(answer: &Answer) -> Option<i32> {
    answer.body["position"]["y"].as_f64().map(|y| y.clamp(-1000.0, 1000.0).floor() as i32)
}

pub async fn players(world: &World) -> Result<Vec<PlayerName>> {
    if !world.runs_commands() {
        return Ok(world.known_players());
    }
    let answer = world.run(CommandLine::fixed("list")).await.answer()?;
    Ok(people(world, &answer))
}

/// As `listed`, without an add-on's fake players.
pub fn people(world: &World, answer: &Answer) -> Vec<PlayerName> {
    listed(answer).filter(|name| !world.is_stand_in(name)).filter_map(PlayerName::new).collect()
}

/// The names in the answer to `list`.
pub fn listed(answer: &Answer) -> impl Iterator<Item = &str> {
    answer.body["players"].as_str().unwrap_or_default().split(", ")
}
