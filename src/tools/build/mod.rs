//! The `build` tool.

mod applying;
mod blueprint;
pub(super) mod commands;
mod job;
mod planning;
mod undo;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{CallOrder, Context, Plan, Tool, register};
use crate::{
    build::{
        Design, history,
        place::{EditDirection, PlacementCounts, verifying},
        site::Plot,
    },
    minecraft::{block::Block, chat},
    model::{Bounds, FailureKind, Result, Text, Vec3, clip, failure, one_line, text},
    policy::Effect,
    store,
};
use applying::{EditRun, with_remarks};
use job::Job;
use planning::{BuildPlan, SiteRequest};

pub use blueprint::typed_blueprint;
pub use undo::{is_typed_undo, typed_undo};

/// Limit: the blocks that a member may build without approval.
const MODEST_BLOCKS: u64 = 10_000;
/// Limit: the cells in the box around what a member may build without approval.
const MODEST_VOLUME: u64 = 50_000;
/// Limit: the blocks from a member to the far side of what they may build without approval.
const MODEST_REACH: i32 = 64;
/// Limit: the characters of a build's name.
const MAX_NAME_CHARACTERS: usize = 40;
/// An older look is checked again before the build begins.
const FRESH: Duration = Duration::from_secs(3);

/// Build any structure with a JavaScript program. Use this, not fill or setblock. Players can undo it.
/// Axes: x east, y up, z south. Start at 0,0,0. y=0 is the first layer above ground. The front is the lowest z.
/// Corners are included, later calls overwrite earlier ones, unset cells stay as they are, and "air" clears.
/// block(x,y,z,id);
/// box, hollow (a shell around air), walls (four sides) and line take (x1,y1,z1,x2,y2,z2,id);
/// sphere(x,y,z,r,id,hollow?); cylinder and cone (x,y,z,r,h,id,hollow?) rise from y;
/// roof(x1,y,z1,x2,z2,stairsId,gableId?) is a pitched roof;
/// door(x,y,z,id?,facing?) and bed(x,y,z,facing?) place both halves;
/// mix({stone_bricks:5,mossy_stone_bricks:1}) is an id of weighted random blocks; random() is seeded.
/// An id may have states: "oak_stairs[facing=east,half=top]", "oak_log[axis=x]".
/// Use loops. Give a building depth, windows, light and a way in.
#[derive(Deserialize, JsonSchema)]
pub struct Build {
    name: Option<String>,
    program: String,
    /// World x,y,z of the origin. Omit it to build on free ground near the player
    at: Option<[f64; 3]>,
    /// Build where the player is looking
    there: Option<bool>,
    /// A changed version of the build of this name, in its place
    replace: Option<bool>,
}

register!(Build, "build", WithCommands, Change, High);
impl Tool for Build {
    fn order(&self) -> CallOrder {
        match self.at.is_some() || self.there == Some(true) || self.replace == Some(true) {
            true => CallOrder::AT_GIVEN_PLACE,
            false => CallOrder::ON_FREE_GROUND,
        }
    }

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let tidied = |name: String| {
            let name = chat::plain(&name);
            Some(clip(&one_line(&name), MAX_NAME_CHARACTERS).into_owned())
                .filter(|it| !it.is_empty())
        };
        let name = self.name.and_then(tidied);
        let request = SiteRequest {
            name: name.clone(),
            at: self.at.map(|[x, y, z]| Vec3 { x, y, z }.clamped().cell()),
            there: self.there == Some(true),
            replace: self.replace == Some(true),
        };
        let mut design = Design::of(&self.program).await?;
        let mut remarks = std::mem::take(&mut design.left_out);
        let planned =
            Job::run(context, |job| Box::pin(planning::plan(job, design, request))).await?;
        let name = name
            .or_else(|| Some(planned.replaced.as_ref()?.name.clone()))
            .unwrap_or(Self::NAME.into());
        if self.replace == Some(true) && planned.replaced.is_none() {
            remarks.push(text!("build-none-replaced", name = name));
        }

        let summary = text!("build-summary", name = name, blocks = planned.materials.total());
        let mut effects = vec![effect(&name, &planned)];
        effects.extend(planned.warning.clone().map(|warning| {
            let shown = text!("build-overwrites", name = name).with("obstacles", warning);
            let stays =
                planned.proposal.obstacles.has_container().then(|| text!("build-containers-stay"));
            Effect::Overwrite(stays.into_iter().fold(shown, Text::and))
        }));
        let work = Job::run(context, |job| {
            Box::pin(async move { carry_out(job, &name, &self.program, planned, remarks).await })
        });
        Ok(Plan::new(summary.render(context.asker.language), effects, work).alone())
    }
}

