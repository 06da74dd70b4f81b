//! The requests that wait for an admin, and the approvals that stand, for each connection.

mod list;

use std::{collections::HashMap, sync::Mutex, time::Duration};

use smart_default::SmartDefault;
use tokio::{sync::oneshot, time::Instant};

pub use list::Showing;

use super::RateLimiter;
use crate::model::{
    Approval, Asker, ConnectionId, Decision, Failure, FailureKind, PlayerName, Result, Role, Text,
    clip, failure, lock, text,
};

/// Limit: one player's waiting requests for approval.
const MAX_WAITING_EACH: usize = 3;
/// Limit: a guest's or member's requests for approval in a minute.
const MAX_RATE: usize = 12;
/// For this long after a request has ended unseen, a bare `approve` may still be meant for it.
const SWAP_GUARD: Duration = Duration::from_secs(15);
/// An approval that comes sooner after a request was meant for something else.
pub const READING_TIME: Duration = Duration::from_millis(500);
/// An approval that comes sooner after a decision is the same tap or line again.
pub const REPEAT_GUARD: Duration = Duration::from_secs(1);

/// The expired requests of a connection that the dashboard tells of.
const MAX_EXPIRED: usize = 5;
const EXPIRED_SHOWN_FOR: Duration = Duration::from_secs(3600);

/// For a world with no admin in it: tells the operator how to answer from outside.
pub fn log_waiting(Approval { id, asker, lines, .. }: &Approval) {
    let lines = lines.iter().map(Text::to_string).collect::<Vec<_>>().join("; ");
    tracing::warn!("{}", text!("approval-in-terminal", id = id, player = asker, lines = lines));
}

/// An admin's approval of their own later requests.
#[derive(Clone, Debug, PartialEq)]
pub enum StandingApproval {
    Conversation(String),
    Connection,
}

/// The waiting requests and standing approvals of all connections.
#[derive(Default)]
pub struct Approvals(Mutex<HashMap<ConnectionId, ConnectionApprovals>>);

#[derive(SmartDefault)]
struct ConnectionApprovals {
    #[default(RateLimiter::new(Some(MAX_RATE), Instant::now()))]
    rate: RateLimiter,
    waiting: Vec<OpenRequest>,
    /// Those that nobody answered, with when they ended, newest first.
    expired: Vec<(Approval, Instant)>,
    standing: Vec<(PlayerName, StandingApproval)>,
    withdrawn_at: Option<Instant>,
    decided_at: Option<Instant>,
    last_number: usize,
    /// The admins for whom a list is being gathered, or was lately shown, with its time.
    lists: HashMap<PlayerName, Instant>,
}

impl ConnectionApprovals {
    fn has_just_decided(&self) -> bool {
        self.decided_at.is_some_and(|at| at.elapsed() < REPEAT_GUARD)
    }
}

struct OpenRequest {
    approval: Approval,
    opened_at: Instant,
    /// From when its asker waits for the answer.
    expires_at: Option<Instant>,
    /// The admins in whose chat it has been put, and when.
    seen: Vec<(PlayerName, Instant)>,
    /// How long it must have been there for a yes to several requests to cover it.
    reading_time: Duration,
    answer: oneshot::Sender<(Decision, PlayerName)>,
}

impl OpenRequest {
    fn is_unread(&self) -> bool {
        self.opened_at.elapsed() < READING_TIME
    }

    fn may_be_mistaken(&self) -> Failure {
        failure!(Conflict, "approval-replaced", id = self.approval.id)
    }

    fn was_shown_to(&self, player: &PlayerName) -> bool {
        self.approval.approvers.iter().any(|(approver, _)| approver.matches(player.as_str()))
    }
}

/// The asker's handle of a waiting request. Dropping it takes the request back.
pub struct PendingDecision<'a> {
    approvals: &'a Approvals,
    connection: ConnectionId,
    id: String,
    decision: oneshot::Receiver<(Decision, PlayerName)>,
}

impl PendingDecision<'_> {
    /// Waits for the decision, and says who made it.
    pub async fn decision(mut self, within: Duration) -> (Decision, Option<PlayerName>) {
        let deadline = Instant::now() + within;
        lock(&self.approvals.0).entry(self.connection).and_modify(|here| {
            let own = here.waiting.iter_mut().filter(|it| it.approval.id == self.id);
            own.for_each(|it| it.expires_at = Some(deadline));
        });
        let decided = tokio::time::timeout_at(deadline, &mut self.decision).await;
        self.withdraw();
        // An answer may have come between the timeout and the withdrawal.
        let decided = decided.ok().and_then(Result::ok).or_else(|| self.decision.try_recv().ok());
        decided.map_or((Decision::Expired, None), |(decision, by)| (decision, Some(by)))
    }

    fn withdraw(&self) {
        lock(&self.approvals.0).entry(self.connection).and_modify(|here| {
            let (own, now) = (
                here.waiting.extract_if(.., |it| it.approval.id == self.id).next(),
                Instant::now(),
            );
            let Some(OpenRequest { approval, expires_at, .. }) = own else { return };
            here.withdrawn_at = Some(now);
            if expires_at.is_some_and(|at| at <= now) {
                here.expired.insert(0, (Approval { pictures: Vec::new(), ..approval }, now));
                here.expired.truncate(MAX_EXPIRED);
            }
        });
    }
}

