//! The `build` tool, and the others that work on blocks.
//!
//! A call becomes a `draft`. `siting` finds that its place, `planning` works out its edit and what the
//! gate must see, and `running` makes it.

mod applying;
mod blueprint;
pub(super) mod commands;
mod draft;
mod edit;
mod guide;
mod inspect;
mod job;
pub(super) mod landing;
mod listing;
mod planning;
mod plots;
mod running;
mod siting;
mod undo;
mod undo_all;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{CallOrder, Context, MAX_NAME_CHARACTERS, Plan, Tool, places, register, tidy_name};
use crate::{
    build::{design::Pose, history},
    model::{BlockPos, Result, Vec3, failure, text},
};
use draft::{Draft, Place, Program};
use job::Job;

pub use blueprint::typed_blueprint;
pub use listing::typed_builds;
pub use plots::typed_plots;
pub use undo::{is_typed_undo, typed_undo};
pub use undo_all::typed_undo_all;

#[doc = include_str!("description.md")]
#[derive(Default, Deserialize, JsonSchema)]
pub struct Build {
    name: Option<String>,
    program: String,
    /// World x,y,z of the origin, unfitted. Omit it to build on free ground near the player
    at: Option<[f64; 3]>,
    /// Build where the player is looking
    there: Option<bool>,
    /// At this named place
    near: Option<String>,
    /// A new version of the build of this name, in its place
    replace: Option<bool>,
    /// false if it should float or be dug in
    fit: Option<bool>,
    /// Show its outline, and wait for a yes
    preview: Option<bool>,
}

register!(Build, "build", WithCommands, Change, High);
impl Tool for Build {
    fn order(&self) -> CallOrder {
        match self.at.is_some() || self.there == Some(true) || self.replace == Some(true) {
            true => CallOrder::AT_GIVEN_PLACE,
            false => CallOrder::ON_FREE_GROUND,
        }
    }

    async fn plan(mut self, context: &Context) -> Result<Plan<'_>> {
        let program = Program::run(std::mem::take(&mut self.program), &context.config).await?;
        let planned = Job::run(context, |job| {
            Box::pin(async move {
                let survey = job.survey().await?;
                // The player hears of it before any approval, and whatever the model makes of it.
                if let Some(missing) = program.on_level_land.not_imported.clone()
                    && !job.context.is_typed
                {
                    job.link.notify(missing).await;
                }
                let draft = self.draft(job, program).await?;
                planning::plan(job, survey, draft).await
            })
        });
        Ok(planned.await?.for_gate(context))
    }
}

impl Build {
    async fn draft(self, job: &Job, program: Program) -> Result<Draft> {
        let (name, replaces) = (tidy_name(self.name), self.replace == Some(true));
        let present = if replaces { history::present(&job.link).await? } else { Vec::new() };
        let old = history::find(&present, job.context.player(), name.as_deref());
        let name = old.map(|it| it.name.clone()).or(name).unwrap_or(Self::NAME.into());
        let mut draft = Draft::new(name, program, self.preview == Some(true));
        (draft.fits, draft.old) = (self.fit != Some(false), old.cloned());
        match (self.at, old) {
            (Some(at), _) => {
                (draft.place, draft.fits) =
                    (Place::given(Pose { quarters: 0, shift: cell_at(at) }), false)
            }
            (None, Some(old)) => draft.keep_place_of(old, self.fit),
            (None, None) if self.there == Some(true) => draft.place = Place::Sighted,
            (None, None) => {
                if let Some(name) = self.near.filter(|it| !it.trim().is_empty()) {
                    let place = places::find(&name, &job.context).await?.place;
                    if place.dimension != job.link.dimension {
                        return Err(failure!(
                            Conflict,
                            "place-elsewhere",
                            name = place.name,
                            dimension = place.dimension.id()
                        ));
                    }
                    draft.near = Some(place.cell);
                }
            }
        }
        if replaces && old.is_none() {
            draft.remarks.push(text!("build-none-replaced", name = draft.name));
        }
        Ok(draft)
    }
}

fn cell_at([x, y, z]: [f64; 3]) -> BlockPos {
    Vec3 { x, y, z }.clamped().cell()
}

/// The mark of the save that is open, which gets one if it can. It tells this save's orders and places from another's.
pub(super) async fn marked_save(context: &Context) -> Result<Option<String>> {
    Job::run(context, |job| {
        Box::pin(async {
            job.link.open().await?;
            if job.link.save.is_none() {
                let _refusal = job.try_to_mark_save().await?;
            }
            Ok(job.link.save.clone())
        })
    })
    .await
}
