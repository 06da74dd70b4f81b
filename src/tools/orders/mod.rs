//! The `set_order` tool, which checks a standing order and stores it. `crate::orders` fires it.

mod games;
mod script;
mod when;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{
    Context, Plan, Tool,
    build::{commands::BlockCommands, marked_save},
    command::{RunCommands, within_budget},
    register, tidy_name, unknown_tool,
};
use crate::{
    build::{footprint::changes_blocks, save},
    minecraft::{chat, commands::as_player, template},
    model::{
        Dimension, Event, FailureKind, Order, OrderScript, PlayerName, Result, Role, Text, Trigger,
        failure, text,
    },
    policy::{Effect, Verdict},
    store::stamp,
    world::{TAKE_DEEDS, queries},
};
use games::Game;
pub use script::{OrderActions, OrderEvent, ScriptTask};
use when::When;

/// Limit: one player's standing orders.
const MAX_ORDERS_EACH: usize = 20;
/// Limit: the standing orders of one world.
const MAX_ORDERS: usize = 50;
/// Limit: the commands of one order.
const MAX_COMMANDS: usize = 10;
/// Limit: the characters that an order says at once, or asks the model.
const MAX_WORDS_CHARACTERS: usize = 600;
/// Limit: the shortest interval, in seconds, of an order that asks the model.
const MIN_ASKING_INTERVAL: i64 = 60;

/// Limit: the times in a minute that one order asks the model.
pub const MAX_ASKING_RATE: usize = 10;

const CUES: &str = "when,every,each ,any time,always,from now,if someone,if anyone,if somebody,remind,warn,greet,welcome,\
timer,alarm,countdown,later,second,minute,hour,o'clock,daily,dusk,dawn,sunset,sunrise,join,quiz,trivia,hunt,race,game,score,order,\
每,当,时候,一旦,如果,以后,之后,提醒,警告,欢迎,定时,计时,闹钟,秒,分钟,小时,点钟,黄昏,天黑,天亮,加入,进服,问答,答题,抢答,测验,寻宝,赛,游戏,计分,任务";

/// The only way to act later or again: a standing order, which lasts until cancelled. It costs no tokens.
/// In say and commands, {player} and @s are whoever set it off, and {words} is what they typed.
/// For a quiz, a treasure hunt, a race or anything with a score, first call order_guide.
#[derive(Deserialize, JsonSchema)]
struct SetOrder {
    /// Short. It replaces the player's order of this name
    name: Option<String>,
    when: Option<When>,
    once: Option<bool>,
    /// Fixed words for chat
    say: Option<String>,
    /// Say it only to whoever set it off
    private: Option<bool>,
    commands: Option<Vec<String>>,
    /// In place of say: a request for new words from a model each time. It costs tokens
    ask: Option<String>,
    game: Option<Game>,
    script: Option<String>,
    /// JSON, for a game or a script
    #[schemars(with = "Option<String>")]
    settings: Option<Value>,
    /// End the order of this name
    cancel: Option<bool>,
}

register!(SetOrder, "set_order", WithCommands, Change, High);

impl Tool for SetOrder {
    const CUES: &str = CUES;

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let asker = &context.asker;
        let name = tidy_name(self.name.clone()).or(self.game.map(|it| it.name().into()));
        let name = name.ok_or_else(|| failure!(BadArguments, "order-no-name"))?;
        if self.cancel == Some(true) {
            return cancel(name, context).await;
        }
        if asker.role < Role::Member {
            return Err(failure!(Forbidden, "member-only"));
        }
        let is_own_script = self.script.as_ref().is_some_and(|it| !it.trim().is_empty());
        let mut order = self.order(name, context).await?;
        let triggers = first_triggers(&order).await?;
        check_triggers(&order, &triggers, context).await?;
        let is_by_others = order.script.is_some() || triggers.iter().any(Trigger::is_by_player);
        let mut effects = judged_commands(&mut order, is_by_others, context).await?;
        order.is_approved = context.gate().judge(asker, &effects)? == Verdict::Ask;
        replaced(&order, context).await?;

