//! Reads the forms in which models write a call into their text.

use serde_json::{Map, Value};

use super::{
    arguments::parse_loosely,
    wire::{arguments, string},
};
use crate::model::{ToolCall, ToolSpec};

/// How the tagged forms begin.
pub const OPENING_TAGS: &[&str] = &[
    "<tool_call>",
    "<function=",
    "<｜DSML｜",
    "<｜｜DSML｜",
    "<|DSML|",
    "<｜tool▁call",
    "<|python_tag|>",
    "[TOOL_CALLS]",
];
/// The keys that a call in JSON may have. An object with any other is something else.
pub const CALL_KEYS: [&str; 9] =
    ["name", "tool", "arguments", "parameters", "args", "function", "tool_calls", "type", "id"];

/// Calls with no ids yet, and the text that follows them.
pub struct WrittenCalls<'a> {
    pub calls: Vec<ToolCall>,
    pub rest: &'a str,
}

fn call(name: &str, arguments: String) -> ToolCall {
    ToolCall { id: String::new(), name: name.trim().to_owned(), arguments }
}

/// What stands between two tags at the start of a text, and what follows.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    text.trim_start().strip_prefix(open)?.split_once(close)
}

/// A server may have taken the closing tag for the end of the reply.
fn in_call_tags(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix("<tool_call>")?;
    Some(inner.split_once("</tool_call>").unwrap_or((inner, "")))
}

/// A JSON object of all the fields that `next` reads from a text, which must hold nothing else.
fn fields<'a>(
    mut text: &'a str,
    next: impl Fn(&'a str) -> Option<(&'a str, Value, &'a str)>,
) -> Option<String> {
    let mut fields = Map::new();
    while !text.trim().is_empty() {
        let (name, value, rest) = next(text)?;
        fields.insert(name.trim().to_owned(), value);
        text = rest;
    }
    Some(Value::from(fields).to_string())
}

pub fn dsml(text: &str) -> Option<WrittenCalls<'_>> {
    let mark = text.strip_prefix('<')?.split(|c: char| c.is_ascii_lowercase()).next()?;
    mark.contains("DSML").then_some(())?;
    let tags = |name: &str| [format!("<{mark}{name} name=\""), format!("</{mark}{name}>")];
    let ([invoke, invoke_end], [parameter, parameter_end]) = (tags("invoke"), tags("parameter"));
    let field = |text| {
        let (inner, rest) = between(text, &parameter, &parameter_end)?;
        let (head, written) = inner.split_once('>')?;
        let parsed = head.contains(r#"string="false""#).then(|| parse_loosely(written));
        Some((head.split('"').next()?, parsed.flatten().unwrap_or(written.into()), rest))
    };
    let mut rest = if text.starts_with(&invoke) { text } else { text.split_once('>')?.1 };
    let mut calls = Vec::new();
    while let Some((inner, after)) = between(rest, &invoke, &invoke_end) {
        let (head, body) = inner.split_once('>')?;
        calls.push(call(head.split('"').next()?, fields(body, field)?));
        rest = after;
    }
    let rest = between(rest, &format!("</{mark}"), ">").map_or(rest, |(_, after)| after);
    (!calls.is_empty()).then_some(WrittenCalls { calls, rest })
}

pub fn tagged_json(text: &str) -> Option<WrittenCalls<'_>> {
    let after = |mark| Some((text.strip_prefix(mark)?, ""));
    let (inner, rest) = in_call_tags(text).or(after("<|python_tag|>")).or(after("[TOOL_CALLS]"))?;
    let inner = after_fence(inner.trim()).map_or(inner, |it| it.trim_end_matches('`'));
    // Broken JSON goes back to the model as that call's error.
    let broken = || {
        let name = inner.split_once("\"name\"")?.1.split('"').nth(1)?;
        Some(vec![call(name, inner.to_owned())])
    };
    inner.trim_start().starts_with(['{', '[']).then_some(())?;
    let calls = parse_loosely(inner).map_or_else(broken, |it| calls_in(&it, false))?;
    Some(WrittenCalls { calls, rest })
}

