//! Long-term memory: a player's own facts, those for everyone, and named places.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{CallOrder, Context, Plan, Tool, WorldChange, build::marked_save, register, tidy_name};
use crate::{
    model::{BlockPos, Bounds, Result, Role, Vec3, failure, mentions, text},
    policy::Effect,
    store::{Note, Place, stamp},
    world::queries,
};

/// A small model leaves `everyone` out even after these.
const SHARING: [&str; 7] = [
    "remember for everyone",
    "remember for everybody",
    "everyone should know",
    "替大家记",
    "帮大家记",
    "为所有人记",
    "大家都要知道",
];
const ASKING: [&str; 5] = ["remember", "记住", "记一下", "记下", "记得"];

/// Keep a lasting fact or a named place for later conversations.
#[derive(Deserialize, JsonSchema)]
struct Remember {
    /// One sentence, in the player's language
    fact: String,
    /// Add where the player stands now
    here: Option<bool>,
    /// Names the spot
    place: Option<String>,

    everyone: Option<bool>,
}

register!(Remember, "remember", Always, System, Low);

impl Tool for Remember {
    fn order(&self) -> CallOrder {
        let looks = self.here == Some(true) || self.place.is_some();
        CallOrder { waits_for: looks.then_some(WorldChange::Places), ..CallOrder::default() }
    }

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let says_any = |phrases: &[&str]| phrases.iter().any(|it| mentions(&context.question, it));
        let (asker, is_shared) =
            (&context.asker, self.everyone.unwrap_or_else(|| says_any(&SHARING)));
        if is_shared && asker.player_id.world.app().is_some() {
            return Err(failure!(NotFound, "memory-no-world"));
        } else if is_shared && asker.role < Role::Member {
            return Err(failure!(Forbidden, "member-only"));
        }
        let was_named = tidy_name(self.place.clone()).is_some();
        let (fact, place) = self.located(context).await?;
        let keys = if is_shared {
            ["memory-shared-summary", "memory-shared"]
        } else {
            ["memory-summary", "memory-kept"]
        };
        let [summary, kept] = keys.map(|key| text!(key, fact = fact));
        let kept =
            if was_named && place.is_none() { kept.and(text!("memory-no-spot")) } else { kept };
        // What a member wrote must not come back as this player's own word, in a turn that asked for no such thing.
        let effects = context
            .doubt()
            .filter(|_| !says_any(&ASKING))
            .into_iter()
            .flat_map(|it| [Effect::Remark(summary.clone()), it])
            .collect();
        let is_note = is_shared || place.is_some();
        let plan = Plan::new(summary.render(asker.language), effects, async move {
            if is_note {
                let save = if place.is_some() { marked_save(context).await? } else { None };
                let (player, place) = (asker.shown_name(), place.map(|it| Place { save, ..it }));
                let note = Note {
                    at: stamp(),
                    number: 0,
                    player,
                    is_by_admin: asker.is_admin_in_world(),
                    is_shared,
                    fact,
                    place,
                };
                context.services.store.put_note(&asker.player_id.world, note).await?;
            } else {
                context.session.remember(&fact)?;
                context.session.confirm().await?;
            }
            Ok(context.worded(&kept))
        });
        // Notes side by side would get the same number.
        Ok(Plan { is_alone: is_note, ..plan })
    }
}

impl Remember {
    /// The fact with its coordinates, and the place that it names, if any.
    async fn located(self, context: &Context) -> Result<(String, Option<Place>)> {
        let (name, is_here) = (
            tidy_name(self.place).filter(|_| context.world.runs_commands()),
            self.here == Some(true),
        );
        let written = cell_in(&self.fact).filter(|_| !is_here);
        // A name with no spot to it is an ordinary fact. The player may be anywhere.
        if !is_here && (name.is_none() || written.is_none()) {
            return Ok((self.fact, None));
        }
        let here = queries::standpoint(&context.world, context.player()).await?;
        let (cell, dimension) = (written.unwrap_or(here.cell), here.dimension);
        let fact = if written.is_some() {
            self.fact
        } else {
            format!("{} ({cell}, {})", self.fact, dimension.id())
        };
        Ok((fact, name.map(|name| Place { name, cell, dimension, save: None })))
    }
}

/// The first three numbers in a row, if they can be a cell.
fn cell_in(fact: &str) -> Option<BlockPos> {
    let mut rows = fact.split(|c: char| c.is_alphabetic() && !"xyzXYZ".contains(c));
    let [x, y, z] = rows.find_map(|row| {
        let words = row.split(|c: char| !c.is_ascii_digit() && !"-.".contains(c));
        words
            .filter_map(|it| it.trim_end_matches('.').parse().ok())
            .collect::<Vec<f64>>()
            .first_chunk()
            .copied()
    })?;
    let is_in_world =
        [x, z].iter().all(|it| it.abs() < Bounds::FARTHEST.into()) && (-64.0..320.0).contains(&y);
    is_in_world.then(|| Vec3 { x, y, z }.cell())
}

#[test]
fn coordinates_are_found_as_people_write_them() {
    let facts = [
        "Mine 2 is at -30, 12, 88, 45 blocks off.",
        "2号矿洞在x=-30 y=12.5 z=88",
        "Mine 2 has 3 or 4 levels",
        "at 1 900 1",
    ];
    let mine = Some(BlockPos::new(-30, 12, 88));
    assert_eq!(facts.map(cell_in), [mine, mine, None, None]);
}
