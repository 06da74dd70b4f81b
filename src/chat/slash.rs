//! `/ai`, which takes all that chat takes. In some worlds it is the only way to be heard.

use super::{
    ParsedCommand, WorldChat, commands,
    table::{first_word, means_all},
};
use crate::{
    model::PlayerName,
    world::body::{Bot, tag_of},
};

pub const SLASH: &str = "/ai ";
const PREFIX: &str = "AGENT ";
/// These are wanted in a hurry, so they need no `AGENT` before their id.
const ANSWERS: [&str; 4] = ["approve", "deny", "同意", "拒绝"];

impl WorldChat {
    /// Takes the words after `/ai`. Nobody else has seen them.
    pub(super) async fn hear_slash(&mut self, player: &PlayerName, words: &str) {
        if self.connected.is_bot(player) {
            return;
        }
        let line = as_chat(words);
        let command = self.parse(player, &line).or_else(|| self.parse(player, words));
        // A mention of `@ai` in the middle would cut the question short.
        let is_plain = |it: &ParsedCommand<'_>| {
            it.kind == commands::CHAT && it.bot.is_none() && words.contains(['@', '＠'])
        };
        let command =
            command.filter(|it| !is_plain(it)).unwrap_or_else(|| ParsedCommand::question(words));
        self.obey(player.clone(), ParsedCommand { is_private: true, ..command }).await;
    }
}

/// The chat line that these words stand for. A command's name alone is that command, but `stop the rain` is a question.
fn as_chat(words: &str) -> String {
    let (first, rest) = first_word(words.trim());
    let is_id = rest.len() == 4 && rest.chars().all(|c| c.is_ascii_hexdigit());
    let is_scope = ["always", "conv", "永远", "对话"].contains(&rest)
        || means_all(rest)
        || rest.parse::<u16>().is_ok();
    // The game reads an `@` outside quotes as a selector, so a tag may come without it.
    let tagged = format!("@{}", words.trim());
    match first.as_str() {
        _ if tag_of(&tagged).is_some_and(|(tag, _)| Bot::number_in(tag).is_some()) => tagged,
        answer if rest.is_empty() || ANSWERS.contains(&answer) && (is_id || is_scope) => {
            format!("{PREFIX}{}", words.trim())
        }
        _ => words.to_owned(),
    }
}

/// Rewrites what a line tells players to type in chat. A listed game command stays as it will run.
pub fn with_slash(styled: &str) -> String {
    let line = |line: &str| {
        let is_game_command =
            line.strip_prefix("• ").is_some_and(|it| it.starts_with('/') && !it.starts_with(SLASH));
        if is_game_command { line.to_owned() } else { rewritten(line) }
    };
    styled.split_inclusive('\n').map(line).collect()
}

fn rewritten(line: &str) -> String {
    let mut result = String::with_capacity(line.len());
    let mut rest = line;
    while let Some(c) = rest.chars().next() {
        let mut before = result.chars().rev();
        let is_in_word = before.next().is_some_and(|it| it.is_ascii_alphanumeric() || it == '_')
            && before.next() != Some('§');
        let hint = match rest.strip_prefix(PREFIX) {
            _ if is_in_word || result.ends_with(SLASH) => None,
            Some(command) if ANSWERS.iter().any(|it| command.starts_with(it)) => Some(command),
            Some(_) => Some(rest),
            None => rest.strip_prefix("@ai ").or(rest.strip_prefix('@').filter(|it| {
                it.strip_prefix("bot")
                    .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
            })),
        };
        match hint {
            Some(typed) => (result, rest) = (result + SLASH, typed),
            None => {
                result.push(c);
                rest = &rest[c.len_utf8()..];
            }
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_alone_or_an_answer_with_its_id_is_a_command() {
        for (words, line) in [
            ("undo", "AGENT undo"),
            ("撤销", "AGENT 撤销"),
            ("approve a3f0", "AGENT approve a3f0"),
            ("deny always", "AGENT deny always"),
            ("bot2 follow me", "@bot2 follow me"),
            ("stop the rain", "stop the rain"),
            ("approve my plan", "approve my plan"),
            ("bottle recipe", "bottle recipe"),
        ] {
            assert_eq!(as_chat(words), line);
        }
    }

    #[test]
    fn hints_name_the_slash_command() {
        for (hint, shown) in [
            ("Type AGENT approve or AGENT deny.", "Type /ai approve or /ai deny."),
            ("用§eAGENT 撤销", "用§e/ai AGENT 撤销"),
            ("Try: @ai hi, or @bot1 come", "Try: /ai hi, or /ai bot1 come"),
            ("/ai AGENT undo, MCBE_AGENT x, me@ai x", "/ai AGENT undo, MCBE_AGENT x, me@ai x"),
            ("To run\n• /say AGENT stop\nAGENT deny", "To run\n• /say AGENT stop\n/ai deny"),
        ] {
            assert_eq!(with_slash(hint), shown);
        }
    }
}
