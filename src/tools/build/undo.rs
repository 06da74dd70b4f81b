//! Undo and redo, for the model and for `AGENT undo`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    applying::{EditRun, with_remarks},
    job::Job,
    undo_all::UndoAll,
};
use crate::{
    build::{
        Ground,
        history::{self, overlap, snapshot},
        place::{EditDirection, verifying},
    },
    model::{FailureKind, PlayerId, PlayerName, Result, Role, Text, ToolCall, failure, text},
    policy::Effect,
    store::Build,
    tools::{CallOrder, Context, Plan, TYPED_ID, Tool, register, typed_call},
};

/// The time that an undo waits for the player's running build to end.
const ENDING_TIME: Duration = Duration::from_secs(3);

/// Take back the player's last build. For several, call it that often in one reply.
#[derive(Deserialize, JsonSchema)]
pub struct Undo {
    /// Put it back instead
    redo: Option<bool>,
    /// Another player's, for an admin
    player: Option<String>,
}

pub fn typed_undo(redo: bool, player: &str) -> ToolCall {
    typed_call(Undo::NAME, json!({"redo": redo, "player": player}))
}

pub fn is_typed_undo(call: &ToolCall) -> bool {
    call.id == TYPED_ID && [Undo::NAME, UndoAll::NAME].contains(&&*call.name)
}

register!(Undo, "undo_build", WithCommands, Change, High);
impl Tool for Undo {
    fn order(&self) -> CallOrder {
        CallOrder::AT_GIVEN_PLACE
    }

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let asker = &context.asker;
        let way =
            if self.redo == Some(true) { EditDirection::Forward } else { EditDirection::Back };
        let named = self.player.as_deref().filter(|&it| it != "@s").and_then(PlayerName::typed);
        let other = named.filter(|it| !asker.player_id.player.matches(it.as_str()));
        let is_own = other.is_none();
        if !is_own && asker.role != Role::Admin {
            return Err(failure!(Forbidden, "admin-only"));
        }
        let player_id = PlayerId {
            world: asker.player_id.world.clone(),
            player: other.unwrap_or_else(|| asker.player_id.player.clone()),
        };
        let ended = tokio::time::timeout(ENDING_TIME, context.coordinator.idle(&player_id)).await;
        ended.map_err(|_| failure!(Conflict, "undo-busy", player = player_id.player))?;
        let owner = player_id.clone();
        let (build, warning) = Job::run(context, move |job| {
            job.link.player_id = owner;
            Box::pin(find(job, way))
        })
        .await?;

        let key = if way == EditDirection::Back { "undo-summary" } else { "redo-summary" };
        let shown = text!(key, name = build.name, player = build.player);
        let summary = shown.render(asker.language);
        // A guest may take back what was approved, and needs a new yes to put it there again.
        let is_own = is_own && (way == EditDirection::Back || asker.role >= Role::Member);
        let erasing =
            warning.map(|it| Effect::Overwrite(text!("undo-erases").with("obstacles", it)));
        let effects = [Effect::Undo { shown, is_own }].into_iter().chain(erasing).collect();
        let work = Job::run(context, move |job| {
            job.link.player_id = player_id;
            Box::pin(carry_out(job, build, way))
        });
        Ok(Plan::new(summary, effects, async { Ok(context.worded(&work.await?.0)) }).alone())
    }
}

async fn next(job: &Job, way: EditDirection) -> Result<Build> {
    let (link, player) = (&job.link, &job.link.player_id.player);
    let builds = link.store.builds(&link.player_id.world).await?;
    let key = if way == EditDirection::Back { "undo-nothing" } else { "redo-nothing" };
    let next = history::next(&builds, player, link.save.as_deref(), way);
    next.cloned().ok_or_else(|| failure!(NotFound, key, player = player))
}

/// The build that is next, and what its snapshot would erase, if it has one.
async fn find(job: &mut Job, way: EditDirection) -> Result<(Build, Option<Text>)> {
    let hosts = job.link.open().await?;
    let build = next(job, way).await?;
    if !build.has_snapshot() {
        return Ok((build, None));
    }
    job.link.enter(build.dimension, hosts)?;
    let warning = snapshot::obstacles(&mut job.link, &build).await?.shown(&job.link).await?;
    Ok((build, warning))
}

/// Returns its report, and whether that tells of something that a player may not expect.
pub async fn carry_out(job: &mut Job, planned: Build, way: EditDirection) -> Result<(Text, bool)> {
    let ground = Ground { dimension: planned.dimension, ..job.ground(planned.bounds()) };
    let _claim = job.claim(ground).await?;
    job.enter(planned.dimension).await?;
    let build = next(job, way).await?;
    if build.changed_at != planned.changed_at {
        return Err(failure!(Conflict, "undo-changed"));
    }
    let key = if way == EditDirection::Back { "undo-done" } else { "redo-done" };
    let done = text!(key, name = build.name);
    let link = &mut job.link;
    if build.has_snapshot() {
        return snapshot::exchange(link, &build).await.map(|()| (done, false));
    }
    let mut edit = history::read(link, &build).await?;
    let left = verifying::find_changes(link, &mut edit, false).await?
        + overlap::yield_to_later(link, &build, &mut edit, way).await?
        + verifying::settle(link, &mut edit).await?
        + verifying::drop_changed(link, &mut edit, way).await?;
    let mut count = EditRun { build, edit, way, steps: None, new_program: None }.run(job).await;
    count.left += left;

    let unfinished = |reason| {
        text!("undo-unfinished", cells = count.failed + count.unknown + count.unsent)
            .with("reason", reason)
    };
    let report = with_remarks(count.trouble.clone().map_or(done, unfinished), &count);
    // The player learns what is not as they may expect, whatever the model makes of it.
    let is_unexpected = count.missed() + count.broken_open > 0 || count.left_out.is_some();
    if is_unexpected && (!job.context.is_typed || job.link.stop.is_cancelled()) {
        job.link.notify(report.clone()).await;
    }
    if count.trouble.is_some() {
        return Err(FailureKind::Incomplete.because(report));
    }
    Ok((report, is_unexpected))
}
