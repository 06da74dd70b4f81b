//! Turns a model's Markdown into `§` codes, a sentence at a time.
//!
//! Only marks that clearly are Markdown go. `2 * 3`, `oak_log`, `~ ~1 ~`, `<name>` and
//! backslashes stay, which a CommonMark parser would not promise.

use crate::minecraft::chat;

const CODE_COLOUR: &str = "§f";

/// The styles that are open between two sentences of an answer.
#[derive(Default)]
pub struct Markdown {
    colour: &'static str,
    mid_line: bool,
    fenced: bool,
    heading: bool,
    bold: bool,
    /// The mark that will end the italics.
    italic: Option<char>,
    code: bool,
}

impl Markdown {
    pub fn new(colour: &'static str) -> Self {
        Self { colour, ..Self::default() }
    }

    /// `None` if there is nothing to show.
    pub fn render(&mut self, sentence: &str) -> Option<String> {
        let sentence = chat::plain(sentence);
        let words = match self.mid_line {
            true => Some(sentence.trim().to_owned()),
            false => self.line_start(sentence.trim_end()),
        };
        let styled = words.map(|words| match self.fenced {
            true => format!("{CODE_COLOUR}{words}"),
            false => self.codes() + &self.inline(&words),
        });
        self.mid_line = true;
        if sentence.ends_with('\n') {
            *self = Self { fenced: self.fenced, ..Self::new(self.colour) };
        }
        styled.filter(|styled| !chat::plain(styled).trim().is_empty())
    }

    fn line_start(&mut self, line: &str) -> Option<String> {
        let bare = line.trim_start();
        if bare.starts_with("```") && !bare.trim_start_matches('`').contains("```") {
            self.fenced = !self.fenced;
            return None;
        }
        if self.fenced {
            return Some(line.to_owned());
        }
        if bare.len() >= 3 && bare.chars().all(|c| "-*_=|: ".contains(c)) {
            return None;
        }
        if let Some(title) = bare.trim_start_matches('#').strip_prefix(' ') {
            self.heading = true;
            return Some(title.to_owned());
        }
        if let Some(item) = ["- ", "* ", "+ "].iter().find_map(|bullet| bare.strip_prefix(bullet)) {
            return Some(format!("{}• {item}", &line[..line.len() - bare.len()]));
        }
        Some(bare.strip_prefix("> ").unwrap_or(bare).trim_matches('|').trim().to_owned())
    }

    fn inline(&mut self, words: &str) -> String {
        let (mut styled, mut rest, mut previous) = (String::new(), words, ' ');
        while let Some(c) = rest.chars().next() {
            if let Some(after) = self.toggle(rest, previous) {
                styled += &format!("§r{}", self.codes());
                rest = after;
                continue;
            }
            let (shown, after) = link_or_strike(rest)
                .filter(|_| !self.code)
                .unwrap_or_else(|| (c.into(), &rest[c.len_utf8()..]));
            styled += &shown;
            (rest, previous) = (after, c);
        }
        styled
    }

    /// If `text` starts with a mark that changes the style, changes it and returns what follows.
    fn toggle<'a>(&mut self, text: &'a str, previous: char) -> Option<&'a str> {
        let mark = text.chars().next().filter(|mark| "`*_".contains(*mark))?;
        if mark == '`' {
            self.code = !self.code;
            return Some(text.trim_start_matches('`'));
        }
        let doubled = text[1..].starts_with(mark);
        let (marks, after) = text.split_at(if doubled { 2 } else { 1 });
        let in_word = previous.is_ascii_alphanumeric();
        let closed = after.match_indices(marks).any(|(at, _)| {
            at > 0
                && !after[..at].ends_with(' ')
                && !after[at + marks.len()..].starts_with(|c: char| c.is_ascii_alphanumeric())
        });
        let opens = !in_word
            && after.starts_with(|c: char| !c.is_whitespace())
            && (closed || marks == "**");
        let closes = !(mark == '_' && after.starts_with(|c: char| c.is_ascii_alphanumeric()));
        match (doubled, self.italic) {
            _ if self.code => return None,
            (true, _) if (self.bold && closes) || opens => self.bold = !self.bold,
            (false, Some(open)) if open == mark && closes => self.italic = None,
            (false, None) if opens => self.italic = Some(mark),
            _ => return None,
        }
        Some(after)
    }

    fn codes(&self) -> String {
        let colour = if self.code { CODE_COLOUR } else { self.colour };
        let bold = if self.bold || self.heading { "§l" } else { "" };
        [colour, bold, if self.italic.is_some() { "§o" } else { "" }].concat()
    }
}

/// What to show for a link or struck-out text at the start of `text`, and what follows it.
fn link_or_strike(text: &str) -> Option<(String, &str)> {
    if let Some(struck) = text.strip_prefix("~~").filter(|it| it.starts_with(char::is_alphabetic)) {
        return struck.split_once("~~").map(|(words, rest)| (words.to_owned(), rest));
    }
    let (label, rest) = text.strip_prefix("![").or(text.strip_prefix('['))?.split_once(']')?;
    let link = rest.strip_prefix('(')?.split_once(')');
    let (address, rest) = link.filter(|(address, _)| address.starts_with("http"))?;
    Some((if label == address { label.to_owned() } else { format!("{label} ({address})") }, rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    fn shown(sentences: &[&str]) -> Vec<String> {
        let mut markdown = Markdown::new("§a");
        sentences.iter().filter_map(|it| markdown.render(it)).collect()
    }

    #[test]
    fn marks_become_codes() {
        assert_eq!(
            shown(&["## Plan\n", "---\n", "- a *b* `c`\n"]),
            ["§a§lPlan", "§a• a §r§a§ob§r§a §r§fc§r§a"]
        );
        assert_eq!(shown(&["**One.", " Two.**"]), ["§a§r§a§lOne.", "§a§lTwo.§r§a"]);
        assert_eq!(shown(&["```mcfunction\n", "# say *hi*\n", "```\n"]), ["§f# say *hi*"]);
        assert_eq!(
            shown(&["See [ores](https://w.example/o) §kx"]),
            ["§aSee ores (https://w.example/o) x"]
        );
    }

    #[test]
    fn what_only_looks_like_markdown_stays() {
        for words in [
            "2 * 3 * 4 is 2*12",
            "oak_log and dark_oak_log",
            "tp ~~1~ or ~ ~ ~",
            r"C:\mc\*",
            "give <name> a[0](x)",
            "#1 pick",
        ] {
            assert_eq!(shown(&[words]), [format!("§a{words}")]);
        }
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn any_text_is_shown_without_codes_of_its_own(
            sentences in proptest::collection::vec(fuzz::text(include_str!("markdown.rs")), 1..5),
        ) {
            let mut markdown = Markdown::new("§a");
            for styled in sentences.iter().filter_map(|it| markdown.render(&format!("§k{it}"))) {
                assert!(styled.starts_with('§') && !styled.contains("§k"), "{styled}");
            }
        }
    }
}
