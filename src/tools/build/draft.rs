//! What a call wants built and where, before the land has been looked at.

use super::job::Job;
use crate::{
    build::{
        Design,
        design::{Attempt, KnownLand, Pose, Surface},
        import::Folder,
        site::{Scene, Scout, surfaces},
    },
    config::Config,
    model::{BlockPos, Bounds, Column, PlayerName, Result, Text, failure},
    store::Build,
};

/// The runs of a build program that each ask for more of the land.
const MAX_RUNS: usize = 24;
/// Limit: the columns whose ground one build program may ask for.
const MAX_COLUMNS: usize = 16_384;
/// Columns further from the first that is unknown wait for a later run, since a guess may have led to them.
const READ_TOGETHER: i32 = 64;

/// A program, with its run on level and dry land.
pub struct Program {
    pub source: String,
    pub on_level_land: Attempt,
}

impl Program {
    /// It fails for a mistake that no land could mend.
    pub async fn run(source: String, config: &Config) -> Result<Self> {
        let on_level_land = Attempt::of(&source, &KnownLand::new(), &Folder::of(config)).await?;
        match on_level_land {
            Attempt { design: Err(problem), guessed, .. } if guessed.is_empty() => Err(problem),
            _ => Ok(Self { source, on_level_land }),
        }
    }

    /// The digests of the files that it paints.
    pub fn imports(&self) -> impl Iterator<Item = &String> {
        self.on_level_land.design.iter().flat_map(|it| &it.imports)
    }

    pub fn follows_land(&self) -> bool {
        !self.on_level_land.guessed.is_empty()
    }

    /// Its design on the land at this pose.
    pub async fn on_land(
        &self,
        job: &mut Job,
        scene: &mut Scene,
        scout: &mut Scout,
        pose: Pose,
    ) -> Result<Design> {
        scout.visit(&job.link, []).await?;
        let feet = if scout.is_indoors { scout.feet.y } else { scout.feet.y.max(pose.shift.y) };
        let start = surfaces::start_above(feet, scout.is_indoors);
        let (mut known, mut guessed) = (KnownLand::new(), self.on_level_land.guessed.clone());
        let folder = Folder::of(&job.context.config);
        for _ in 0..MAX_RUNS {
            let Some(&first) = guessed.first() else { break };
            guessed.retain(|it| it.distance_to(first) <= READ_TOGETHER);
            let cells = guessed.iter().map(|it| pose.cell(it.at(0)));
            let area = Bounds::around_cells(cells.clone()).unwrap_or_default();
            if known.len() + guessed.len() > MAX_COLUMNS
                || area.reach_from(Default::default()) >= Bounds::FARTHEST
            {
                break;
            }
            scene.include_builds(&job.link, area.widened(0, Bounds::FARTHEST)).await?;
            let columns: Vec<Column> = cells.map(|it| it.column()).collect();
            let found = surfaces::read(&mut job.link, scene, &columns, feet, start).await?;
            let own = found.into_iter().map(|it| Surface { y: it.y - pose.shift.y, ..it });
            known.extend(guessed.into_iter().zip(own));
            let attempt =
                job.link.until_stopped(Attempt::of(&self.source, &known, &folder)).await?;
            if attempt.guessed.is_empty() {
                return attempt.design;
            }
            guessed = attempt.guessed;
        }
        Err(failure!(Mendable, "build-land-too-much", most = MAX_COLUMNS))
    }
}

/// Where a build is to stand.
#[derive(Clone, Copy)]
pub enum Place {
    FreeGround,
    /// Where the asker looks.
    Sighted,
    Given {
        pose: Pose,
        /// The program's y that rests on the ground, if that is settled.
        resting_layer: Option<i32>,
        /// It has moved sideways, and goes up or down with the land if that is much higher or lower there.
        finds_level: bool,
    },
}

impl Place {
    pub fn given(pose: Pose) -> Self {
        Self::Given { pose, resting_layer: None, finds_level: false }
    }
}

/// One build, or one change to a build.
pub struct Draft {
    pub name: String,
    /// `None` takes the old version away.
    pub program: Option<Program>,
    pub place: Place,
    /// Free ground is sought from here, and not from the asker.
    pub near: Option<BlockPos>,
    /// The plots that it marks out, in the program's axes.
    pub plots: Vec<(PlayerName, Bounds)>,
    pub fits: bool,
    /// The version that it replaces.
    pub old: Option<Build>,
    /// It is told as a change, and not as a whole build.
    pub is_edit: bool,
    pub waits_for_yes: bool,
    /// For the model.
    pub remarks: Vec<Text>,
}

impl Draft {
    pub fn new(name: String, program: impl Into<Option<Program>>, waits_for_yes: bool) -> Self {
        let (program, place, remarks) = (program.into(), Place::FreeGround, Vec::new());
        Self {
            name,
            program,
            place,
            near: None,
            plots: Vec::new(),
            fits: true,
            old: None,
            is_edit: false,
            waits_for_yes,
            remarks,
        }
    }

    /// The plots that it marks out, in the world's axes.
    pub fn plots_at(&self, pose: Pose) -> Vec<(PlayerName, Bounds)> {
        self.plots.iter().map(|(holder, area)| (holder.clone(), pose.bounds(*area))).collect()
    }

    /// It is fitted as that build was, unless `fit` says otherwise.
    pub fn keep_place_of(&mut self, build: &Build, fit: Option<bool>) {
        let resting_layer = build.resting_layer;
        self.place = Place::Given { pose: build.placed(), resting_layer, finds_level: false };
        self.fits = fit.unwrap_or(resting_layer.is_some());
    }
}
