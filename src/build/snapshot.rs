//! Undo and redo for a build that was stored under schema 6. It has no edit, but a copy of its
//! whole box in the game's memory: of the ground, or of itself once it is undone.

use super::{
    Design, Edit, Pose, Site, Way, compute,
    ownership::{Obstacles, Owner},
    rescue::{self, Care, Danger},
    sight::{self, Detail, Origin},
};
use crate::{
    model::{Answer, Bounds, Grid, Result, failure, spaced},
    store::{Build, stamp},
};

impl Build {
    pub fn has_snapshot(&self) -> bool {
        !self.snapshot.is_empty()
    }
}

/// What somebody made in its box that is not of its program. Loading the copy erases that.
pub async fn obstacles(site: &mut Site, build: &Build) -> Result<Obstacles> {
    let wanted: Grid = build.tiles.iter().flat_map(|it| it.cells()).collect();
    let view = sight::look(site, &wanted, Detail::Ids).await?;
    let design = match build.pose.filter(|_| !build.is_undone) {
        Some((quarters, shift)) => {
            let program = site.store.program(&site.player_id.world, build.at).await?;
            Design::of(&program).await.ok().zip(Some(Pose { quarters, shift }))
        }
        None => None,
    };
    compute(move || {
        let (own, mut obstacles) = (
            design.map(|(it, pose)| it.canvas.posed(pose)).unwrap_or_default(),
            Obstacles::default(),
        );
        for (cell, _) in wanted.cells().filter(|&(cell, _)| view.origin(cell) == Origin::Somebody) {
            let seen = view.block(cell);
            if !seen
                .zip(own.block(cell))
                .is_some_and(|(seen, own)| seen.id == own.id && !seen.is_container())
            {
                obstacles.add(cell, seen, Owner::Somebody);
            }
        }
        obstacles
    })
    .await
}

/// Exchanges the copy with what is there now.
pub async fn exchange(site: &mut Site, build: &Build) -> Result<()> {
    let (store, world) = (site.store.clone(), site.player_id.world.clone());
    // After a try that was cut short some tiles are loaded, so a new copy would not show what was there.
    let present =
        build.pending.clone().unwrap_or_else(|| uuid::Uuid::new_v4().simple().to_string());
    if build.pending.is_none() {
        let is_saved = on_tiles(site, build, &present, |name, tile| {
            format!("structure save {name} {tile} false memory")
        })
        .await?;
        is_saved.then_some(()).ok_or_else(|| failure!(NotFound, "undo-no-copy"))?;
        store.put_build(&world, &Build { pending: Some(present.clone()), ..build.clone() });
        store.flush().await?;
    }
    let danger = Danger {
        edit: &Edit::default(),
        way: Way::Back,
        bounds: build.bounds(),
        care: Care::Inside,
    };
    for everyone in site.ask(vec![rescue::QUERY.into()]).await? {
        rescue::move_clear(site, danger, &everyone).await?;
    }
    let is_loaded = on_tiles(site, build, &build.snapshot, |name, tile| {
        format!("structure load {name} {}", spaced(tile.low))
    })
    .await?;
    if is_loaded {
        let (snapshot, is_undone) = (present.clone(), !build.is_undone);
        store.put_build(
            &world,
            &Build { snapshot, is_undone, changed_at: stamp(), pending: None, ..build.clone() },
        );
    } else {
        store.delete_build(&world, build);
    }
    // If this fails, the game frees them when the world closes.
    let spent = if is_loaded { &build.snapshot } else { &present };
    let _ = on_tiles(site, build, spent, |name, _| format!("structure delete {name}")).await;
    is_loaded.then_some(()).ok_or_else(|| failure!(NotFound, "undo-gone", name = build.name))
}

/// Whether the game took the command for every tile.
async fn on_tiles(
    site: &mut Site,
    build: &Build,
    copy: &str,
    command: fn(&str, Bounds) -> String,
) -> Result<bool> {
    for (index, &tile) in build.tiles.iter().enumerate() {
        site.load(tile).await?;
        if !site
            .ask(vec![command(&format!("mcbeagent:undo_{copy}_{index}"), tile)])
            .await?
            .iter()
            .all(Answer::succeeded)
        {
            return Ok(false);
        }
    }
    Ok(true)
}
