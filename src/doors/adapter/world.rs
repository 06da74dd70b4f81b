//! An adapter's world: it has bodies and speech, and runs no commands.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::mpsc;

use super::speech::SpeechRequest;
use crate::{
    config::Redactor,
    model::{PlayerName, lock},
    world::{
        ChatLine, Companions, Speech, World,
        body::{BotBody, Peer},
    },
};

struct Adapter {
    peer: Arc<Peer>,
    speech: mpsc::Sender<SpeechRequest>,
    redactor: Redactor,
}

pub fn new(peer: Arc<Peer>, speech: mpsc::Sender<SpeechRequest>, redactor: Redactor) -> World {
    let body = BotBody { peer: peer.clone(), bot: None, master: None };
    let adapter = Arc::new(Adapter { peer, speech, redactor });
    World { speech: Some(adapter.clone()), companions: Some(adapter), ..World::of_body(body) }
}

#[async_trait]
impl Speech for Adapter {
    async fn say(&self, mut line: ChatLine) {
        self.redactor.redact_in_place(&mut line.styled);
        let _ = self.speech.send(SpeechRequest::Say(line)).await;
    }

    async fn hush(&self, speaker: PlayerName) {
        let _ = self.speech.send(SpeechRequest::Hush(speaker)).await;
    }

    fn listeners(&self) -> Vec<PlayerName> {
        lock(&self.peer.roster).players()
    }
}

impl Companions for Adapter {
    fn peer(&self) -> Option<Arc<Peer>> {
        Some(self.peer.clone())
    }
}
