//! `fill`, `setblock` and `clone`: what they would overwrite, and their undo.

use std::collections::HashSet;

use super::{MAX_NAME_CHARACTERS, job::Job};
use crate::{
    build::{
        compute,
        history::{self, structures},
        place::{
            CellState, Change, DangerZone, Edit, EditDirection, RescueScope, rescue, verifying,
        },
        site::{Footprint, Obstacles, Owner, Scene},
    },
    model::{CommandLine, Grid, Outcome, Result, Text, clip, failure, text},
    policy::Effect,
    store::Build,
    tools::{Context, command},
    world::{
        queries,
        sight::{Detail, Extent},
    },
};

/// How far the asker may walk between the look and the commands.
const STEPS: i32 = 1;

/// A list of commands of which some change blocks.
pub struct BlockCommands {
    bare: Vec<String>,
    /// What the approver was told that they overwrite.
    known: Grid,
    /// If not, the approver was told that there is no undo.
    is_place_known: bool,
}

impl BlockCommands {
    /// Looks at their ground, and also returns what an approver must know.
    pub async fn plan(bare: Vec<String>, context: &Context) -> Result<(Self, Option<Effect>)> {
        let mut commands = Self { bare, known: Grid::default(), is_place_known: true };
        Job::run(context, |job| {
            Box::pin(async move {
                let effect = commands.inspect(job).await?;
                Ok((commands, effect))
            })
        })
        .await
    }

    async fn inspect(&mut self, job: &mut Job) -> Result<Option<Effect>> {
        // A look that fails is tried again when they run, and then an admin decides.
        let Ok(found) = footprints(job, &self.bare).await else { return Ok(None) };
        let Some([exact, _]) = found else {
            self.is_place_known = false;
            return Ok(Some(warning(job, text!("command-no-undo"))));
        };
        keep_to_plots(job, &exact).await?;
        Ok(self.look_for_obstacles(job, &exact).await.unwrap_or_default())
    }

    async fn look_for_obstacles(
        &mut self,
        job: &mut Job,
        exact: &Footprint,
    ) -> Result<Option<Effect>> {
        let scene = look(job, exact, Detail::Ids).await?;
        let obstacles = obstacles(job, exact, &scene, &self.known);
        let effect = overwriting(job, &obstacles).await?;
        self.known = obstacles.cells;
        Ok(effect)
    }

    /// Runs them so that `AGENT undo` takes them back like a build.
    pub async fn run(self, lines: Vec<CommandLine>, context: &Context) -> Result<Vec<Outcome>> {
        Job::run(context, |job| Box::pin(self.carry_out(job, lines))).await
    }

    async fn carry_out(self, job: &mut Job, lines: Vec<CommandLine>) -> Result<Vec<Outcome>> {
        let name = clip(&self.bare[0], MAX_NAME_CHARACTERS);
        let Some([exact, wide]) = footprints(job, &self.bare).await? else {
            if self.is_place_known {
                job.go_on_without_undo(&name, text!("command-no-undo")).await?;
            } else {
                job.link.notify(text!("command-no-undo")).await;
            }
            return send_unseen(job, lines).await;
        };

        keep_to_plots(job, &exact).await?;
        job.mark_save(&name).await?;
        let _claim = job.claim(job.ground(wide.bounds())).await?;
        let scene = match look(job, &wide, Detail::States).await {
            Ok(scene) => scene,
            Err(reason) => {
                job.go_on_without_undo(&name, reason.text).await?;
                return send_unseen(job, lines).await;
            }
        };
        let appeared = obstacles(job, &exact, &scene, &self.known);
        if let Some(effect @ Effect::Overwrite(_)) = overwriting(job, &appeared).await? {
            job.link.until_stopped(job.context.authorize(&[effect])).await?;
        }

        let mut build = Build { unfinished: true, ..job.record(&name, wide.bounds()) };
        let takes_any = wide.ids.is_none();
        let mut edit = compute(move || unchanged_edit(&wide, &scene)).await?;
        let outcomes = match prepare_undo(job, &build, &mut edit).await {
            Ok(()) => send(job, lines).await,
            Err(reason) => {
                structures::delete(&job.link, edit.kept).await;
                job.link.store.delete_build(&job.link.player_id.world, &build);
                return Err(reason);
            }
        };
        // If this fails, an undo finds the changes.
        if verifying::find_changes(&mut job.link, &mut edit, takes_any).await.is_ok() {
            let kept = std::mem::take(&mut edit.kept).into_iter();
            let spare;
            (edit.kept, spare) = kept.partition(|&(cell, _)| edit.get(cell).is_some());
            structures::delete(&job.link, spare).await;
            let (way, bounds) = (EditDirection::Forward, build.bounds());
            let danger = DangerZone { edit: &edit, way, bounds, scope: RescueScope::Harmed };
            if let Ok(everyone) = job.link.ask_one(rescue::QUERY).await
                && let Err(reason) = rescue::move_clear(&job.link, danger, &everyone).await
            {
                job.link.notify(reason.text).await;
            }
            build.unfinished = false;
            match edit.changes_anything() {
                true => history::add(&job.link, &build, &edit).await,
                false => history::discard(&job.link, &build, &mut edit).await,
            }
        }
        outcomes
    }
}

