//! `AGENT setting`: a player's prompt variables.

use super::{Caller, Response, command, first_word};
use crate::model::{Result, failure, text};

command! {
    SETTING, Preferences, Nothing, "help-setting", ["AGENT 设置", "AGENT setting"],
    |_, caller, typed| setting(caller, typed.argument)
}

/// Limit: a player's prompt variables. They go into every request.
const MAX_VARIABLES: usize = 20;
/// Limit: the characters of a prompt variable, with its name.
const MAX_VARIABLE_CHARACTERS: usize = 200;

fn setting(caller: &Caller, argument: &str) -> Result<Response> {
    let (verb, rest) = first_word(argument);
    match verb.as_str() {
        "变量" | "variable" | "var" => variable(caller, rest),
        "别名" | "alias" => Err(failure!(Invalid, "alias-in-config")),
        _ => Err(failure!(Invalid, "setting-usage")),
    }
}

fn variable(caller: &Caller, assignment: &str) -> Result<Response> {
    let variables = &caller.preferences.variables;
    if assignment.is_empty() {
        let lines = variables.iter().map(|(name, value)| format!("{name}: {value}"));
        let lines = lines.map(|it| text!("bullet", words = it));
        return Ok(Response::Info([text!("setting-usage")].into_iter().chain(lines).collect()));
    }
    let parts = assignment.split_once(|c: char| c == '=' || c == '＝' || c.is_whitespace());
    let (name, value) = parts
        .filter(|(name, _)| !name.is_empty())
        .ok_or_else(|| failure!(Invalid, "setting-usage"))?;
    let name = name.strip_prefix("custom_").unwrap_or(name);
    let value = value.trim_start().trim_start_matches('=').trim();
    if value.is_empty() {
        caller.session.update(|it| _ = it.variables.remove(name));
        return Ok(Response::Success(text!("variable-removed", name = name)));
    }
    let is_full = variables.len() >= MAX_VARIABLES && !variables.contains_key(name);
    if is_full || assignment.chars().count() > MAX_VARIABLE_CHARACTERS {
        let (count, length) = (MAX_VARIABLES, MAX_VARIABLE_CHARACTERS);
        return Err(failure!(Invalid, "variable-limit", count = count, length = length));
    }
    caller.session.update(|it| _ = it.variables.insert(name.to_owned(), value.to_string()));
    Ok(Response::Success(text!("variable-set", name = name, value = value)))
}