        let needs_owner =
            |it: &String| changes_blocks(it) || (!is_by_others && template::needs_executor(it));
        let needs_owner = !asker.owns_socket && order.commands.iter().any(needs_owner);
        // A script can wait for anything later, so what it waits for first would mislead an approver.
        let described = if is_own_script {
            order.described(order.at)
        } else {
            Order { triggers, ..order.clone() }.described(order.at)
        };
        effects.insert(0, Effect::Remark(text!("order-request").with("order", described.clone())));
        if order.script.is_some() && !order.commands.is_empty() {
            effects.push(Effect::Remark(if is_own_script {
                text!("order-script-decides")
            } else {
                text!("order-prize")
            }));
        }
        // It will act in this player's name, long after the turn or the caller's token has ended.
        let for_caller = asker
            .remote
            .as_ref()
            .map(|_| Effect::Confirm(text!("order-for-caller", player = order.player)));
        effects.extend(for_caller.or(context.doubt()));
        let summary =
            text!("order-summary").with("order", described.clone()).render(asker.language);
        let work = async move {
            order.save = marked_save(context).await?;
            order.start_at(stamp());
            context
                .services
                .store
                .put_order(&asker.player_id.world, &order, &replaced(&order, context).await?)
                .await?;
            if order.ask.is_some() {
                context
                    .emit(Event::Notice(text!(
                        "order-costs",
                        name = order.name,
                        most = MAX_ASKING_RATE
                    )))
                    .await;
            }
            let set = text!("order-set", name = order.name).with("order", described);
            Ok(context.worded(
                &needs_owner.then(|| text!("order-needs-owner")).into_iter().fold(set, Text::and),
            ))
        };
        // Calls side by side would each find room for one more.
        Ok(Plan::new(summary, effects, work).alone())
    }
}

impl SetOrder {
    async fn order(self, name: String, context: &Context) -> Result<Order> {
        let (asker, player) = (&context.asker, context.player());
        let here = queries::standpoint(&context.world, player).await?;
        let source = self
            .script
            .filter(|it| !it.trim().is_empty())
            .or(self.game.map(|it| it.source().into()));
        let script =
            source.map(|it| OrderScript::new(it, settings_of(self.settings)?)).transpose()?;
        let when = self.when.filter(|it| self.game.is_none() && !it.is_empty());
        let mut triggers =
            Vec::from_iter(when.map(|it| it.trigger(Some(here.cell), stamp())).transpose()?);
        triggers.extend(script.as_ref().map(|_| Trigger::Start));
        let commands = self.commands.unwrap_or_default();
        if commands.len() > MAX_COMMANDS {
            return Err(failure!(Invalid, "batch-size", most = MAX_COMMANDS));
        }
        let mended = |written: &String| {
            let written = written.trim().trim_start_matches('/');
            within_budget(written, context).and_then(|_| template::mended(written))
        };
        let order = Order {
            at: stamp(),
            player: player.clone(),
            name,
            language: asker.language,
            role: asker.role,
            is_by_game_admin: asker.game_admins.contains(player),
            save: None,
            dimension: here.dimension,
            is_once: self.once == Some(true) && script.is_none(),
            say: checked_words(self.say)?,
            ask: checked_words(self.ask)?,
            is_private: self.private == Some(true),
            commands: commands.iter().map(mended).collect::<Result<_>>()?,
            is_approved: false,
            stopped: None,
            triggers,
            script,
        };
        let has_words = order.say.is_some() || order.ask.is_some();
        match order.script {
            _ if order.triggers.is_empty() => Err(failure!(BadArguments, "order-no-when")),
            None if !has_words && order.commands.is_empty() => {
                Err(failure!(BadArguments, "order-empty"))
            }
            Some(_) if has_words => Err(failure!(BadArguments, "order-script-speaks")),
            _ => Ok(order),
        }
    }
}

impl Order {
    /// Delays count from when it is stored, however long its approval took.
    fn start_at(&mut self, now: i64) {
        for trigger in &mut self.triggers {
            if let Trigger::After { due, .. } | Trigger::Every { first: due, .. } = trigger {
                *due += now - self.at;
            }
        }
        self.at = now;
    }
}

fn checked_words(words: Option<String>) -> Result<Option<String>> {
    match words.map(|it| chat::plain(it.trim())).filter(|it| !it.is_empty()) {
        Some(words) if words.chars().count() > MAX_WORDS_CHARACTERS => {
            Err(failure!(Invalid, "order-too-many-words", most = MAX_WORDS_CHARACTERS))
        }
        words => Ok(words),
    }
}

/// The schema asks for text, since some providers take no object without listed fields. Models send either.
fn settings_of(given: Option<Value>) -> Result<Map<String, Value>> {
    let read = match given {
        None => return Ok(Map::new()),
        Some(Value::String(json)) if json.trim().is_empty() => return Ok(Map::new()),
        Some(Value::String(json)) => serde_json::from_str(&json),
        Some(other) => serde_json::from_value(other),
    };
    read.map_err(|error| {
        failure!(BadArguments, "tool-bad-arguments", reason = format!("settings: {error}"))
    })
}

