//! An approval in chat: what the approvers read, and what the one who asked is told.

use super::writer::{ChatWriter, Response};
use crate::{
    model::{Approval, Decision, Language, PlayerName, Role, Text, text},
    policy::Showing,
    world::Priority,
};

impl ChatWriter {
    pub async fn present(&self, approval: &Approval, asker_language: Language) {
        for (approver, language) in &approval.approvers {
            self.show_approver(approval, approver, *language).await;
        }
        if approval.role != Role::Admin && !approval.is_askers_choice {
            let waiting =
                text!("approval-waiting", id = approval.id, seconds = self.approval_seconds());
            self.inform(&approval.asker, asker_language, waiting).await;
        }
    }

    /// While others wait too, it is shown a moment later in a list with them.
    pub async fn show_approver(
        &self,
        approval: &Approval,
        approver: &PlayerName,
        language: Language,
    ) {
        match self.services.approvals.showing(self.connection, &approval.id, approver) {
            Showing::Gathered => {}
            showing @ (Showing::Alone | Showing::AmongOthers) => {
                let (player, mut lines) = (&approval.asker, approval.listing());
                let key = if matches!(showing, Showing::Alone) {
                    "approval-how"
                } else {
                    "approval-how-by-number"
                };
                lines.push(text!(key, number = approval.number, seconds = self.approval_seconds()));
                let is_guest = approval.role == Role::Guest && !approval.is_askers_choice;
                lines.extend(is_guest.then(|| text!("approval-trust-hint", player = player)));
                let priority =
                    if approver == player { Priority::Normal } else { Priority::Lasting };
                self.show(priority, approver, language, lines).await;
            }
            Showing::ListAt(due) => {
                let (this, admin) = (self.clone(), approver.clone());
                tokio::spawn(async move {
                    tokio::time::sleep_until(due).await;
                    if let Some(list) = this.services.approvals.take_list(this.connection, &admin) {
                        this.show(
                            Priority::Lasting,
                            &admin,
                            language,
                            vec![list, text!("approvals-how")],
                        )
                        .await;
                    }
                });
            }
        }
    }

    async fn show(
        &self,
        priority: Priority,
        approver: &PlayerName,
        language: Language,
        lines: Vec<Text>,
    ) {
        self.respond_as(priority, Some(approver), language, Ok(Response::Info(lines))).await;
    }

    fn approval_seconds(&self) -> f64 {
        self.config.now().settings.agent.runtime_harness.approval_ttl.0.as_secs_f64()
    }

    /// The one who asked hears the decision from their turn. Of many that expire, an admin hears only of the last.
    pub async fn withdraw(&self, approval: &Approval, decision: Decision) {
        let is_for_others = approval.approvers.iter().all(|(it, _)| *it != approval.asker);
        if decision == Decision::Expired && is_for_others {
            for (approver, language) in &approval.approvers {
                if !self.services.approvals.any_waits_for(self.connection, approver) {
                    let notice =
                        text!("approval-expired", id = approval.id, player = approval.asker);
                    self.inform(approver, *language, notice).await;
                }
            }
        }
    }
}
