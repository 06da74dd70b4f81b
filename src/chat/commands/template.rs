//! `AGENT template`: the style of a player's answers.

use super::{Caller, Response, WorldChat, command};
use crate::{
    agent::template_names,
    model::{Result, failure, text},
};

command! {
    TEMPLATE, Preferences, Nothing, "help-template", ["AGENT 模板", "AGENT template"],
    |chat, caller, typed| template(chat, caller, typed.argument)
}

fn template(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let names = template_names(&chat.shared.agent.config.settings.agent);
    if matches!(argument.to_lowercase().as_str(), "" | "list" | "列表") {
        let current = caller
            .preferences
            .template
            .as_deref()
            .filter(|it| names.contains(it))
            .unwrap_or(names[0]);
        return Ok(Response::info(text!(
            "template-status",
            current = current,
            names = names.join(", ")
        )));
    }
    let name = names.iter().find(|name| name.eq_ignore_ascii_case(argument));
    let name =
        name.ok_or_else(|| failure!(NotFound, "template-unknown", names = names.join(", ")))?;
    caller.session.update(|profile| profile.template = Some((*name).to_owned()));
    Ok(Response::Success(text!("template-chosen", name = name)))
}