/// What it will wait for at first. A script is tried for that, so that the model learns of a mistake now.
async fn first_triggers(order: &Order) -> Result<Vec<Trigger>> {
    let mut tried = order.clone();
    if order.script.is_some() {
        ScriptTask::run(&mut tried, OrderEvent::of(Trigger::Start, stamp())).await?;
    }
    match tried.triggers.is_empty() {
        true => Err(failure!(BadArguments, "order-never-listens")),
        false => Ok(tried.triggers),
    }
}

/// Refuses what would never be noticed in this world, or cost too much.
async fn check_triggers(order: &Order, triggers: &[Trigger], context: &Context) -> Result<()> {
    for trigger in triggers {
        match trigger {
            Trigger::Chat { .. } if context.profile.is_chat_unheard => {
                return Err(failure!(NotFound, "order-no-chat"));
            }
            Trigger::Every { seconds, .. }
                if order.ask.is_some() && *seconds < MIN_ASKING_INTERVAL =>
            {
                return Err(failure!(Invalid, "order-too-often", least = MIN_ASKING_INTERVAL));
            }
            _ if trigger.deed().is_some() => {
                let world = &context.world;
                if !world.can(TAKE_DEEDS)
                    || world.ask_addon(TAKE_DEEDS, json!({"kinds": []})).await.is_err()
                {
                    return Err(failure!(NotFound, "order-no-addon"));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Its commands as the gate must judge them: for anybody, if others set it off. Those on blocks get their dimension.
async fn judged_commands(
    order: &mut Order,
    is_by_others: bool,
    context: &Context,
) -> Result<Vec<Effect>> {
    if !order.commands.is_empty() && context.is_denied(RunCommands::NAME) {
        return Err(unknown_tool(RunCommands::NAME));
    }
    let anybody = PlayerName::new(template::PLAYER).filter(|_| is_by_others);
    let (mut effects, mut on_blocks) = (Vec::new(), Vec::new());
    for command in &mut order.commands {
        let player = anybody.as_ref().unwrap_or(context.player());
        let is_on_blocks = changes_blocks(&template::filled(command, player, ""));
        if is_on_blocks && template::is_relative(command) && is_by_others {
            return Err(failure!(Mendable, "order-relative-blocks"));
        }
        if is_on_blocks && !template::is_relative(command) && order.dimension != Dimension::Custom {
            *command = format!("execute in {} run {command}", order.dimension.id());
        }
        // The longest words must fit too.
        within_budget(
            &as_player(
                player,
                &template::filled(command, player, &"w".repeat(template::MAX_WORDS_BYTES)),
            ),
            context,
        )?;
        let line = template::filled(command, player, template::WORDS);
        on_blocks.extend(is_on_blocks.then(|| line.clone()));
        effects.push(Effect::Command(if is_by_others && !is_on_blocks {
            as_player(player, &line)
        } else {
            line
        }));
    }
    context.gate().refuse_early(&context.asker, &effects)?;
    // Nobody is asked when it fires, so it may never overwrite what somebody made.
    if !on_blocks.is_empty()
        && let (_, Some(warning)) = BlockCommands::plan(on_blocks, context).await?
    {
        return Err(FailureKind::Conflict.because(text!("order-overwrites").and(warning.shown())));
    }
    Ok(effects)
}

/// The orders that this one takes the place of. It fails if there is no room for it.
async fn replaced(order: &Order, context: &Context) -> Result<Vec<Order>> {
    let all = context.services.store.orders(&context.asker.player_id.world).await?;
    let is_replaced = |it: &Order| {
        it.is_by(&order.player)
            && it.is_called(&order.name)
            && (order.save.is_none() || save::counts_in(&it.save, &order.save))
    };
    let (replaced, others): (Vec<_>, Vec<_>) = all.into_iter().partition(is_replaced);
    if others.len() >= MAX_ORDERS
        || others.iter().filter(|it| it.is_by(&order.player)).count() >= MAX_ORDERS_EACH
    {
        return Err(failure!(Throttled, "order-limit", each = MAX_ORDERS_EACH, most = MAX_ORDERS));
    }
    Ok(replaced)
}

async fn cancel(name: String, context: &Context) -> Result<Plan<'_>> {
    let (store, asker) = (&context.services.store, &context.asker);
    let all = store.orders(&asker.player_id.world).await?;
    let meant = Order::meant(all, asker, Some(&name))?;
    let summary = text!("order-cancelling", name = name).render(asker.language);
    let work = async move {
        store.delete_orders(&asker.player_id.world, &meant).await?;
        Ok(context.worded(&Order::cancelled(&meant)))
    };
    Ok(Plan::new(summary, Vec::from_iter(context.doubt()), work).alone())
}
