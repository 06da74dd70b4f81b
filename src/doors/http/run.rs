//! A submission's events as a caller reads them, and as its session's log keeps them.

use std::time::Duration;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::apps::SessionHandle;
use crate::{
    broker::Events,
    chat::ConnectedWorld,
    model::{Ending, Event, failure, text},
    store::{AppEvent, AppEventKind},
};

/// The time that a caller may leave a run's updates unread. Then the run is cancelled.
const READ_PATIENCE: Duration = Duration::from_secs(30);

/// One piece of news from a run.
pub enum Update {
    /// More of the reply whose entry will have this id.
    Text(AppEvent),
    Logged(AppEvent),
    /// For a person who waits.
    Progress(String),
}

/// A running question or call, as the stream of its updates. Dropping it cancels the run.
pub type Run = mpsc::Receiver<Update>;

/// The task that sends a run's events to its caller, its session's log and its world.
pub struct EventForwarder {
    pub events: Events,
    pub updates: mpsc::Sender<Update>,
    pub cancel: CancellationToken,
    /// The world that the run acts in.
    pub bound: Option<ConnectedWorld>,
    pub session: Option<SessionHandle>,
    pub invocation: String,
    /// The id and the text so far of the reply that is streaming.
    pub reply: Option<(String, String)>,
}

impl EventForwarder {
    /// It goes on after the caller has left, so that the log is whole.
    pub async fn run(mut self) {
        let ending = loop {
            tokio::select! {
                event = self.events.recv() => match event {
                    Some(Event::End(ending)) => break ending,
                    Some(event) => self.forward(event).await,
                    None => break Ending::Failed(failure!(Internal, "turn-crashed")),
                },
                () = self.updates.closed(), if !self.cancel.is_cancelled() => self.cancel.cancel(),
            }
        };
        if let Some(text) = self.reply.as_ref().map(|(_, text)| text.clone()) {
            self.log(AppEventKind::Replied { text, calls: Vec::new(), usage: None }).await;
        }
        let reason = match ending {
            Ending::Done => None,
            Ending::Stopped => Some(failure!(Stopped, "stopped")),
            Ending::Failed(reason) => Some(reason),
        };
        if let Some(reason) = reason {
            let code = reason.text.key.to_uppercase().replace('-', "_");
            self.log(AppEventKind::Failed { code, message: reason.to_string() }).await;
        }
        // Whoever has seen a run end can count on its log.
        if let Some(session) = &self.session {
            let _ = session.updated().await;
        }
    }

    async fn forward(&mut self, event: Event) {
        if let Some(bound) = &self.bound {
            bound.relay(&event).await;
        }
        match event {
            Event::Text(text) => {
                let what =
                    AppEventKind::Replied { text: text.clone(), calls: Vec::new(), usage: None };
                let mut piece = AppEvent::new(&self.invocation, what);
                let (id, whole) = self.reply.get_or_insert((piece.id, String::new()));
                *whole += &text;
                piece.id = id.clone();
                self.send(Update::Text(piece)).await;
            }
            Event::Restart => self.reply = None,
            Event::Replied { text, calls, usage } => {
                self.log(AppEventKind::Replied { text, calls, usage: Some(usage) }).await
            }
            Event::ToolResult { tool, result, .. } => {
                self.log(AppEventKind::Result { tool, result }).await
            }
            Event::ToolCall { summary, .. } => self.send(Update::Progress(summary)).await,
            Event::Progress(words) | Event::Notice(words) => {
                self.send(Update::Progress(words.to_string())).await
            }
            Event::ApprovalWanted(approval) => {
                self.send(Update::Progress(text!("approval-in-game", id = approval.id).to_string()))
                    .await
            }
            _ => {}
        }
    }

    async fn log(&mut self, what: AppEventKind) {
        let mut entry = AppEvent::new(&self.invocation, what);
        entry.id = self.reply.take().map_or(entry.id, |(id, _)| id);
        self.session.iter().for_each(|session| session.user.log(&session.id, &entry));
        self.send(Update::Logged(entry)).await;
    }

    async fn send(&self, update: Update) {
        let patience = if self.cancel.is_cancelled() { Duration::ZERO } else { READ_PATIENCE };
        if self.updates.send_timeout(update, patience).await.is_err() {
            self.cancel.cancel();
        }
    }
}

/// The result of a run: its last reply or tool result, or why it failed.
#[derive(Default)]
pub struct RunOutcome {
    pub text: String,
    pub failed: bool,
}

impl RunOutcome {
    pub fn follow(&mut self, entry: AppEvent) {
        (self.text, self.failed) = match entry.what {
            AppEventKind::Replied { text, .. } => (text, false),
            AppEventKind::Result { result, .. } => (result.text, result.failed),
            AppEventKind::Failed { message, .. } => (message, true),
            _ => return,
        };
    }

    /// Waits for a run's end.
    pub async fn of(mut run: Run) -> Self {
        let mut outcome = Self::default();
        while let Some(update) = run.recv().await {
            if let Update::Logged(entry) = update {
                outcome.follow(entry);
            }
        }
        outcome
    }
}