fn effect(name: &str, BuildPlan { survey, plot, bounds, materials, .. }: &BuildPlan) -> Effect {
    let modest = materials.total() <= MODEST_BLOCKS
        && bounds.volume() <= MODEST_VOLUME
        && bounds.reach_from(survey.asker.cell) - plot.detour <= MODEST_REACH
        && !materials.has(Block::is_privileged)
        && !survey.others.iter().any(|&feet| bounds.widened(0, 1).contains(feet));
    let shown = text!(
        "build-request",
        name = name,
        blocks = materials.total(),
        from = bounds.low,
        to = bounds.high,
        dimension = survey.asker.dimension.id(),
        materials = materials.listed()
    );
    Effect::Build { shown, hazardous: materials.has(Block::is_hazardous), modest }
}

async fn carry_out(
    job: &mut Job,
    name: &str,
    program: &str,
    planned: BuildPlan,
    remarks: Vec<Text>,
) -> Result<String> {
    let BuildPlan { survey, plot, bounds, materials, proposal, steps, replaced, .. } = planned;
    // The reservation must last until the build is stored.
    let BuildPlan { reach, neighbours, save, seen_at, reservation: _reservation, .. } = planned;
    let (mut edit, way) = (proposal.edit, EditDirection::Forward);
    let prepared = async {
        job.enter(survey.asker.dimension).await?;
        if save.is_some() && save != job.link.save {
            return Err(failure!(Conflict, "build-other-world"));
        }
        job.mark_save(name).await?;
        let claim = job.claim(job.ground(reach)).await?;
        // The gate has not seen what another job has done there meanwhile.
        let versions =
            |builds: &[store::Build]| builds.iter().map(|it| it.changed_at).collect::<Vec<_>>();
        if versions(&history::present_in(&job.link, reach).await?) != versions(&neighbours) {
            return Err(failure!(Conflict, "undo-changed"));
        }
        if seen_at.elapsed() < FRESH {
            return Ok((claim, 0));
        }
        Ok((claim, verifying::drop_changed(&mut job.link, &mut edit, way).await?))
    };
    let (_claim, changed) = prepared
        .await
        .map_err(|reason| failure!(Incomplete, "build-not-begun").with("reason", reason))?;

    let Plot { pose, uneven, .. } = plot;
    let build = store::Build {
        pose: Some((pose.quarters, pose.shift)),
        replaces: replaced.is_some(),
        ..job.record(name, edit.bounds().map_or(bounds, |it| it.joined(bounds)))
    };
    let is_undoable = build.save.is_some();
    let (store, player_id) = (job.link.store.clone(), job.link.player_id.clone());
    job.context.session.keep_last_program(program);
    if job.context.asker.remote.is_some() {
        // The build counts as the host's, who may want it as a blueprint.
        store.session(&player_id).await?.keep_last_program(program);
    }
    let steps = Some(steps).filter(|_| changed == 0);
    let mut count = EditRun { build: build.clone(), edit, way, steps, is_new: true }.run(job).await;
    store.keep_program(&player_id.world, &build, program);
    count.left += proposal.left + changed;

    let stored = store.builds(&player_id.world).await;
    let undo = match stored.is_ok_and(|all| all.iter().all(|it| it.at != build.at)) {
        _ if !is_undoable => text!("build-no-undo"),
        true => text!("verbatim", words = ""),
        false => text!("build-undo-hint"),
    };
    let report =
        with_remarks(report(name, materials.total(), bounds, &count).with("undo", undo), &count);
    // The player gets our count, whatever the model makes of it.
    let context = &job.context;
    if !context.is_typed || job.link.stop.is_cancelled() {
        job.link.notify(report.clone()).await;
    }
    let placing = match pose.quarters {
        0 => text!("build-origin", origin = pose.shift),
        quarters => text!("build-turned", degrees = quarters * 90),
    };
    let ground = uneven.map(|[low, high]| text!("build-uneven", low = low, high = high));
    let for_model = [placing].into_iter().chain(ground).filter(|_| !context.is_typed);
    match count.trouble {
        Some(_) => Err(FailureKind::Incomplete.because(report)),
        None => Ok(context.worded(&for_model.chain(remarks).fold(report, Text::and))),
    }
}

fn report(name: &str, blocks: u64, Bounds { low, high }: Bounds, count: &PlacementCounts) -> Text {
    let (placed, PlacementCounts { failed, unknown, unsent, .. }) =
        (blocks.saturating_sub(count.missed()), count);
    match count.trouble.clone() {
        None => text!("build-done", name = name, blocks = placed, from = low, to = high),
        Some(trouble) => text!(
            "build-partly",
            name = name,
            blocks = blocks,
            placed = placed,
            failed = failed,
            unknown = unknown,
            unsent = unsent
        )
        .with("trouble", trouble),
    }
}
