//! Repairs a call's arguments by its tool's schema, where they have one meaning.

use jsonc_parser::ParseOptions;
use serde_json::{Number, Value, json};

use super::quirks::{self, Quirk};

/// A value may need several repairs, as when it is encoded twice.
const MAX_REPAIRS: usize = 4;

/// JSON as models write it: with raw line breaks in strings, single quotes or trailing commas.
/// An unfinished text is not completed, since half a program must not run.
pub fn parse_loosely(json: &str) -> Option<Value> {
    // With these, `[10+5, 64]` would be three numbers.
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_unary_plus_numbers: false,
        allow_comments: false,
        ..ParseOptions::default()
    };
    serde_json::from_str(json)
        .or_else(|_| jsonc_parser::parse_to_serde_value(json, &options))
        .ok()
        .filter(|_| !json.trim().is_empty())
}

/// `None` if the arguments are right as they are, or past repair.
pub fn repaired(arguments: &str, schema: &Value) -> Option<String> {
    let mut value = parse_loosely(arguments)?;
    repair(&mut value, schema);
    let is_same = serde_json::from_str::<Value>(arguments).is_ok_and(|it| it == value);
    (value.is_object() && !is_same).then(|| value.to_string())
}

/// Recurses along the schema, whose depth has a bound.
fn repair(value: &mut Value, schema: &Value) {
    for _ in 0..MAX_REPAIRS {
        let meant = quirks::all().find_map(|quirk| match quirk {
            Quirk::WrongType(meant) => meant(value, schema),
            _ => None,
        });
        let Some(meant) = meant else { break };
        *value = meant;
    }
    match value {
        Value::Object(fields) if schema["properties"].is_object() => {
            fields.iter_mut().for_each(|(name, it)| repair(it, &schema["properties"][name]))
        }
        Value::Array(items) if schema["items"].is_object() => {
            items.iter_mut().for_each(|it| repair(it, &schema["items"]))
        }
        _ => {}
    }
}

pub fn unquoted(value: &Value, schema: &Value) -> Option<Value> {
    let (written, wanted) = (value.as_str()?.trim(), schema["type"].as_str()?);
    let inner = match wanted {
        "string" => return None,
        "boolean" => parse_loosely(&written.to_lowercase())?,
        _ => parse_loosely(written)?,
    };
    let fits = match inner {
        Value::Null => true,
        Value::Bool(_) => wanted == "boolean",
        Value::Number(_) => matches!(wanted, "number" | "integer"),
        Value::Array(_) => wanted == "array",
        Value::Object(_) | Value::String(_) => matches!(wanted, "object" | "array"),
    };
    fits.then_some(inner)
}

pub fn bracketed(value: &Value, schema: &Value) -> Option<Value> {
    matches!(schema["items"]["type"].as_str()?, "number" | "integer").then_some(())?;
    let words = value.as_str()?.split([' ', ',', '(', ')']).filter(|it| !it.is_empty());
    let numbers: Vec<Number> = words.map(|it| it.parse().ok()).collect::<Option<_>>()?;
    (!numbers.is_empty()).then(|| json!(numbers))
}

pub fn listed(value: &Value, schema: &Value) -> Option<Value> {
    let is_item = match (value, schema["items"]["type"].as_str()?) {
        // A list that could not be read is not one item.
        (Value::String(words), "string") => !words.trim_start().starts_with('['),
        (Value::Object(_), "object") => true,
        _ => false,
    };
    is_item.then(|| json!([value]))
}

pub fn quoted(value: &Value, schema: &Value) -> Option<Value> {
    (schema["type"] == "string" && value.is_number()).then(|| value.to_string().into())
}

pub fn whole(value: &Value, schema: &Value) -> Option<Value> {
    let number = value.as_f64().filter(|_| schema["type"] == "integer" && value.is_f64())?;
    (number as i64 as f64 == number).then(|| (number as i64).into())
}

pub fn unwrapped(value: &Value, schema: &Value) -> Option<Value> {
    let (fields, known) = (value.as_object()?, schema["properties"].as_object()?);
    let inner = ["arguments", "parameters"].iter().find_map(|it| fields.get(*it))?;
    let is_wrapper =
        fields.len() <= 2 && fields.keys().all(|it| it == "name" || !known.contains_key(it));
    let mut inner = inner.clone();
    // The name may be the tool's, or an argument.
    if let (Some(inner), Some(name)) =
        (inner.as_object_mut(), fields.get("name").filter(|_| known.contains_key("name")))
    {
        inner.entry("name").or_insert(name.clone());
    }
    (is_wrapper && !known.is_empty()).then_some(inner)
}