impl Drop for PendingDecision<'_> {
    fn drop(&mut self) {
        self.withdraw();
    }
}

impl Approvals {
    /// Gives the approval its id, and lists it.
    pub fn open(&self, asker: &Asker, approval: &mut Approval) -> Result<PendingDecision<'_>> {
        let mut connections = lock(&self.0);
        let (connection, here) =
            (asker.connection, connections.entry(asker.connection).or_default());
        if asker.role != Role::Admin {
            here.rate.admit(&asker.player_id, Instant::now())?;
        }
        let waiting = &here.waiting;
        let own = waiting.iter().filter(|it| it.approval.asker == approval.asker);
        if own.count() >= MAX_WAITING_EACH {
            return Err(failure!(Forbidden, "approval-too-many", most = MAX_WAITING_EACH));
        }
        while approval.id.is_empty() || waiting.iter().any(|it| it.approval.id == approval.id) {
            // It starts with a letter, since `/ai` refuses a word that is a number.
            approval.id = format!("{:04x}", rand::random_range(0xa000..=u16::MAX));
        }
        approval.number = here.number_for(approval);
        let ((answer, decision), reading_time) = (oneshot::channel(), here.reading_time());
        here.waiting.push(OpenRequest {
            approval: approval.clone(),
            opened_at: Instant::now(),
            expires_at: None,
            seen: Vec::new(),
            reading_time,
            answer,
        });
        Ok(PendingDecision { approvals: self, connection, id: approval.id.clone(), decision })
    }

    /// Answers one request, and returns it. Anyone may deny their own, and approve what only they have held back.
    pub fn decide(&self, by: &Asker, id: Option<&str>, decision: Decision) -> Result<Approval> {
        let (player, is_admin) = (&by.player_id.player, by.role == Role::Admin);
        let mut connections = lock(&self.0);
        let here = connections.entry(by.connection).or_default();
        let may_decide = |it: &OpenRequest| {
            is_admin
                || decision != Decision::Approved
                || (it.approval.is_askers_choice && it.approval.asker == *player)
        };
        if decision == Decision::Approved && !is_admin && !here.waiting.iter().any(may_decide) {
            return Err(failure!(Forbidden, "admin-only"));
        }
        let is_theirs = |it: &OpenRequest| {
            (is_admin && it.was_shown_to(player)) || it.approval.asker == *player
        };
        let is_meant = |it: &OpenRequest| {
            is_theirs(it)
                && may_decide(it)
                && id.is_none_or(|id| it.approval.id.eq_ignore_ascii_case(id))
        };
        let meant: Vec<usize> =
            (0..here.waiting.len()).filter(|&at| is_meant(&here.waiting[at])).collect();
        // Whoever types an id has read it.
        let may_be_swapped = |at: usize| {
            let follows_another = here.has_just_decided()
                || here.withdrawn_at.is_some_and(|at| at.elapsed() < SWAP_GUARD);
            let is_anothers = here.waiting[at].approval.asker != *player;
            id.is_none()
                && decision == Decision::Approved
                && (here.waiting[at].is_unread()
                    || (is_anothers
                        && (follows_another || here.waiting[at].seen_by(player).is_none())))
        };
        match meant[..] {
            [] => Err(id.map_or(failure!(NotFound, "approval-none"), |id| {
                failure!(NotFound, "approval-unknown", id = clip(id, 20))
            })),
            [at] if !may_be_swapped(at) => {
                let OpenRequest { approval, answer, .. } = here.waiting.remove(at);
                here.decided_at = Some(Instant::now());
                if !is_admin || approval.approvers.len() > 1 {
                    here.withdrawn_at = Some(Instant::now());
                }
                // Its turn may have just been stopped.
                let _ = answer.send((decision, player.clone()));
                Ok(approval)
            }
            [at] => Err(here.waiting[at].may_be_mistaken()),
            _ => Err(FailureKind::Invalid
                .because(text!("approval-which").above(here.list(player, &meant)))),
        }
    }

    /// Lets an admin's later requests run at once, and approves their oldest, if one waits.
    pub fn grant_standing(&self, admin: &Asker, standing: StandingApproval) -> Result<()> {
        let (mut connections, player) = (lock(&self.0), &admin.player_id.player);
        let here = connections.entry(admin.connection).or_default();
        if let Some(oldest) = here.waiting.iter().position(|it| it.approval.asker == *player) {
            if here.waiting[oldest].is_unread() {
                return Err(here.waiting[oldest].may_be_mistaken());
            }
            let _ = here.waiting.remove(oldest).answer.send((Decision::Approved, player.clone()));
            here.decided_at = Some(Instant::now());
        }
        let entry = (player.clone(), standing);
        if !here.standing.contains(&entry) {
            here.standing.push(entry);
        }
        Ok(())
    }

    /// Refuses a tap that comes too soon, since a button approves whichever request it shows now.
    pub fn check_tap(&self, connection: ConnectionId, id: &str) -> Result<()> {
        let is_early = |here: &ConnectionApprovals| {
            let mut named = here.waiting.iter().filter(|it| it.approval.id == id);
            named.any(|it| it.is_unread() || here.has_just_decided())
        };
        match lock(&self.0).get(&connection).is_some_and(is_early) {
            true => Err(failure!(Conflict, "approval-too-quick")),
            false => Ok(()),
        }
    }

    /// Whether requests wait for this admin, and none of them is their own.
    pub fn only_others_wait(&self, admin: &Asker) -> bool {
        let (connections, player) = (lock(&self.0), &admin.player_id.player);
        let waiting =
            connections.get(&admin.connection).map(|here| &here.waiting[..]).unwrap_or_default();
        waiting.iter().any(|it| it.was_shown_to(player))
            && waiting.iter().all(|it| it.approval.asker != *player)
    }

    /// Makes an admin who came later an approver of what waits for any admin, and returns that to be shown to them.
    pub fn show_to(&self, admin: &Asker) -> Vec<Approval> {
        let (mut connections, player) = (lock(&self.0), &admin.player_id.player);
        let waiting =
            connections.get_mut(&admin.connection).into_iter().flat_map(|it| &mut it.waiting);
        let unseen =
            waiting.filter(|it| !it.was_shown_to(player) && !it.was_shown_to(&it.approval.asker));
        let show = |request: &mut OpenRequest| {
            request.approval.approvers.push((player.clone(), admin.language));
            request.opened_at = Instant::now();
            request.approval.clone()
        };
        unseen.map(show).collect()
    }

    /// The oldest request that this player can approve.
    pub fn first_for(&self, asker: &Asker) -> Option<Approval> {
        let connections = lock(&self.0);
        let mut waiting = connections.get(&asker.connection)?.waiting.iter();
        Some(waiting.find(|it| it.was_shown_to(&asker.player_id.player))?.approval.clone())
    }

    pub fn all(&self) -> Vec<(ConnectionId, Approval)> {
        let mut all = Vec::new();
        for (&connection, here) in lock(&self.0).iter() {
            all.extend(here.waiting.iter().map(|it| (connection, it.approval.clone())));
        }
        all
    }

    pub fn time_left(&self, connection: ConnectionId, id: &str) -> Option<Duration> {
        let connections = lock(&self.0);
        let request =
            connections.get(&connection)?.waiting.iter().find(|it| it.approval.id == id)?;
        Some(request.expires_at?.saturating_duration_since(Instant::now()))
    }

    /// The requests that have lately ended with no answer.
    pub fn expired(&self) -> Vec<(ConnectionId, Approval)> {
        let mut all = Vec::new();
        for (&connection, here) in lock(&self.0).iter_mut() {
            here.expired.retain(|(_, at)| at.elapsed() < EXPIRED_SHOWN_FOR);
            all.extend(here.expired.iter().map(|(it, _)| (connection, it.clone())));
        }
        all
    }

    /// For the operator, who is shown every request.
    pub fn decide_any(&self, connection: ConnectionId, id: &str, decision: Decision) -> Result<()> {
        let mut connections = lock(&self.0);
        let unknown = || failure!(NotFound, "approval-unknown", id = clip(id, 20));
        let here = connections.get_mut(&connection).ok_or_else(unknown)?;
        let waiting =
            here.waiting.extract_if(.., |it| it.approval.id == id).next().ok_or_else(unknown)?;
        (here.withdrawn_at, here.decided_at) = (Some(Instant::now()), Some(Instant::now()));
        waiting.answer.send((decision, PlayerName::operator())).map_err(|_| unknown())
    }

    pub fn any_waits(&self) -> bool {
        lock(&self.0).values().any(|here| !here.waiting.is_empty())
    }

    /// Revoking the standing approval for the connection revokes those for conversations too.
    pub fn revoke(&self, admin: &Asker, standing: &StandingApproval) {
        lock(&self.0).entry(admin.connection).and_modify(|here| {
            here.standing.retain(|(player, it)| {
                *player != admin.player_id.player
                    || (it != standing && *standing != StandingApproval::Connection)
            });
        });
    }

    pub fn stands_for(&self, asker: &Asker, conversation: &str) -> bool {
        let covers = |(player, standing): &(PlayerName, StandingApproval)| {
            *player == asker.player_id.player
                && !matches!(standing, StandingApproval::Conversation(other) if other != conversation)
        };
        let connections = lock(&self.0);
        let is_covered =
            connections.get(&asker.connection).is_some_and(|it| it.standing.iter().any(covers));
        asker.is_admin_in_world() && is_covered
    }

    pub fn close(&self, connection: ConnectionId) {
        lock(&self.0).remove(&connection);
    }
}
