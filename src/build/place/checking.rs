//! Checks that cells hold what we believe they hold, which takes far fewer commands than a look.

use super::merge::merge_by_region;
use crate::{
    build::{JobLink, compute},
    minecraft::{block::Block, commands::PARSE_ERROR},
    model::{Axis, Bounds, Grid, Result, failure},
    world::sight::{
        WorldAccess,
        conditions::{all, none, packed, test},
    },
};

/// The parts into which a box is cut once some of it is known to differ.
const PARTS: i32 = 8;

/// The cells that are not like the pattern whose place they have in `expected`.
pub async fn mismatches(link: &mut JobLink, expected: Grid, patterns: &[Block]) -> Result<Grid> {
    let mut differing = Grid::default();
    for region in compute(move || merge_by_region(&expected, |_| false)).await? {
        link.load(region.area).await?;
        let boxes = region.boxes.iter();
        let boxes = boxes.filter_map(|it| Some((it.bounds, patterns.get(usize::from(it.kind))?)));
        let (packs, commands): (Vec<_>, _) =
            packed(boxes.map(|it| (it, all(it.0, it.1)))).into_iter().unzip();
        let answers = link.ask(commands).await?;
        let failed = packs.into_iter().zip(answers).filter(|(_, it)| !it.succeeded());
        let mut doubted: Vec<(Bounds, &Block)> = failed.flat_map(|(pack, _)| pack).collect();
        while !doubted.is_empty() {
            let both = |&(bounds, pattern): &(Bounds, &Block)| {
                [all(bounds, pattern), none(bounds, pattern)].map(|it| test(&it))
            };
            let answers = link.ask(doubted.iter().flat_map(both).collect()).await?;
            let asked = std::mem::take(&mut doubted);
            for ((bounds, pattern), answers) in asked.into_iter().zip(answers.chunks_exact(2)) {
                if answers[0].succeeded() {
                    continue;
                } else if answers[1].succeeded() || answers[1].code == PARSE_ERROR {
                    differing.fill(bounds, 0);
                } else if bounds.volume() == 1 {
                    return Err(failure!(Unavailable, "build-not-loaded", place = bounds.low));
                } else {
                    doubted.extend(cut(bounds).map(|it| (it, pattern)));
                }
            }
        }
    }
    if !differing.is_empty() {
        // In another world everything would differ.
        link.confirm_save().await?;
    }
    Ok(differing)
}

fn cut(bounds: Bounds) -> impl Iterator<Item = Bounds> {
    let mut size = bounds.size();
    let longest = Axis::ALL.into_iter().max_by_key(|&it| size[it]).unwrap_or(Axis::X);
    size[longest] = (size[longest] + PARTS - 1) / PARTS;
    bounds.parts(size)
}
