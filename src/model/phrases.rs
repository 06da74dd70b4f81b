//! Finds phrases in English or Chinese prose, as whole words.

use super::is_chinese;

/// Sentences that can be searched for cues.
///
/// A list of cues is in lower case, parted by commas. In a cue, `0` stands for any number, and a
/// last `$` for the end of a sentence.
#[derive(Clone, Default)]
pub struct PhraseMatcher {
    /// In lower case, with a space around each word and each Chinese character.
    sentences: Vec<String>,
}

fn spaced(words: &str) -> String {
    let mut spaced = String::from(" ");
    for c in words.to_lowercase().chars() {
        let stands_alone = is_chinese(c) || matches!(c, '$' | '?');
        if (stands_alone || !c.is_alphanumeric()) && !spaced.ends_with(' ') {
            spaced.push(' ');
        }
        match c {
            '0'..='9' if spaced.ends_with('0') => {}
            '0'..='9' => spaced.push('0'),
            _ if stands_alone => spaced.extend([c, ' ']),
            _ => spaced.extend(c.is_alphanumeric().then_some(c)),
        }
    }
    if spaced.ends_with(' ') { spaced } else { spaced + " " }
}

fn each(cues: &str) -> impl Iterator<Item = String> {
    cues.split(',').filter(|it| !it.is_empty()).map(spaced)
}

impl PhraseMatcher {
    pub fn of(prose: &str) -> Self {
        let prose = prose.replace('？', "?").replace("e.g.", "e g");
        let sentences = prose.split_inclusive(['.', '!', '?', '\n', '。', '！']);
        let sentences = sentences.filter(|it| it.contains(char::is_alphanumeric));
        Self { sentences: sentences.map(|it| spaced(it) + "$ ").collect() }
    }

    pub fn sentences(&self) -> impl Iterator<Item = Self> {
        self.sentences.iter().map(|it| Self { sentences: vec![it.clone()] })
    }

    pub fn last_sentence(&self) -> Self {
        self.sentences().last().unwrap_or_default()
    }

    /// A cue's last word may have an `s` added.
    pub fn holds(&self, cues: &str) -> bool {
        let mut forms = each(cues).flat_map(|it| [format!("{}s ", it.trim_end()), it]);
        forms.any(|form| self.sentences.iter().any(|it| it.contains(&form)))
    }

    /// Whether a sentence does.
    pub fn begins_with(&self, cues: &str) -> bool {
        each(cues).any(|cue| self.sentences.iter().any(|it| it.starts_with(&cue)))
    }

    /// Each sentence without any of these at its start.
    pub fn after_openings(&self, cues: &str) -> Self {
        let openings: Vec<String> = each(cues).collect();
        let rest = |sentence: &String| {
            let mut rest = sentence.as_str();
            while let Some(opening) = openings.iter().find(|it| rest.starts_with(*it)) {
                rest = &rest[opening.len() - 1..];
            }
            rest.to_owned()
        };
        Self { sentences: self.sentences.iter().map(rest).collect() }
    }
}

impl FromIterator<Self> for PhraseMatcher {
    fn from_iter<T: IntoIterator<Item = Self>>(parts: T) -> Self {
        Self { sentences: parts.into_iter().flat_map(|it| it.sentences).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_is_found_as_whole_words() {
        let wording = PhraseMatcher::of("Information, please! Two towers at -5, 64, 120。在这里");
        let cues = ["format", "tower", "at 0 0 0", "please$", "two$", "这里", "please two"];
        assert_eq!(cues.map(|it| wording.holds(it)), [false, true, true, true, false, true, false]);
    }
}