/// Llama's, Mistral's, GLM's and the older DeepSeek's forms.
pub fn name_and_json(text: &str) -> Option<WrittenCalls<'_>> {
    const FORMS: [[&str; 3]; 4] = [
        ["<function=", ">", "</function>"],
        ["[TOOL_CALLS]", "[ARGS]", ""],
        ["<tool_call>", "\n", "</tool_call>"],
        ["<｜tool▁call▁begin｜>", "<｜tool▁sep｜>", "<｜tool▁call▁end｜>"],
    ];
    let text = text.trim_start_matches("<｜tool▁calls▁begin｜>");
    FORMS.iter().find_map(|[open, separator, close]| {
        let (name, json) = between(text, open, separator).filter(|(name, _)| is_name(name))?;
        let (arguments, after) = leading_json(json).filter(|(it, _)| it.is_object())?;
        let rest = after.trim_start().strip_prefix(close).unwrap_or(after);
        let rest = rest.trim_start_matches("<｜tool▁calls▁end｜>");
        Some(WrittenCalls { calls: vec![call(name, arguments.to_string())], rest })
    })
}

fn is_name(word: &str) -> bool {
    ToolSpec::safe_name(word.trim()) == word.trim() && !word.trim().is_empty()
}

/// The JSON value at the start of a text, and what follows.
fn leading_json(text: &str) -> Option<(Value, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    Some((values.next()?.ok()?, &text[values.byte_offset()..]))
}

pub fn after_fence(text: &str) -> Option<&str> {
    Some(text.strip_prefix("```")?.trim_start_matches(char::is_alphabetic))
}

pub fn qwen_xml(text: &str) -> Option<WrittenCalls<'_>> {
    let (inner, after) =
        between(text.trim_start_matches("<tool_call>"), "<function=", "</function>")?;
    let (name, body) = inner.split_once('>')?;
    let arguments = fields(body, |text| {
        let (inner, rest) = between(text, "<parameter=", "</parameter>")?;
        let (name, written) = inner.split_once('>')?;
        Some((name, written.trim_matches('\n').into(), rest))
    })?;
    let rest = after.trim_start().strip_prefix("</tool_call>").unwrap_or(after);
    Some(WrittenCalls { calls: vec![call(name, arguments)], rest })
}

pub fn glm_tags(text: &str) -> Option<WrittenCalls<'_>> {
    let (inner, rest) = in_call_tags(text)?;
    let (name, body) = inner.split_at(inner.find('<').unwrap_or(inner.len()));
    is_name(name).then_some(())?;
    let arguments = fields(body, |text| {
        let (name, rest) = between(text, "<arg_key>", "</arg_key>")?;
        let (written, rest) = between(rest, "<arg_value>", "</arg_value>")?;
        Some((name, written.into(), rest))
    })?;
    Some(WrittenCalls { calls: vec![call(name, arguments)], rest })
}

pub fn plain_json(text: &str) -> Option<WrittenCalls<'_>> {
    let json = after_fence(text).unwrap_or(text);
    let loose = || Some((parse_loosely(json.trim_end().trim_end_matches("```"))?, ""));
    let (value, after) = leading_json(json).or_else(loose)?;
    let closed = ["```", "</tool_call>"].iter().find_map(|it| after.trim_start().strip_prefix(it));
    Some(WrittenCalls { calls: calls_in(&value, true)?, rest: closed.unwrap_or(after) })
}

/// Without tags, only arguments tell a call from any other object that has a name.
pub fn calls_in(value: &Value, needs_arguments: bool) -> Option<Vec<ToolCall>> {
    let one = |value: &Value| {
        let fields =
            value.get("function").filter(|it| it.is_object()).unwrap_or(value).as_object()?;
        fields.keys().all(|it| CALL_KEYS.contains(&it.as_str())).then_some(())?;
        let any = |keys: [&str; 3]| keys.iter().find_map(|it| fields.get(*it));
        let name = Some(string(any(["name", "tool", "function"])?)).filter(|it| !it.is_empty())?;
        let given = any(["arguments", "parameters", "args"]).map(arguments);
        Some(call(name, given.or((!needs_arguments).then(String::new))?))
    };
    match value.get("tool_calls").unwrap_or(value) {
        Value::Array(list) if !list.is_empty() => list.iter().map(one).collect(),
        other => Some(vec![one(other)?]),
    }
}
