//! The requests that wait for an admin, and the approvals that stand, for each connection.

use std::{collections::HashMap, sync::Mutex, time::Duration};

use smart_default::SmartDefault;
use tokio::{sync::oneshot, time::Instant};

use super::Rate;
use crate::model::{
    Approval, Asker, ConnectionId, Decision, PlayerName, Result, Role, clip, failure, lock,
};

const MAX_WAITING_EACH: usize = 3;
/// Requests in a minute, so that nobody can flood the admins' chat.
const MAX_RATE: usize = 12;
/// After a request has ended unseen, a bare yes may still be on its way to it, and must not meet another.
const SWAP_GUARD: Duration = Duration::from_secs(15);
/// A yes that comes sooner after a request was meant for something else.
pub const READING_TIME: Duration = Duration::from_millis(500);
/// A yes that comes sooner after a decision is the same tap or line again.
pub const REPEAT_GUARD: Duration = Duration::from_secs(1);

/// An admin's yes to their own later requests.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    Conversation(String),
    Connection,
}

#[derive(Default)]
pub struct Approvals(Mutex<HashMap<ConnectionId, Desk>>);

#[derive(SmartDefault)]
struct Desk {
    #[default(Rate::new(Some(MAX_RATE), Instant::now()))]
    rate: Rate,
    waiting: Vec<Waiting>,
    standing: Vec<(PlayerName, Standing)>,
    withdrawn_at: Option<Instant>,
    decided_at: Option<Instant>,
}

impl Desk {
    fn has_just_decided(&self) -> bool {
        self.decided_at.is_some_and(|at| at.elapsed() < REPEAT_GUARD)
    }
}

struct Waiting {
    approval: Approval,
    opened_at: Instant,
    answer: oneshot::Sender<(Decision, PlayerName)>,
}

impl Waiting {
    fn is_unread(&self) -> bool {
        self.opened_at.elapsed() < READING_TIME
    }

    fn was_shown_to(&self, player: &PlayerName) -> bool {
        self.approval.approvers.iter().any(|(approver, _)| approver.matches(player.as_str()))
    }
}

/// A request's place in the list. Dropping it takes the request back.
pub struct Ticket<'a> {
    approvals: &'a Approvals,
    connection: ConnectionId,
    id: String,
    decision: oneshot::Receiver<(Decision, PlayerName)>,
}

impl Ticket<'_> {
    /// With who made it.
    pub async fn decision(mut self, within: Duration) -> (Decision, Option<PlayerName>) {
        let decided = tokio::time::timeout(within, &mut self.decision).await;
        self.withdraw();
        // An answer may have come between the timeout and the withdrawal.
        decided
            .ok()
            .and_then(Result::ok)
            .or_else(|| self.decision.try_recv().ok())
            .map_or((Decision::Expired, None), |(decision, by)| (decision, Some(by)))
    }

    fn withdraw(&self) {
        lock(&self.approvals.0).entry(self.connection).and_modify(|desk| {
            if desk.waiting.extract_if(.., |it| it.approval.id == self.id).count() > 0 {
                desk.withdrawn_at = Some(Instant::now());
            }
        });
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.withdraw();
    }
}

