//! What stays with a game's connection, whichever process runs a turn: approvals, and claims on ground.

use async_trait::async_trait;
use tokio::sync::mpsc;

use super::Services;
use crate::{
    build::Ground,
    model::{Approval, Asker, Bounds, Decision, Event, PlayerId, PlayerName, Result},
    policy,
};

/// A hold on ground, which ends when it is dropped.
pub type Claim = Box<dyn Send + Sync>;

/// The keeper of approvals and claims: this process, or a worker's gateway.
#[async_trait]
pub trait Coordinator: Send + Sync {
    /// Comes before any tool runs. From then on, no other worker may begin the turn again.
    async fn begin_acting(&self) -> Result<()> {
        Ok(())
    }
    /// Whether the asker has approved their own requests in advance.
    async fn stands(&self, asker: &Asker, conversation: &str) -> bool;

    /// Shows a request to its approvers, and waits. Dropping the future takes it back.
    async fn approve(
        &self,
        asker: &Asker,
        approval: Approval,
        events: &mpsc::Sender<Event>,
    ) -> Result<Decision>;

    /// Waits for any other job on this ground, or of this player's.
    async fn claim(&self, ground: Ground) -> Result<Claim>;

    /// Claims ground without waiting. One that `yields` gets the boxes in its way instead, if there are any.
    async fn reserve(&self, ground: Ground, yields: bool) -> Result<Result<Claim, Vec<Bounds>>>;

    /// Waits until no job of this player's runs.
    async fn idle(&self, player_id: &PlayerId);
}

#[async_trait]
impl Coordinator for Services {
    async fn stands(&self, asker: &Asker, conversation: &str) -> bool {
        self.approvals.stands_for(asker, conversation)
    }

    async fn approve(
        &self,
        asker: &Asker,
        mut approval: Approval,
        events: &mpsc::Sender<Event>,
    ) -> Result<Decision> {
        let pending = self.approvals.open(asker, &mut approval)?;
        approval.pictures.clear();
        if asker.game_admins.is_empty() {
            policy::log_waiting(&approval);
        }
        let _ = events.send(Event::ApprovalWanted(approval.clone())).await;
        let time = self.config.now().settings.agent.runtime_harness.approval_ttl.0;
        let (decision, decider) = pending.decision(time).await;
        approval.decider = decider;
        tracing::info!(id = approval.id, player = %approval.asker, ?decision, by = approval.decider.as_ref().map(PlayerName::as_str), "approval ended");
        let _ = events.send(Event::ApprovalEnded(approval, decision)).await;
        Ok(decision)
    }

    async fn claim(&self, ground: Ground) -> Result<Claim> {
        Ok(Box::new(self.claims.claim(ground).await))
    }

    async fn reserve(&self, ground: Ground, yields: bool) -> Result<Result<Claim, Vec<Bounds>>> {
        Ok(self.claims.reserve(&ground, yields).map(|it| Box::new(it) as Claim))
    }

    async fn idle(&self, player_id: &PlayerId) {
        self.claims.idle(player_id).await;
    }
}
