//! The JSON messages of `/wsserver`.

use std::fmt::Display;

use serde::Deserialize;
use serde_json::{Value, json};
use serde_json_lenient::Deserializer;
use uuid::Uuid;

use crate::{
    minecraft::chat,
    minecraft::commands::FAILED,
    model::{Answer, PlayerName},
};

pub const TOO_MANY_PENDING: i64 = -2_147_418_109;
pub const ENCRYPTION_REQUIRED: i64 = -2_147_418_107;
pub const VERSION_MISMATCH: i64 = -2_147_483_645;

/// The versions of the command grammar, in the order in which they are tried. From 43 on, ids are today's.
pub const GRAMMARS: [u32; 5] = [55, 45, 44, 43, 42];

fn request(id: Uuid, purpose: &str, body: &dyn Display) -> String {
    format!(
        r#"{{"header":{{"version":1,"requestId":"{id}","messagePurpose":"{purpose}"}},"body":{body}}}"#
    )
}

pub fn command(id: Uuid, line: &str, grammar: u32) -> String {
    let line = json!(line);
    let body = format_args!(
        r#"{{"version":{grammar},"commandLine":{line},"origin":{{"type":"player"}}}}"#
    );
    request(id, "commandRequest", &body)
}

pub fn subscribe_to_chat() -> String {
    request(Uuid::new_v4(), "subscribe", &json!({"eventName": "PlayerMessage"}))
}

pub fn key_offer(id: Uuid, key: &str, salt: &str) -> String {
    request(id, "ws:encrypt", &json!({"mode": "cfb8", "publicKey": key, "salt": salt}))
}

/// The form of games older than protocol 1.0.0.
pub fn legacy_key_offer(id: Uuid, key: &str, salt: &str) -> String {
    let line = format!(r#"enableencryption "{key}" "{salt}" cfb8"#);
    request(id, "commandRequest", &json!({"version": 1, "commandLine": line}))
}

/// A line that a player typed.
#[derive(Debug, PartialEq)]
pub struct TypedLine {
    pub player: PlayerName,
    /// A sender of several lines, such as a rank above a name, without colours. `player` is then its last line.
    pub name_tag: Option<String>,
    pub message: String,
    /// Command blocks and add-ons whisper too, so a whisper is never a player's word.
    pub is_whisper: bool,
}

/// A frame from the game that we have a use for.
#[derive(Debug, PartialEq)]
pub enum Incoming {
    Answer(Uuid, Answer),
    TypedLine(TypedLine),
}

/// The Python server's add-on cuts its text by UTF-16 units, so a frame may hold half a character.
pub fn decode(bytes: &[u8]) -> Option<Value> {
    // The first option makes U+FFFD of it, whether it comes as bytes or as an escape.
    let mut json = Deserializer::from_slice_with_options(bytes, true, false, false, false, false);
    Value::deserialize(&mut json).ok().filter(|_| json.end().is_ok())
}

impl Incoming {
    /// `None` for everything that we have no use for.
    pub fn parse(mut frame: Value) -> Option<Self> {
        let body = frame.get_mut("body").map(Value::take).unwrap_or_default();
        let header = &frame["header"];
        match header["messagePurpose"].as_str()? {
            "event" => {
                let name = header["eventName"].as_str().or(body["eventName"].as_str())?;
                let field =
                    |new: &str, old: &str| body[new].as_str().or(body["properties"][old].as_str());
                // Our own output comes back under a translated sender, so only the type tells it apart.
                let (kind, message) = (field("type", "MessageType")?, field("message", "Message")?);
                let is_whisper = kind == "tell" && !message.starts_with('{');
                if name != "PlayerMessage" || !(kind == "chat" || is_whisper) {
                    return None;
                }
                let sender = field("sender", "Sender")?;
                let name_tag = sender.contains('\n').then(|| chat::plain(sender.trim()));
                let last_line = name_tag.as_ref().and_then(|it| it.lines().last()).map(str::trim);
                let player = PlayerName::new(last_line.unwrap_or(sender))?;
                let message = message.to_owned();
                Some(Self::TypedLine(TypedLine { player, name_tag, message, is_whisper }))
            }
            purpose @ ("commandResponse" | "error" | "ws:encrypt") => {
                let id = header["requestId"].as_str()?.parse().ok()?;
                let fallback = if purpose == "error" { FAILED } else { 0 };
                let code = body["statusCode"].as_i64().unwrap_or(fallback);
                let message = body["statusMessage"].as_str().unwrap_or_default().to_owned();
                Some(Self::Answer(id, Answer { code, message, body }))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    #[test]
    fn both_event_shapes_are_read() {
        let new = json!({"header": {"eventName": "PlayerMessage", "messagePurpose": "event"},
            "body": {"message": "hi", "sender": "Steve", "type": "chat"}});
        let old = json!({"header": {"messagePurpose": "event"}, "body": {"eventName": "PlayerMessage",
            "properties": {"Message": "hi", "Sender": "Steve", "MessageType": "chat"}}});
        for frame in [new, old] {
            let typed = TypedLine {
                is_whisper: false,
                name_tag: None,
                player: PlayerName::new("Steve").unwrap(),
                message: "hi".into(),
            };
            assert_eq!(Incoming::parse(frame), Some(Incoming::TypedLine(typed)));
        }
    }

    #[test]
    fn echoes_and_strange_frames_are_ignored() {
        let echo = json!({"header": {"eventName": "PlayerMessage", "messagePurpose": "event"},
            "body": {"message": "{\"rawtext\":[]}", "sender": "Steve", "type": "tell"}});
        let odd_body = json!({"header": {"messagePurpose": "event"}, "body": 3});
        for frame in
            [echo, odd_body, json!([1]), json!(null), json!({"header": {"messagePurpose": "data"}})]
        {
            assert_eq!(Incoming::parse(frame), None);
        }
    }

    #[test]
    fn half_a_character_is_replaced_and_a_whole_one_kept() {
        let frame = decode(b"[\"\\ude00a\\ud83d\\ude00\\ud83d\", \"a\xffb\", \"a\xed\xa0\xbd\"]\n")
            .unwrap();
        assert_eq!([&frame[0], &frame[1]], ["\u{fffd}a😀\u{fffd}", "a\u{fffd}b"]);
        assert_eq!(frame[2].as_str().unwrap().trim_end_matches('\u{fffd}'), "a");
        assert_eq!(decode(b"{} and more"), None);
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn only_chat_and_whispers_count_as_typed(
            frame in fuzz::mutant(
                json!({"header": {"messagePurpose": "event", "eventName": "PlayerMessage"}, "body": {"type": "chat", "sender": "a", "message": "b"}}),
                include_str!("frame.rs"),
            ),
        ) {
            if let Some(Incoming::TypedLine(_)) = decode(frame.to_string().as_bytes()).and_then(Incoming::parse) {
                assert!(frame["body"]["type"] == "chat" || frame["body"]["type"] == "tell");
            }
        }

        #[test]
        fn half_a_character_spoils_no_frame(words in r"(\\ud83d|\\ude00|\\u0041|界|u){0,6}") {
            assert!(decode(format!(r#"{{"m": "{words}"}}"#).as_bytes()).is_some());
        }
    }
}
