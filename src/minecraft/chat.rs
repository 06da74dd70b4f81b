//! Text as the game's chat takes it: `§` codes, and pieces that fit a command.

use unicode_segmentation::UnicodeSegmentation;

/// Removes `§` codes and control characters from text that is not ours. Line breaks stay.
pub fn plain(words: &str) -> String {
    let mut result = String::with_capacity(words.len());
    let mut characters = words.chars().peekable();
    while let Some(c) = characters.next() {
        match c {
            '§' => _ = characters.next_if(char::is_ascii_alphanumeric),
            '\n' | '\u{2028}' | '\u{2029}' => result.push('\n'),
            '\t' => result.push(' '),
            c if c.is_control() => {}
            c => result.push(c),
        }
    }
    result
}

/// The most that one piece of chat may hold.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// After JSON escaping.
    pub bytes: usize,
    pub characters: usize,
    pub prefer_sentence_ends: bool,
}

impl Room {
    pub fn holds(&self, words: &str) -> bool {
        escaped_len(words) <= self.bytes && words.chars().count() <= self.characters
    }
}

fn escaped_len(words: &str) -> usize {
    words.len() + words.matches(['"', '\\', '\n']).count()
}

/// Cuts styled text into pieces that fit, each starting with the style in force. Nothing is lost.
pub fn cut(styled: &str, room: Room) -> Vec<String> {
    let (mut pieces, mut style, mut rest) = (Vec::new(), Style::default(), styled);
    while !rest.is_empty() {
        let codes = style.codes();
        let room = Room { bytes: room.bytes.saturating_sub(codes.len()), ..room };
        let (piece, after) = rest.split_at(end_of_piece(rest, room));
        style.follow(piece);
        pieces.push(codes + piece.trim_end_matches('\n'));
        rest = after;
    }
    pieces
}

/// Where the first piece ends. It takes at least one character, so that cutting always ends.
fn end_of_piece(words: &str, room: Room) -> usize {
    let (mut bytes, mut characters) = (0, 0);
    let (mut at_sentence, mut at_word, mut at_grapheme, mut at_character) = (0, 0, 0, 0);
    for (start, grapheme) in words.grapheme_indices(true) {
        for (offset, c) in grapheme.char_indices() {
            let end = start + offset + c.len_utf8();
            bytes += escaped_len(&words[start + offset..end]);
            characters += 1;
            if (bytes > room.bytes || characters > room.characters) && at_character > 0 {
                // A natural break is worth a shorter piece, but not a tiny one.
                let natural = [at_sentence, at_word].into_iter().find(|&at| at > at_character / 3);
                return natural.unwrap_or(if at_grapheme > 0 { at_grapheme } else { at_character });
            }
            if c != '§' {
                at_character = end;
            }
        }
        at_grapheme = at_character;
        match grapheme {
            "\n" => at_sentence = at_grapheme,
            "。" | "！" | "？" if room.prefer_sentence_ends => at_sentence = at_grapheme,
            " " if room.prefer_sentence_ends && words[..start].ends_with(['.', '!', '?']) => {
                at_sentence = at_grapheme
            }
            " " | "，" | "；" | "、" => at_word = at_grapheme,
            _ => {}
        }
    }
    words.len()
}

#[derive(Default)]
struct Style {
    colour: Option<char>,
    bold: bool,
    italic: bool,
}

impl Style {
    fn follow(&mut self, styled: &str) {
        for code in styled.split('§').skip(1).filter_map(|after| after.chars().next()) {
            match code {
                'r' => *self = Self::default(),
                'l' => self.bold = true,
                'o' => self.italic = true,
                colour => self.colour = Some(colour),
            }
        }
    }

    fn codes(&self) -> String {
        let codes = [self.colour, self.bold.then_some('l'), self.italic.then_some('o')];
        codes.into_iter().flatten().flat_map(|code| ['§', code]).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::fuzz::seeded;

    fn room(bytes: usize) -> Room {
        Room { bytes, characters: 400, prefer_sentence_ends: true }
    }

    #[test]
    fn a_cut_falls_at_a_sentence_end_and_repeats_the_style() {
        assert_eq!(cut("§a§lOne two. Three four", room(22)), ["§a§lOne two. ", "§a§lThree four"]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn pieces_fit_and_lose_nothing(
            words in "(§[a-flr]|[a-z \"\\\\%.]|[界。，]|👨‍👩‍👧|\u{301}{1,60}){1,200}",
            bytes in 30..360_usize,
        ) {
            let pieces = cut(&words, room(bytes));
            for piece in &pieces {
                prop_assert!(serde_json::to_string(piece).unwrap().len() - 2 <= bytes);
                prop_assert!(!piece.ends_with('§'));
            }
            prop_assert_eq!(plain(&pieces.concat()), plain(&words));
        }
    }
}
