//! Words on players' screens, and events for add-ons. They are commands like any other to the gate.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Offer, Plan, Tool, command, register};
use crate::{
    minecraft::{
        chat::{self, Room},
        commands::{self, rawtext},
    },
    model::{AuditLabel, CommandLine, Intent, Result, Risk, failure, text},
    policy::Effect,
};

register!(GameMessage, ColoredMessage, TitleMessage, ActionbarMessage, ScriptEvent);

/// These commands are not paced, and a flood can crash the game.
const MAX_PIECES: usize = 4;

/// Send an extra chat message. Your answer reaches the player without this.
#[derive(Deserialize, JsonSchema)]
pub struct GameMessage {
    message: String,
    /// To everyone
    broadcast: Option<bool>,
}

/// Send a chat message in a colour.
#[derive(Deserialize, JsonSchema)]
pub struct ColoredMessage {
    message: String,
    /// Such as §c
    color: Option<String>,
    broadcast: Option<bool>,
}

/// Show a title on screen. Times are ticks.
#[derive(Deserialize, JsonSchema)]
pub struct TitleMessage {
    title: String,
    subtitle: Option<String>,
    fade_in: Option<u16>,
    stay: Option<u16>,
    fade_out: Option<u16>,
    broadcast: Option<bool>,
}

/// Show a line above the hotbar.
#[derive(Deserialize, JsonSchema)]
pub struct ActionbarMessage {
    message: String,
    broadcast: Option<bool>,
}

/// Send a scriptevent to add-ons.
#[derive(Deserialize, JsonSchema)]
pub struct ScriptEvent {
    content: String,
    /// Default server:data
    message_id: Option<String>,
}

impl Tool for GameMessage {
    const NAME: &'static str = "send_game_message";
    const OFFER: Offer = Offer::InGame;
    const LABEL: AuditLabel = AuditLabel(Intent::Show, Risk::Low);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        ColoredMessage { message: self.message, color: None, broadcast: self.broadcast }
            .plan(context)
            .await
    }
}

impl Tool for ColoredMessage {
    const NAME: &'static str = "send_colored_message";
    const OFFER: Offer = Offer::InGame;
    const LABEL: AuditLabel = AuditLabel(Intent::Show, Risk::Medium);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let written = self.color.as_deref().unwrap_or("a");
        let codes: String = written.chars().filter(|c| !"§& ".contains(*c)).collect();
        let is_code =
            (1..=2).contains(&codes.len()) && codes.chars().all(|c| c.is_ascii_alphanumeric());
        let style: String = match commands::colour_code(&codes) {
            Some(code) => code,
            None if is_code => {
                codes.chars().flat_map(|code| ['§', code.to_ascii_lowercase()]).collect()
            }
            None => return Err(failure!(Invalid, "message-colour")),
        };
        let start = format!("tellraw {} ", audience(self.broadcast, context));
        let pieces = pieces(
            &(style + &chat::plain(&self.message)),
            start.len() + rawtext("").len(),
            context,
        )?;
        send(pieces.iter().map(|piece| start.clone() + &rawtext(piece)).collect(), context)
    }
}

impl Tool for TitleMessage {
    const NAME: &'static str = "send_title_message";
    const OFFER: Offer = Offer::InGame;
    const LABEL: AuditLabel = AuditLabel(Intent::Show, Risk::Medium);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let audience = audience(self.broadcast, context);
        let show = |slot: &str, words: &str| {
            format!("titleraw {audience} {slot} {}", rawtext(&chat::plain(words)))
        };
        let (fade_in, stay, fade_out) =
            (self.fade_in.unwrap_or(10), self.stay.unwrap_or(70), self.fade_out.unwrap_or(20));
        let mut lines = vec![format!("titleraw {audience} times {fade_in} {stay} {fade_out}")];
        // The game shows a subtitle with the title that follows it.
        lines.extend(self.subtitle.map(|words| show("subtitle", &words)));
        lines.push(show("title", &self.title));
        send(lines, context)
    }
}

impl Tool for ActionbarMessage {
    const NAME: &'static str = "send_actionbar_message";
    const OFFER: Offer = Offer::InGame;
    const LABEL: AuditLabel = AuditLabel(Intent::Show, Risk::Low);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let words = rawtext(&chat::plain(&self.message));
        send(
            vec![format!("titleraw {} actionbar {words}", audience(self.broadcast, context))],
            context,
        )
    }
}

impl Tool for ScriptEvent {
    const NAME: &'static str = "send_script_event";
    const OFFER: Offer = Offer::InGame;
    const LABEL: AuditLabel = AuditLabel(Intent::Show, Risk::Medium);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let id = self.message_id.as_deref().unwrap_or("server:data");
        let is_name = |name: &str| {
            !name.is_empty()
                && name
                    .chars()
                    .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "_./-".contains(c))
        };
        if !id.split_once(':').is_some_and(|(namespace, name)| is_name(namespace) && is_name(name))
        {
            return Err(failure!(Invalid, "message-event-id"));
        }
        let content = commands::without_selectors(&chat::plain(&self.content).replace('\n', " "));
        send(vec![format!("scriptevent {id} {content}")], context)
    }
}

fn audience(broadcast: Option<bool>, context: &Context) -> String {
    if broadcast == Some(true) {
        "@a".into()
    } else {
        commands::target(&context.asker.player_id.player)
    }
}

fn pieces(styled: &str, overhead: usize, context: &Context) -> Result<Vec<String>> {
    let budget =
        context.config.settings.flow_control.command_line_byte_budget.min(CommandLine::MAX_BYTES);
    let room = Room {
        bytes: budget.saturating_sub(overhead),
        characters: usize::MAX,
        prefer_sentence_ends: true,
    };
    let pieces = chat::cut(styled, room);
    if pieces.len() > MAX_PIECES {
        Err(failure!(Invalid, "message-too-long", most = room.bytes * (MAX_PIECES - 1)))
    } else {
        Ok(pieces)
    }
}

fn send(commands: Vec<String>, context: &Context) -> Result<Plan<'_>> {
    let lines =
        commands.iter().map(|it| command::within_budget(it, context)).collect::<Result<_, _>>()?;
    let summary = text!("message-summary").render(context.asker.language);
    Ok(Plan::new(summary, commands.into_iter().map(Effect::Command).collect(), async move {
        command::run(lines, context).await.into_iter().try_for_each(|result| result.map(drop))?;
        Ok(context.worded(&text!("command-done")))
    }))
}
