//! Words for people, kept apart from their language until they are read, since players' languages differ.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::ids::in_word;

/// A language that every message exists in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    En,
    Zh,
}

/// A message of `src/locale` with its arguments. Make one with `text!`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub key: Cow<'static, str>,
    pub arguments: Vec<(Cow<'static, str>, Argument)>,
}

/// A value in a [`Text`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    Plain(String),
    Nested(Text),
}

/// `text!("model-switched", provider = name)`. A test checks each key against both languages.
macro_rules! text {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::model::Text {
            key: $key.into(),
            arguments: vec![$((
                stringify!($name).into(),
                $crate::model::Argument::Plain($value.to_string()),
            )),*],
        }
    };
}
pub(crate) use text;

impl Text {
    /// Adds an argument that is itself translated.
    pub fn with(mut self, name: &'static str, nested: impl Into<Text>) -> Self {
        self.arguments.push((name.into(), Argument::Nested(nested.into())));
        self
    }

    /// This, and then another on a line of its own.
    pub fn above(self, second: impl Into<Text>) -> Self {
        text!("two-lines").with("first", self).with("second", second)
    }

    /// Each on a line of its own. It nests by halves, so that a long list stays shallow.
    pub fn lines(mut all: Vec<Self>) -> Self {
        match all.len() {
            0 | 1 => all.pop().unwrap_or(text!("none")),
            count => {
                let second = all.split_off(count / 2);
                Self::lines(all).above(Self::lines(second))
            }
        }
    }

    /// This, and then another as the next sentence.
    pub fn and(self, second: impl Into<Text>) -> Self {
        text!("two-sentences").with("first", self).with("second", second)
    }
}

pub fn is_chinese(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// At most `most` characters of `words`, with an ellipsis where something is left out.
pub fn clip(words: &str, most: usize) -> Cow<'_, str> {
    match words.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &words[..end]).into(),
        None => words.into(),
    }
}

/// With one space in place of each run of white space.
pub fn one_line(words: &str) -> String {
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a line holds a phrase as whole words, in any letter case.
pub fn mentions(line: &str, phrase: &str) -> bool {
    let [line, phrase] = [line, phrase].map(|it| one_line(it).to_lowercase());
    line.match_indices(&phrase).any(|(at, _)| {
        !(line[..at].ends_with(in_word) && phrase.starts_with(in_word)
            || line[at + phrase.len()..].starts_with(in_word) && phrase.ends_with(in_word))
    })
}

/// Fills each `{name}` that `value_of` knows, in one pass, so that a value is never read as a template.
pub fn fill(template: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((value_of(name)?, rest))) {
            Some((value, rest)) => filled.extend([&value, rest]),
            None => filled.extend(["{", piece]),
        }
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn a_value_is_never_read_as_a_template(before in "[{}b界]{0,6}", after in "[{}b界]{0,6}") {
            let value_of = |name: &str| (name == "a").then(|| "{a}!".to_owned());
            assert_eq!(fill(&format!("{before}{{a}}{after}"), value_of), format!("{before}{{a}}!{after}"));
        }
    }
}
