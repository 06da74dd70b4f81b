//! `fill`, `setblock` and `clone`: what they would overwrite, and their undo.

use std::collections::HashSet;

use super::job::Job;
use crate::{
    build::{
        Change, Edit, Holds, Way, compute,
        footprint::Footprint,
        history,
        ownership::{Obstacles, Owner, Scene},
        rescue::{self, Care, Danger},
        sight::{self, Detail},
        structures, verifying,
    },
    model::{CommandLine, Failure, Grid, Outcome, Result, Text, clip, failure, text},
    policy::Effect,
    store::Build,
    tools::{Context, command},
    world::queries,
};

/// How far the asker may walk between the look and the commands.
const STEPS: i32 = 1;

/// Commands of which some change blocks.
pub struct BlockCommands {
    bare: Vec<String>,
    /// What the approver was told that they overwrite.
    known: Grid,
    /// Otherwise they were told that there is no undo.
    is_place_known: bool,
}

impl BlockCommands {
    /// With what an approver must know of them.
    pub async fn plan(bare: Vec<String>, context: &Context) -> Result<(Self, Option<Effect>)> {
        Job::run(context, |mut job| async {
            let mut is_place_known = true;
            let looking = async {
                let Some([exact, _]) = footprints(&mut job, &bare).await? else {
                    is_place_known = false;
                    return Ok((Some(warning(&job, text!("command-no-undo"))), Grid::default()));
                };
                let scene = look(&mut job, &exact, Detail::Ids).await?;
                let obstacles = obstacles(&job, &exact, &scene, &Grid::default());
                Ok::<_, Failure>((overwriting(&job, &obstacles).await?, obstacles.cells))
            };
            // A look that fails is tried again when they run, and then an admin decides.
            let (effect, known) = looking.await.unwrap_or_default();
            (job, Ok((Self { bare, known, is_place_known }, effect)))
        })
        .await
    }

    /// Runs them so that `AGENT undo` takes them back like a build.
    pub async fn run(self, lines: Vec<CommandLine>, context: &Context) -> Result<Vec<Outcome>> {
        Job::run(context, |mut job| async move {
            let outcomes = self.carry_out(&mut job, lines).await;
            (job, outcomes)
        })
        .await
    }

    async fn carry_out(&self, job: &mut Job, lines: Vec<CommandLine>) -> Result<Vec<Outcome>> {
        let Some([exact, wide]) = footprints(job, &self.bare).await? else {
            if self.is_place_known {
                job.go_on_without_undo(&clip(&self.bare[0], 40), text!("command-no-undo")).await?;
            } else {
                job.site.notify(text!("command-no-undo")).await;
            }
            return send_unseen(job, lines).await;
        };
        let name = clip(&self.bare[0], 40);
        job.mark_save(&name).await?;
        let _claim = job.claim(job.ground(wide.bounds())).await?;
        let scene = match look(job, &wide, Detail::States).await {
            Ok(scene) => scene,
            Err(reason) => {
                job.go_on_without_undo(&name, reason.text).await?;
                return send_unseen(job, lines).await;
            }
        };
        if let Some(effect @ Effect::Overwrite(_)) =
            overwriting(job, &obstacles(job, &exact, &scene, &self.known)).await?
        {
            job.site.until_stopped(job.context.authorize(&[effect])).await?;
        }

        let mut build = Build { unfinished: true, ..job.record(&name, wide.bounds()) };
        let takes_any = wide.ids.is_none();
        let mut edit = compute(move || as_it_is(&wide, &scene)).await?;
        let outcomes = match prepare_undo(job, &build, &mut edit).await {
            Ok(()) => send(job, lines).await,
            Err(reason) => {
                structures::delete(&job.site, edit.kept).await;
                job.site.store.delete_build(&job.site.player_id.world, &build);
                return Err(reason);
            }
        };
        // If this fails, an undo finds the changes.
        if verifying::find_changes(&mut job.site, &mut edit, takes_any).await.is_ok() {
            let (kept, spare) = std::mem::take(&mut edit.kept)
                .into_iter()
                .partition(|&(cell, _)| edit.get(cell).is_some());
            edit.kept = kept;
            structures::delete(&job.site, spare).await;
            let danger = Danger {
                edit: &edit,
                way: Way::Forward,
                bounds: build.bounds(),
                care: Care::Harmed,
            };
            for everyone in job.site.ask(vec![rescue::QUERY.into()]).await.unwrap_or_default() {
                if let Err(reason) = rescue::move_clear(&job.site, danger, &everyone).await {
                    job.site.notify(reason.text).await;
                }
            }
            build.unfinished = false;
            history::add(&job.site, &build, &mut edit).await;
        }
        outcomes
    }
}

