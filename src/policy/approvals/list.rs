//! Several requests as one numbered list, and one answer to all of them that an admin was shown.

use std::{collections::HashSet, time::Duration};

use indexmap::IndexMap;
use tokio::time::Instant;

use super::{Approvals, ConnectionApprovals, OpenRequest, READING_TIME, SWAP_GUARD};
use crate::model::{
    Approval, Asker, ConnectionId, Decision, PlayerName, Result, Role, Text, failure, lock, text,
};

/// Requests that come within this time of the first that needs a list are shown with it.
const GATHERING_TIME: Duration = Duration::from_millis(300);
const LIST_INTERVAL: Duration = Duration::from_secs(2);
/// A request that comes this long after the others finds the admin already typing their answer to those.
const LATE: Duration = Duration::from_secs(5);
const LATE_READING_TIME: Duration = Duration::from_secs(3);
/// A longer list repeats only the entries that have changed.
const MAX_REPEATED: usize = 3;
/// A larger group is listed without its ids.
const MAX_IDS: usize = 3;

/// How a new request reaches an admin.
pub enum Showing {
    /// By itself, at once.
    Alone,
    /// The same, for the admin's own request while others wait.
    AmongOthers,
    /// In the list that is to be taken at this time.
    ListAt(Instant),
    /// In the list that is already being gathered.
    Gathered,
}

impl OpenRequest {
    pub(super) fn seen_by(&self, admin: &PlayerName) -> Option<Instant> {
        self.seen.iter().find(|(it, _)| it.matches(admin.as_str())).map(|it| it.1)
    }

    fn note_seen(&mut self, admin: &PlayerName) {
        if self.seen_by(admin).is_none() {
            self.seen.push((admin.clone(), Instant::now()));
        }
    }
}

impl ConnectionApprovals {
    /// A number keeps its meaning until nothing has waited for a while, since an admin may be typing it.
    pub(super) fn number_for(&mut self, approval: &Approval) -> usize {
        if let Some(alike) = self.waiting.iter().find(|it| it.approval.brief == approval.brief) {
            return alike.approval.number;
        }
        let is_recent = |it: Instant| it.elapsed() < SWAP_GUARD;
        if self.waiting.is_empty()
            && !self.decided_at.into_iter().chain(self.withdrawn_at).any(is_recent)
        {
            self.last_number = 0;
        }
        self.last_number += 1;
        self.last_number
    }

    pub(super) fn reading_time(&self) -> Duration {
        match self.waiting.last() {
            Some(last) if last.opened_at.elapsed() > LATE => LATE_READING_TIME,
            last => last.map_or(READING_TIME, |it| it.reading_time),
        }
    }

    fn places_for(&self, admin: &PlayerName) -> Vec<usize> {
        (0..self.waiting.len()).filter(|&at| self.waiting[at].was_shown_to(admin)).collect()
    }

    /// The entries of the requests at these places, which count as seen from now on.
    pub(super) fn list(&mut self, reader: &PlayerName, places: &[usize]) -> Text {
        places.iter().for_each(|&at| self.waiting[at].note_seen(reader));
        let mut groups = IndexMap::<usize, Vec<&Approval>>::new();
        for approval in places.iter().map(|&at| &self.waiting[at].approval) {
            groups.entry(approval.number).or_default().push(approval);
        }
        let entry = |(number, group): (usize, Vec<&Approval>)| {
            let named = |it: &&Approval| {
                if group.len() <= MAX_IDS {
                    format!("{} ({})", it.asker, it.id)
                } else {
                    it.asker.to_string()
                }
            };
            let heading = text!(
                "approvals-entry",
                number = number,
                players = group.iter().map(named).collect::<Vec<_>>().join(", ")
            );
            match &group[0].brief[..] {
                [only] => heading.and(only.clone()),
                lines => lines
                    .iter()
                    .map(|it| text!("bullet").with("words", it.clone()))
                    .fold(heading, Text::above),
            }
        };
        Text::lines(groups.into_iter().map(entry).collect())
    }
}

