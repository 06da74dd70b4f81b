//! The `build` tool.

mod blueprint;
pub(super) mod job;
mod undo;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

pub use blueprint::typed_blueprint;
pub use undo::{is_typed_undo, typed_undo};

use super::{Context, Offer, Plan, Tool, register};
use crate::{
    bedrock::{block::Block, chat},
    build::{
        self, Count, Layout, Pose,
        history::{self, Subject},
        survey::{Plot, Survey},
    },
    model::{Bounds, Event, Intent, Label, Risk, Text, clip, spaced, text},
    policy::Effect,
    store,
};
use job::Job;

register!(Build);

/// What a member may build unasked.
const MODEST_BLOCKS: u64 = 10_000;
/// Of the box around it, all of which an undo puts back.
const MODEST_VOLUME: u64 = 50_000;
const MODEST_REACH: i32 = 64;
/// In a longer build, the asker may walk out of range.
const BRIEF: Duration = Duration::from_secs(3);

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
    /// World x,y,z of the origin. Omit it to build in front of the player
    at: Option<[f64; 3]>,
    /// Build where the player is looking
    there: Option<bool>,
    /// A changed version of the last build, in its place
    replace: Option<bool>,
}

impl Tool for Build {
    const NAME: &'static str = "build";
    const OFFER: Offer = Offer::InGame;
    const LABEL: Label = Label(Intent::Change, Risk::High);

    async fn plan(self, context: &Context) -> Result<Plan<'_>, Text> {
        let name = chat::plain(
            &context.config.redactor.redact(self.name.as_deref().unwrap_or(Self::NAME)),
        );
        let name = clip(&name.split_whitespace().collect::<Vec<_>>().join(" "), 40).into_owned();
        let source = self.program.clone();
        let (bounds, canvas) =
            build::compute(move || build::run(&source).map(|canvas| (canvas.bounds(), canvas)))
                .await??;
        let survey = Survey::take(&*context.world, &context.asker).await?;
        let far = f64::from(Bounds::FARTHEST);
        let world = &*context.world;
        let mut standing = context.services.store.builds(&context.asker.seat.world).await?;
        standing.retain(|it| it.dimension == survey.asker.dimension && !it.is_undone);
        let replaced = if self.replace == Some(true) {
            history::versions(&standing, &context.asker.seat.player)
        } else {
            Vec::new()
        };
        let fixed = self
            .at
            .map(|origin| (0, origin.map(|it| it.floor().clamp(-far, far) as i32)))
            .or(replaced.first().and_then(|it| it.pose));
        let plot = match fixed {
            Some((quarters, shift)) => Plot { pose: Pose { quarters, shift }, uneven: None },
            None => {
                let sighted = if self.there == Some(true) && world.can("get_look_block") {
                    Some(survey.sighted(world).await?)
                } else if self.there == Some(true) {
                    context.emit(Event::Notice(text!("build-no-sight"))).await;
                    None
                } else {
                    None
                };
                let built = standing
                    .iter()
                    .filter(|it| it.pose.is_some())
                    .filter_map(|it| Bounds::around(it.tiles.iter().copied()));
                survey.plot(world, bounds, sighted, built.collect()).await
            }
        };
        let pose = plot.pose;
        let occupied = survey.occupied();
        let layout = build::compute(move || Layout::new(&canvas, pose, &occupied)).await?;
        layout.check(survey.asker.dimension)?;

        let summary = text!("build-summary", name = name, blocks = layout.blocks())
            .render(context.asker.language);
        let mut effects = vec![effect(&name, &layout, &survey)];
        let erased: Vec<String> = replaced
            .iter()
            .flat_map(|it| history::in_the_way(&standing, it))
            .map(|it| format!("{} ({})", it.name, it.player))
            .collect();
        if let Some(old) = replaced.first().filter(|_| !erased.is_empty()) {
            let shown = text!("undo-erases", builds = erased.join(", "))
                .with("action", text!("undo-summary", name = old.name, player = old.player));
            effects.push(Effect::Undo { shown, is_own: true, erases_later_builds: true });
        }
        let work = Job::run(context, survey.asker.dimension, move |mut job: Job| async move {
            job.site.is_brief = layout.estimate() < BRIEF;
            let outcome = carry_out(&mut job, &name, &self.program, &layout, plot, &replaced).await;
            (job, outcome)
        });
        Ok(Plan::new(summary, effects, work).alone())
    }
}

