//! Cuts streaming text into sentences, each as early as it is certain.

/// The bytes of a sentence with no end yet. It then goes out up to its last pause.
const LONGEST_WAIT_BYTES: usize = 320;
const ABBREVIATIONS: &[&str] = &["mr", "mrs", "ms", "dr", "st", "vs", "e.g", "i.e", "approx"];

/// A buffer of streamed text that gives out whole sentences.
#[derive(Default)]
pub struct SentenceSplitter {
    pending: String,
    /// What is open where `pending` starts.
    open: OpenMarks,
}

/// Quotes, brackets and Markdown that a sentence's end may still have to close.
#[derive(Clone, Copy, Default)]
struct OpenMarks {
    brackets: u32,
    single_quote: bool,
    quote: bool,
    emphasis: bool,
    code: bool,
}

impl OpenMarks {
    fn follow(&mut self, c: char, previous: char) {
        match c {
            '\n' => *self = Self::default(),
            '`' => self.code = !self.code,
            '"' => self.quote = !self.quote,
            '*' if previous != '*' => self.emphasis = !self.emphasis,
            '‘' | '’' => self.single_quote = c == '‘',
            '“' | '「' | '『' | '（' | '(' | '【' | '《' => self.brackets += 1,
            '”' | '」' | '』' | '）' | ')' | '】' | '》' => {
                self.brackets = self.brackets.saturating_sub(1)
            }
            _ => {}
        }
    }

    fn any(self) -> bool {
        self.brackets > 0 || self.single_quote || self.quote || self.emphasis
    }

    /// Whether `c` still belongs to a sentence whose end mark has come.
    fn trails(self, c: char, previous: char) -> bool {
        match c {
            '"' => self.quote,
            '*' => self.emphasis || previous == '*',
            _ => is_end_mark(c) || "”’'」』）)】》…".contains(c),
        }
    }
}

fn is_end_mark(c: char) -> bool {
    matches!(c, '。' | '！' | '？' | '.' | '!' | '?')
}

impl SentenceSplitter {
    /// The sentences that `more` completes. Joined with the rest, they are the text unchanged.
    pub fn push(&mut self, more: &str) -> Vec<String> {
        self.pending += more;
        let (mut sentences, mut start) = (Vec::new(), 0);
        while let Some((length, open)) = first_sentence(&self.pending[start..], self.open) {
            sentences.push(self.pending[start..start + length].to_owned());
            (start, self.open) = (start + length, open);
        }
        self.pending.drain(..start);
        sentences
    }

    /// The unfinished rest.
    pub fn take(&mut self) -> String {
        std::mem::take(self).pending
    }
}

/// The length of the first sentence and what is open after it, or `None` if more text must come.
fn first_sentence(text: &str, mut open: OpenMarks) -> Option<(usize, OpenMarks)> {
    let mut characters = text.char_indices().peekable();
    let (mut has_words, mut previous, mut pause) = (false, ' ', None);
    while let Some((at, c)) = characters.next() {
        if at > LONGEST_WAIT_BYTES
            && let Some(pause) = pause
        {
            return Some(pause);
        }
        open.follow(c, std::mem::replace(&mut previous, c));
        has_words |= c.is_alphanumeric();
        let mut end = at + c.len_utf8();
        match c {
            '\n' => return Some((end, open)),
            ' ' | '，' | '；' | '、' => pause = Some((end, open)),
            _ if is_end_mark(c) && has_words && !open.code => {
                while let Some((_, next)) = characters.next_if(|it| open.trails(it.1, previous)) {
                    open.follow(next, std::mem::replace(&mut previous, next));
                    end += next.len_utf8();
                }
                let next = characters.peek().map(|&(_, next)| next);
                // Half of `**` may have come.
                let unsettled =
                    next.is_none() && (open.any() || (previous == '*' && !text.ends_with("**")));
                if !unsettled && ends_sentence(&text[..at], c, next) {
                    return Some((end, open));
                }
            }
            _ => {}
        }
    }
    None
}

fn ends_sentence(before: &str, mark: char, next: Option<char>) -> bool {
    let word = before.rsplit(|c: char| c.is_whitespace() || c == '(').next().unwrap_or_default();
    match (mark, next) {
        ('。' | '！' | '？', _) => true,
        ('!' | '?', None) => word.chars().all(|c| c.is_alphabetic() || "'’，".contains(c)),
        ('!' | '?', Some(next)) => next.is_whitespace() || !next.is_ascii(),
        // `1.` may yet become `1.5`.
        (_, None) => false,
        (_, Some(next)) => {
            let numbers_a_list =
                before.trim_start_matches([' ', '#', '*']).chars().all(|c| c.is_ascii_digit());
            next.is_whitespace()
                && !numbers_a_list
                && !ABBREVIATIONS.contains(&word.to_lowercase().as_str())
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::fuzz::seeded;

    fn split(pieces: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
        let mut sentences = SentenceSplitter::default();
        let mut all: Vec<String> =
            pieces.into_iter().flat_map(|piece| sentences.push(piece.as_ref())).collect();
        all.extend(Some(sentences.take()).filter(|rest| !rest.is_empty()));
        all
    }

    #[test]
    fn a_chinese_full_stop_goes_at_once() {
        assert_eq!(SentenceSplitter::default().push("第一句。"), ["第一句。"]);
    }

    #[test]
    fn sentences_are_the_same_whole_or_letter_by_letter() {
        for expected in [
            &["You jump 1.25 blocks.", " Try it!"][..],
            &["他说：“快跑。”", "然后走了。"],
            &["She said \"Run!\"", " Then, e.g. at dusk, Mr. Fox left."],
            &["1. Dig down.", "\n", "2. See minecraft.wiki/?q=ore now"],
            &["**小心。**", "用 `say hi. bye` 吧？"],
        ] {
            let text = expected.concat();
            assert_eq!(split([&text]), expected);
            assert_eq!(split(text.chars().map(String::from)), expected);
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn nothing_is_lost(pieces in prop::collection::vec("[a1 .!?。“”\"*`\n界]{0,40}", 0..30)) {
            prop_assert_eq!(split(&pieces).concat(), pieces.concat());
        }
    }
}
