//! `AGENT model`: a player's provider.

use super::{Caller, Response, WorldChat, command};
use crate::model::{Result, failure, text};

command! {
    SWITCH_MODEL, Preferences, Nothing, "help-switch", ["切换模型", "AGENT model", "switch", "模型", "AGENT 模型"],
    |chat, caller, typed| switch_model(chat, caller, typed.argument)
}

fn switch_model(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let providers = &chat.shared.agent.providers;
    let names = providers.available_names();
    if argument.is_empty() {
        let current = providers.chosen(caller.preferences.provider.as_deref());
        return Ok(Response::info(text!(
            "model-status",
            provider = current.endpoint.name,
            model = current.model(),
            names = names
        )));
    }
    let provider = providers.named(argument).filter(|it| it.endpoint.is_available());
    let provider = provider.ok_or_else(|| {
        failure!(Unavailable, "model-unavailable", name = argument, names = names)
    })?;
    caller.session.update(|profile| profile.provider = Some(provider.endpoint.name.clone()));
    Ok(Response::Success(text!(
        "model-switched",
        provider = provider.endpoint.name,
        model = provider.model()
    )))
}