/// Where the commands act, and where they may if the asker takes a step. It enters their dimension.
async fn footprints(job: &mut Job, bare: &[String]) -> Result<Option<[Footprint; 2]>> {
    let (world, player, stop) =
        (job.link.world.clone(), job.link.player_id.player.clone(), job.link.stop.clone());
    let (standpoint, hosts) = tokio::join!(
        stop.run_until_cancelled(queries::standpoint(&world, &player)),
        job.link.open()
    );
    let (hosts, standpoint) = (hosts?, standpoint.and_then(Result::ok));
    let [exact, wide] = [0, STEPS].map(|steps| Footprint::of(bare, &player, standpoint?, steps));
    let both = exact.zip(wide).filter(|(it, _)| job.link.enter(it.dimension, hosts).is_ok());
    Ok(both.map(Into::into))
}

async fn keep_to_plots(job: &Job, footprint: &Footprint) -> Result<()> {
    let confines = job.confines().await?;
    footprint.areas.iter().try_for_each(|&(area, _)| confines.check(footprint.dimension, area))
}

async fn look(job: &mut Job, footprint: &Footprint, detail: Detail) -> Result<Scene> {
    let (mut scene, mut wanted) = (Scene::new(detail, None), footprint.cells());
    footprint.sources.iter().for_each(|&it| wanted.fill(it, 0));
    scene.include_builds(&job.link, footprint.bounds()).await?;
    scene.look(&mut job.link, &wanted, Extent::Cells).await?;
    Ok(scene)
}

/// What was made by hand or by another player's builds, less the cells that are `known`.
fn obstacles(job: &Job, footprint: &Footprint, scene: &Scene, known: &Grid) -> Obstacles {
    let mut obstacles = Obstacles::default();
    for (area, only) in &footprint.areas {
        for cell in area.cells().filter(|&it| !known.contains(it)) {
            let (seen, owner) = (scene.view.block(cell), scene.owner(cell));
            let is_spared =
                seen.is_some_and(|it| it.is_air() || only.as_ref().is_some_and(|id| it.id != *id));
            let is_free = match owner {
                Owner::Nobody => true,
                Owner::Build { build, .. } => {
                    (build.is_by(&job.link.player_id.player) || build.is_by(&job.builder()))
                        && !seen.is_some_and(|it| it.is_container())
                }
                Owner::Somebody => false,
            };
            if !is_spared && !is_free {
                obstacles.add(cell, seen, owner);
            }
        }
    }
    obstacles
}

async fn overwriting(job: &Job, obstacles: &Obstacles) -> Result<Option<Effect>> {
    let shown = obstacles.shown(&job.link).await?;
    Ok(shown.map(|it| warning(job, text!("command-overwrites").with("obstacles", it))))
}

/// A player who types a command knows what it is for. A model does not, so its command needs a yes.
fn warning(job: &Job, shown: Text) -> Effect {
    if job.context.is_typed_by_player() { Effect::Remark(shown) } else { Effect::Overwrite(shown) }
}

fn unchanged_edit(footprint: &Footprint, scene: &Scene) -> Edit {
    let mut edit = Edit::default();
    for cell in footprint.cells().positions() {
        let Some(seen) = scene.view.block(cell) else { continue };
        let before = edit.intern(seen);
        edit.set(cell, Change { before, after: before, ground: before, holds: CellState::After });
    }
    edit.covers_made = true;
    let sources = footprint.sources.iter().flat_map(|it| it.cells());
    let copied: HashSet<&str> = sources.filter_map(|it| Some(&*scene.view.block(it)?.id)).collect();
    let named = footprint.ids.iter().flatten().cloned();
    edit.expected_ids = Some(named.chain(copied.into_iter().map(String::from)).collect());
    edit
}

async fn prepare_undo(job: &mut Job, build: &Build, edit: &mut Edit) -> Result<()> {
    if build.save.is_none() {
        return Ok(());
    }
    let with_data = edit.cells_with(|it| edit.block(it.before).has_data()).collect();
    let lost = structures::keep(&mut job.link, build, edit, with_data).await?;
    edit.kept.retain(|(cell, _)| !lost.contains(cell));
    history::write(&job.link, build, edit)
        .await
        .map_err(|reason| failure!(Incomplete, "build-undo-unrecorded").with("reason", reason))?;
    if lost.is_empty() {
        return Ok(());
    }
    let reason = text!("command-contents-unsaved", blocks = lost.len());
    job.go_on_without_undo(&build.name, reason).await
}

/// For commands whose changes are not known, so that only a look at the asker shows whether they are buried.
async fn send_unseen(job: &mut Job, lines: Vec<CommandLine>) -> Result<Vec<Outcome>> {
    let outcomes = send(job, lines).await?;
    if let Err(reason) = rescue::free_asker(&mut job.link).await {
        tracing::debug!("{reason}");
    }
    Ok(outcomes)
}

async fn send(job: &Job, lines: Vec<CommandLine>) -> Result<Vec<Outcome>> {
    job.link.until_stopped(async { Ok(command::send(lines, &job.context).await) }).await
}
