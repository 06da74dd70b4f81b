//! The exact top of the land: past trees, plants and roofs, and with the water on it.

use super::{HILL, Matter, Scene, Terrain, scouting::OVERHEAD};
use crate::{
    build::design::Surface,
    minecraft::block::Block,
    model::{BlockPos, Bounds, Column, Dimension, Grid, Result},
    world::sight::{Extent, WorldAccess},
};

/// The looks that find the ground in some columns. Each goes 48 blocks further.
const MAX_LOOKS: usize = 8;
/// Made blocks that rest on the ground count as ground up to this height: a road or a floor, and not a wall.
const MAX_PAVING: i32 = 3;
/// From this height on they do again, since nature lays terracotta and a flat world may be of anything.
const MIN_BED: i32 = 12;
/// Enough to draw the land around a build.
const DRAWN_PER_SIDE: i32 = 16;

/// Where the search for the ground begins, for a player whose feet are at this height.
pub fn start_above(feet: i32, is_indoors: bool) -> i32 {
    feet + if is_indoors { OVERHEAD } else { HILL }
}

/// One for each column, in the world's axes. The search goes down from `start`, and expects the ground near `expected`.
pub async fn read(
    access: &mut dyn WorldAccess,
    scene: &mut Scene,
    columns: &[Column],
    expected: i32,
    start: i32,
) -> Result<Vec<Surface>> {
    let dimension = access.dimension();
    let (bottom, top) = dimension.heights().into_inner();
    let (start, low) = (start.clamp(bottom, top), (expected - 2).clamp(bottom, top));
    let mut wanted: Grid =
        columns.iter().flat_map(|it| it.span(low.min(start), start).cells()).collect();
    let mut found = Vec::new();
    for look in 0..MAX_LOOKS {
        scene
            .look(access, &wanted, if look == 0 { Extent::Surface } else { Extent::Cells })
            .await?;
        let mut terrain = Terrain::new(scene, dimension);
        found = columns.iter().map(|it| surface(&mut terrain, it.at(start))).collect();
        wanted = terrain.missing;
        if wanted.is_empty() {
            break;
        }
    }
    let level = Surface { y: expected, water_depth: 0 };
    Ok(found.into_iter().map(|it| it.unwrap_or(level)).collect())
}

/// `None` over the void, and while cells are missing.
fn surface(terrain: &mut Terrain<'_>, mut cell: BlockPos) -> Option<Surface> {
    while matches!(terrain.matter(cell), Matter::Ground | Matter::Liquid) {
        cell = cell.above(1);
    }
    if terrain.matter(cell) == Matter::Unread {
        terrain.ask_for(Bounds::between(cell, cell.above(HILL)));
        return None;
    }
    let (mut made_top, mut water_top) = (None, None);
    while terrain.is_in_world(cell.below(1)) {
        cell = cell.below(1);
        let dry = |top: i32| Some(Surface { y: top + 1, water_depth: 0 });
        match (terrain.matter(cell), water_top) {
            (Matter::Unread, _) => {
                terrain.ask_for(Bounds::between(cell, cell.below(MIN_BED * 2)));
                break;
            }
            (Matter::Liquid, _) => _ = water_top.get_or_insert(cell.y),
            (_, Some(top)) => return Some(Surface { y: top + 1, water_depth: top - cell.y }),
            (Matter::Ground, _) => {
                return dry(made_top.filter(|top| top - cell.y <= MAX_PAVING).unwrap_or(cell.y));
            }
            (Matter::Made, _) if terrain.block(cell).is_none_or(Block::is_solid) => {
                let top = *made_top.get_or_insert(cell.y);
                if top - cell.y >= MIN_BED {
                    return dry(top);
                }
            }
            _ => made_top = None,
        }
    }
    None
}

/// The top blocks of the land in and around a box, as far as a scene has them, for a picture.
pub fn sampled(scene: &Scene, dimension: Dimension, area: Bounds) -> Vec<(BlockPos, Block)> {
    let (mut terrain, area) = (Terrain::new(scene, dimension), area.widened(2, 0));
    let spacing = 1 + area.size().x.max(area.size().z) / DRAWN_PER_SIDE;
    let top = |column: Column| {
        let cells = (area.low.y - HILL..=area.high.y).rev().map(|y| column.at(y));
        let mut matters =
            cells.map(|it| (it, terrain.matter(it))).skip_while(|it| it.1 == Matter::Unread);
        let (cell, _) = matters.find(|it| matches!(it.1, Matter::Ground | Matter::Liquid))?;
        Some((cell, terrain.block(cell)?.clone()))
    };
    area.columns().filter(|it| it.x % spacing == 0 && it.z % spacing == 0).filter_map(top).collect()
}
