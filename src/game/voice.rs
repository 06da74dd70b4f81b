//! The product's own lines in chat, in the operator's colours.

use std::sync::Arc;

use crate::{
    bedrock::{
        ChatLine, GameLink, Weight, chat,
        commands::{self, Audience},
    },
    bridge::Bridge,
    config::Config,
    model::{CommandLine, Language, PlayerName, Text, World, is_chinese, text},
};

/// What a chat command answers, short of an error.
pub enum Response {
    /// Its events will speak for it.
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

#[derive(Clone)]
pub struct Voice {
    pub link: GameLink,
    pub bridge: Arc<Bridge>,
    pub config: Arc<Config>,
    /// The companion who speaks.
    pub bot: Option<String>,
    /// It is a game, with an action bar and commands.
    pub is_game: bool,
}

impl Voice {
    pub fn new(link: GameLink, bridge: Arc<Bridge>, config: Arc<Config>) -> Self {
        Self { link, bridge, config, bot: None, is_game: true }
    }

    pub async fn say(
        &self,
        speaker: Option<&PlayerName>,
        audience: Audience,
        styled: String,
        weight: Weight,
    ) {
        let name =
            self.bot.as_ref().filter(|_| self.is_game).map(|it| format!("<{}> ", chat::plain(it)));
        let styled = name.unwrap_or_default() + &styled;
        let line =
            ChatLine { speaker: speaker.cloned(), audience, bot: self.bot.clone(), styled, weight };
        if let Audience::Player(player) = &line.audience {
            self.bridge.mirror(player, &line.styled);
        }
        self.link.say(line).await;
    }

    /// Answers one player, or everyone if no player is known.
    pub async fn respond(
        &self,
        player: Option<&PlayerName>,
        language: Language,
        response: Result<Response, Text>,
    ) {
        self.respond_as(Weight::Normal, player, language, response).await
    }

    pub async fn respond_as(
        &self,
        weight: Weight,
        player: Option<&PlayerName>,
        language: Language,
        response: Result<Response, Text>,
    ) {
        let style = &self.config.settings.minecraft;
        let (colour, prefix, lines) = match response {
            Ok(Response::Nothing) => return,
            Ok(Response::Success(line)) => {
                (&style.success_color, style.success_prefix.clone(), vec![line])
            }
            Ok(Response::Info(lines)) => (&style.info_color, style.info_prefix.clone(), lines),
            Err(reason) => (
                &style.error_color,
                worded(style.error_prefix.as_deref(), text!("error-prefix"), language),
                vec![reason],
            ),
        };
        let words: Vec<String> = lines.iter().map(|line| line.render(language)).collect();
        let styled = format!("{colour}{prefix}{}", chat::plain(&words.join("\n")));
        let audience = player.cloned().map_or(Audience::Everyone, Audience::Player);
        self.say(player, audience, styled, weight).await;
    }

    /// On the action bar, where it does not fill the chat. Nobody waits for the game's answer.
    pub fn show_progress(&self, player: &PlayerName, words: &str) {
        let command = format!(
            "titleraw {} actionbar {}",
            commands::target(player),
            commands::rawtext(&chat::plain(words))
        );
        if let Ok(line) = CommandLine::new(command) {
            let link = self.link.clone();
            tokio::spawn(async move { link.run(line).await });
        }
    }

    /// Tells everyone. The words are the operator's or ours, so their `§` codes stay.
    pub async fn announce(&self, words: &str) {
        let style = &self.config.settings.minecraft;
        let styled = format!(
            "{}{}{}",
            style.info_color,
            style.info_prefix,
            words.replace(|c: char| c.is_control() && c != '\n', "")
        );
        self.say(None, Audience::Everyone, styled, Weight::Normal).await;
    }

    pub fn context_status(&self, enabled: bool, language: Language) -> String {
        let style = &self.config.settings.minecraft;
        match enabled {
            true => {
                worded(style.context_enabled_text.as_deref(), text!("context-enabled"), language)
            }
            false => {
                worded(style.context_disabled_text.as_deref(), text!("context-disabled"), language)
            }
        }
    }
}

/// The operator's wording, unless it is only the Chinese default that old files spell out.
fn worded(configured: Option<&str>, built_in: Text, language: Language) -> String {
    let own = configured
        .filter(|words| !words.contains(is_chinese) || *words != built_in.render(Language::Zh));
    own.map_or_else(|| built_in.render(language), str::to_owned)
}
