//! Where a player can stand at a named place, which may have been built over since it was named.

use super::job::Job;
use crate::{
    build::site::{Scene, surfaces},
    model::{BlockPos, Bounds, Result, failure},
    tools::{Context, places::KnownPlace},
    world::sight::{Detail, Extent},
};

/// How far above and below a place room to stand is looked for.
const REACH: i32 = 24;

/// The command that takes the asker there.
pub async fn teleport_to(known: KnownPlace, context: &Context) -> Result<String> {
    Job::run(context, |job| {
        Box::pin(async move {
            let (here, dimension) = (job.survey().await?.asker.dimension, known.place.dimension);
            if here != dimension {
                job.enter(dimension).await?;
            }
            let command = format!("tp @s {}", free_cell(job, &known).await?);
            Ok(if here == dimension {
                command
            } else {
                format!("execute in {} run {command}", dimension.id())
            })
        })
    })
    .await
}

async fn free_cell(
    job: &mut Job,
    KnownPlace { place, is_rough, .. }: &KnownPlace,
) -> Result<BlockPos> {
    let (mut scene, mut cell) = (Scene::new(Detail::Ids, None), place.cell);
    if *is_rough {
        let found =
            surfaces::read(&mut job.link, &mut scene, &[cell.column()], cell.y, cell.y + 1).await?;
        cell.y = found.first().map_or(cell.y, |it| it.y);
    }
    let heights = place.dimension.heights();
    let shaft = Bounds::at(cell).widened(0, REACH + 1).cells().filter(|it| heights.contains(&it.y));
    scene.look(&mut job.link, &shaft.collect(), Extent::Cells).await?;
    let is_free =
        |cell| scene.view.block(cell).is_some_and(|it| !it.is_solid() && !it.is_hazardous());
    let bears = |cell| scene.view.block(cell).is_some_and(|it| !it.is_air() && !it.is_hazardous());
    let nearest_first = (0..=REACH).flat_map(|it| [cell.above(it), cell.below(it)]);
    let found = nearest_first
        .into_iter()
        .find(|it| is_free(*it) && is_free(it.above(1)) && bears(it.below(1)));
    found.ok_or_else(|| failure!(Conflict, "place-unsafe", name = place.name, place = cell))
}
