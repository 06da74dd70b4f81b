//! Parts `<think>…</think>` and its like from the answer, wherever the chunks of a stream happen to end.

const TAGS: [&str; 6] = ["<think>", "</think>", "<thinking>", "</thinking>", "[THINK]", "[/THINK]"];

/// A splitter of streamed text into thoughts and answer.
#[derive(Default)]
pub struct ThinkTags {
    inside: bool,
    /// The end of the text so far, if it could be the start of a tag.
    held: String,
}

impl ThinkTags {
    pub fn new(inside: bool) -> Self {
        Self { inside, held: String::new() }
    }

    /// Calls `emit` with each piece, and whether it is a thought. A closing tag is an empty thought.
    pub fn push(&mut self, chunk: &str, mut emit: impl FnMut(&str, bool)) {
        let text = std::mem::take(&mut self.held) + chunk;
        let mut start = 0;
        for (at, _) in text.match_indices(['<', '[']) {
            if let Some(tag) = TAGS.iter().find(|tag| text[at..].starts_with(**tag)) {
                emit(&text[start..at], self.inside);
                if tag.contains('/') {
                    emit("", true);
                }
                (start, self.inside) = (at + tag.len(), !tag.contains('/'));
            } else if TAGS.iter().any(|tag| tag.starts_with(&text[at..])) {
                self.held = text[at..].to_owned();
            }
        }
        emit(&text[start..text.len() - self.held.len()], self.inside);
    }

    pub fn finish(&mut self, mut emit: impl FnMut(&str, bool)) {
        emit(&std::mem::take(&mut self.held), self.inside);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    #[test]
    fn a_tag_may_be_split_anywhere() {
        let text = "<think>a < b</think>so 1<2 <th";
        for at in 0..text.len() {
            let (mut tags, mut parts) = (ThinkTags::new(false), [String::new(), String::new()]);
            let mut emit = |piece: &str, thought: bool| parts[usize::from(thought)] += piece;
            tags.push(&text[..at], &mut emit);
            tags.push(&text[at..], &mut emit);
            tags.finish(&mut emit);
            assert_eq!(parts, ["so 1<2 <th", "a < b"], "split at {at}");
        }
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn where_a_stream_is_cut_changes_nothing(pieces in proptest::collection::vec("(<think>|</think>|<|/|thi|nk>|界|a){0,4}", 0..6)) {
            let read = |pieces: &[String]| {
                let (mut tags, mut parts) = (ThinkTags::new(false), [String::new(), String::new()]);
                for piece in pieces.iter().map(String::as_str).chain(["."]) {
                    tags.push(piece, |words, is_thought| parts[usize::from(is_thought)] += words);
                }
                parts
            };
            assert_eq!(read(&pieces), read(&[pieces.concat()]));
        }
    }
}
