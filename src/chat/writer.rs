//! The product's own lines in chat, in the operator's colours.

use std::sync::Arc;

use super::slash::with_slash;
use crate::{
    config::LiveConfig,
    minecraft::{chat, commands::Audience},
    model::{ConnectionId, Language, PlayerName, Result, Text, is_chinese, text},
    tools::Services,
    world::{ChatLine, Priority, Speech},
};

/// What a chat command answers, short of an error.
pub enum Response {
    /// The answer follows as events.
    Nothing,
    Success(Text),
    Info(Vec<Text>),
}

impl Response {
    pub fn info(line: Text) -> Self {
        Self::Info(vec![line])
    }

    /// One page of a list. `page` is what the player typed, if anything.
    pub fn page(heading: Text, lines: Vec<Text>, size: usize, page: &str) -> Self {
        let pages = lines.len().div_ceil(size).max(1);
        let page = page.parse().unwrap_or(1).clamp(1, pages);
        let shown = lines.into_iter().skip((page - 1) * size).take(size);
        let footer = (pages > 1).then(|| text!("page", page = page, pages = pages));
        Self::Info([heading].into_iter().chain(shown).chain(footer).collect())
    }
}

/// A world's speech, with the operator's colours and prefixes.
#[derive(Clone)]
pub struct ChatWriter {
    pub speech: Option<Arc<dyn Speech>>,
    pub config: LiveConfig,
    pub services: Arc<Services>,
    pub connection: ConnectionId,
    /// The companion who speaks.
    pub bot: Option<String>,
}

impl ChatWriter {
    pub async fn say(
        &self,
        speaker: Option<&PlayerName>,
        audience: Audience,
        styled: String,
        priority: Priority,
    ) {
        if let Some(speech) = &self.speech {
            let is_as_typed = speech.hears_chat() || audience == Audience::Scripts;
            let styled = if is_as_typed { styled } else { with_slash(&styled) };
            let (speaker, bot) = (speaker.cloned(), self.bot.clone());
            speech.say(ChatLine { speaker, audience, bot, styled, priority }).await;
        }
    }

    pub async fn inform(&self, player: &PlayerName, language: Language, notice: Text) {
        self.respond(Some(player), language, Ok(Response::info(notice))).await;
    }

    /// Answers one player, or everyone if no player is known.
    pub async fn respond(
        &self,
        player: Option<&PlayerName>,
        language: Language,
        response: Result<Response>,
    ) {
        self.respond_as(Priority::Normal, player, language, response).await
    }

    pub async fn respond_as(
        &self,
        priority: Priority,
        player: Option<&PlayerName>,
        language: Language,
        response: Result<Response>,
    ) {
        let style = &self.config.now().settings.minecraft;
        let (colour, prefix, lines) = match response {
            Ok(Response::Nothing) => return,
            Ok(Response::Success(line)) => {
                (&style.success_color, style.success_prefix.clone(), vec![line])
            }
            Ok(Response::Info(lines)) => (&style.info_color, style.info_prefix.clone(), lines),
            Err(reason) => {
                let prefix = worded(style.error_prefix.as_deref(), text!("error-prefix"), language);
                (&style.error_color, prefix, vec![reason.text])
            }
        };
        let words: Vec<String> = lines.iter().map(|line| line.render(language)).collect();
        let styled = format!("{colour}{prefix}{}", chat::plain(&words.join("\n")));
        let audience = player.cloned().map_or(Audience::Everyone, Audience::Player);
        self.say(player, audience, styled, priority).await;
    }

    /// See [`Speech::add_to_history`].
    pub fn add_to_history(&self, player: &PlayerName, role: &str, words: &str) {
        self.speech.iter().for_each(|it| it.add_to_history(player, role, words));
    }

    /// The words are the operator's or ours, so their `§` codes stay.
    pub async fn announce(&self, audience: Audience, words: &str) {
        let style = &self.config.now().settings.minecraft;
        let words = words.replace(|c: char| c.is_control() && c != '\n', "");
        let styled = format!("{}{}{words}", style.info_color, style.info_prefix);
        self.say(None, audience, styled, Priority::Normal).await;
    }

    pub fn context_status(&self, enabled: bool, language: Language) -> String {
        let style = &self.config.now().settings.minecraft;
        let (configured, built_in) = match enabled {
            true => (&style.context_enabled_text, text!("context-enabled")),
            false => (&style.context_disabled_text, text!("context-disabled")),
        };
        worded(configured.as_deref(), built_in, language)
    }
}

/// The operator's wording, unless it is only the Chinese default that old files spell out.
fn worded(configured: Option<&str>, built_in: Text, language: Language) -> String {
    let own = configured
        .filter(|words| !words.contains(is_chinese) || *words != built_in.render(Language::Zh));
    own.map_or_else(|| built_in.render(language), str::to_owned)
}
