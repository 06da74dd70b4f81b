//! `AGENT MCP`: the MCP servers, and their reload.

use super::{Caller, Response, WorldChat, command, first_word};
use crate::model::{ClusterUpdate, Result, failure, text};

command! {
    MCP, Server, Nothing, "help-mcp", ["AGENT MCP"],
    |chat, caller, typed| mcp(chat, caller, typed.argument)
}

fn mcp(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let (mcp, (verb, name)) = (&chat.agent().services.mcp, first_word(argument));
    let is_operator = chat.config().settings.is_operator(&caller.asker);
    match verb.as_str() {
        "" | "list" | "status" | "列表" | "状态" => {
            let lines: Vec<_> = mcp.statuses().iter().map(|it| it.line(is_operator)).collect();
            Ok(Response::Info(if lines.is_empty() { vec![text!("mcp-none")] } else { lines }))
        }
        "reload" | "重载" => {
            caller.require_admin()?;
            if !is_operator {
                return Err(failure!(Forbidden, "operator-only"));
            }
            let name = Some(name).filter(|it| !it.is_empty());
            mcp.reload(name)?;
            chat.agent().store.updates.send(|| ClusterUpdate::ReloadMcp(name.map(str::to_owned)));
            Ok(Response::Success(text!("mcp-reloading")))
        }
        _ => Err(failure!(Invalid, "mcp-usage")),
    }
}
