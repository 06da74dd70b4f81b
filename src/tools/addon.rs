//! What only an add-on can see or do. These are offered while one is in the world.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{CallOrder, Context, Plan, Tool, register, snapshot::one_player};
use crate::{
    build::footprint,
    minecraft::{commands, ids::Kind, mend::mend},
    model::{CommandLine, PlayerName, Result, Role, Text, failure, text},
    policy::Effect,
};

/// The entities that `find_entities` lists.
const MAX_ENTITIES: usize = 20;

/// What a player carries and wears.
#[derive(Deserialize, JsonSchema)]
struct Inventory {
    /// A name. Default: the player who asked
    target: Option<String>,
}

/// The block that a player is looking at.
#[derive(Deserialize, JsonSchema)]
struct LookBlock {
    target: Option<String>,
    max_distance: Option<u32>,
    include_liquid_blocks: Option<bool>,
    #[schemars(skip)]
    include_passable_blocks: Option<bool>,
}

/// The entities nearest to a player.
#[derive(Deserialize, JsonSchema)]
struct FindEntities {
    /// Such as zombie. Default: all
    entity_type: Option<String>,
    radius: Option<u32>,
    target: Option<String>,
}

/// The ground's heights and blocks around the player. Rows run north to south, and west to east.
#[derive(Deserialize, JsonSchema)]
struct SurveyArea {
    /// 4 to 48, default 16
    radius: Option<u32>,
}

/// Run a command inside the add-on. Only for when run_minecraft_command cannot.
#[derive(Deserialize, JsonSchema)]
struct WorldCommand {
    command: String,
}

/// Selectors match nobody in an add-on, so it is always given a name.
fn subject(target: Option<&str>, context: &Context) -> Result<PlayerName> {
    Ok(one_player(target, context)?.unwrap_or_else(|| context.player().clone()))
}

fn query<'a>(
    name: &'static str,
    summary: Text,
    payload: Value,
    context: &'a Context,
    shorten: impl FnOnce(Value) -> Value + Send + 'a,
) -> Plan<'a> {
    Plan::reading(summary, context, async move {
        Ok(compact(&shorten(context.world.ask_addon(name, payload).await?)))
    })
}

pub(super) fn compact(answer: &Value) -> String {
    answer.to_string().replace("\"minecraft:", "\"")
}

fn list<'a>(answer: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    answer[key].as_array().into_iter().flatten()
}

register!(Inventory, "get_inventory_snapshot", WithAddon, ReadWorld, Medium);
impl Tool for Inventory {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let asker = &context.asker;
        let everyone = self.target.as_deref() == Some("@a") && asker.role == Role::Admin;
        let target = match everyone {
            true => "@a".to_owned(),
            false => subject(self.target.as_deref(), context)?.to_string(),
        };
        let is_own = asker.player_id.player.matches(&target);
        if !is_own && asker.role < Role::Member {
            return Err(failure!(Forbidden, "inventory-own-only"));
        }
        let effect = Effect::Outside {
            call: format!("{} {target}", Self::NAME),
            is_harmless: is_own || asker.role == Role::Admin,
        };
        let (payload, summary) =
            (json!({"target": target}), text!("inventory-summary", player = target));
        let shorten = move |answer: Value| {
            let is_wanted = |name: &str| {
                name.eq_ignore_ascii_case(&target) || (everyone && !context.world.is_stand_in(name))
            };
            let all = list(&answer, "inventories");
            all.filter(|it| it["player"].as_str().is_some_and(is_wanted)).map(summed).collect()
        };
        Ok(Plan { effects: vec![effect], ..query(Self::NAME, summary, payload, context, shorten) })
    }
}

/// Stacks of one item become one entry.
fn summed(inventory: &Value) -> Value {
    let mut amounts = IndexMap::<String, u64>::new();
    for item in list(inventory, "items") {
        let name = item["nameTag"].as_str().map(|it| format!(" ({it})")).unwrap_or_default();
        let kind = format!("{}{name}", item["typeId"].as_str().unwrap_or_default());
        *amounts.entry(kind).or_default() += item["amount"].as_u64().unwrap_or(0).min(255);
    }
    json!({"player": inventory["player"], "items": amounts, "equipment": inventory["equipment"]})
}

register!(LookBlock, "get_look_block", WithAddon, ReadWorld, Low);
impl Tool for LookBlock {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let payload = json!({
            "target": subject(self.target.as_deref(), context)?,
            "max_distance": self.max_distance.unwrap_or(64).clamp(1, 64),
            "include_liquid_blocks": self.include_liquid_blocks.unwrap_or(false),
            "include_passable_blocks": self.include_passable_blocks.unwrap_or(false),
        });
        let shorten =
            |it: Value| json!({"hit": it["hit"], "block": it["block"], "face": it["face"]});
        Ok(query(Self::NAME, text!("look-summary"), payload, context, shorten))
    }
}

register!(FindEntities, "find_entities", WithAddon, ReadWorld, Medium);
impl Tool for FindEntities {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let mut payload = json!({"target": subject(self.target.as_deref(), context)?, "radius": self.radius.unwrap_or(32).clamp(1, 128)});
        if let Some(written) = self.entity_type.filter(|it| !["", "all", "*"].contains(&it.trim()))
        {
            payload["entity_type"] =
                Kind::Entity.find(&written).map_or(written, |id| format!("minecraft:{id}")).into();
        }
        Ok(query(Self::NAME, text!("entities-summary"), payload, context, |answer| {
            let real = list(&answer, "entities").filter(|it| {
                !it["nameTag"].as_str().is_some_and(|name| context.world.is_stand_in(name))
            });
            let entry = |it: &Value| {
                let floor = |axis| it["position"][axis].as_f64().map(|it| it.floor() as i64);
                json!([it["typeId"], (["x", "y", "z"].map(floor)), it["nameTag"]])
            };
            json!({"entities": real.take(MAX_ENTITIES).map(entry).collect::<Value>()})
        }))
    }
}

register!(SurveyArea, "survey_area", WithAddon, ReadWorld, Low);
impl Tool for SurveyArea {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let payload =
            json!({"target": context.player(), "radius": self.radius.unwrap_or(16).clamp(4, 48)});
        Ok(query(Self::NAME, text!("survey-summary"), payload, context, |answer| answer))
    }
}

register!(WorldCommand, "run_world_command", WithAddon, Change, High);
impl Tool for WorldCommand {
    fn order(&self) -> CallOrder {
        CallOrder::of_commands(std::slice::from_ref(&self.command))
    }

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let command =
            mend(CommandLine::new(self.command.trim().trim_start_matches('/'))?.as_str())?;
        if footprint::changes_blocks(&command) {
            return Err(failure!(NotFound, "addon-no-blocks"));
        }
        // In a script nobody runs the command, not even the host.
        let payload = json!({"command": commands::as_player(context.player(), &command)});
        let summary = text!("verbatim", words = format!("/{command}"));
        let plan = query(Self::NAME, summary, payload, context, |answer| answer);
        // It takes another way to the game than plain commands, and could overtake them.
        Ok(Plan { effects: vec![Effect::Command(command)], ..plan.alone() })
    }
}
