//! `AGENT plots`: a plot for each player, to which their builds keep.

use super::{Caller, Response, WorldChat, call, command, first_word};
use crate::{
    model::{Result, failure},
    tools,
};

command! {
    PLOTS, Class, Commands, "help-plots", ["AGENT 地块", "AGENT plots", "AGENT plot"],
    |chat, caller, typed| plots(chat, caller, typed.argument).await
}

async fn plots(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let ((verb, size), usage) = (first_word(argument), || failure!(Invalid, "plots-usage"));
    let typed = match verb.as_str() {
        "" | "list" | "列表" => tools::typed_plots(None, None, false),
        "remove" | "off" | "移除" | "删除" => tools::typed_plots(None, None, true),
        "make" | "new" | "划分" | "新建" => {
            caller.require_admin()?;
            let size = Some(size)
                .filter(|it| !it.is_empty())
                .map(str::parse)
                .transpose()
                .map_err(|_| usage())?;
            tools::typed_plots(Some(chat.shared.class_of(&chat.connected).await?), size, false)
        }
        _ => return Err(usage()),
    };
    call(chat, caller, typed)
}
