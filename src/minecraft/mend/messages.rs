//! Java's text components as rawtext.

use serde_json::Value;

use crate::minecraft::{
    commands::{colour_code, rawtext},
    syntax::Words,
};

pub fn tellraw(words: &mut Words<'_>) -> Option<String> {
    // A list of components would be read as the filters of a bare selector.
    let after_one_word = words.rest().split_once(' ').filter(|(target, _)| target.len() == 2);
    let (target, json) = after_one_word.or_else(|| Some((words.next()?, words.rest())))?;
    Some(format!("tellraw {target} {}", rawtext(&styled(&serde_json::from_str(json).ok()?)?)))
}

pub fn title(words: &mut Words<'_>) -> Option<String> {
    let (target, slot) = words.next().zip(words.next())?;
    let component: Value = serde_json::from_str(words.rest()).ok()?;
    let raw = if component["rawtext"].is_array() {
        component.to_string()
    } else {
        rawtext(&styled(&component)?)
    };
    Some(format!("titleraw {target} {slot} {raw}"))
}

/// `None` for anything but plain text in colours.
fn styled(component: &Value) -> Option<String> {
    match component {
        Value::String(words) => Some(words.clone()),
        Value::Array(parts) => parts.iter().map(styled).collect(),
        _ => {
            let words = component["text"].as_str()?.to_owned()
                + &component.get("extra").map_or(Some(String::new()), styled)?;
            let colour = component["color"].as_str().and_then(colour_code);
            let codes =
                colour.unwrap_or_default() + if component["bold"] == true { "§l" } else { "" };
            Some(if codes.is_empty() { words } else { format!("{codes}{words}§r") })
        }
    }
}
