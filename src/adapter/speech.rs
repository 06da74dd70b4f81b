//! Says the agent's chat lines through an adapter's chat tool.

use std::time::Duration;

use tokio::sync::mpsc;

use crate::{
    bedrock::{
        ChatLine, Weight,
        chat::{self, Room},
        commands::Audience,
    },
    body::Peer,
};

/// Java Edition takes 256 characters, and the player's name goes in front.
const ROOM: Room = Room { bytes: usize::MAX, characters: 180, prefer_sentence_ends: true };
const PATIENCE: Duration = Duration::from_secs(3);

pub async fn speak(peer: &Peer, mut lines: mpsc::Receiver<ChatLine>) {
    while let Some(ChatLine { audience, styled, weight, bot, .. }) = lines.recv().await {
        let (Audience::Player(player), false) = (audience, weight == Weight::Aside) else {
            continue;
        };
        for piece in chat::plain(&styled).lines().flat_map(|line| chat::cut(line, ROOM)) {
            // What comes first keeps the model's words from starting a command, or a question to a bot.
            if let Some(call) = peer.chat_call(format!("→ {player}: {piece}"), bot.as_deref()) {
                let _ = peer.request("tool_call", call, PATIENCE, None).await;
            }
        }
    }
}
