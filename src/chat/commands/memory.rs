//! `AGENT memory`: what is remembered of a player, and for everyone in their world.

use super::{Caller, Response, WorldChat, command, first_word, means_all};
use crate::{
    model::{Result, Role, failure, text},
    store::{Note, Notes},
};

command! {
    MEMORY, Conversations, Nothing, "help-memory", ["AGENT 记忆", "AGENT memory"],
    |chat, caller, typed| memory(chat, caller, typed.argument).await
}

/// The memories on one page of their list.
const PAGE: usize = 15;
/// Before the number of one of the world's notes, to tell it from a player's own fact.
const NOTE_MARK: char = 'w';

async fn memory(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let ((verb, rest), notes) =
        (first_word(argument), chat.agent().store.notes(caller.world()).await?);
    match verb.as_str() {
        "forget" | "delete" | "忘记" | "遗忘" | "删除" => {
            forget(chat, caller, &notes, &first_word(rest).0).await
        }
        "" | "list" | "列表" => Ok(list(caller, &notes, rest)),
        page if page.parse::<usize>().is_ok() => Ok(list(caller, &notes, page)),
        _ => Err(failure!(Invalid, "memory-usage")),
    }
}

/// Newest first.
fn list(caller: &Caller, notes: &Notes, page: &str) -> Response {
    let own = caller
        .session
        .memories()
        .into_iter()
        .map(|it| (it.at, text!("verbatim", words = format!("{}. {}", it.number, it.fact))));
    let of_note = |note: &Note| {
        let name = note.place.as_ref().map(|it| format!("[{}] ", it.name)).unwrap_or_default();
        let line =
            text!("verbatim", words = format!("{NOTE_MARK}{}. {name}{}", note.number, note.fact));
        (
            note.at,
            if note.is_shared {
                line.and(text!("memory-writer", player = note.player))
            } else {
                line
            },
        )
    };
    let mut lines: Vec<_> =
        own.chain(notes.all.iter().filter(|it| it.is_for(caller.player())).map(of_note)).collect();
    lines.sort_by_key(|&(at, _)| -at);
    let heading = if lines.is_empty() { text!("memory-none") } else { text!("memory-heading") };
    Response::page(heading, lines.into_iter().map(|it| it.1).collect(), PAGE, page)
}

/// `all` leaves what is for everyone, since others count on that.
async fn forget(chat: &WorldChat, caller: &Caller, notes: &Notes, which: &str) -> Result<Response> {
    let (which, readable) =
        (which.trim_start_matches('#'), notes.all.iter().filter(|it| it.is_for(caller.player())));
    let (own, meant): (_, Vec<_>) =
        match (which.parse(), which.strip_prefix(NOTE_MARK).map(str::parse::<i64>)) {
            _ if means_all(which) => {
                (caller.session.forget(0..=i64::MAX), readable.filter(|it| !it.is_shared).collect())
            }
            (Ok(number), _) => (caller.session.forget(number..=number), Vec::new()),
            (_, Some(Ok(number))) => (0, readable.filter(|it| it.number == number).collect()),
            _ => return Err(failure!(Invalid, "memory-usage")),
        };
    if own + meant.len() == 0 && !means_all(which) {
        return Err(failure!(NotFound, "memory-unknown", number = which));
    }
    if let Some(note) =
        meant.iter().find(|it| !it.is_by(caller.player()) && caller.asker.role != Role::Admin)
    {
        return Err(failure!(Forbidden, "memory-not-yours", player = note.player));
    }
    chat.agent().store.delete_notes(caller.world(), &meant).await?;
    Ok(Response::Success(text!("memory-forgotten", count = own + meant.len())))
}
