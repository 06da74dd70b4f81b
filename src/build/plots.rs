//! Players' plots. They are kept in the record of the build that marks them out, so they end when that is undone.

use crate::{
    model::{Axis, Bounds, Dimension, Failure, PlayerName, Result, failure},
    store::Build,
};

/// One player's plot, which reaches to any height.
#[derive(Clone, Copy)]
pub struct Allotment<'a> {
    pub build: &'a Build,
    pub holder: &'a PlayerName,
    /// One layer, at about the height of its ground.
    pub area: Bounds,
}

impl Allotment<'_> {
    pub fn is_of(&self, player: &PlayerName) -> bool {
        self.holder.matches(player.as_str())
    }
}

pub fn all(builds: &[Build]) -> impl Iterator<Item = Allotment<'_>> {
    let standing = builds.iter().rev().filter(|it| !it.is_undone);
    standing.flat_map(|build| {
        build.plots.iter().map(move |(holder, area)| Allotment { build, holder, area: *area })
    })
}

/// The plots of one save, as they bind one player.
#[derive(Default)]
pub struct Confines {
    pub own: Option<(Dimension, Bounds)>,
    others: Vec<(PlayerName, Dimension, Bounds)>,
}

impl Confines {
    pub fn of(player: &PlayerName, builds: &[Build], save: Option<&str>) -> Self {
        let (own, others): (Vec<_>, Vec<_>) =
            all(builds).filter(|it| it.build.is_in(save)).partition(|it| it.is_of(player));
        Self {
            own: own.first().map(|it| (it.build.dimension, it.area)),
            others: others
                .into_iter()
                .map(|it| (it.holder.clone(), it.build.dimension, it.area))
                .collect(),
        }
    }

    /// A holder builds only on their plot, and nobody on another's.
    pub fn check(&self, dimension: Dimension, extent: Bounds) -> Result<()> {
        if let Some((own_dimension, area)) = self.own {
            return if own_dimension == dimension && holds(area, extent) {
                Ok(())
            } else {
                Err(outside(area, extent))
            };
        }
        let is_hit = |it: &&(_, Dimension, Bounds)| {
            it.1 == dimension && it.2.overlaps(extent.slice(Axis::Y, it.2.low.y))
        };
        self.others.iter().find(is_hit).map_or(Ok(()), |(holder, ..)| {
            Err(failure!(Forbidden, "plot-of-another", player = holder))
        })
    }
}

pub fn holds(area: Bounds, extent: Bounds) -> bool {
    [extent.low, extent.high].iter().all(|it| area.contains(it.with(Axis::Y, area.low.y)))
}

pub fn outside(area: Bounds, build: Bounds) -> Failure {
    failure!(
        Mendable,
        "plot-outside",
        width = build.size().x,
        depth = build.size().z,
        size = area.size().x,
        from = area.low,
        to = area.high
    )
}
