//! `doctor --game`: tests in a connected world what builds take for granted, and finds how that game differs.
//!
//! `site` is the free air in which it works. `basics`, `placing` and `addon` have the facts, `report` words
//! what was found, and `stored` keeps it.

mod addon;
mod basics;
mod placing;
mod report;
mod site;
pub mod stored;

use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::time::{Instant, sleep, timeout};

use super::{Claims, JobLink};
use crate::{
    config::Config,
    model::{CommandLine, PlayerName, Result, Text, failure, text},
    world::{World, queries, sight::WorldAccess},
};
pub use report::Report;
use site::Site;

/// Limit: the time of the trial in a game.
const LONGEST: Duration = Duration::from_secs(120);
/// Limit: the wait for a paused game before a trial. A host who types in a terminal has left the game.
const PATIENCE: Duration = Duration::from_secs(120);

/// What came of one fact.
pub enum Verdict {
    Holds,
    /// With what the game did instead.
    Differs(Text),
    /// With why.
    Untested(Text),
}

type Test = for<'a, 'b> fn(&'a mut Site<'b>) -> BoxFuture<'a, Result<Verdict>>;

/// The message that names each fact, and its test. Later ones rely on the guards.
const FACTS: &[(&str, Test)] = &[
    ("trial-guards", |it| Box::pin(basics::guards(it))),
    ("trial-comparing", |it| Box::pin(basics::comparing(it))),
    ("trial-queries", |it| Box::pin(basics::queries(it))),
    ("trial-speed", |it| Box::pin(basics::speed(it))),
    ("trial-counts", |it| Box::pin(basics::counts(it))),
    ("trial-height", |it| Box::pin(basics::height(it))),
    ("trial-loading", |it| Box::pin(basics::loading(it))),
    ("trial-directions", |it| Box::pin(placing::directions(it))),
    ("trial-beds", |it| Box::pin(placing::beds(it))),
    ("trial-connections", |it| Box::pin(placing::connections(it))),
    ("trial-repeats", |it| Box::pin(placing::repeats(it))),
    ("trial-structures", |it| Box::pin(placing::structures(it))),
    ("trial-containers", |it| Box::pin(placing::containers(it))),
    ("trial-animals", |it| Box::pin(placing::animals(it))),
    ("trial-outlines", |it| Box::pin(placing::outlines(it))),
    ("trial-addon-blocks", |it| Box::pin(addon::blocks(it))),
    ("trial-addon-contents", |it| Box::pin(addon::contents(it))),
];

/// Waits until the game answers, and returns who is in it.
pub async fn players_once_running(world: &World) -> Result<Vec<PlayerName>> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match world.run(CommandLine::fixed("list")).await {
            outcome if outcome.may_answer_later() && Instant::now() < deadline => {
                sleep(Duration::from_secs(1)).await
            }
            outcome => return outcome.answer().map(|it| queries::people(world, &it)),
        }
    }
}

/// Works above the link's player, and removes what it has placed however it ends.
pub async fn run(link: &mut JobLink, config: &Config, claims: &Claims) -> Result<Report> {
    remove_remains(link, config).await?;
    let player = link.player_id.player.clone();
    let standpoint = queries::standpoint(&link.world, &player).await?;
    let hosts = link.open().await?;
    link.enter(standpoint.dimension, hosts)?;
    link.tell(&player, &text!("trial-begins")).await;
    let mut site = Site::find(link, config, claims, standpoint.cell).await?;
    let mut findings = Vec::new();
    let testing = async {
        site.lay_floor().await?;
        for (name, test) in FACTS {
            findings.push((*name, test(&mut site).await?));
            site.clear().await?;
        }
        Ok(())
    };
    let outcome =
        timeout(LONGEST, testing).await.unwrap_or_else(|_| Err(failure!(Unavailable, "game-slow")));
    if outcome.is_err() {
        let _ = players_once_running(&site.link.world).await;
    }
    let left_over = site.remove().await.err().map(|_| site.area);
    let found = site.found;
    drop(site);
    link.leave().await;
    link.tell(&player, &text!("trial-over")).await;
    Ok(Report { findings, found, cut_short: outcome.err(), left_over })
}

/// Cleans up after a trial that a crash or a disconnect cut short, if its save is the one that is open.
pub async fn remove_remains(link: &mut JobLink, config: &Config) -> Result<()> {
    let world = link.player_id.world.clone();
    let Some(remains) = stored::load(config, &world).ok().and_then(|it| it.remains) else {
        return Ok(());
    };
    let hosts = link.open().await?;
    if link.save != remains.save {
        return Ok(());
    }
    link.enter(remains.dimension, hosts)?;
    let removed = async {
        link.load(remains.area).await?;
        link.ask(remains.commands).await
    }
    .await;
    link.leave().await;
    removed.and_then(|_| stored::note_remains(config, &world, None))
}
