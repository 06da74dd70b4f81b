//! Says the agent's chat lines through an adapter's chat tool.

use std::{collections::VecDeque, time::Duration};

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::sync::mpsc;

use crate::{
    minecraft::{
        chat::{self, Room},
        commands::Audience,
    },
    model::PlayerName,
    world::{ChatLine, Priority, body::Peer},
};

/// The characters of one chat line through an adapter. Java takes 256, with the name.
const CHARACTERS: usize = 180;
const ROOM: Room = Room { bytes: usize::MAX, characters: CHARACTERS, prefer_sentence_ends: true };
/// The wait for an adapter's chat tool, before the next line is sent.
const TIMEOUT: Duration = Duration::from_secs(3);
/// The chat lines that wait to be said through an adapter.
const MAX_WAITING: usize = 512;

/// What the chat asks of [`speak`].
pub enum SpeechRequest {
    Say(ChatLine),
    Hush(PlayerName),
}

/// Says one piece at a time, and goes on listening meanwhile, so that `stop` drops the rest.
pub async fn speak(peer: &Peer, mut requests: mpsc::Receiver<SpeechRequest>) {
    let (mut waiting, mut saying) = (VecDeque::<ChatLine>::new(), FuturesUnordered::new());
    loop {
        if saying.is_empty() {
            saying.extend(waiting.pop_front().map(|piece| say(peer, piece)));
        }
        tokio::select! {
            Some(()) = saying.next() => {}
            speech = requests.recv() => match speech {
                Some(SpeechRequest::Say(line)) => {
                    waiting.extend(pieces(&line));
                    waiting.truncate(MAX_WAITING);
                }
                Some(SpeechRequest::Hush(speaker)) => waiting
                    .retain(|it| it.priority == Priority::Lasting || it.speaker.as_ref() != Some(&speaker)),
                None => return,
            },
        }
    }
}

fn pieces(line: &ChatLine) -> Vec<ChatLine> {
    let (Audience::Player(player), false) = (&line.audience, line.priority == Priority::Aside)
    else {
        return Vec::new();
    };
    // What comes first keeps the model's words from starting a command, or a question to a bot.
    let piece = |words| ChatLine { styled: format!("→ {player}: {words}"), ..line.clone() };
    chat::plain(&line.styled).lines().flat_map(|it| chat::cut(it, ROOM)).map(piece).collect()
}

async fn say(peer: &Peer, piece: ChatLine) {
    if let Some(call) = peer.chat_call(piece.styled, piece.bot.as_deref()) {
        let _ = peer.request("tool_call", call, TIMEOUT, None).await;
    }
}
