//! Checks that cells hold what we believe they hold, which takes far fewer commands than a look.

use super::conditions::{all, none, packed, test};
use crate::{
    build::{
        Site, compute,
        merge::{Overlap, merge_by_region},
    },
    doors::wsserver::frame::PARSE_ERROR,
    minecraft::block::Block,
    model::{Bounds, Grid, Result, failure, spaced},
};

/// The parts into which a box is cut once some of it is known to differ.
const PARTS: i32 = 8;

/// The cells that are not like the pattern whose place they have in `expected`.
pub async fn mismatches(site: &mut Site, expected: Grid, patterns: &[Block]) -> Result<Grid> {
    let mut differing = Grid::default();
    for region in compute(move || merge_by_region(&expected, |_| Overlap::Never)).await? {
        site.load(region.area).await?;
        let boxes = region
            .boxes
            .iter()
            .filter_map(|it| Some((it.bounds, patterns.get(usize::from(it.kind))?)));
        let (packs, commands): (Vec<_>, _) =
            packed(boxes.map(|it| (it, all(it.0, it.1)))).into_iter().unzip();
        let answers = site.ask(commands).await?;
        let mut doubted: Vec<(Bounds, &Block)> = packs
            .into_iter()
            .zip(answers)
            .filter(|(_, it)| !it.succeeded())
            .flat_map(|(pack, _)| pack)
            .collect();
        while !doubted.is_empty() {
            let both = |&(bounds, pattern): &(Bounds, &Block)| {
                [all(bounds, pattern), none(bounds, pattern)].map(|it| test(&it))
            };
            let answers = site.ask(doubted.iter().flat_map(both).collect()).await?;
            for ((bounds, pattern), answers) in
                std::mem::take(&mut doubted).into_iter().zip(answers.chunks_exact(2))
            {
                if answers[0].succeeded() {
                    continue;
                } else if answers[1].succeeded() || answers[1].code == PARSE_ERROR {
                    differing.fill(bounds, 0);
                } else if bounds.volume() == 1 {
                    return Err(failure!(
                        Unavailable,
                        "build-not-loaded",
                        place = spaced(bounds.low)
                    ));
                } else {
                    doubted.extend(cut(bounds).map(|it| (it, pattern)));
                }
            }
        }
    }
    if !differing.is_empty() {
        // In another world everything would differ.
        site.confirm_save().await?;
    }
    Ok(differing)
}

fn cut(bounds: Bounds) -> impl Iterator<Item = Bounds> {
    let mut size = bounds.size();
    let longest = (0..3).max_by_key(|&i| size[i]).unwrap_or(0);
    size[longest] = (size[longest] + PARTS - 1) / PARTS;
    bounds.parts(size)
}
