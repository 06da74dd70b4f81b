//! The list of builds, for `AGENT builds`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{inspect::GUEST_REACH, job::Job};
use crate::{
    build::history,
    model::{Result, Role, Text, ToolCall, text},
    store::Build,
    tools::{Context, Plan, Tool, register, typed_call},
};

/// The builds on one page of their list.
const PAGE: usize = 10;

/// The builds of this world, with place and owner.
#[derive(Deserialize, JsonSchema)]
struct ListBuilds {
    page: Option<usize>,
}

pub fn typed_builds(page: &str) -> ToolCall {
    typed_call(ListBuilds::NAME, json!({"page": page.trim().parse::<usize>().ok()}))
}

register!(ListBuilds, "list_builds", ByName, ReadWorld, Low);
impl Tool for ListBuilds {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let listing = Job::run(context, move |job| Box::pin(list(job, self.page.unwrap_or(1))));
        Ok(Plan::reading(text!("builds-summary"), context, async {
            Ok(context.worded(&listing.await?))
        }))
    }
}

/// The asker's own come first. A guest learns of others' only near themselves, as by `inspect`.
async fn list(job: &mut Job, page: usize) -> Result<Text> {
    let here = job.survey().await?.asker;
    let (link, player) = (&job.link, job.context.player());
    let mut present = link.store.builds(&link.player_id.world).await?;
    present.retain(|it| !it.is_undone && it.is_in(link.save.as_deref()));
    let named = history::named(&present);
    let is_near = |it: &Build| {
        it.dimension == here.dimension
            && it.extent().widened(2 * GUEST_REACH, 2 * GUEST_REACH).contains(here.cell)
    };
    let is_shown =
        |it: &&Build| it.is_by(player) || job.context.asker.role >= Role::Member || is_near(it);
    let mut shown: Vec<&Build> = named.iter().copied().filter(is_shown).collect();
    shown.sort_by_key(|it| !it.is_by(player));

    let line = |build: &&Build| {
        let (extent, name) = (build.extent(), history::label(build, &present));
        let line = text!(
            "builds-line",
            name = name,
            player = build.player,
            place = extent.low,
            size = extent.shown_size()
        );
        let elsewhere = (build.dimension != here.dimension)
            .then(|| text!("builds-elsewhere", dimension = build.dimension.id()));
        text!("bullet").with("words", elsewhere.into_iter().fold(line, Text::and))
    };
    let pages = shown.len().div_ceil(PAGE).max(1);
    let page = page.clamp(1, pages);
    let heading = if shown.is_empty() { text!("builds-none") } else { text!("builds-heading") };
    let footer = (pages > 1).then(|| text!("page", page = page, pages = pages));
    Ok(shown
        .iter()
        .skip((page - 1) * PAGE)
        .take(PAGE)
        .map(line)
        .chain(footer)
        .fold(heading, Text::above))
}
