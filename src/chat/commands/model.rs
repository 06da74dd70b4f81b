//! `AGENT model`: a player's provider.

use super::{Caller, Response, WorldChat, command};
use crate::model::{Result, failure, text};

command! {
    SWITCH_MODEL, Preferences, Nothing, "help-switch", ["切换模型", "AGENT model", "switch", "模型", "AGENT 模型"],
    |chat, caller, typed| switch_model(chat, caller, typed.argument)
}

fn switch_model(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let providers = &chat.agent().providers();
    let names = providers.available_names();
    if argument.is_empty() {
        let current = chat.provider_of(caller);
        let (name, model) = (&current.endpoint.name, current.model());
        let status = text!("model-status", provider = name, model = model, names = names);
        return Ok(Response::info(status));
    }
    let provider = providers.named(argument).filter(|it| it.endpoint.is_available());
    let provider = provider
        .ok_or_else(|| failure!(NotFound, "model-unavailable", name = argument, names = names))?;
    let (name, model) = (&provider.endpoint.name, provider.model());
    caller.session.update(|it| it.provider = Some(name.clone()));
    Ok(Response::Success(text!("model-switched", provider = name, model = model)))
}
