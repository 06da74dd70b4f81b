//! `AGENT conversation`: a player's conversations and saves.

use super::{Caller, Output, Response, WorldChat, command, first_word, save};
use crate::{
    agent::{history_tokens, turn_threshold},
    model::{Op, Result, Text, failure, text},
    store::Conversation,
};

command! {
    CONVERSATION, Conversations, Nothing, "help-conversation", ["AGENT 对话", "AGENT conv", "AGENT conversation"],
    |chat, caller, typed| conversation(chat, caller, typed.argument).await
}

/// The conversations on one page of their list.
const PAGE: usize = 20;

pub async fn conversation(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let (session, (verb, id)) = (&caller.session, first_word(argument));
    let is_number = id.starts_with(['#', '＃']);
    let unknown = || failure!(NotFound, "conversation-unknown", name = id);
    let create = || activate(caller, session.create(id)?, "conversation-created");
    match verb.as_str() {
        "" | "status" | "状态" => status(chat, caller).await,
        "new" | "新建" | "创建" => create(),
        "switch" | "切换" if !id.is_empty() => match session.find(id) {
            Some(found) => activate(caller, found, "conversation-switched"),
            None if is_number => Err(unknown()),
            None => create(),
        },
        "list" | "列表" => Ok(list(caller, id)),
        "clear" | "清除" | "清空" => {
            let name = session.active().name;
            session.clear(&name);
            Ok(Response::Success(text!("conversation-cleared", name = name)))
        }
        "compress" | "压缩" => {
            let op = Op::Compact { conversation: session.active().name };
            chat.submit(caller, op, Output::Private)
        }
        "save" | "保存" => save::save(chat, caller).await,
        "saved" | "已保存" => Ok(save::list(chat, caller, id).await),
        "restore" | "恢复" if !id.is_empty() => save::restore(chat, caller, id).await,
        "delete" | "删除" if is_number => {
            let name = session.find(id).ok_or_else(unknown)?.name;
            session.delete(&name);
            Ok(Response::Success(text!("conversation-deleted", name = name)))
        }
        "delete" | "删除" if !id.is_empty() => save::delete(chat, caller, id).await,
        _ => Err(failure!(Invalid, "conversation-usage")),
    }
}

fn activate(caller: &Caller, chosen: Conversation, key: &'static str) -> Result<Response> {
    let confirmation = text!(key, number = chosen.number, name = chosen.name);
    caller.session.update(|it| it.conversation = Some(chosen.name));
    Ok(Response::Success(confirmation))
}

async fn status(chat: &WorldChat, caller: &Caller) -> Result<Response> {
    let (settings, active) = (&chat.config().settings.agent, caller.session.active());
    let history = caller.session.history(&active.name).await?;
    let has_context = !caller.preferences.context_off;
    let status = text!(
        "conversation-status",
        number = active.number,
        name = active.name,
        context = chat.connected.writer.context_status(has_context, caller.asker.language),
        turns = history.turns.len(),
        most = settings.max_history_turns,
        threshold = turn_threshold(settings),
        tokens = history_tokens(&history),
        window = chat.provider_of(caller).context_window(),
    );
    let summarised = (!history.summary.is_empty()).then(|| text!("conversation-has-summary"));
    Ok(Response::Info([status].into_iter().chain(summarised).collect()))
}

fn list(caller: &Caller, page: &str) -> Response {
    let active = caller.session.active().name;
    let line = |it: Conversation| {
        let star = if it.name == active { " *" } else { "" };
        let Conversation { number, name, message_count: count, .. } = &it;
        text!("conversation-line", number = number, name = name, star = star, count = count)
            .with("title", title(&it.title))
    };
    let lines = caller.session.conversations().into_iter().rev().map(line).collect();
    Response::page(text!("conversation-heading"), lines, PAGE, page)
}

pub fn title(title: &str) -> Text {
    if title.is_empty() { text!("untitled") } else { text!("verbatim", words = title) }
}
