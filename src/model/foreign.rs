//! The description and the result of a tool that was written elsewhere, as Alice's protocol has them.

use serde_json::Value;

use super::{Result, ToolSpec, clip, failure, schema};

/// Limit: the characters of a script's, an adapter's or an MCP server's tool description.
const MAX_DESCRIPTION_CHARACTERS: usize = 1000;
/// Limit: the bytes of an outside tool's schema. A tool with a larger one is not offered.
const MAX_SCHEMA_BYTES: usize = 16 << 10;

fn field<'a>(about: &'a Value, name: &str) -> Option<&'a Value> {
    about.get(name).or(about["function"].get(name))
}

pub fn own_name(about: &Value) -> Option<&str> {
    field(about, "name")?.as_str().filter(|it| !it.is_empty())
}

pub fn input_schema(about: &Value) -> Option<&Value> {
    about.get("input_schema").or(about.get("inputSchema")).or(field(about, "parameters"))
}

/// `None` if it has no name, or a schema too large to send with every request.
pub fn spec(about: &Value) -> Option<ToolSpec> {
    let (name, schema) = (own_name(about)?, input_schema(about).unwrap_or(&Value::Null));
    let description = field(about, "description").and_then(Value::as_str).unwrap_or(name);
    let description = clip(description, MAX_DESCRIPTION_CHARACTERS).into_owned();
    (schema.to_string().len() <= MAX_SCHEMA_BYTES).then(|| ToolSpec {
        name: ToolSpec::safe_name(name),
        description,
        parameters: schema::parameters(schema).into(),
    })
}

/// Reads `{success, data, error}`. Any other value is itself the data.
pub fn outcome(envelope: &Value) -> Result<String> {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if envelope["success"] == false {
        let error = &envelope["error"];
        let parts = ["code", "reason", "message", "detail", "details", "suggestion"]
            .iter()
            .filter_map(|key| error.get(key));
        let said: Vec<String> = parts
            .chain(error.is_string().then_some(error))
            .chain(envelope.get("message"))
            .filter(|it| !it.is_null())
            .map(plain)
            .collect();
        return Err(failure!(Reported, "tool-failed", said = said.join(": ")));
    }
    let data = envelope.get("success").and(envelope.get("data")).unwrap_or(envelope);
    Ok(if data.is_null() { "{\"success\":true}".into() } else { plain(data) })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_results_of_both_adapters_are_read() {
        let cases = [
            (
                json!({"success": true, "data": {"message": "pong"}, "meta": {"duration": 1}}),
                Ok(r#"{"message":"pong"}"#),
            ),
            (
                json!({"success": false, "error": {"code": "NO_FOOD", "message": "none"}}),
                Err("NO_FOOD: none"),
            ),
            (
                json!({"success": false, "duration_ms": 2, "error": {"reason": "far", "detail": "9", "suggestion": "walk"}}),
                Err("far: 9: walk"),
            ),
            (json!({"success": false, "error": "no"}), Err("no")),
            (json!("text"), Ok("text")),
        ];
        for (envelope, expected) in cases {
            assert_eq!(
                outcome(&envelope),
                expected.map(String::from).map_err(|said| failure!(
                    Reported,
                    "tool-failed",
                    said = said
                ))
            );
        }
    }
}
