//! `AGENT plots`: marks out a plot for each player on free ground, lists them and removes them.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    draft::{Draft, Program},
    job::Job,
    planning,
    undo_all::{self, take_back},
};
use crate::{
    build::{
        place::contents,
        plots::{self, Allotment},
    },
    model::{BlockPos, Bounds, PlayerName, Result, Role, Text, ToolCall, failure, text},
    tools::{Context, Plan, Tool, register, typed_call},
};

/// A `house()`, a `farm()` or a `temple()` fits.
const USUAL_SIZE: i32 = 32;
/// The least side of a plot.
const MIN_SIZE: i32 = 8;
/// Limit: the greatest side of a plot.
const MAX_SIZE: i32 = 48;
/// Limit: the plots that are marked out at once.
const MAX_PLOTS: usize = 40;
/// From one plot to the next: two borders and a path.
const GAP: i32 = 4;
const PROGRAM: &str = include_str!("borders.js");

/// The plots of this world.
#[derive(Deserialize, JsonSchema)]
struct Plots {
    /// Those who have none get one
    players: Option<Vec<String>>,
    size: Option<i32>,
    remove: bool,
}

/// With no players and no removal, it lists them.
pub fn typed_plots(players: Option<Vec<PlayerName>>, size: Option<i32>, remove: bool) -> ToolCall {
    typed_call(Plots::NAME, json!({"players": players, "size": size, "remove": remove}))
}

register!(Plots, "plots", Typed, Change, High);

impl Tool for Plots {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        if (self.remove || self.players.is_some()) && context.asker.role != Role::Admin {
            return Err(failure!(Forbidden, "admin-only"));
        }
        let (standing, summary) =
            (undo_all::standing(context, |it| !it.plots.is_empty()).await?, text!("plots-summary"));
        if let Some(players) = self.players {
            let mut players: Vec<_> = players.iter().filter_map(|it| PlayerName::new(it)).collect();
            players.retain(|player| plots::all(&standing).all(|it| !it.is_of(player)));
            return mark_out(players, self.size.unwrap_or(USUAL_SIZE), context).await;
        }
        let listing = listing(plots::all(&standing), context);
        let work = async move {
            if !self.remove || standing.is_empty() {
                return Ok(context.worded(&listing));
            }
            take_back(standing, context).await.map(|()| context.worded(&text!("plots-removed")))
        };
        Ok(Plan::reading(summary, context, work).alone())
    }
}

/// An admin sees all, and anyone else their own.
fn listing<'a>(all: impl Iterator<Item = Allotment<'a>>, context: &Context) -> Text {
    let shown = all.filter(|it| context.asker.role == Role::Admin || it.is_of(context.player()));
    let places: Vec<_> = shown.map(|it| format!("{} ({})", it.holder, it.area.middle())).collect();
    if places.is_empty() {
        text!("plots-none")
    } else {
        text!("plots-list", plots = places.join(", "))
    }
}

async fn mark_out(mut players: Vec<PlayerName>, size: i32, context: &Context) -> Result<Plan<'_>> {
    if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
        return Err(failure!(Invalid, "plots-size", least = MIN_SIZE, most = MAX_SIZE));
    } else if players.is_empty() {
        return Err(failure!(NotFound, "plots-nobody"));
    }
    players.truncate(MAX_PLOTS);
    let per_row = (players.len() as f64).sqrt().ceil() as i32;
    let area = |place: i32| {
        let low = BlockPos::new(
            1 + place % per_row * (size + GAP),
            0,
            1 + place / per_row * (size + GAP),
        );
        Bounds::between(low, low + BlockPos::new(size - 1, 0, size - 1))
    };
    let plots: Vec<_> = players.into_iter().zip((0..).map(area)).collect();
    let source = format!("const plots = {};\n{PROGRAM}", json!(plots));
    let draft = Draft {
        plots,
        ..Draft::new(
            text!("plots-name").render(context.asker.language),
            Program::run(source, &context.config).await?,
            false,
        )
    };
    let planned = Job::run(context, |job| {
        Box::pin(async move {
            let survey = job.survey().await?;
            planning::plan(job, survey, draft).await
        })
    });
    let planned = planned.await?;
    let holders = planned.draft.plots_at(planned.placed.plot.pose);
    let plan = planned.for_gate(context);
    let building = plan.work;
    let work = async move {
        building.await?;
        let count = holders.len();
        let telling = Job::run(context, |job| {
            Box::pin(async move {
                for (holder, area) in holders {
                    job.link.tell(&holder, &text!("plot-yours", place = area.middle())).await;
                }
                Ok(())
            })
        });
        telling.await?;
        let unsigned = (!context.world.can(contents::PUT)).then(|| text!("plots-unsigned"));
        Ok(context.worded(
            &unsigned.into_iter().fold(text!("plots-done", count = count, size = size), Text::and),
        ))
    };
    Ok(Plan { work: Box::pin(work), ..plan })
}
