//! Each player's undo and redo.
//!
//! A build holds one snapshot: of the ground before it, or, once it is undone, of itself.
//! Undo and redo both exchange that snapshot with what is there now.

use super::{Fault, Site, Snapshot};
use crate::{
    model::{Cell, PlayerName, Text, text},
    store::{Build, stamp},
};

const DEPTH: usize = 25;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Undo,
    Redo,
}

/// What a snapshot is taken for.
#[derive(Clone, Copy, Default)]
pub struct Subject<'a> {
    pub name: &'a str,
    pub pose: Option<(usize, Cell)>,
    pub replaces: bool,
}

impl Build {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { name: self.snapshot.clone(), tiles: self.tiles.clone() }
    }
}

/// Of a world's builds, oldest first, the one that this player's undo or redo acts on.
pub fn next<'a>(builds: &'a [Build], player: &PlayerName, way: Way) -> Option<&'a Build> {
    let mut own = builds.iter().filter(|it| it.player.matches(player.as_str()));
    if way == Way::Undo { own.rfind(|it| !it.is_undone) } else { own.find(|it| it.is_undone) }
}

/// A player's last build and its earlier versions, newest first. Their snapshots lead back to the bare ground.
pub fn versions(builds: &[Build], player: &PlayerName) -> Vec<Build> {
    let standing: Vec<&Build> = builds
        .iter()
        .rev()
        .filter(|it| it.player == *player && !it.is_undone)
        .skip_while(|it| it.pose.is_none())
        .collect();
    let earlier =
        standing.iter().filter(|it| it.pose.is_some()).take_while(|it| it.replaces).count();
    standing.into_iter().filter(|it| it.pose.is_some()).take(earlier + 1).cloned().collect()
}

/// What other players have built since on the same ground.
pub fn in_the_way<'a>(builds: &'a [Build], build: &Build) -> Vec<&'a Build> {
    let overlaps = |other: &Build| {
        other.dimension == build.dimension
            && other.tiles.iter().any(|a| build.tiles.iter().any(|b| a.overlaps(*b)))
    };
    builds
        .iter()
        .filter(|it| {
            it.player != build.player
                && !it.is_undone
                && it.changed_at > build.changed_at
                && overlaps(it)
        })
        .collect()
}

/// Notes a build that is about to begin, so that even a crash leaves it undoable.
pub async fn begin(
    site: &Site,
    Subject { name, pose, replaces }: Subject<'_>,
    before: Snapshot,
) -> Build {
    let (at, player) = (stamp(), site.seat.player.clone());
    let build = Build {
        at,
        changed_at: at,
        player,
        name: name.to_owned(),
        dimension: site.dimension,
        tiles: before.tiles,
        snapshot: before.name,
        is_undone: false,
        pose,
        replaces,
        pending: None,
    };
    site.store.put_build(&site.seat.world, &build);
    let _ = site.store.flush().await;
    build
}

/// A build that changed something ends redo and pushes out the oldest. One that did not is dropped.
pub async fn end(site: &Site, build: &Build, has_changed: bool) {
    let builds = site.store.builds(&site.seat.world).await.unwrap_or_default();
    let (undone, standing): (Vec<_>, Vec<_>) =
        builds.iter().filter(|it| it.player == build.player).partition(|it| it.is_undone);
    let dropped = if has_changed {
        [undone, standing.into_iter().rev().skip(DEPTH).collect()].concat()
    } else {
        vec![build]
    };
    dropped.iter().for_each(|it| site.store.delete_build(&site.seat.world, it));
    for build in dropped {
        build.snapshot().delete(site).await;
    }
}

pub async fn exchange(site: &mut Site, build: &Build) -> Result<(), Text> {
    let taken = match build.pending.clone() {
        Some(name) => Ok(Snapshot { name, tiles: build.tiles.clone() }),
        None => Snapshot::take(site, build.tiles.clone()).await,
    };
    let present = match taken {
        Ok(snapshot) => Some(snapshot),
        // Getting the ground back matters more than being able to redo.
        Err(Fault::Refused(_)) if !build.is_undone => None,
        Err(Fault::Refused(reason) | Fault::Cut(reason)) => return Err(reason),
    };
    let (world, restored) = (site.seat.world.clone(), build.snapshot().restore(site).await);
    let (spent, outcome) = match (restored, present) {
        (Ok(()), Some(present)) => {
            site.store.put_build(
                &world,
                &Build {
                    snapshot: present.name,
                    is_undone: !build.is_undone,
                    changed_at: stamp(),
                    pending: None,
                    ..build.clone()
                },
            );
            (Some(build.snapshot()), Ok(()))
        }
        (Ok(()), None) => {
            site.store.delete_build(&world, build);
            (Some(build.snapshot()), Ok(()))
        }
        // The game can save structures but not load this one, so it no longer has it.
        (Err(Fault::Refused(_)), Some(present)) => {
            site.store.delete_build(&world, build);
            (Some(present), Err(text!("undo-gone", name = build.name)))
        }
        (Err(Fault::Refused(reason) | Fault::Cut(reason)), present) => {
            {
                // Some tiles may be loaded already, so a new snapshot would not show what was there.
                site.store.put_build(
                    &world,
                    &Build { pending: present.map(|it| it.name), ..build.clone() },
                );
                (None, Err(text!("undo-unfinished").with("reason", reason)))
            }
        }
    };
    if let Some(snapshot) = spent {
        snapshot.delete(site).await;
    }
    outcome
}
