//! What only an add-on can see or do. These are offered while one is in the world.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Context, Offer, Order, Plan, Tool, register, snapshot::one_player};
use crate::{
    build::footprint,
    minecraft::{commands, ids::Kind, mend::mend},
    model::{AuditLabel, CommandLine, Intent, PlayerName, Result, Risk, Role, Text, failure, text},
    policy::Effect,
};

register!(Inventory, LookBlock, FindEntities, SurveyArea, WorldCommand);

const MAX_ENTITIES: usize = 20;

/// What a player carries and wears.
#[derive(Deserialize, JsonSchema)]
pub struct Inventory {
    /// A name. Default: the player who asked
    target: Option<String>,
}

/// The block that a player is looking at.
#[derive(Deserialize, JsonSchema)]
pub struct LookBlock {
    target: Option<String>,
    max_distance: Option<u32>,
    include_liquid_blocks: Option<bool>,
    #[schemars(skip)]
    include_passable_blocks: Option<bool>,
}

/// The entities nearest to a player.
#[derive(Deserialize, JsonSchema)]
pub struct FindEntities {
    /// Such as zombie. Default: all
    entity_type: Option<String>,
    radius: Option<u32>,
    target: Option<String>,
}

/// The ground's heights and blocks around the player. Rows run north to south, and west to east.
#[derive(Deserialize, JsonSchema)]
pub struct SurveyArea {
    /// 4 to 48, default 16
    radius: Option<u32>,
}

/// Run a command inside the add-on. Only for when run_minecraft_command cannot.
#[derive(Deserialize, JsonSchema)]
pub struct WorldCommand {
    command: String,
}

/// Selectors match nobody in an add-on, so it is always given a name.
fn subject(target: Option<&str>, context: &Context) -> Result<PlayerName> {
    Ok(one_player(target, context)?.unwrap_or_else(|| context.asker.player_id.player.clone()))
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

impl Tool for Inventory {
    const NAME: &'static str = "get_inventory_snapshot";
    const OFFER: Offer = Offer::WithAddon;
    const LABEL: AuditLabel = AuditLabel(Intent::ReadWorld, Risk::Medium);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let asker = &context.asker;
        let everyone = self.target.as_deref() == Some("@a") && asker.role == Role::Admin;
        let target = if everyone {
            "@a".to_owned()
        } else {
            subject(self.target.as_deref(), context)?.to_string()
        };
        let is_own = asker.player_id.player.matches(&target);
        if !is_own && asker.role < Role::Member {
            return Err(failure!(Forbidden, "inventory-own-only"));
        }
        let effect = Effect::Outside {
            call: format!("{} {target}", Self::NAME),
            harmless: is_own || asker.role == Role::Admin,
        };
        let (payload, summary) =
            (json!({"target": target}), text!("inventory-summary", player = target));
        let shorten = move |answer: Value| {
            let is_wanted = |name: &str| {
                name.eq_ignore_ascii_case(&target) || (everyone && !context.world.is_stand_in(name))
            };
            list(&answer, "inventories")
                .filter(|it| it["player"].as_str().is_some_and(is_wanted))
                .map(summed)
                .collect()
        };
        Ok(Plan { effects: vec![effect], ..query(Self::NAME, summary, payload, context, shorten) })
    }
}

/// Stacks of one item become one entry.
fn summed(inventory: &Value) -> Value {
    let mut amounts = IndexMap::<String, u64>::new();
    for item in list(inventory, "items") {
        let name = item["nameTag"].as_str().map(|it| format!(" ({it})")).unwrap_or_default();
        *amounts
            .entry(format!("{}{name}", item["typeId"].as_str().unwrap_or_default()))
            .or_default() += item["amount"].as_u64().unwrap_or(0).min(255);
    }
    json!({"player": inventory["player"], "items": amounts, "equipment": inventory["equipment"]})
}

impl Tool for LookBlock {
    const NAME: &'static str = "get_look_block";
    const OFFER: Offer = Offer::WithAddon;
    const LABEL: AuditLabel = AuditLabel(Intent::ReadWorld, Risk::Low);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let payload = json!({
            "target": subject(self.target.as_deref(), context)?,
            "max_distance": self.max_distance.unwrap_or(64).clamp(1, 64),
            "include_liquid_blocks": self.include_liquid_blocks.unwrap_or(false),
            "include_passable_blocks": self.include_passable_blocks.unwrap_or(false),
        });
        Ok(query(
            Self::NAME,
            text!("look-summary"),
            payload,
            context,
            |answer| json!({"hit": answer["hit"], "block": answer["block"], "face": answer["face"]}),
        ))
    }
}

impl Tool for FindEntities {
    const NAME: &'static str = "find_entities";
    const OFFER: Offer = Offer::WithAddon;
    const LABEL: AuditLabel = AuditLabel(Intent::ReadWorld, Risk::Medium);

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
                json!([
                    it["typeId"],
                    (["x", "y", "z"]
                        .map(|axis| it["position"][axis].as_f64().map(|it| it.floor() as i64))),
                    it["nameTag"]
                ])
            };
            json!({"entities": real.take(MAX_ENTITIES).map(entry).collect::<Value>()})
        }))
    }
}

impl Tool for SurveyArea {
    const NAME: &'static str = "survey_area";
    const OFFER: Offer = Offer::WithAddon;
    const LABEL: AuditLabel = AuditLabel(Intent::ReadWorld, Risk::Low);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let payload = json!({"target": context.asker.player_id.player, "radius": self.radius.unwrap_or(16).clamp(4, 48)});
        Ok(query(Self::NAME, text!("survey-summary"), payload, context, |answer| answer))
    }
}

impl Tool for WorldCommand {
    const NAME: &'static str = "run_world_command";
    const OFFER: Offer = Offer::WithAddon;
    const LABEL: AuditLabel = AuditLabel(Intent::Change, Risk::High);

    fn order(&self) -> Order {
        Order::of_commands(std::slice::from_ref(&self.command))
    }

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let command =
            mend(CommandLine::new(self.command.trim().trim_start_matches('/'))?.as_str())?;
        if footprint::changes_blocks(&command) {
            return Err(failure!(NotFound, "addon-no-blocks"));
        }
        // In a script nobody runs the command, not even the host.
        let payload =
            json!({"command": commands::as_player(&context.asker.player_id.player, &command)});
        let plan = query(
            Self::NAME,
            text!("verbatim", words = format!("/{command}")),
            payload,
            context,
            |answer| answer,
        );
        // It takes another way to the game than plain commands, and could overtake them.
        Ok(Plan { effects: vec![Effect::Command(command)], ..plan.alone() })
    }
}
