//! Tells one save of the game from another. Worlds have no id, and all of a host's share a name.
//!
//! A save gets one scoreboard objective with a random name, which is kept with it.
//! A stored build names that mark, which is checked after each batch of its commands.

use std::time::Duration;

use rand::{RngExt, distr::Alphanumeric};

use super::JobLink;
use crate::{
    model::{Answer, CommandLine, Result, clip, failure},
    world::{World, sight::WorldAccess},
};

pub const LIST: &str = "scoreboard objectives list";
const PREFIX: &str = "mcbeagent";
/// Older games take names of 16 characters.
const RANDOM_CHARACTERS: usize = 7;
/// A player who has asked something is not held up longer for the game to say which save is open.
const SHORT_WAIT: Duration = Duration::from_secs(1);

/// The mark in the answer to `LIST`. The words around it are translated, but the name is our own.
pub fn mark_in(list: &Answer) -> Option<String> {
    let words = list.message.split(|c: char| !c.is_ascii_alphanumeric());
    let marks = words.filter_map(|it| {
        it.get(it.find(PREFIX)?..).filter(|it| it.len() == PREFIX.len() + RANDOM_CHARACTERS)
    });
    marks.min().map(str::to_owned)
}

/// The mark of the save that is open, if it has one and the game tells.
pub async fn open_in(world: &World) -> Option<String> {
    mark_in(&world.run(CommandLine::fixed(LIST)).await.answer().ok()?)
}

/// As `open_in`. `None` if the game is slow to tell.
pub async fn open_in_if_quick(world: &World) -> Option<Option<String>> {
    tokio::time::timeout(SHORT_WAIT, open_in(world)).await.ok()
}

/// Whether an order or a place belongs to the open save. One that was made where no mark could be set counts in each.
pub fn counts_in(made_in: &Option<String>, open: &Option<String>) -> bool {
    made_in.is_none() || made_in == open
}

/// Gives the open save a mark, unless it has one. The inner error is the game's refusal.
pub async fn mark(link: &mut JobLink) -> Result<Result<()>> {
    link.open().await?;
    if link.save.is_some() {
        return Ok(Ok(()));
    }
    let random: String =
        rand::rng().sample_iter(Alphanumeric).take(RANDOM_CHARACTERS).map(char::from).collect();
    let add = format!("scoreboard objectives add {PREFIX}{} dummy", random.to_lowercase());
    let answers = link.ask(vec![add, LIST.into()]).await?;
    link.save = answers.last().and_then(mark_in);
    let said = answers.first().map(|it| clip(&it.message, 100)).unwrap_or_default();
    let refusal = || failure!(CommandFailed, "command-failed", said = said);
    Ok(link.save.as_ref().map(drop).ok_or_else(refusal))
}
