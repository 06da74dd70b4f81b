//! Takes an edit forward or back, and stores it before and after, so that a crash at any point loses nothing.

use super::job::Job;
use crate::{
    build::{
        JobLink,
        history::{self, structures},
        place::{
            self, CellState, Edit, EditDirection, PlacementCounts, RescueScope, Route, Steps,
            animals, carrying, contents,
        },
        save,
    },
    minecraft::block::Block,
    model::{BlockPos, Contents, Result, Text, failure, text},
    store::{Build, stamp},
    world::sight,
};

/// One application of an edit: a build, an undo or a redo.
pub struct EditRun<'a> {
    pub build: Build,
    pub edit: Edit,
    pub way: EditDirection,
    /// The steps of the edit as it is, if they have been worked out.
    pub steps: Option<Steps>,
    /// If it is being built for the first time, its program.
    pub new_program: Option<&'a str>,
}

impl EditRun<'_> {
    pub async fn run(mut self, job: &mut Job) -> PlacementCounts {
        let (way, is_second_try) = (self.way, self.build.unfinished);
        let (is_new, exchange) =
            (self.new_program.is_some(), Exchange::of(job, &self.build, way).await);
        let build = &mut self.build;
        build.changed_at = stamp();
        (build.is_undone, build.unfinished, build.is_told) = (false, true, false);
        let count = match self.place(job, &exchange).await {
            Ok(count) => count,
            Err(reason) => PlacementCounts {
                unsent: self.edit.count(|it| it.is_due(way)),
                trouble: Some(reason),
                ..PlacementCounts::default()
            },
        };
        let Self { mut build, mut edit, .. } = self;
        edit.under_way = None;
        job.link.leave().await;
        // A player who has left reads no report, and is told when they are back.
        build.is_told = count.trouble.is_none() || is_still_there(job).await;
        let is_over = match count.trouble {
            None => true,
            // A build that was stopped is as large as it got. One that lost its game can be finished.
            Some(_) if is_new => {
                build.is_told
                    || edit.count(|it| it.before != it.after && it.holds != CellState::Before) == 0
            }
            // A block that the game refuses every time must not stand between a player and their earlier builds.
            Some(_) => is_second_try && count.unknown + count.unsent == 0,
        };
        if is_over {
            (build.unfinished, build.is_undone) = (false, way == EditDirection::Back);
        }
        if is_over && is_new {
            edit.compute(Edit::drop_unplaced).await;
        }
        if build.is_undone {
            structures::delete(&job.link, std::mem::take(&mut edit.kept)).await;
        }
        let changes_contents =
            count.trouble.is_none() && count.left_out.is_none() && !exchange.is_empty();
        if is_new && (changes_contents || edit.changes_anything()) {
            history::add(&job.link, &build, &edit).await;
        } else if is_new {
            history::discard(&job.link, &build, &mut edit).await;
        } else {
            let _ = history::write(&job.link, &build, &edit).await;
        }
        count
    }

    async fn place(&mut self, job: &mut Job, exchange: &Exchange) -> Result<PlacementCounts> {
        let Self { build, edit, way, steps, new_program } = self;
        let (way, link, is_new) = (*way, &mut job.link, new_program.is_some());
        let deviations = link.trusted_deviations()?;
        let old: Vec<_> =
            exchange.old.iter().filter(|it| edit.get(it.0).is_some()).cloned().collect();
        contents::take(link, &old).await;
        let new_frames =
            edit.cells_with(|it| it.is_due(way) && edit.block(edit.ends(it, way).1).id == "frame");
        let new_frames: Vec<BlockPos> = new_frames.collect();
        let mut carried = Vec::new();
        if !edit.carried.is_empty() {
            store_before_acting(link, build, edit, way, is_new).await?;
            (carried, *steps) = (carrying::carry(link, edit, way).await?, None);
        }
        let containers = edit.due_from(way, Block::is_container);
        let mut spared = sight::filled(link, &containers).await;
        if way == EditDirection::Forward && build.save.is_some() {
            // What these hold is about to drop, so an older copy of it must not come back.
            let stale = edit.kept.extract_if(.., |(cell, _)| containers.contains(cell)).collect();
            structures::delete(link, stale).await;
            let with_data = edit.due_from(way, |it| it.has_data() && !it.is_container());
            spared.extend(structures::keep(link, build, edit, with_data).await?);
        }
        spared.iter().for_each(|&cell| edit.remove(cell));
        let route = Route::to(&link.world);
        let steps = match steps.take().filter(|_| spared.is_empty()) {
            Some(steps) => steps,
            None => edit.compute(move |edit| Steps::by(edit, way, route, deviations)).await,
        };

        store_before_acting(link, build, edit, way, is_new).await?;
        if let Some(program) = new_program {
            link.store.keep_program(&link.player_id.world, build, program);
        }
        let scope = if is_new && build.first.is_none() {
            RescueScope::Enclosed
        } else {
            RescueScope::Falling
        };
        exchange.animals.remove(link).await;
        let mut count = place::apply(link, &build.name, edit, way, steps, scope).await;
        count.left += spared.len() as u64;

        // No script can read a frame, so one that was there already may hold a player's item.
        let is_ready = |(cell, contents): &(BlockPos, Contents)| {
            edit.get(*cell).is_some_and(|it| !it.is_due(way))
                && (!matches!(contents, Contents::Framed(_)) || new_frames.contains(cell))
        };
        let (ready, mut missing): (Vec<_>, Vec<_>) =
            exchange.new.iter().cloned().partition(is_ready);
        missing.extend(contents::put(link, &ready).await);
        missing.retain(|(cell, _)| !carried.contains(cell));
        count.left_out = contents::left_out(&missing, link).filter(|_| count.trouble.is_none());
        if count.trouble.is_none() {
            let absent = exchange.animals.bring(link).await;
            count.left_out = count.left_out.take().into_iter().chain(absent).reduce(Text::and);
        }
        Ok(count)
    }
}

