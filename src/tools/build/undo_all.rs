//! `AGENT undo all`: everybody's builds, after one yes.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{job::Job, undo};
use crate::{
    build::place::EditDirection,
    model::{Event, FailureKind, Result, Role, SECOND, Text, ToolCall, failure, text},
    policy::Effect,
    store::{Build, local_time, stamp},
    tools::{Context, Plan, Tool, register, typed_call},
};

/// The most builds that a report names of those that have stayed.
const MAX_NAMED: usize = 5;

/// Take back the builds of all players.
#[derive(Deserialize, JsonSchema)]
pub struct UndoAll {
    minutes: Option<u32>,
}

pub fn typed_undo_all(minutes: Option<u32>) -> ToolCall {
    typed_call(UndoAll::NAME, json!({"minutes": minutes}))
}

register!(UndoAll, "undo_all_builds", Typed, Change, Dangerous);

impl Tool for UndoAll {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        if context.asker.role != Role::Admin {
            return Err(failure!(Forbidden, "admin-only"));
        }
        let since = self.minutes.map_or(0, |it| stamp() - i64::from(it) * 60 * SECOND);
        let all = standing(context, move |it| it.at >= since && it.plots.is_empty()).await?;
        // A snapshot would erase whatever has come since, so it needs an undo of its own.
        let (too_old, builds): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| it.is_permanent || it.has_snapshot());
        let oldest = builds.last().ok_or_else(|| failure!(NotFound, "undo-all-nothing"))?;
        let mut counts = IndexMap::<_, usize>::new();
        builds.iter().for_each(|it| *counts.entry(&it.player).or_default() += 1);
        let players: Vec<_> =
            counts.iter().map(|(player, count)| format!("{player} ×{count}")).collect();
        let (count, time) = (builds.len(), local_time(oldest.at).format("%Y-%m-%d %H:%M"));
        let shown =
            text!("undo-all-request", count = count, time = time, players = players.join(", "));
        let shown = if too_old.is_empty() {
            shown
        } else {
            shown.and(text!("undo-all-too-old", count = too_old.len()))
        };
        let summary = text!("undo-all-summary", count = count).render(context.asker.language);
        let work = async move {
            take_back(builds, context).await?;
            Ok(context.worded(&text!("undo-all-done", count = count)))
        };
        Ok(Plan::new(summary, vec![Effect::Confirm(shown)], work).alone())
    }
}

/// Those of the open save, newest first.
pub async fn standing(
    context: &Context,
    is_meant: impl Fn(&Build) -> bool + Send + 'static,
) -> Result<Vec<Build>> {
    Job::run(context, |job| {
        Box::pin(async move {
            job.link.open().await?;
            let mut builds = job.link.store.builds(&job.link.player_id.world).await?;
            let save = job.link.save.as_deref();
            builds.retain(|it| !it.is_undone && it.is_in(save) && is_meant(it));
            builds.reverse();
            Ok(builds)
        })
    })
    .await
}

/// It goes on past a build that stays, and then fails. One stays if its player has built anew since the yes.
pub async fn take_back(builds: Vec<Build>, context: &Context) -> Result<()> {
    let (count, mut stayed, mut remarks) = (builds.len(), Vec::new(), Vec::new());
    for (done, build) in builds.into_iter().enumerate() {
        context.emit(Event::Progress(text!("undo-all-progress", done = done, count = count))).await;
        let (name, player) = (build.name.clone(), build.player.clone());
        let named = |said| text!("undo-all-line", name = name, player = player).with("said", said);
        let undone = Job::run(context, |job| {
            job.link.player_id.player = build.player.clone();
            Box::pin(undo::carry_out(job, build, EditDirection::Back))
        });
        match undone.await {
            Ok((report, has_remarks)) => remarks.extend(has_remarks.then(|| named(report))),
            Err(reason) => stayed.push(named(reason.text)),
        }
    }
    for remark in remarks.into_iter().take(MAX_NAMED) {
        context.emit(Event::Notice(remark)).await;
    }
    let heading = text!("undo-all-partly", done = count - stayed.len(), count = count);
    match stayed.is_empty() {
        true => Ok(()),
        false => Err(FailureKind::Incomplete
            .because(stayed.into_iter().take(MAX_NAMED).fold(heading, Text::above))),
    }
}
