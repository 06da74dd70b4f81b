//! The repair that makes the messages of a turn valid, wherever the turn was cut.

use super::{Message, Reply, ToolResult};

const UNFINISHED_CALL: &str = "The turn ended before this call gave a result. It may or may not have run: check, and do not just repeat it.";
const UNFINISHED_ANSWER: &str = "[The turn ended here without an answer.]";

/// Gives every call one result and the turn a last reply, since providers reject a history without them.
/// `streamed` is the text of a reply that was cut.
///
/// A turn to which the model never replied leaves nothing.
pub fn sealed(messages: &[Message], streamed: &str) -> Vec<Message> {
    if messages.len() < 2 && streamed.trim().is_empty() {
        return Vec::new();
    }
    let mut sealed = Vec::new();
    for group in messages.chunk_by(|_, next| matches!(next, Message::Tool(_))) {
        match &group[0] {
            Message::Assistant(reply) if reply.calls.is_empty() && reply.text.trim().is_empty() => {
            }
            Message::Assistant(reply) => {
                sealed.push(group[0].clone());
                sealed.extend(reply.calls.iter().map(|call| result_among(group, &call.id)));
            }
            other => sealed.push(other.clone()),
        }
    }
    if !matches!(sealed.last(), Some(Message::Assistant(_))) {
        let text = if streamed.trim().is_empty() { UNFINISHED_ANSWER } else { streamed }.to_owned();
        sealed.push(Message::Assistant(Reply { text, ..Reply::default() }));
    }
    sealed
}

fn result_among(messages: &[Message], id: &str) -> Message {
    let given =
        messages.iter().find(|it| matches!(it, Message::Tool(result) if result.call_id == id));
    given.cloned().unwrap_or_else(|| {
        Message::Tool(ToolResult {
            call_id: id.to_owned(),
            text: UNFINISHED_CALL.into(),
            failed: true,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ToolCall;

    #[test]
    fn wherever_a_turn_is_cut_each_call_has_one_result_and_a_reply_ends_it() {
        let calls = ["a", "b"].map(|id| ToolCall { id: id.into(), ..ToolCall::default() }).to_vec();
        let result = |id: &str| {
            Message::Tool(ToolResult { call_id: id.into(), text: "ok".into(), failed: false })
        };
        let whole = [
            Message::User { text: "q".into() },
            Message::Assistant(Reply { calls, ..Reply::default() }),
            result("a"),
            result("b"),
            Message::Assistant(Reply { text: "Done.".into(), ..Reply::default() }),
        ];
        assert_eq!(sealed(&whole[..1], ""), []);
        assert_eq!(sealed(&whole[..1], "Half").len(), 2);
        for cut in 2..=whole.len() {
            let sealed = sealed(&whole[..cut], "");
            let shape = matches!(&sealed[2..], [Message::Tool(a), Message::Tool(b), Message::Assistant(_)] if a.call_id == "a" && b.call_id == "b");
            assert!(shape && sealed.starts_with(&whole[..cut]), "cut at {cut}");
        }
    }
}