async fn store_before_acting(
    link: &JobLink,
    build: &Build,
    edit: &mut Edit,
    way: EditDirection,
    is_new: bool,
) -> Result<()> {
    edit.under_way = Some(way);
    match history::write(link, build, edit).await {
        Err(reason) if is_new => {
            Err(failure!(Incomplete, "build-undo-unrecorded").with("reason", reason))
        }
        // Getting the ground back matters more than a full disk.
        _ => Ok(()),
    }
}

/// What signs, containers and frames lose and get where that differs between two versions, and the animals of both.
struct Exchange {
    old: Vec<(BlockPos, Contents)>,
    new: Vec<(BlockPos, Contents)>,
    animals: animals::Changes,
}

impl Exchange {
    async fn of(job: &Job, build: &Build, way: EditDirection) -> Self {
        let previous = history::previous(&job.link, build).await.ok().flatten();
        let (before, animals) = previous.map(|it| (it.contents, it.animals)).unwrap_or_default();
        let only = |some: &[(BlockPos, Contents)], others: &[(BlockPos, Contents)]| {
            some.iter().filter(|it| !others.contains(it)).cloned().collect()
        };
        let (old, new) = (only(&before, &build.contents), only(&build.contents, &before));
        let (old, new) = if way == EditDirection::Forward { (old, new) } else { (new, old) };
        Self { old, new, animals: animals::Changes::of(build, animals, way) }
    }

    fn is_empty(&self) -> bool {
        self.old.is_empty() && self.new.is_empty() && self.animals.is_empty()
    }
}

async fn is_still_there(job: &Job) -> bool {
    let outcomes = job.link.send([save::LIST.to_owned()]).await;
    let list = outcomes.ok().and_then(|mut it| it.pop()?.answer().ok());
    list.is_some_and(|it| job.link.check_save(&it).is_ok())
}

/// A report, followed by what was left, broken open or left out.
pub fn with_remarks(report: Text, count: &PlacementCounts) -> Text {
    let left = (count.left > 0).then(|| text!("build-left", cells = count.left));
    let opened =
        (count.broken_open > 0).then(|| text!("build-broken-open", containers = count.broken_open));
    left.into_iter().chain(opened).chain(count.left_out.clone()).fold(report, Text::and)
}
