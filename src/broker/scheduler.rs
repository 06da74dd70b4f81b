//! Who goes next: a state machine with no tasks and no clock.
//!
//! One player's submissions run in order. Worlds take turns, and so do the players of a world.

use std::collections::{HashMap, VecDeque};

use indexmap::IndexMap;

use crate::model::{PlayerId, WorldId};

/// What one player may have waiting, however small the queue.
const MIN_SHARE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Model,
    /// Needs no model, so it takes no worker and never waits behind a question.
    Priority,
}

#[derive(Debug, PartialEq)]
pub enum Full {
    Queue,
    Player,
}

/// Submissions in one line run in order. The text tells apart conversations that need not wait for each other.
type Line = (PlayerId, Lane, String);

struct Entry {
    line: Line,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Queued,
    Running,
    /// It has begun, and holds no worker for now.
    Parked,
}

pub struct Scheduler {
    workers: usize,
    busy_workers: usize,
    capacity: usize,
    /// Questions that have not started.
    waiting: usize,
    issued: u64,
    entries: HashMap<Ticket, Entry>,
    /// Each player's submissions in each lane. Only the first is ready or running.
    lines: HashMap<Line, VecDeque<Ticket>>,
    /// Questions that lack only a worker, by world, in the order in which worlds are served.
    ready: IndexMap<WorldId, VecDeque<Ticket>>,
    ready_with_priority: VecDeque<Ticket>,
    /// Parked questions that want a worker again. They go before new ones.
    resuming: VecDeque<Ticket>,
}

impl Scheduler {
    pub fn new(workers: usize, capacity: usize) -> Self {
        Self {
            workers,
            busy_workers: 0,
            capacity,
            waiting: 0,
            issued: 0,
            entries: HashMap::new(),
            lines: HashMap::new(),
            ready: IndexMap::new(),
            ready_with_priority: VecDeque::new(),
            resuming: VecDeque::new(),
        }
    }

    pub fn admit(&mut self, line: Line) -> Result<Ticket, Full> {
        let lane = line.1;
        let ahead = self.lines.get(&line).map_or(0, VecDeque::len);
        let starts_at_once = ahead == 0 && self.busy_workers < self.workers;
        if lane == Lane::Model && !starts_at_once && self.waiting >= self.capacity {
            return Err(Full::Queue);
        }
        // No one player can fill the queue.
        if ahead > (self.capacity / 4).max(MIN_SHARE) {
            return Err(Full::Player);
        }
        self.issued += 1;
        let ticket = Ticket(self.issued);
        self.waiting += usize::from(lane == Lane::Model);
        self.lines.entry(line.clone()).or_default().push_back(ticket);
        if ahead == 0 {
            self.make_ready(ticket, &line);
        }
        self.entries.insert(ticket, Entry { line, stage: Stage::Queued });
        Ok(ticket)
    }

    /// What runs goes on, even if there are now fewer workers than that.
    #[cfg(feature = "redis")]
    pub fn resize(&mut self, workers: usize) {
        self.workers = workers;
    }

    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// The next submission that may run.
    pub fn poll_start(&mut self) -> Option<Ticket> {
        let ticket = self.ready_with_priority.pop_front().or_else(|| self.take_worker())?;
        self.entries.get_mut(&ticket)?.stage = Stage::Running;
        Some(ticket)
    }

    /// Frees a running submission's worker. A question keeps its player's later ones waiting.
    pub fn park(&mut self, ticket: Ticket) {
        let Some(entry) = self.entries.get_mut(&ticket) else { return };
        let (line, stage) =
            (entry.line.clone(), std::mem::replace(&mut entry.stage, Stage::Parked));
        self.resuming.retain(|&other| other != ticket);
        match line.1 {
            Lane::Model => self.busy_workers -= usize::from(stage == Stage::Running),
            Lane::Priority => self.leave_line(ticket, &line),
        }
    }

    /// A parked submission will come from `poll_start` again.
    pub fn resume(&mut self, ticket: Ticket) {
        match self.entries.get(&ticket).map(|it| it.line.1) {
            Some(Lane::Model) => self.resuming.push_back(ticket),
            Some(Lane::Priority) => self.ready_with_priority.push_back(ticket),
            None => {}
        }
    }

    /// The submission has ended, whether or not it ever started.
    pub fn finish(&mut self, ticket: Ticket) {
        let Some(Entry { line, stage }) = self.entries.remove(&ticket) else { return };
        match (line.1, stage) {
            (Lane::Model, Stage::Running) => self.busy_workers -= 1,
            (Lane::Model, Stage::Parked) => self.resuming.retain(|&other| other != ticket),
            (Lane::Model, Stage::Queued) => {
                self.waiting -= 1;
                self.ready.retain(|_, tickets| {
                    tickets.retain(|&other| other != ticket);
                    !tickets.is_empty()
                });
            }
            (Lane::Priority, _) => self.ready_with_priority.retain(|&other| other != ticket),
        }
        self.leave_line(ticket, &line);
    }