fn effect(name: &str, layout: &Layout, survey: &Survey) -> Effect {
    let (bounds, dimension) = (layout.bounds, survey.asker.dimension.id());
    let modest = layout.blocks() <= MODEST_BLOCKS
        && bounds.volume() <= MODEST_VOLUME
        && bounds.reach_from(survey.asker.cell) <= MODEST_REACH
        && !layout.uses(Block::is_privileged)
        && !survey
            .others
            .iter()
            .any(|&[x, y, z]| bounds.overlaps(Bounds::between([x, y - 1, z], [x, y + 1, z])));
    let shown = text!(
        "build-request",
        name = name,
        blocks = layout.blocks(),
        from = spaced(bounds.low),
        to = spaced(bounds.high),
        dimension = dimension,
        materials = layout.materials()
    );
    Effect::Build { shown, hazardous: layout.uses(Block::is_hazardous), modest }
}

async fn carry_out(
    job: &mut Job,
    name: &str,
    program: &str,
    layout: &Layout,
    Plot { pose, uneven }: Plot,
    replaced: &[store::Build],
) -> Result<String, Text> {
    let (services, venue) = (job.context.services.clone(), job.context.venue.clone());
    let mut tiles = layout.tiles.clone();
    tiles.extend(
        replaced
            .iter()
            .take(1)
            .flat_map(|it| &it.tiles)
            .filter(|&&old| !layout.tiles.iter().any(|it| it.joined(old) == *it)),
    );
    let _claim =
        job.claim(&*venue, Bounds::around(tiles.iter().copied()).unwrap_or(layout.bounds)).await?;
    let record = job
        .snapshot(
            Subject {
                name,
                pose: Some((pose.quarters, pose.shift)),
                replaces: !replaced.is_empty(),
            },
            tiles,
        )
        .await?;
    job.context.session.keep_last_program(program);
    if job.context.asker.remote.is_some() {
        // The build counts as the host's, who may want it as a blueprint.
        services.store.session(&job.site.seat).await?.keep_last_program(program);
    }
    record
        .iter()
        .for_each(|build| services.store.keep_program(&job.site.seat.world, build, program));
    for version in replaced {
        // If its snapshot is gone, the new version is built over the old.
        let _ = version.snapshot().restore(&mut job.site).await;
    }
    let count = build::place(&mut job.site, layout, name, &job.context.events).await;
    job.finish(record.as_ref(), count.placed + count.unknown > 0 || !replaced.is_empty()).await;

    let report = report(name, layout, &count, record.is_some());
    // The player gets our count, whatever the model makes of it.
    let context = &job.context;
    if !context.is_typed || job.site.stop.is_cancelled() {
        context.emit(Event::Notice(report.clone())).await;
    }
    let placing = if pose.quarters == 0 {
        text!("build-origin", origin = spaced(pose.shift))
    } else {
        text!("build-turned", degrees = pose.quarters * 90)
    };
    let ground = uneven.map(|[low, high]| text!("build-uneven", low = low, high = high));
    match count.trouble {
        Some(_) => Err(report),
        None if context.is_typed => Ok(context.worded(&report)),
        None => Ok([report, placing]
            .iter()
            .chain(&ground)
            .map(|it| context.worded(it))
            .collect::<Vec<_>>()
            .join(" ")),
    }
}

fn report(name: &str, layout: &Layout, count: &Count, is_undoable: bool) -> Text {
    let (blocks, Bounds { low, high }) = (layout.blocks(), layout.bounds);
    let undo = match count.placed + count.unknown {
        0 => text!("verbatim", words = ""),
        _ if is_undoable => text!("build-undo-hint"),
        _ => text!("build-no-undo"),
    };
    let report = match &count.trouble {
        None => {
            text!("build-done", name = name, blocks = blocks, from = spaced(low), to = spaced(high))
        }
        Some(trouble) => {
            let unsent = blocks - count.placed - count.failed - count.unknown;
            text!(
                "build-partly",
                name = name,
                blocks = blocks,
                placed = count.placed,
                failed = count.failed,
                unknown = count.unknown,
                unsent = unsent
            )
            .with("trouble", trouble.clone())
        }
    };
    report.with("undo", undo)
}
