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
    let config = chat.config();
    let names = template_names(&config.settings.agent);
    let listed = names.join(", ");
    if matches!(argument.to_lowercase().as_str(), "" | "list" | "列表") {
        let current = caller.preferences.template.as_deref().filter(|it| names.contains(it));
        let current = current.unwrap_or(names[0]);
        return Ok(Response::info(text!("template-status", current = current, names = listed)));
    }
    let name = names.iter().find(|name| name.eq_ignore_ascii_case(argument));
    let name = name.ok_or_else(|| failure!(NotFound, "template-unknown", names = listed))?;
    caller.session.update(|it| it.template = Some((*name).to_owned()));
    Ok(Response::Success(text!("template-chosen", name = name)))
}
