//! Argument schemas in the plain form that every provider accepts.

use std::cell::Cell;

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Map, Value, json};

use super::ToolSpec;

/// Providers refuse, or silently drop, most other keywords.
const KEPT: &[&str] = &["type", "description", "enum", "required", "minItems", "maxItems"];
/// Also ends a reference that leads back to itself.
const MAX_DEPTH: usize = 8;
/// A few references to references can stand for billions of parts.
const MAX_BYTES: usize = 32 << 10;
/// About what a part's punctuation and keywords take.
const PART_BYTES: usize = 16;

pub fn spec_of<T: JsonSchema>(name: &str) -> ToolSpec {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>();
    let description = schema.remove("description").unwrap_or_default();
    let description = description.as_str().unwrap_or_default().replace('\n', " ");
    ToolSpec {
        name: name.to_owned(),
        description,
        parameters: parameters(schema.as_value()).into(),
    }
}

pub fn parameters(schema: &Value) -> Value {
    let mut parameters = plain(schema, schema, 0, &Cell::new(MAX_BYTES));
    parameters.insert("type".into(), "object".into());
    parameters.entry("properties").or_insert(json!({}));
    parameters.into()
}

fn plain(schema: &Value, root: &Value, depth: usize, left: &Cell<usize>) -> Map<String, Value> {
    let mut result = Map::new();
    let fits = |bytes: usize| left.replace(left.get().saturating_sub(bytes)) > bytes;
    let Some(keywords) = schema.as_object().filter(|_| fits(PART_BYTES) && depth < MAX_DEPTH)
    else {
        return result;
    };
    let copy =
        |value: &Value| (left.get() > 0 && fits(value.to_string().len())).then(|| value.clone());
    let inner = |schema: &Value| plain(schema, root, depth + 1, left);
    for (keyword, value) in keywords {
        let members = || {
            let all = value.as_array().into_iter().flatten();
            all.take_while(|_| left.get() > 0).filter(|it| it["type"] != "null" && *it != "null")
        };
        let simplified = match keyword.as_str() {
            "$ref" => {
                let target = value.as_str().and_then(|it| root.pointer(it.strip_prefix('#')?));
                result.extend(target.map(inner).unwrap_or_default());
                continue;
            }
            // An optional argument is one that is not required; its `null` needs no mention.
            "allOf" | "anyOf" | "oneOf" if keyword == "allOf" || members().count() == 1 => {
                result.extend(members().flat_map(inner));
                continue;
            }
            "anyOf" | "oneOf" => {
                ("anyOf", Some(members().take_while(|_| fits(1)).map(inner).collect()))
            }
            "type" if value.is_array() => {
                ("type", members().next().map_or(Some("string".into()), copy))
            }
            "const" => ("enum", copy(value).map(|it| json!([it]))),
            "items" => ("items", Some(inner(value).into())),
            "properties" => {
                let properties = value.as_object().into_iter().flatten();
                let properties = properties.take_while(|(name, _)| fits(name.len() + 1));
                let properties = properties.map(|(name, it)| (name.clone(), inner(it)));
                ("properties", Some(properties.collect()))
            }
            kept if KEPT.contains(&kept) => (kept, copy(value)),
            _ => continue,
        };
        result.extend(simplified.1.map(|it| (simplified.0.into(), it)));
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    #[test]
    fn references_are_inlined_and_odd_keywords_dropped() {
        let schema = json!({
            "$defs": {"Depth": {"type": ["integer", "null"], "format": "int32"}},
            "x-private": 1,
            "properties": {"format": {"anyOf": [{"$ref": "#/$defs/Depth"}, {"type": "null"}], "title": "F"}},
        });
        assert_eq!(
            parameters(&schema),
            json!({"type": "object", "properties": {"format": {"type": "integer"}}})
        );
    }

    #[test]
    fn a_reference_to_itself_ends() {
        let schema = json!({"properties": {"child": {"$ref": "#"}}});
        assert!(!parameters(&schema).to_string().contains("$ref"));
        let many = json!({"allOf": vec![json!({"$ref": "#"}); 1000]});
        assert_eq!(parameters(&many)["type"], "object");
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn any_schema_becomes_a_plain_object(
            schema in fuzz::mutant(
                json!({"allOf": [{"$ref": "#"}], "properties": {"a": {"anyOf": [{"const": 1}, {"items": {"type": ["null"]}}]}}}),
                include_str!("schema.rs"),
            ),
        ) {
            let plain = parameters(&schema);
            assert!(plain["type"] == "object" && plain["properties"].is_object() && plain.get("$ref").is_none());
        }
    }
}