impl Approvals {
    pub fn showing(&self, connection: ConnectionId, id: &str, admin: &PlayerName) -> Showing {
        let mut connections = lock(&self.0);
        let Some(here) = connections.get_mut(&connection) else { return Showing::Alone };
        let (is_only_one, now) = (here.places_for(admin).len() <= 1, Instant::now());
        let Some(request) = here.waiting.iter_mut().find(|it| it.approval.id == id) else {
            return Showing::Alone;
        };
        if is_only_one || request.approval.asker == *admin {
            request.note_seen(admin);
            return if is_only_one { Showing::Alone } else { Showing::AmongOthers };
        }
        match here.lists.get(admin).copied() {
            Some(due) if due > now => Showing::Gathered,
            last => {
                let due = last.map_or(now, |it| it + LIST_INTERVAL).max(now + GATHERING_TIME);
                here.lists.insert(admin.clone(), due);
                Showing::ListAt(due)
            }
        }
    }

    /// The list for an admin, unless they have seen all of it.
    pub fn take_list(&self, connection: ConnectionId, admin: &PlayerName) -> Option<Text> {
        let mut connections = lock(&self.0);
        let here = connections.get_mut(&connection)?;
        let (mut places, number_at) =
            (here.places_for(admin), |at: usize| here.waiting[at].approval.number);
        let unseen = places.iter().filter(|&&at| here.waiting[at].seen_by(admin).is_none());
        let (changed, count): (Vec<_>, _) =
            (unseen.map(|&at| number_at(at)).collect(), places.len());
        changed.first()?;
        if places.iter().map(|&at| number_at(at)).collect::<HashSet<_>>().len() > MAX_REPEATED {
            places.retain(|&at| changed.contains(&number_at(at)));
        }
        Some(text!("approvals-heading", count = count).above(here.list(admin, &places)))
    }

    /// Answers the requests that an admin has had time to read, or those of one number among them.
    /// Returns how many they were, and how many more such wait.
    pub fn decide_seen(
        &self,
        by: &Asker,
        number: Option<usize>,
        decision: Decision,
    ) -> Result<(usize, usize)> {
        if by.role != Role::Admin {
            return Err(failure!(Forbidden, "admin-only"));
        }
        let (mut connections, admin) = (lock(&self.0), &by.player_id.player);
        let here = connections.entry(by.connection).or_default();
        // A yes to the class must not also confirm the admin's own `undo all`.
        let others_wait =
            here.waiting.iter().any(|it| it.was_shown_to(admin) && it.approval.asker != *admin);
        let is_apart = |it: &OpenRequest| others_wait && it.approval.asker == *admin;
        let is_meant = |it: &OpenRequest| {
            it.was_shown_to(admin)
                && number.map_or(!is_apart(it), |number| number == it.approval.number)
        };
        let is_read = |it: &OpenRequest| {
            it.seen_by(admin)
                .is_some_and(|at| decision != Decision::Approved || at.elapsed() >= it.reading_time)
        };
        let decided: Vec<_> =
            here.waiting.extract_if(.., |it| is_meant(it) && is_read(it)).collect();
        let (count, left) = (decided.len(), here.waiting.iter().filter(|it| is_meant(it)).count());
        match (count, left, number) {
            (0, 0, None) => return Err(failure!(NotFound, "approval-none")),
            (0, 0, Some(number)) => {
                return Err(failure!(NotFound, "approval-unknown", id = number));
            }
            (0, ..) => return Err(failure!(Conflict, "approvals-too-new", count = left)),
            _ => {
                (here.decided_at, here.withdrawn_at) = (Some(Instant::now()), Some(Instant::now()))
            }
        }
        decided.into_iter().for_each(|it| _ = it.answer.send((decision, admin.clone())));
        Ok((count, left))
    }

    pub fn any_waits_for(&self, connection: ConnectionId, admin: &PlayerName) -> bool {
        lock(&self.0).get(&connection).is_some_and(|it| !it.places_for(admin).is_empty())
    }
}
