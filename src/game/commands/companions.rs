//! Talking to a companion, stopping it, summoning and dismissing it, and its skills.

use std::sync::Arc;

use super::{Answered, Caller, asking::checked, command};
use crate::{
    body::{Body, Bot},
    game::{connection::Connection, presenter::Output, table::first_word, voice::Response},
    model::{Op, Role, Seat, Text, lock, text},
    tools::skills::typed_skill,
};

command! {
    SUMMON, Companions, Anywhere, "help-summon", ["AGENT 召唤", "AGENT summon"],
    |connection, caller, typed| summon(connection, caller, typed.argument).await
}
command! {
    DISMISS, Companions, Anywhere, "help-dismiss", ["AGENT 遣散", "AGENT dismiss"],
    |connection, caller, typed| dismiss(connection, caller, typed.argument).await
}
command! {
    SKILL, Companions, Anywhere, "help-skill", ["AGENT 技能", "AGENT skill", "AGENT skills"],
    |connection, caller, typed| skill(connection, caller, typed.argument).await
}

impl Connection {
    /// Each companion has a conversation of its own with each player, so that several work at once.
    /// An adapter's first one takes the place of `@ai`, and has none.
    fn conversation_of(&self, bot: &Bot) -> Option<String> {
        (self.voice.is_game || bot.number > 1).then(|| format!("@bot{}", bot.number))
    }

    /// Ends what a bot does, and the turn that has it do so.
    fn end_task(&self, caller: &Caller, bot: &Bot) -> Result<(), Text> {
        let Some((peer, name)) = self.bodies.as_ref().zip(bot.name.as_ref()) else { return Ok(()) };
        let (own, master) = (&caller.asker.seat, lock(&peer.roster).master(name).cloned());
        if let Some(player) = master {
            let seat = Seat { world: own.world.clone(), player };
            if seat != *own && caller.asker.role != Role::Admin {
                return Err(text!("bot-serves-another", bot = name, player = seat.player));
            }
            self.games.broker.stop_in(&seat, Some(&self.conversation_of(bot).unwrap_or_default()));
        }
        peer.halt(name);
        Ok(())
    }
}

pub async fn ask(
    connection: &mut Connection,
    caller: &Caller,
    bot: &Bot,
    question: &str,
) -> Answered {
    let (question, peer) = (checked(question)?, connection.find_bodies().await?);
    if bot
        .name
        .as_ref()
        .is_some_and(|name| !lock(&peer.roster).find(name).is_some_and(|(_, is_online)| is_online))
    {
        return Err(text!("bot-absent", number = bot.number));
    }
    let own = connection.conversation_of(bot);
    let is_companions = own.is_some();
    let conversation = match own {
        Some(name) => {
            caller.session.find(&name).map_or_else(|| caller.session.create(&name), Ok)?
        }
        None => caller.session.active(),
    };
    let body = Body { peer, bot: bot.name.clone(), master: Some(caller.asker.seat.player.clone()) };
    let (mut voice, op) = (
        connection.voice.clone(),
        Op::Ask { question, conversation: conversation.name, is_companions },
    );
    voice.bot = bot.name.clone();
    connection
        .submit_through(Arc::new(body), voice, &caller.asker, op, Output::Private)
        .map(|()| Response::Nothing)
}

pub async fn stop(connection: &Connection, caller: &Caller, bot: &Bot) -> Answered {
    let (seat, conversation) =
        (&caller.asker.seat, connection.conversation_of(bot).unwrap_or_default());
    let had_asked = connection.games.broker.stop_in(seat, Some(&conversation));
    connection
        .end_task(caller, bot)
        .or_else(|refusal| if had_asked { Ok(()) } else { Err(refusal) })?;
    if !connection.voice.is_game {
        connection.link.hush(seat.player.clone()).await;
    }
    Ok(Response::Success(text!("stopped")))
}

/// Of `2`, `bot2` or `@bot2`.
fn tag_in(argument: &str) -> String {
    let tag = argument.trim_start_matches(['@', '＠']);
    tag.parse().map_or(tag.to_owned(), |number: usize| format!("bot{number}"))
}

async fn summon(connection: &mut Connection, caller: &Caller, argument: &str) -> Answered {
    caller.require_member()?;
    let (peer, tag) = (connection.find_bodies().await?, tag_in(argument));
    let bot = {
        let roster = lock(&peer.roster);
        let is_free = |number: &usize| {
            roster.bots().all(|(bot, is_online)| bot.number != *number || !is_online)
        };
        let tag =
            if tag.is_empty() { format!("bot{}", (1..).find(is_free).unwrap_or(1)) } else { tag };
        roster.find(&tag).map(|(bot, _)| bot).or(Bot::number_in(&tag).map(Bot::ours))
    };
    let Some(Bot { number, name: Some(name) }) = bot else { return Err(text!("bot-which")) };
    let player = caller.asker.seat.player.clone();
    answer_later(connection, caller, async move {
        peer.control(&name, Some(&player))
            .await
            .map(|()| text!("bot-summoned", bot = name, number = number))
    })
}

async fn dismiss(connection: &mut Connection, caller: &Caller, argument: &str) -> Answered {
    caller.require_member()?;
    let (peer, tag) = (connection.find_bodies().await?, tag_in(argument));
    let found = {
        let roster = lock(&peer.roster);
        if tag.is_empty() {
            roster.bots().filter(|(_, is_online)| *is_online).last()
        } else {
            roster.find(&tag)
        }
    };
    let (bot, _) = found.filter(|(_, is_online)| *is_online).ok_or_else(|| text!("bot-which"))?;
    connection.end_task(caller, &bot)?;
    let name = bot.name.unwrap_or_default();
    answer_later(connection, caller, async move {
        peer.control(&name, None).await.map(|()| text!("bot-dismissed", bot = name))
    })
}

/// A bot may take seconds to join, and other players' commands must not wait for that.
fn answer_later(
    connection: &Connection,
    caller: &Caller,
    work: impl Future<Output = Result<Text, Text>> + Send + 'static,
) -> Answered {
    let (voice, asker) = (connection.voice.clone(), caller.asker.clone());
    connection.presenters.spawn(async move {
        voice
            .respond(Some(&asker.seat.player), asker.language, work.await.map(Response::Success))
            .await
    });
    Ok(Response::Nothing)
}

async fn skill(connection: &mut Connection, caller: &Caller, argument: &str) -> Answered {
    let (verb, name) = first_word(argument);
    let action = match verb.as_str() {
        "" | "list" | "列表" => "list",
        "save" | "保存" if !name.is_empty() => "save",
        "delete" | "删除" if !name.is_empty() => "delete",
        _ => return Err(text!("skill-usage")),
    };
    let body = Arc::new(Body { peer: connection.find_bodies().await?, bot: None, master: None });
    let (voice, call) = (connection.voice.clone(), Op::Call(typed_skill(action, name)));
    connection
        .submit_through(body, voice, &caller.asker, call, Output::Reply)
        .map(|()| Response::Nothing)
}