    fn leave_line(&mut self, ticket: Ticket, line: &Line) {
        let Some(tickets) = self.lines.get_mut(line) else { return };
        let was_first = tickets.front() == Some(&ticket);
        tickets.retain(|&other| other != ticket);
        match tickets.front() {
            Some(&next) if was_first => self.make_ready(next, line),
            Some(_) => {}
            None => _ = self.lines.remove(line),
        }
    }

    fn make_ready(&mut self, ticket: Ticket, (player_id, lane, _): &Line) {
        match lane {
            Lane::Model => self.ready.entry(player_id.world.clone()).or_default().push_back(ticket),
            Lane::Priority => self.ready_with_priority.push_back(ticket),
        }
    }

    fn take_worker(&mut self) -> Option<Ticket> {
        (self.busy_workers < self.workers).then_some(())?;
        if let Some(ticket) = self.resuming.pop_front() {
            self.busy_workers += 1;
            return Some(ticket);
        }
        let (world, mut tickets) = self.ready.shift_remove_index(0)?;
        let ticket = tickets.pop_front()?;
        if !tickets.is_empty() {
            self.ready.insert(world, tickets);
        }
        self.busy_workers += 1;
        self.waiting -= 1;
        Some(ticket)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::PlayerName;

    fn player_id(world: &str, player: &str) -> PlayerId {
        PlayerId {
            world: WorldId::of_host(&PlayerName::new(world).unwrap()),
            player: PlayerName::new(player).unwrap(),
        }
    }

    fn ask(scheduler: &mut Scheduler, world: &str, player: &str) -> Ticket {
        scheduler.admit((player_id(world, player), Lane::Model, String::new())).unwrap()
    }

    #[test]
    fn a_parked_question_lends_its_worker_and_gets_the_next_one() {
        let mut scheduler = Scheduler::new(1, 100);
        let [first, later, other, last] =
            ["a", "a", "b", "c"].map(|player| ask(&mut scheduler, "A", player));
        assert_eq!(scheduler.poll_start(), Some(first));
        scheduler.park(first);
        assert_eq!(scheduler.poll_start(), Some(other));
        scheduler.resume(first);
        assert_eq!(scheduler.poll_start(), None);
        for (ended, next) in [(other, first), (first, last), (last, later)] {
            scheduler.finish(ended);
            assert_eq!([scheduler.poll_start(), scheduler.poll_start()], [Some(next), None]);
        }
    }

    #[test]
    fn worlds_and_players_take_turns() {
        let mut scheduler = Scheduler::new(1, 100);
        let asked = [("A", "a1"), ("A", "a1"), ("A", "a2"), ("A", "a3"), ("B", "b1")]
            .map(|(w, p)| ask(&mut scheduler, w, p));
        for expected in [0, 4, 2, 3, 1] {
            assert_eq!(scheduler.poll_start(), Some(asked[expected]));
            assert_eq!(scheduler.poll_start(), None);
            scheduler.finish(asked[expected]);
        }
        assert!(
            scheduler.lines.is_empty() && scheduler.entries.is_empty() && scheduler.waiting == 0
        );
    }

    #[test]
    fn a_turn_behind_its_players_own_holds_no_worker() {
        let mut scheduler = Scheduler::new(2, 100);
        let [first, withdrawn, third, other] =
            ["a1", "a1", "a1", "a2"].map(|player| ask(&mut scheduler, "A", player));
        assert_eq!([scheduler.poll_start(), scheduler.poll_start()], [Some(first), Some(other)]);
        scheduler.finish(withdrawn);
        scheduler.finish(other);
        assert_eq!(scheduler.poll_start(), None);
        scheduler.finish(first);
        assert_eq!(scheduler.poll_start(), Some(third));
    }

    #[test]
    fn a_full_queue_refuses_questions_but_not_the_priority_lane() {
        let mut scheduler = Scheduler::new(1, 1);
        ask(&mut scheduler, "A", "a1");
        scheduler.poll_start();
        ask(&mut scheduler, "A", "a2");
        assert_eq!(
            scheduler.admit((player_id("A", "a3"), Lane::Model, String::new())),
            Err(Full::Queue)
        );
        let typed = scheduler.admit((player_id("A", "a1"), Lane::Priority, String::new())).unwrap();
        assert_eq!(scheduler.poll_start(), Some(typed));
    }

    #[test]
    fn one_player_cannot_fill_the_queue() {
        let mut scheduler = Scheduler::new(1, 100);
        let admitted = (0..100)
            .filter(|_| scheduler.admit((player_id("A", "a1"), Lane::Model, String::new())).is_ok())
            .count();
        assert_eq!(admitted, 26);
    }
}
