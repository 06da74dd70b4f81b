//! Takes an edit forward or back, and stores it before and after, so that a crash at any point loses nothing.

use super::job::Job;
use crate::{
    build::{
        history::{self, structures},
        place::{self, CellState, Edit, EditDirection, PlacementCounts, RescueScope, Steps},
        save,
    },
    minecraft::block::Block,
    model::{Result, Text, failure, text},
    store::{Build, stamp},
    world::sight,
};

/// One application of an edit: a build, an undo or a redo.
pub struct EditRun {
    pub build: Build,
    pub edit: Edit,
    pub way: EditDirection,
    /// The steps of the edit as it is, if they have been worked out.
    pub steps: Option<Steps>,
    /// It is being built for the first time.
    pub is_new: bool,
}

impl EditRun {
    pub async fn run(mut self, job: &mut Job) -> PlacementCounts {
        let (way, is_second_try) = (self.way, self.build.unfinished);
        let build = &mut self.build;
        build.changed_at = stamp();
        (build.is_undone, build.unfinished, build.is_told) = (false, true, false);
        let count = match self.place(job).await {
            Ok(count) => count,
            Err(reason) => PlacementCounts {
                unsent: self.edit.count(|it| it.is_due(way)),
                trouble: Some(reason),
                ..PlacementCounts::default()
            },
        };
        let Self { mut build, mut edit, is_new, .. } = self;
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
        if is_new {
            history::add(&job.link, &build, &mut edit).await;
        } else {
            let _ = history::write(&job.link, &build, &edit).await;
        }
        count
    }

    async fn place(&mut self, job: &mut Job) -> Result<PlacementCounts> {
        let Self { build, edit, way, steps, is_new } = self;
        let (way, link) = (*way, &mut job.link);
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
        let steps = match steps.take().filter(|_| spared.is_empty()) {
            Some(steps) => steps,
            None => edit.compute(move |edit| Steps::new(edit, way)).await,
        };

        edit.under_way = Some(way);
        // Getting the ground back matters more than a full disk.
        if let Err(reason) = history::write(link, build, edit).await
            && *is_new
        {
            return Err(failure!(Incomplete, "build-undo-unrecorded").with("reason", reason));
        }
        let scope =
            if *is_new && !build.replaces { RescueScope::Enclosed } else { RescueScope::Falling };
        let mut count = place::apply(link, &build.name, edit, way, &steps, scope).await;
        count.left += spared.len() as u64;
        Ok(count)
    }
}

async fn is_still_there(job: &Job) -> bool {
    let outcomes = job.link.send([save::LIST.to_owned()]).await;
    let list = outcomes.ok().and_then(|mut it| it.pop()?.answer().ok());
    list.is_some_and(|it| job.link.check_save(&it).is_ok())
}

/// A report, followed by what was left or broken open.
pub fn with_remarks(report: Text, count: &PlacementCounts) -> Text {
    let left = (count.left > 0).then(|| text!("build-left", cells = count.left));
    let opened =
        (count.broken_open > 0).then(|| text!("build-broken-open", containers = count.broken_open));
    left.into_iter().chain(opened).fold(report, Text::and)
}