impl Approvals {
    /// Gives the approval its id, and lists it.
    pub fn open(&self, asker: &Asker, approval: &mut Approval) -> Result<Ticket<'_>> {
        let mut desks = lock(&self.0);
        let (connection, desk) = (asker.connection, desks.entry(asker.connection).or_default());
        if asker.role != Role::Admin {
            desk.rate.admit(&asker.player_id, Instant::now())?;
        }
        let waiting = &mut desk.waiting;
        if waiting.iter().filter(|it| it.approval.asker == approval.asker).count()
            >= MAX_WAITING_EACH
        {
            return Err(failure!(Forbidden, "approval-too-many", most = MAX_WAITING_EACH));
        }
        while approval.id.is_empty() || waiting.iter().any(|it| it.approval.id == approval.id) {
            approval.id = format!("{:04x}", rand::random::<u16>());
        }
        let (answer, decision) = oneshot::channel();
        waiting.push(Waiting { approval: approval.clone(), opened_at: Instant::now(), answer });
        Ok(Ticket { approvals: self, connection, id: approval.id.clone(), decision })
    }

    /// Answers one request, and returns it. Anyone may deny their own.
    pub fn decide(&self, by: &Asker, id: Option<&str>, decision: Decision) -> Result<Approval> {
        let (player, is_admin) = (&by.player_id.player, by.role == Role::Admin);
        if !is_admin && decision == Decision::Approved {
            return Err(failure!(Forbidden, "admin-only"));
        }
        let mut desks = lock(&self.0);
        let desk = desks.entry(by.connection).or_default();
        let is_theirs =
            |it: &Waiting| (is_admin && it.was_shown_to(player)) || it.approval.asker == *player;
        let is_meant = |it: &Waiting| {
            is_theirs(it) && id.is_none_or(|id| it.approval.id.eq_ignore_ascii_case(id))
        };
        let meant: Vec<usize> =
            (0..desk.waiting.len()).filter(|&at| is_meant(&desk.waiting[at])).collect();
        // Whoever types an id has read it.
        let may_be_swapped = |at: usize| {
            let follows_another = desk.has_just_decided()
                || desk.withdrawn_at.is_some_and(|at| at.elapsed() < SWAP_GUARD);
            let is_anothers = desk.waiting[at].approval.asker != *player;
            id.is_none()
                && decision == Decision::Approved
                && (desk.waiting[at].is_unread() || (is_anothers && follows_another))
        };
        match meant[..] {
            [] => Err(id.map_or(failure!(NotFound, "approval-none"), |id| {
                failure!(NotFound, "approval-unknown", id = clip(id, 20))
            })),
            [at] if !may_be_swapped(at) => {
                let Waiting { approval, answer, .. } = desk.waiting.remove(at);
                desk.decided_at = Some(Instant::now());
                if !is_admin || approval.approvers.len() > 1 {
                    desk.withdrawn_at = Some(Instant::now());
                }
                // Its turn may have just been stopped.
                let _ = answer.send((decision, player.clone()));
                Ok(approval)
            }
            [at] => Err(failure!(Conflict, "approval-replaced", id = desk.waiting[at].approval.id)),
            _ => {
                let named = |&at: &usize| {
                    format!(
                        "{} ({})",
                        desk.waiting[at].approval.id, desk.waiting[at].approval.asker
                    )
                };
                Err(failure!(
                    Invalid,
                    "approval-which",
                    ids = meant.iter().map(named).collect::<Vec<_>>().join(", ")
                ))
            }
        }
    }

    /// Lets an admin's later requests run at once, and approves their oldest, if one waits.
    pub fn stand(&self, admin: &Asker, standing: Standing) -> Result<()> {
        let mut desks = lock(&self.0);
        let desk = desks.entry(admin.connection).or_default();
        let oldest = desk.waiting.iter().find(|it| it.approval.asker == admin.player_id.player);
        if let Some(unread) = oldest.filter(|it| it.is_unread()) {
            return Err(failure!(Conflict, "approval-replaced", id = unread.approval.id));
        }
        let entry = (admin.player_id.player.clone(), standing);
        if !desk.standing.contains(&entry) {
            desk.standing.push(entry);
        }
        let oldest =
            desk.waiting.extract_if(.., |it| it.approval.asker == admin.player_id.player).next();
        if let Some(oldest) = oldest {
            let _ = oldest.answer.send((Decision::Approved, admin.player_id.player.clone()));
            desk.decided_at = Some(Instant::now());
        }
        Ok(())
    }

    /// For a yes by button, which names whatever request is under the finger.
    pub fn check_tap(&self, connection: ConnectionId, id: &str) -> Result<()> {
        let is_early = |desk: &Desk| {
            let mut named = desk.waiting.iter().filter(|it| it.approval.id == id);
            named.any(|it| it.is_unread() || desk.has_just_decided())
        };
        match lock(&self.0).get(&connection).is_some_and(is_early) {
            true => Err(failure!(Forbidden, "approval-too-quick")),
            false => Ok(()),
        }
    }

    /// Whether requests wait for this admin, and none of them is their own.
    pub fn only_others_wait(&self, admin: &Asker) -> bool {
        let (desks, player) = (lock(&self.0), &admin.player_id.player);
        let waiting =
            desks.get(&admin.connection).map(|desk| &desk.waiting[..]).unwrap_or_default();
        waiting.iter().any(|it| it.was_shown_to(player))
            && waiting.iter().all(|it| it.approval.asker != *player)
    }

    /// The oldest request that this player can approve.
    pub fn first_for(&self, asker: &Asker) -> Option<Approval> {
        let desks = lock(&self.0);
        desks
            .get(&asker.connection)?
            .waiting
            .iter()
            .find(|it| it.was_shown_to(&asker.player_id.player))
            .map(|it| it.approval.clone())
    }

    pub fn all(&self) -> Vec<(ConnectionId, Approval)> {
        lock(&self.0)
            .iter()
            .flat_map(|(&connection, desk)| {
                desk.waiting.iter().map(move |it| (connection, it.approval.clone()))
            })
            .collect()
    }

    /// For the operator, who is shown every request.
    pub fn decide_any(&self, connection: ConnectionId, id: &str, decision: Decision) -> Result<()> {
        let mut desks = lock(&self.0);
        let unknown = || failure!(NotFound, "approval-unknown", id = clip(id, 20));
        let desk = desks.get_mut(&connection).ok_or_else(unknown)?;
        let waiting =
            desk.waiting.extract_if(.., |it| it.approval.id == id).next().ok_or_else(unknown)?;
        (desk.withdrawn_at, desk.decided_at) = (Some(Instant::now()), Some(Instant::now()));
        waiting.answer.send((decision, PlayerName::operator())).map_err(|_| unknown())
    }

    pub fn any_waits(&self) -> bool {
        lock(&self.0).values().any(|desk| !desk.waiting.is_empty())
    }

    /// Ending the one for the connection ends them all.
    pub fn revoke(&self, admin: &Asker, standing: &Standing) {
        lock(&self.0).entry(admin.connection).and_modify(|desk| {
            desk.standing.retain(|(player, it)| {
                *player != admin.player_id.player
                    || (it != standing && *standing != Standing::Connection)
            });
        });
    }

    pub fn stands_for(&self, asker: &Asker, conversation: &str) -> bool {
        let covers = |(player, standing): &(PlayerName, Standing)| {
            *player == asker.player_id.player
                && !matches!(standing, Standing::Conversation(other) if other != conversation)
        };
        asker.is_admin_in_world()
            && lock(&self.0)
                .get(&asker.connection)
                .is_some_and(|desk| desk.standing.iter().any(covers))
    }

    pub fn close(&self, connection: ConnectionId) {
        lock(&self.0).remove(&connection);
    }
}
