//! `AGENT blueprint`: saved builds.

use super::{Caller, Response, WorldChat, call, command, first_word};
use crate::{
    model::{Result, failure},
    tools,
};

command! {
    BLUEPRINT, Building, Commands, "help-blueprint", ["AGENT 蓝图", "AGENT blueprint", "AGENT blueprints"],
    |chat, caller, typed| blueprint(chat, caller, typed.argument)
}

fn blueprint(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let (verb, name) = first_word(argument);
    let action = match verb.as_str() {
        "" | "list" | "列表" => "list",
        "build" | "建造" => "build",
        "save" | "保存" if !name.is_empty() => "save",
        "delete" | "删除" if !name.is_empty() => "delete",
        _ => return Err(failure!(Invalid, "blueprint-usage")),
    };
    call(chat, caller, tools::typed_blueprint(action, name))
}