/// Where they act, and where they may if the asker takes a step. It enters their dimension.
async fn footprints(job: &mut Job, bare: &[String]) -> Result<Option<[Footprint; 2]>> {
    let (world, player, stop) =
        (job.site.world.clone(), job.site.player_id.player.clone(), job.site.stop.clone());
    let (standpoint, hosts) = tokio::join!(
        stop.run_until_cancelled(queries::standpoint(&world, &player)),
        job.site.open()
    );
    let (hosts, standpoint) = (hosts?, standpoint.and_then(Result::ok));
    let [exact, wide] = [0, STEPS].map(|steps| Footprint::of(bare, &player, standpoint?, steps));
    Ok(exact
        .zip(wide)
        .filter(|(it, _)| job.site.enter(it.dimension, hosts).is_ok())
        .map(Into::into))
}

async fn look(job: &mut Job, footprint: &Footprint, detail: Detail) -> Result<Scene> {
    let standing = history::standing_in(&job.site, footprint.bounds()).await?;
    // Our own blocks are known by their states.
    let detail = if standing.is_empty() { detail } else { Detail::States };
    let mut wanted = footprint.cells();
    footprint.sources.iter().for_each(|&it| wanted.fill(it, 0));
    Ok(Scene::new(sight::look(&mut job.site, &wanted, detail).await?, standing))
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
                    build.is_by(&job.site.player_id.player)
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
    let shown = obstacles.shown(&job.site).await?;
    Ok(shown.map(|it| warning(job, text!("command-overwrites").with("obstacles", it))))
}

/// A player who types a command knows what it is for. A model does not, so its command needs a yes.
fn warning(job: &Job, shown: Text) -> Effect {
    if job.context.is_typed_by_player() { Effect::Remark(shown) } else { Effect::Overwrite(shown) }
}

fn as_it_is(footprint: &Footprint, scene: &Scene) -> Edit {
    let mut edit = Edit::default();
    for (cell, seen) in
        footprint.cells().cells().filter_map(|(cell, _)| Some((cell, scene.view.block(cell)?)))
    {
        let before = edit.ink(seen);
        edit.set(cell, Change { before, after: before, ground: before, holds: Holds::After });
    }
    edit.covers_made = true;
    let copied: HashSet<&str> = footprint
        .sources
        .iter()
        .flat_map(|it| it.cells())
        .filter_map(|cell| Some(&*scene.view.block(cell)?.id))
        .collect();
    edit.expected_ids = Some(
        footprint
            .ids
            .iter()
            .flatten()
            .cloned()
            .chain(copied.into_iter().map(String::from))
            .collect(),
    );
    edit
}

async fn prepare_undo(job: &mut Job, build: &Build, edit: &mut Edit) -> Result<()> {
    if build.save.is_none() {
        return Ok(());
    }
    let with_data = edit
        .cells()
        .filter(|(_, it)| edit.block(it.before).has_data())
        .map(|(cell, _)| cell)
        .collect();
    let lost = structures::keep(&mut job.site, build, edit, with_data).await?;
    edit.kept.retain(|(cell, _)| !lost.contains(cell));
    history::write(&job.site, build, edit)
        .await
        .map_err(|reason| failure!(Incomplete, "build-undo-unrecorded").with("reason", reason))?;
    match lost.len() {
        0 => Ok(()),
        blocks => {
            job.go_on_without_undo(&build.name, text!("command-contents-unsaved", blocks = blocks))
                .await
        }
    }
}

/// For commands whose changes are not known, so that only a look at the asker shows whether they are buried.
async fn send_unseen(job: &mut Job, lines: Vec<CommandLine>) -> Result<Vec<Outcome>> {
    let outcomes = send(job, lines).await?;
    if let Err(reason) = rescue::free_asker(&mut job.site).await {
        tracing::debug!("{reason}");
    }
    Ok(outcomes)
}

async fn send(job: &Job, lines: Vec<CommandLine>) -> Result<Vec<Outcome>> {
    job.site.until_stopped(async { Ok(command::send(lines, &job.context).await) }).await
}
