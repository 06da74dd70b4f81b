//! Named places: those that players have named, their plots and the builds. `go_to` takes a player to one.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    CallOrder, Context, Plan, Tool, WorldChange, build::landing, command::RunCommand, register,
    unknown_tool,
};
use crate::{
    build::{history, plots, save},
    model::{BlockPos, PlayerId, PlayerName, Result, Role, clip, failure},
    store::{Build, Note, Notes, Place},
};

/// The most names that the error for an unknown place offers.
const MAX_OFFERED: usize = 30;

/// A place that the asker may know of.
pub struct KnownPlace {
    pub place: Place,
    /// Who named it.
    pub player: PlayerName,
    /// Nobody has stood there, so the height of the ground is still to be found.
    pub is_rough: bool,
}

impl KnownPlace {
    /// A few steps before its front.
    fn of_build(build: &Build) -> Self {
        let (pose, extent) = (build.placed(), build.extent());
        let own = pose.inverse().bounds(extent);
        let front =
            BlockPos::new(own.middle().x, build.resting_layer.unwrap_or(own.low.y), own.low.z - 3);
        Self::in_build(build, &build.name, pose.cell(front), &build.player)
    }

    fn in_build(build: &Build, name: &str, cell: BlockPos, player: &PlayerName) -> Self {
        let place =
            Place { name: name.into(), cell, dimension: build.dimension, save: build.save.clone() };
        Self { place, player: player.clone(), is_rough: true }
    }
}

/// The notes that the asker may read. Those of a player who has since been blocked are left out.
pub fn is_readable(note: &Note, context: &Context) -> bool {
    let writer =
        PlayerId { world: context.asker.player_id.world.clone(), player: note.player.clone() };
    note.is_for(&context.asker.shown_name())
        && context.services.store.roles.of(&writer) != Some(Role::Blocked)
}

/// The asker's plots and the builds, newest first, in any save. A guest knows only their own, as in `AGENT builds`.
pub async fn of_builds(context: &Context) -> Result<Vec<KnownPlace>> {
    let (asker, player) = (&context.asker, context.player());
    let mut builds = context.services.store.builds(&asker.player_id.world).await?;
    builds.retain(|it| !it.is_undone);
    let own_plots = plots::all(&builds).filter(|it| it.is_of(player));
    let own_plots = own_plots.flat_map(|it| {
        ["plot", "地块"].map(|name| KnownPlace::in_build(it.build, name, it.area.middle(), player))
    });
    let is_known =
        |it: &&Build| it.plots.is_empty() && (it.is_by(player) || asker.role >= Role::Member);
    Ok(own_plots
        .chain(history::named(&builds).into_iter().filter(is_known).map(KnownPlace::of_build))
        .collect())
}

fn of_notes(notes: &Notes, context: &Context) -> Vec<KnownPlace> {
    let readable = notes.all.iter().rev().filter(|it| is_readable(it, context));
    readable
        .filter_map(|it| {
            Some(KnownPlace {
                place: it.place.clone()?,
                player: it.player.clone(),
                is_rough: false,
            })
        })
        .collect()
}

/// The place of this name in the save that is open. The asker's own comes first, and a named one before a build.
pub async fn find(name: &str, context: &Context) -> Result<KnownPlace> {
    let notes = context.services.store.notes(&context.asker.player_id.world).await?;
    let (mut all, save) = (of_notes(&notes, context), save::open_in(&context.world).await);
    all.extend(of_builds(context).await?);
    all.retain(|it| save::counts_in(&it.place.save, &save));
    all.sort_by_key(|it| (it.is_rough, it.player != *context.player()));
    let names: Vec<_> = all.iter().take(MAX_OFFERED).map(|it| it.place.name.clone()).collect();
    let found =
        all.into_iter().find(|it| history::bare_name(&it.place.name) == history::bare_name(name));
    found.ok_or_else(|| match &names[..] {
        [] => failure!(NotFound, "place-none"),
        _ => failure!(NotFound, "place-unknown", name = clip(name, 40), names = names.join(", ")),
    })
}

/// Teleport the player safely to a named place, a build or their plot.
#[derive(Deserialize, JsonSchema)]
struct GoTo {
    place: String,
}

register!(GoTo, "go_to", WithCommands, Change, High);

impl Tool for GoTo {
    const CUES: &str = "take me,bring me,send me,get me to,go to,go home,go back,back to,teleport,tp ,warp,visit,带我,送我,传送,回家,回到,回基地,我要去,我想去";

    fn order(&self) -> CallOrder {
        CallOrder { impact: WorldChange::Places, waits_for: Some(WorldChange::FreeGround) }
    }

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        if context.is_denied(RunCommand::NAME) {
            return Err(unknown_tool(RunCommand::NAME));
        }
        RunCommand::new(landing::teleport_to(find(&self.place, context).await?, context).await?)
            .plan(context)
            .await
    }
}
