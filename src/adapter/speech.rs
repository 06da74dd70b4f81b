//! Says the agent's chat lines through an adapter's chat tool.

use std::{sync::Arc, time::Duration};

use serde_json::json;
use tokio::sync::mpsc;

use super::session::Adapter;
use crate::{
    bedrock::{
        ChatLine, Weight,
        chat::{self, Room},
        commands::Audience,
    },
    model::lock,
};

/// Java Edition takes 256 characters, and the player's name goes in front.
const ROOM: Room = Room { bytes: usize::MAX, characters: 180, prefer_sentence_ends: true };
const PATIENCE: Duration = Duration::from_secs(3);

pub async fn speak(adapter: Arc<Adapter>, mut lines: mpsc::Receiver<ChatLine>) {
    while let Some(ChatLine { audience, styled, weight, .. }) = lines.recv().await {
        let Audience::Player(player) = audience else { continue };
        let (words, voice) = (
            chat::plain(&styled),
            lock(&adapter.toolbox)
                .voice()
                .map(|(tool, parameter)| (tool.own_name.clone(), parameter.to_owned())),
        );
        let Some((tool, parameter)) = voice.filter(|_| weight != Weight::Aside) else {
            tracing::debug!(%player, "chat line dropped: it is reasoning, or the adapter has no chat tool");
            continue;
        };
        for piece in words.lines().flat_map(|line| chat::cut(line, ROOM)) {
            // What comes first keeps the model's words from starting a command, or a question to a bot.
            let call = json!({"tool_name": tool, "parameters": {&parameter: format!("→ {player}: {piece}")}});
            let _ = adapter.request("tool_call", call, PATIENCE).await;
        }
    }
}
