//! `AGENT skill`: a companion's saved tasks.

use super::{Caller, Output, Response, WorldChat, command, first_word};
use crate::{
    model::{Op, Result, failure},
    tools::skills::typed_skill,
    world::{World, body::BotBody},
};

command! {
    SKILL, Companions, Nothing, "help-skill", ["AGENT 技能", "AGENT skill", "AGENT skills"],
    |chat, caller, typed| skill(chat, caller, typed.argument).await
}

async fn skill(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let (verb, name) = first_word(argument);
    let action = match verb.as_str() {
        "" | "list" | "列表" => "list",
        "save" | "保存" if !name.is_empty() => "save",
        "delete" | "删除" if !name.is_empty() => "delete",
        _ => return Err(failure!(Invalid, "skill-usage")),
    };
    let body = BotBody { peer: chat.find_companions().await?, bot: None, master: None };
    let submission = chat.submission(caller, Op::Call(typed_skill(action, name)));
    chat.submit_in(World::of_body(body), None, submission, Output::Reply)
}
