//! Commands that change one player's own settings.

use super::{Answered, Caller, command, on_or_off, switch};
use crate::{
    agent::template_names,
    game::{connection::Connection, table::first_word, voice::Response},
    model::{Language, text},
};

command! {
    CONTINUOUS_MODE, Conversations, InGame, "help-continuous", ["AGENT 连续模式", "AGENT continuous", "AGENT 连续", "AGENT auto"],
    |_, caller, typed| continuous(caller, typed.argument)
}
command! {
    TEMPLATE, Preferences, Anywhere, "help-template", ["AGENT 模板", "AGENT template"],
    |connection, caller, typed| template(connection, caller, typed.argument)
}
command! {
    SETTING, Preferences, Anywhere, "help-setting", ["AGENT 设置", "AGENT setting"],
    |_, caller, typed| setting(caller, typed.argument)
}
command! {
    LANG, Preferences, Anywhere, "help-lang", ["AGENT 语言", "AGENT lang"],
    |_, caller, typed| language(caller, typed.argument)
}
command! {
    SWITCH_MODEL, Preferences, Anywhere, "help-switch", ["切换模型", "AGENT model", "switch", "模型", "AGENT 模型"],
    |connection, caller, typed| switch_model(connection, caller, typed.argument)
}

// Variables go into every request, so they are few and short.
const MAX_VARIABLES: usize = 20;
const MAX_VARIABLE_CHARACTERS: usize = 200;

fn continuous(caller: &Caller, argument: &str) -> Answered {
    let Some(on) = switch(&first_word(argument).0) else {
        return Ok(Response::info(
            text!("continuous-status").with("state", on_or_off(caller.profile.continuous)),
        ));
    };
    caller.session.update(|profile| profile.continuous = on);
    Ok(Response::Success(if on { text!("continuous-on") } else { text!("continuous-off") }))
}

fn template(connection: &Connection, caller: &Caller, argument: &str) -> Answered {
    let names = template_names(&connection.games.agent.config.settings.agent);
    if matches!(argument.to_lowercase().as_str(), "" | "list" | "列表") {
        let current =
            caller.profile.template.as_deref().filter(|it| names.contains(it)).unwrap_or(names[0]);
        return Ok(Response::info(text!(
            "template-status",
            current = current,
            names = names.join(", ")
        )));
    }
    let name = names.iter().find(|name| name.eq_ignore_ascii_case(argument));
    let name = name.ok_or_else(|| text!("template-unknown", names = names.join(", ")))?;
    caller.session.update(|profile| profile.template = Some((*name).to_owned()));
    Ok(Response::Success(text!("template-chosen", name = name)))
}

fn setting(caller: &Caller, argument: &str) -> Answered {
    let (verb, rest) = first_word(argument);
    match verb.as_str() {
        "变量" | "variable" | "var" => variable(caller, rest),
        "别名" | "alias" => Err(text!("alias-in-config")),
        _ => Err(text!("setting-usage")),
    }
}

fn variable(caller: &Caller, assignment: &str) -> Answered {
    let variables = &caller.profile.variables;
    if assignment.is_empty() {
        let lines = variables
            .iter()
            .map(|(name, value)| text!("bullet", words = format!("{name}: {value}")));
        return Ok(Response::Info([text!("setting-usage")].into_iter().chain(lines).collect()));
    }
    let parts = assignment.split_once(|c: char| c == '=' || c == '＝' || c.is_whitespace());
    let (name, value) =
        parts.filter(|(name, _)| !name.is_empty()).ok_or_else(|| text!("setting-usage"))?;
    let name = name.strip_prefix("custom_").unwrap_or(name);
    let value = value.trim_start().trim_start_matches('=').trim();
    if value.is_empty() {
        caller.session.update(|profile| _ = profile.variables.remove(name));
        return Ok(Response::Success(text!("variable-removed", name = name)));
    }
    if assignment.chars().count() > MAX_VARIABLE_CHARACTERS
        || (variables.len() >= MAX_VARIABLES && !variables.contains_key(name))
    {
        return Err(text!(
            "variable-limit",
            count = MAX_VARIABLES,
            length = MAX_VARIABLE_CHARACTERS
        ));
    }
    caller
        .session
        .update(|profile| _ = profile.variables.insert(name.to_owned(), value.to_string()));
    Ok(Response::Success(text!("variable-set", name = name, value = value)))
}

fn switch_model(connection: &Connection, caller: &Caller, argument: &str) -> Answered {
    let providers = &connection.games.agent.providers;
    let names = providers.available_names();
    if argument.is_empty() {
        let current = providers.chosen(caller.profile.provider.as_deref());
        return Ok(Response::info(text!(
            "model-status",
            provider = current.endpoint.name,
            model = current.model(),
            names = names
        )));
    }
    let provider = providers.named(argument).filter(|it| it.endpoint.is_available());
    let provider =
        provider.ok_or_else(|| text!("model-unavailable", name = argument, names = names))?;
    caller.session.update(|profile| profile.provider = Some(provider.endpoint.name.clone()));
    Ok(Response::Success(text!(
        "model-switched",
        provider = provider.endpoint.name,
        model = provider.model()
    )))
}

fn language(caller: &Caller, argument: &str) -> Answered {
    let language = match first_word(argument).0.as_str() {
        "zh" | "cn" | "chinese" | "中文" => Some(Language::Zh),
        "en" | "english" | "英文" | "英语" => Some(Language::En),
        "auto" | "自动" => None,
        _ => return Err(text!("language-usage")),
    };
    caller.session.update(|profile| profile.language = language);
    let confirmed = language
        .map(|language| text!("verbatim", words = text!("language-chosen").render(language)));
    Ok(Response::Success(confirmed.unwrap_or(text!("language-automatic"))))
}
