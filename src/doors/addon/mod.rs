//! What the doors that talk to one of our behaviour packs share.

mod calls;
pub mod pack;
mod panels;

use std::borrow::Cow;

use serde_json::{Value, json};

pub use calls::OpenCalls;
pub use panels::OpenPanels;

use crate::{
    config::Redactor,
    minecraft::chat,
    model::{Bounds, Dimension, Failure, Result, Text, clip, failure},
    world::{Addon, BlockRuns},
};

pub const READ_BLOCKS: &str = "read_blocks";

pub async fn read_blocks(
    addon: &dyn Addon,
    dimension: Dimension,
    bounds: Bounds,
) -> Result<BlockRuns> {
    let area = json!({"dimension": dimension, "from": bounds.low, "to": bounds.high});
    serde_json::from_value(addon.ask(READ_BLOCKS, area).await?)
        .map_err(|error| failure!(Incomplete, "addon-failed", said = error))
}

/// The payload of a pack's answer, or its refusal.
pub fn payload_of(mut answer: Value) -> Result<Value> {
    let payload = answer.get_mut("payload").map(Value::take).unwrap_or_default();
    if answer["ok"] == true {
        return Ok(payload);
    }
    let said = payload["error"].as_str().or(payload["output"].as_str()).unwrap_or_default();
    Err(failure!(Incomplete, "addon-failed", said = clip(&chat::plain(said), 200)))
}

/// The failure of a call that was sent and not answered.
pub fn unanswered(cause: Text) -> Failure {
    failure!(OutcomeUnknown, "addon-unanswered").with("cause", cause)
}

/// A message with no secret in it.
pub fn masked(message: Value, redactor: &Redactor) -> Option<Value> {
    match redactor.redact_json(&message.to_string()) {
        Cow::Borrowed(_) => Some(message),
        Cow::Owned(masked) => serde_json::from_str(&masked).ok(),
    }
}

/// JSON in which the game finds no selector, style code, line break or run of spaces.
pub fn inert_json(value: &Value) -> String {
    let is_active = |c| matches!(c, '@' | '§' | '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}');
    escaped(&value.to_string(), is_active).replace("  ", " \\u0020")
}

/// Writes these characters of a JSON text as `\u` escapes. They must occur only within its strings.
pub fn escaped(json: &str, is_escaped: impl Fn(char) -> bool) -> String {
    let mut result = String::with_capacity(json.len());
    for c in json.chars() {
        match is_escaped(c) {
            true => {
                result.extend(c.encode_utf16(&mut [0; 2]).iter().map(|it| format!("\\u{it:04x}")))
            }
            false => result.push(c),
        }
    }
    result
}

/// A word that shows a pack that a script event is ours.
pub fn new_key() -> String {
    format!("k{:012x}", rand::random::<u64>() >> 16)
}
