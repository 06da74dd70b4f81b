//! Batches of messages as console lines, both ways. `addon/server/scripts/console-link.js` is the other end.

use serde_json::Value;

use crate::doors::addon::{escaped, inert_json};

pub const EVENT: &str = "mcbeagent:down";
/// A script event holds 2,048 characters, and the header takes some.
const PART_BYTES: usize = 1900;
/// A tick's answers come to far less.
const MAX_BATCH_BYTES: usize = 4 << 20;

/// Console commands in ASCII, since Windows garbles the rest. No text in them can end a line.
pub fn commands(key: &str, batch: u64, messages: Vec<Value>) -> Vec<u8> {
    let json = escaped(&inert_json(&messages.into()), |c| !c.is_ascii() || c == '%');
    let parts = json.as_bytes().chunks(PART_BYTES);
    let count = parts.len();
    let command = |(index, text)| {
        [format!("scriptevent {EVENT} {key}|{batch}|{index}|{count}|").as_bytes(), text, b"|\n"]
            .concat()
    };
    parts.enumerate().flat_map(command).collect()
}

/// The batch that the pack is printing.
#[derive(Default)]
pub struct Joiner {
    batch: String,
    parts: usize,
    json: String,
}

impl Joiner {
    /// Takes what follows the key, and gives the messages that it completes. A batch with a gap is dropped whole.
    pub fn join(&mut self, part: &str) -> Option<Vec<Value>> {
        let mut fields = part.splitn(4, '|');
        let (batch, index, count) =
            (fields.next()?, fields.next()?.parse::<usize>().ok()?, fields.next()?);
        let (text, _) = fields.next()?.rsplit_once('|')?;
        if index == 0 {
            *self = Self { batch: batch.to_owned(), ..Self::default() };
        }
        if batch != self.batch || index != self.parts || self.json.len() > MAX_BATCH_BYTES {
            return None;
        }
        self.json += text;
        self.parts += 1;
        let whole = (count.parse() == Ok(self.parts)).then(|| std::mem::take(self))?;
        serde_json::from_str(&whole.json).ok()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::fuzz;

    fn parts_of(batch: u64, messages: &[Value]) -> Vec<String> {
        let lines = String::from_utf8(commands("key", batch, messages.to_vec())).unwrap();
        lines
            .lines()
            .map(|it| it.strip_prefix("scriptevent mcbeagent:down key|").unwrap().to_owned())
            .collect()
    }

    #[test]
    fn a_batch_with_a_gap_is_dropped_and_the_next_is_read() {
        let (long, mut joiner) = ([json!("x".repeat(5000))], Joiner::default());
        let (first, second) = (parts_of(1, &long), parts_of(2, &long));
        for part in
            [&first[0], &first[2], &first[0], &second[1], &second[2], &second[0], &second[1]]
        {
            assert_eq!(joiner.join(part), None);
        }
        assert_eq!(joiner.join(&second[2]), Some(long.to_vec()));
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn any_text_is_plain_ascii_on_the_way_and_whole_at_the_end(words in "[ @%|§\"\\\\\n\r\u{7f}a界😀]{0,900}") {
            let (messages, mut joiner) = ([json!({"text": words})], Joiner::default());
            let parts = parts_of(7, &messages);
            for part in &parts {
                assert!(part.len() < 2000 && !part.contains("  "));
                assert!(part.bytes().all(|it| (b' '..=b'~').contains(&it) && !b"@%".contains(&it)));
            }
            assert_eq!(parts.iter().find_map(|it| joiner.join(it)), Some(messages.to_vec()));
            assert_eq!(Joiner::default().join(&words), None);
        }
    }
}
