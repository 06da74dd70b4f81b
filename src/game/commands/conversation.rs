//! `AGENT conversation` and `AGENT context`.

use super::{Answered, Caller, command, saves, switch};
use crate::{
    agent::{history_tokens, turn_threshold},
    game::{connection::Connection, presenter::Output, table::first_word, voice::Response},
    model::{Op, Text, text},
    store::Conversation,
};

command! {
    CONVERSATION, Conversations, Anywhere, "help-conversation", ["AGENT 对话", "AGENT conv", "AGENT conversation"],
    |connection, caller, typed| conversation(connection, caller, typed.argument).await
}
command! {
    CONTEXT, Conversations, Anywhere, "help-context", ["AGENT 上下文", "AGENT context"],
    |connection, caller, typed| context(connection, caller, typed.argument).await
}

const PAGE: usize = 20;

async fn conversation(connection: &Connection, caller: &Caller, argument: &str) -> Answered {
    let (session, (verb, id)) = (&caller.session, first_word(argument));
    match verb.as_str() {
        "" | "status" | "状态" => status(connection, caller).await,
        "new" | "新建" | "创建" => {
            activate(caller, session.create(id)?, "conversation-created")
        }
        "switch" | "切换" if !id.is_empty() => match session.find(id) {
            Some(found) => activate(caller, found, "conversation-switched"),
            None if id.starts_with(['#', '＃']) => Err(text!("conversation-unknown", name = id)),
            None => activate(caller, session.create(id)?, "conversation-created"),
        },
        "list" | "列表" => Ok(list(caller, id)),
        "clear" | "清除" | "清空" => {
            let name = session.active().name;
            session.clear(&name);
            Ok(Response::Success(text!("conversation-cleared", name = name)))
        }
        "compress" | "压缩" => {
            let op = Op::Compact { conversation: session.active().name };
            connection.submit(&caller.asker, op, Output::Private).map(|()| Response::Nothing)
        }
        "save" | "保存" => saves::save(connection, caller).await,
        "saved" | "已保存" => Ok(saves::list(connection, caller, id).await),
        "restore" | "恢复" if !id.is_empty() => saves::restore(connection, caller, id).await,
        "delete" | "删除" if id.starts_with(['#', '＃']) => {
            let name =
                session.find(id).ok_or_else(|| text!("conversation-unknown", name = id))?.name;
            session.delete(&name);
            Ok(Response::Success(text!("conversation-deleted", name = name)))
        }
        "delete" | "删除" if !id.is_empty() => saves::delete(connection, caller, id).await,
        _ => Err(text!("conversation-usage")),
    }
}

async fn context(connection: &Connection, caller: &Caller, argument: &str) -> Answered {
    let Some(on) = switch(&first_word(argument).0) else {
        return conversation(connection, caller, argument).await;
    };
    caller.session.update(|profile| profile.context_off = !on);
    Ok(Response::Success(if on { text!("context-on") } else { text!("context-off") }))
}

fn activate(caller: &Caller, conversation: Conversation, message: &'static str) -> Answered {
    let confirmation = text!(message, number = conversation.number, name = conversation.name);
    caller.session.update(|profile| profile.conversation = Some(conversation.name));
    Ok(Response::Success(confirmation))
}

async fn status(connection: &Connection, caller: &Caller) -> Answered {
    let (agent, active) = (&connection.games.agent, caller.session.active());
    let (settings, history) =
        (&agent.config.settings.agent, caller.session.history(&active.name).await?);
    let status = text!(
        "conversation-status",
        number = active.number,
        name = active.name,
        context =
            connection.voice.context_status(!caller.profile.context_off, caller.asker.language),
        turns = history.turns.len(),
        most = settings.max_history_turns,
        threshold = turn_threshold(settings),
        tokens = history_tokens(&history),
        window = agent.providers.chosen(caller.profile.provider.as_deref()).context_window(),
    );
    let summarised = (!history.summary.is_empty()).then(|| text!("conversation-has-summary"));
    Ok(Response::Info([status].into_iter().chain(summarised).collect()))
}

fn list(caller: &Caller, page: &str) -> Response {
    let active = caller.session.active().name;
    let line = |it: Conversation| {
        let star = if it.name == active { " *" } else { "" };
        text!(
            "conversation-line",
            number = it.number,
            name = it.name,
            star = star,
            count = it.message_count
        )
        .with("title", title(&it.title))
    };
    let lines = caller.session.conversations().into_iter().rev().map(line).collect();
    Response::page(text!("conversation-heading"), lines, PAGE, page)
}

pub fn title(title: &str) -> Text {
    if title.is_empty() { text!("untitled") } else { text!("verbatim", words = title) }
}
