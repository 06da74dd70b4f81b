//! What a line of the server's console means.

use serde_json::Value;

use super::parts::{EVENT, Joiner};
use crate::{
    doors::dedicated::ConsoleKeys,
    model::{Text, clip, text},
};

/// One line of the server's output.
#[derive(Debug, PartialEq)]
pub enum Line {
    /// Our own traffic, which the operator does not see. It may complete some messages.
    Ours(Vec<Value>),
    Started,
    Stopping,
    /// It tells why our pack may stay silent.
    Clue(Text),
    Other,
}

/// Reads the lines of one server in order.
pub struct LineReader {
    /// What our pack's lines begin with.
    mark: String,
    down_key: String,
    joiner: Joiner,
    was_ours: bool,
}

impl LineReader {
    pub fn new(keys: &ConsoleKeys) -> Self {
        let mark = format!("mcbeagent|{}|", keys.up);
        Self { mark, down_key: keys.down.clone(), joiner: Joiner::default(), was_ours: false }
    }

    pub fn read(&mut self, line: &str) -> Line {
        let meaning = match line.split_once(&self.mark) {
            Some((_, part)) => Line::Ours(self.joiner.join(part).unwrap_or_default()),
            None => self.read_servers(line.trim()),
        };
        self.was_ours = matches!(meaning, Line::Ours(_));
        meaning
    }

    /// A player's name or words never begin a line, so these are matched from their start.
    fn read_servers(&self, line: &str) -> Line {
        let (head, words) = line.split_once("] ").unwrap_or(("", line));
        let is_receipt =
            words.strip_prefix("Script event ").is_some_and(|it| it.starts_with(EVENT));
        let is_about_our_script =
            || words.starts_with("[Scripting]") && words.contains("mcbe-agent");
        match words {
            // The server prints a blank line after each of a script's.
            _ if is_receipt
                || line.contains(&self.down_key)
                || (line.is_empty() && self.was_ours) =>
            {
                Line::Ours(Vec::new())
            }
            "Server started." => Line::Started,
            "Server stop requested." | "Stopping server..." => Line::Stopping,
            "Pack Stack - None" => Line::Clue(text!("bds-not-loaded")),
            "Content logging to console is disabled." => Line::Clue(text!("bds-no-log")),
            _ if head.ends_with("ERROR") && is_about_our_script() => {
                Line::Clue(text!("bds-script-error", said = clip(words, 300)))
            }
            _ => Line::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const T: &str = "[2026-10-18 13:55:12:647";

    #[test]
    fn only_a_line_with_the_key_is_the_packs() {
        let mut reader = LineReader::new(&ConsoleKeys { down: "kdown".into(), up: "kup".into() });
        let hidden = || Line::Ours(Vec::new());
        for (line, meaning) in [
            (format!("NO LOG FILE! - {T} INFO] Server started.\r\n"), Line::Started),
            (
                format!("{T} INFO] [Scripting] mcbeagent|kup|0|0|1|[\"a|b\"]|\r\n"),
                Line::Ours(vec![json!("a|b")]),
            ),
            ("\r\n".into(), hidden()),
            (format!("{T} INFO] Script event mcbeagent:down has been sent\n"), hidden()),
            (
                format!("{T} ERROR] Unknown command: tevent mcbeagent:down kdown|1|0|1|[]|\n"),
                hidden(),
            ),
            (format!("{T} INFO] Script event other:thing has been sent\n"), Line::Other),
            ("\n".into(), Line::Other),
            (format!("{T} INFO] [Scripting] mcbeagent|guess|0|0|1|[1]|\n"), Line::Other),
            (format!("{T} INFO] Player connected: x] Server started.\n"), Line::Other),
            (format!("{T} INFO] Pack Stack - None\n"), Line::Clue(text!("bds-not-loaded"))),
        ] {
            assert_eq!(reader.read(&line), meaning, "{line}");
        }
    }
}
