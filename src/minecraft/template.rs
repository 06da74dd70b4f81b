//! Commands with `{player}` and `{words}` in them, filled so that a name stays one name and words stay text.

use super::{
    chat,
    commands::{quoted, target},
    mend::mend,
    syntax::{self, Words},
};
use crate::model::{PlayerName, Result, one_line};

pub const PLAYER: &str = "{player}";
pub const WORDS: &str = "{words}";
/// Limit: the bytes of a player's words in an order's command.
pub const MAX_WORDS_BYTES: usize = 90;

/// As [`mend`], which knows no placeholders, and so is given a plain word for each.
pub fn mended(template: &str) -> Result<String> {
    const STAND_INS: [(&str, &str); 2] =
        [(PLAYER, "playerplaceholder"), (WORDS, "wordsplaceholder")];
    let plain = STAND_INS.iter().fold(template.to_owned(), |all, (from, to)| all.replace(from, to));
    Ok(STAND_INS.iter().fold(mend(&plain)?, |all, (to, from)| all.replace(from, to)))
}

pub fn filled(template: &str, player: &PlayerName, words: &str) -> String {
    let words = inert(words);
    let words = &words[..words.floor_char_boundary(MAX_WORDS_BYTES)];
    let message_from = message_start(template).unwrap_or(usize::MAX);
    let (mut line, mut at) = (String::new(), 0);
    let (mut is_quoted, mut is_escaped, mut depth) = (false, false, 0_usize);
    while let Some(c) = template[at..].chars().next() {
        if let Some(placeholder) =
            [PLAYER, WORDS].into_iter().find(|it| template[at..].starts_with(it))
        {
            let is_name = placeholder == PLAYER;
            let as_text = || if is_name { inert(player.as_str()) } else { words.to_owned() };
            line += &match () {
                () if at >= message_from => as_text(),
                () if is_quoted => {
                    // A backslash before it would undo the escape of a first quote.
                    let (lead, inner) = (if is_escaped { "\\" } else { "" }, quoted(&as_text()));
                    format!("{lead}{}", &inner[1..inner.len() - 1])
                }
                () if is_name && depth == 0 => target(player),
                () => quoted(&as_text()),
            };
            (at, is_escaped) = (at + placeholder.len(), false);
            continue;
        }
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        line.push(c);
        at += c.len_utf8();
    }
    line
}

/// With no style code, no selector, and no `|`, by which a line could pose as an add-on's.
fn inert(words: &str) -> String {
    one_line(&chat::plain(words)).replace('@', "＠").replace('|', "｜")
}

/// Where a command's free text begins, in which quotes mean nothing.
fn message_start(template: &str) -> Option<usize> {
    // Of the same length, and a word to the parser.
    let line = template.replace(PLAYER, "_player_").replace(WORDS, "_words_");
    let command = syntax::parse(&line)?;
    let skipped = match command.bare_root() {
        "say" | "me" => 0,
        "tell" | "msg" | "w" | "kick" | "scriptevent" => 1,
        "title" => 2,
        _ => return None,
    };
    let mut words = Words::new(command.arguments);
    words.by_ref().take(skipped).for_each(drop);
    Some(line.trim_end().len() - words.rest().len())
}

/// Whether what a command does depends on who runs it, or where. Unknown ones may.
pub fn needs_executor(template: &str) -> bool {
    const INDEPENDENT: [&str; 15] = [
        "daylock",
        "difficulty",
        "effect",
        "gamerule",
        "give",
        "say",
        "scoreboard",
        "scriptevent",
        "tag",
        "tellraw",
        "time",
        "title",
        "titleraw",
        "toggledownfall",
        "weather",
    ];
    let is_known = |it: syntax::Parsed<'_>| {
        let has_target = it.root == "kill" && it.arguments.starts_with("@e");
        it.shifts.is_empty() && (has_target || INDEPENDENT.contains(&it.root.as_str()))
    };
    // Filters such as `r` and `c` measure from the executor.
    let measures = |word: &str| {
        let filters = word.split(['[', ',']).skip(1).filter_map(|it| it.split_once('='));
        filters
            .map(|(key, _)| key.trim())
            .any(|key| ["r", "rm", "c", "dx", "dy", "dz"].contains(&key))
    };
    is_relative(template)
        || ["@s", "@p", PLAYER].iter().any(|it| template.contains(it))
        || Words::new(template).any(measures)
        || !syntax::parse(template).is_some_and(is_known)
}

pub fn is_relative(template: &str) -> bool {
    Words::new(template).any(|it| it.starts_with(['~', '^']))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    #[test]
    fn each_place_gets_its_own_spelling() {
        let player = PlayerName::new("Big Sam").unwrap();
        for (template, line) in [
            ("give {player} bread", r#"give "Big Sam" bread"#),
            ("tp @s @a[name={player}]", r#"tp @s @a[name="Big Sam"]"#),
            ("say {player}: {words}", r#"say Big Sam: a" ＠e"#),
            ("title {player} title Hi {player}", r#"title "Big Sam" title Hi Big Sam"#),
            ("execute as {player} run say {player}", r#"execute as "Big Sam" run say Big Sam"#),
            (
                r#"tellraw @a {"rawtext":[{"text":"{words}!"}]}"#,
                r#"tellraw @a {"rawtext":[{"text":"a\" ＠e!"}]}"#,
            ),
            ("tag @s add {words}", r#"tag @s add "a\" ＠e""#),
        ] {
            assert_eq!(filled(template, &player, "§ka\"\n@e"), line);
        }
    }

    #[test]
    fn only_commands_that_mean_the_same_for_anyone_run_with_nobody() {
        let lines = [
            "time set day",
            "kill @e[type=zombie]",
            "kill",
            "kill @e[r=9]",
            "give @s bread",
            "gamemode creative",
        ];
        assert_eq!(lines.map(needs_executor), [false, false, true, true, true, true]);
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]
        #[test]
        fn no_name_or_words_add_a_word_or_a_selector(
            name in r#"[a-z]([ "\\\]@ae{}]|run |界){0,9}"#,
            words in r#"([ "\\\]@ae{}\n]|run |界|\{player\}){0,60}"#,
        ) {
            let player = PlayerName::new(&name).unwrap();
            let line = filled(r#"execute as {player} if entity @a[tag={words}] run tellraw @s {"text":"\{words}{player}"}"#, &player, &words);
            let command = syntax::parse(&line).unwrap();
            assert_eq!((&*command.root, Words::new(command.arguments).count()), ("tellraw", 2));
            assert!(!filled("say {words}e {player}", &player, &words).contains("@e "));
        }
    }
}
