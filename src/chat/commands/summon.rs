//! `AGENT summon` and `AGENT dismiss`.

use super::{Caller, Response, WorldChat, command};
use crate::{
    model::{Result, Text, failure, lock, text},
    world::body::Bot,
};

command! {
    SUMMON, Companions, Nothing, "help-summon", ["AGENT 召唤", "AGENT summon"],
    |chat, caller, typed| summon(chat, caller, typed.argument).await
}

command! {
    DISMISS, Companions, Nothing, "help-dismiss", ["AGENT 遣散", "AGENT dismiss"],
    |chat, caller, typed| dismiss(chat, caller, typed.argument).await
}

/// Reads `2`, `bot2` or `@bot2` as `bot2`.
fn tag_in(argument: &str) -> String {
    let tag = argument.trim_start_matches(['@', '＠']);
    tag.parse().map_or(tag.to_owned(), |number: usize| format!("bot{number}"))
}

async fn summon(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    caller.require_member()?;
    let (peer, tag) = (chat.find_companions().await?, tag_in(argument));
    let bot = {
        let roster = lock(&peer.roster);
        let is_free = |number: &usize| {
            roster.bots().all(|(bot, is_online)| bot.number != *number || !is_online)
        };
        let tag =
            if tag.is_empty() { format!("bot{}", (1..).find(is_free).unwrap_or(1)) } else { tag };
        roster.find(&tag).map(|(bot, _)| bot).or(Bot::number_in(&tag).map(Bot::ours))
    };
    let Some(Bot { number, name: Some(name) }) = bot else {
        return Err(failure!(Invalid, "bot-which"));
    };
    let player = caller.player().clone();
    answer_later(chat, caller, async move {
        peer.control(&name, Some(&player)).await?;
        Ok(text!("bot-summoned", bot = name, number = number))
    })
}

async fn dismiss(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    caller.require_member()?;
    let (peer, tag) = (chat.find_companions().await?, tag_in(argument));
    let found = match tag.is_empty() {
        true => lock(&peer.roster).bots().filter(|(_, is_online)| *is_online).last(),
        false => lock(&peer.roster).find(&tag),
    };
    let Some((bot, true)) = found else { return Err(failure!(Invalid, "bot-which")) };
    chat.end_task(caller, &bot)?;
    let name = bot.name.unwrap_or_default();
    answer_later(chat, caller, async move {
        peer.control(&name, None).await.map(|()| text!("bot-dismissed", bot = name))
    })
}

/// A bot may take seconds to join, and other players' commands must not wait for that.
fn answer_later(
    chat: &WorldChat,
    caller: &Caller,
    work: impl Future<Output = Result<Text>> + Send + 'static,
) -> Result<Response> {
    let (writer, asker) = (chat.connected.writer.clone(), caller.asker.clone());
    chat.presenters.spawn(async move {
        let response = work.await.map(Response::Success);
        writer.respond(Some(&asker.player_id.player), asker.language, response).await
    });
    Ok(Response::Nothing)
}
