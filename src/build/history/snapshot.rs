//! Undo and redo for a build that was stored under schema 6. It has no edit, but a copy of its
//! whole box in the game's memory: of the ground, or of itself once it is undone.

use crate::{
    build::{
        Design, JobLink, compute,
        place::{DangerZone, Edit, EditDirection, RescueScope, rescue},
        site::{Obstacles, Owner},
    },
    model::{Bounds, Grid, Result, failure},
    store::{Build, stamp},
    world::sight::{self, Detail, Origin, WorldAccess},
};

impl Build {
    pub fn has_snapshot(&self) -> bool {
        !self.snapshot.is_empty()
    }
}

/// What somebody made in its box that is not of its program. Loading the copy erases that.
pub async fn obstacles(link: &mut JobLink, build: &Build) -> Result<Obstacles> {
    let wanted: Grid = build.tiles.iter().flat_map(|it| it.cells()).collect();
    let view = sight::look(link, &wanted, Detail::Ids).await?;
    let design = match build.pose.filter(|_| !build.is_undone) {
        Some(_) => {
            let program = link.store.program(&link.player_id.world, build.at).await?;
            Design::of(&program).await.ok().zip(Some(build.placed()))
        }
        None => None,
    };
    compute(move || {
        let own = design.map(|(it, pose)| it.canvas.posed(pose)).unwrap_or_default();
        let mut obstacles = Obstacles::default();
        for cell in wanted.positions().filter(|&cell| view.origin(cell) == Origin::Somebody) {
            let seen = view.block(cell);
            let both = seen.zip(own.block(cell));
            if both.is_none_or(|(seen, own)| seen.id != own.id || seen.is_container()) {
                obstacles.add(cell, seen, Owner::Somebody);
            }
        }
        obstacles
    })
    .await
}

/// Exchanges the copy with what is there now.
pub async fn exchange(link: &mut JobLink, build: &Build) -> Result<()> {
    let (store, world) = (link.store.clone(), link.player_id.world.clone());
    // After a try that was cut short some tiles are loaded, so a new copy would not show what was there.
    let present =
        build.pending.clone().unwrap_or_else(|| uuid::Uuid::new_v4().simple().to_string());
    if build.pending.is_none() {
        let save = |name: &str, tile| format!("structure save {name} {tile} false memory");
        let is_saved = on_tiles(link, build, &present, save).await?;
        is_saved.then_some(()).ok_or_else(|| failure!(NotFound, "undo-no-copy"))?;
        store.put_build(&world, &Build { pending: Some(present.clone()), ..build.clone() });
        store.flush().await?;
    }
    let edit = &Edit::default();
    let danger = DangerZone {
        edit,
        way: EditDirection::Back,
        bounds: build.bounds(),
        scope: RescueScope::Inside,
    };
    rescue::move_clear(link, danger, &link.ask_one(rescue::QUERY).await?).await?;
    let load = |name: &str, tile: Bounds| format!("structure load {name} {}", tile.low);
    let is_loaded = on_tiles(link, build, &build.snapshot, load).await?;
    if is_loaded {
        let (snapshot, is_undone) = (present.clone(), !build.is_undone);
        let new =
            Build { snapshot, is_undone, changed_at: stamp(), pending: None, ..build.clone() };
        store.put_build(&world, &new);
    } else {
        store.delete_build(&world, build);
    }
    // If this fails, the game frees them when the world closes.
    let spent = if is_loaded { &build.snapshot } else { &present };
    let _ = on_tiles(link, build, spent, |name, _| format!("structure delete {name}")).await;
    is_loaded.then_some(()).ok_or_else(|| failure!(NotFound, "undo-gone", name = build.name))
}

/// Whether the game took the command for every tile.
async fn on_tiles(
    link: &mut JobLink,
    build: &Build,
    copy: &str,
    command: fn(&str, Bounds) -> String,
) -> Result<bool> {
    for (index, &tile) in build.tiles.iter().enumerate() {
        link.load(tile).await?;
        let name = format!("mcbeagent:undo_{copy}_{index}");
        if !link.ask_one(command(&name, tile)).await?.succeeded() {
            return Ok(false);
        }
    }
    Ok(true)
}
