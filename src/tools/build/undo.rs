//! Undo and redo, for the model and for `AGENT undo`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::job::Job;
use crate::{
    build::history::{self, Way},
    model::{Bounds, Intent, Label, PlayerName, Risk, Role, Seat, Text, ToolCall, text},
    policy::Effect,
    store::Build,
    tools::{Context, Offer, Plan, TYPED_ID, Tool, register, typed_call},
};

register!(Undo);

/// A build that has just been stopped needs a moment to end.
const ENDING_TIME: Duration = Duration::from_secs(3);

/// Take back the player's last build.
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
    call.id == TYPED_ID && call.name == Undo::NAME
}

impl Tool for Undo {
    const NAME: &'static str = "undo_build";
    const OFFER: Offer = Offer::InGame;
    const LABEL: Label = Label(Intent::Change, Risk::High);

    async fn plan(self, context: &Context) -> Result<Plan<'_>, Text> {
        let (asker, way) =
            (&context.asker, if self.redo == Some(true) { Way::Redo } else { Way::Undo });
        let other = self
            .player
            .as_deref()
            .filter(|&it| it != "@s")
            .and_then(PlayerName::typed)
            .filter(|it| !asker.seat.player.matches(it.as_str()));
        let is_own = other.is_none();
        if !is_own && asker.role != Role::Admin {
            return Err(text!("admin-only"));
        }
        let seat = Seat {
            world: asker.seat.world.clone(),
            player: other.unwrap_or_else(|| asker.seat.player.clone()),
        };
        tokio::time::timeout(ENDING_TIME, context.venue.idle(&seat))
            .await
            .map_err(|_| text!("undo-busy", player = seat.player))?;
        let (build, erased) = look(context, &seat, way).await?;

        let action = if way == Way::Undo {
            text!("undo-summary", name = build.name, player = build.player)
        } else {
            text!("redo-summary", name = build.name, player = build.player)
        };
        let summary = action.render(asker.language);
        let shown = if erased.is_empty() {
            action
        } else {
            text!("undo-erases", builds = erased.join(", ")).with("action", action)
        };
        // A guest may take back what was approved, and needs a new yes to put it there again.
        let is_own = is_own && (way == Way::Undo || asker.role >= Role::Member);
        let effect = Effect::Undo { shown, is_own, erases_later_builds: !erased.is_empty() };
        let work = Job::run(context, build.dimension, move |mut job: Job| async move {
            job.site.seat = seat;
            let outcome = exchange(&mut job, &(build, erased), way).await;
            (job, outcome)
        });
        Ok(Plan::new(summary, vec![effect], work).alone())
    }
}

/// The build that is next, and the other players' builds that would go with it.
async fn look(context: &Context, seat: &Seat, way: Way) -> Result<(Build, Vec<String>), Text> {
    let builds = context.services.store.builds(&seat.world).await?;
    let nothing = || {
        if way == Way::Undo {
            text!("undo-nothing", player = seat.player)
        } else {
            text!("redo-nothing", player = seat.player)
        }
    };
    let build = history::next(&builds, &seat.player, way).ok_or_else(nothing)?;
    Ok((
        build.clone(),
        history::in_the_way(&builds, build)
            .iter()
            .map(|it| format!("{} ({})", it.name, it.player))
            .collect(),
    ))
}

async fn exchange(job: &mut Job, planned: &(Build, Vec<String>), way: Way) -> Result<String, Text> {
    let (venue, build) = (job.context.venue.clone(), &planned.0);
    let _claim = job
        .claim(&*venue, Bounds::around(build.tiles.iter().copied()).unwrap_or(Bounds::at([0; 3])))
        .await?;
    // Someone may have built there while this waited, and the gate has not seen that.
    if look(&job.context, &job.site.seat, way).await? != *planned {
        return Err(text!("undo-changed"));
    }
    job.site.is_brief = true;
    history::exchange(&mut job.site, build).await?;
    Ok(job.context.worded(&if way == Way::Undo {
        text!("undo-done", name = build.name)
    } else {
        text!("redo-done", name = build.name)
    }))
}
