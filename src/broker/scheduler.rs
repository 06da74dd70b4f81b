//! Who goes next: a state machine with no tasks and no clock.
//!
//! One player's submissions run in order. Worlds take turns, and so do the players of a world,
//! so a busy player holds up nobody else.

use std::collections::{HashMap, VecDeque};

use indexmap::IndexMap;

use crate::model::{PlayerId, Result, WorldId, failure};

/// Limit: one player's waiting questions, or a quarter of `queue.max_size` if that is more.
const MIN_SHARE: usize = 10;

/// The number by which the scheduler knows a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JobId(u64);

/// Whether a submission needs a model, and so a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JobKind {
    Model,
    /// Needs no model, so it takes no worker and never waits behind a question.
    Call,
}

/// The key of a queue whose submissions run in order. The text tells independent sessions apart.
type QueueKey = (PlayerId, JobKind, String);

struct Entry {
    key: QueueKey,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Queued,
    Running,
    /// It has begun, and holds no worker for now.
    Parked,
}

/// The order in which submissions start, within the number of workers.
#[derive(Default)]
pub struct Scheduler {
    workers: usize,
    busy_workers: usize,
    capacity: usize,
    /// Questions that have not started.
    waiting: usize,
    issued: u64,
    entries: HashMap<JobId, Entry>,
    /// Each player's submissions in each lane. Only the first is ready or running.
    queues: HashMap<QueueKey, VecDeque<JobId>>,
    /// Questions that lack only a worker, by world, in the order in which worlds are served.
    ready: IndexMap<WorldId, VecDeque<JobId>>,
    ready_calls: VecDeque<JobId>,
    /// Parked questions that want a worker again. They go before new ones.
    resuming: VecDeque<JobId>,
}

impl Scheduler {
    pub fn new(workers: usize, capacity: usize) -> Self {
        Self { workers, capacity, ..Self::default() }
    }

    pub fn admit(&mut self, key: QueueKey) -> Result<JobId> {
        let kind = key.1;
        let ahead = self.queues.get(&key).map_or(0, VecDeque::len);
        let starts_at_once = ahead == 0 && self.busy_workers < self.workers;
        if kind == JobKind::Model && !starts_at_once && self.waiting >= self.capacity {
            return Err(failure!(Throttled, "queue-full"));
        }
        // No one player can fill the queue.
        if ahead > (self.capacity / 4).max(MIN_SHARE) {
            return Err(failure!(Throttled, "queue-full-for-player"));
        }
        self.issued += 1;
        let job_id = JobId(self.issued);
        self.waiting += usize::from(kind == JobKind::Model);
        self.queues.entry(key.clone()).or_default().push_back(job_id);
        if ahead == 0 {
            self.make_ready(job_id, &key);
        }
        self.entries.insert(job_id, Entry { key, stage: Stage::Queued });
        Ok(job_id)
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
    pub fn poll_start(&mut self) -> Option<JobId> {
        let job_id = self.ready_calls.pop_front().or_else(|| self.take_worker())?;
        self.entries.get_mut(&job_id)?.stage = Stage::Running;
        Some(job_id)
    }

    /// Frees a running submission's worker. A question keeps its player's later ones waiting.
    pub fn park(&mut self, job_id: JobId) {
        let Some(entry) = self.entries.get_mut(&job_id) else { return };
        let (key, stage) = (entry.key.clone(), std::mem::replace(&mut entry.stage, Stage::Parked));
        self.resuming.retain(|&other| other != job_id);
        match key.1 {
            JobKind::Model => self.busy_workers -= usize::from(stage == Stage::Running),
            JobKind::Call => self.leave_queue(job_id, &key),
        }
    }

    /// A parked submission will come from `poll_start` again.
    pub fn resume(&mut self, job_id: JobId) {
        match self.entries.get(&job_id).map(|it| it.key.1) {
            Some(JobKind::Model) => self.resuming.push_back(job_id),
            Some(JobKind::Call) => self.ready_calls.push_back(job_id),
            None => {}
        }
    }

    /// The submission has ended, whether or not it ever started.
    pub fn finish(&mut self, job_id: JobId) {
        let Some(Entry { key, stage }) = self.entries.remove(&job_id) else { return };
        match (key.1, stage) {
            (JobKind::Model, Stage::Running) => self.busy_workers -= 1,
            (JobKind::Model, Stage::Parked) => self.resuming.retain(|&other| other != job_id),
            (JobKind::Model, Stage::Queued) => {
                self.waiting -= 1;
                self.ready.retain(|_, job_ids| {
                    job_ids.retain(|&other| other != job_id);
                    !job_ids.is_empty()
                });
            }
            (JobKind::Call, _) => self.ready_calls.retain(|&other| other != job_id),
        }
        self.leave_queue(job_id, &key);
    }

    fn leave_queue(&mut self, job_id: JobId, key: &QueueKey) {
        let Some(job_ids) = self.queues.get_mut(key) else { return };
        let was_first = job_ids.front() == Some(&job_id);
        job_ids.retain(|&other| other != job_id);
        match job_ids.front() {
            Some(&next) if was_first => self.make_ready(next, key),
            Some(_) => {}
            None => _ = self.queues.remove(key),
        }
    }

    fn make_ready(&mut self, job_id: JobId, (player_id, kind, _): &QueueKey) {
        match kind {
            JobKind::Model => {
                self.ready.entry(player_id.world.clone()).or_default().push_back(job_id)
            }
            JobKind::Call => self.ready_calls.push_back(job_id),
        }
    }

    fn take_worker(&mut self) -> Option<JobId> {
        (self.busy_workers < self.workers).then_some(())?;
        if let Some(job_id) = self.resuming.pop_front() {
            self.busy_workers += 1;
            return Some(job_id);
        }
        let (world, mut job_ids) = self.ready.shift_remove_index(0)?;
        let job_id = job_ids.pop_front()?;
        if !job_ids.is_empty() {
            self.ready.insert(world, job_ids);
        }
        self.busy_workers += 1;
        self.waiting -= 1;
        Some(job_id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::PlayerName;

    fn admit(scheduler: &mut Scheduler, world: &str, player: &str, kind: JobKind) -> Result<JobId> {
        let [host, player] = [world, player].map(|it| PlayerName::new(it).unwrap());
        scheduler.admit((PlayerId { world: WorldId::of_host(&host), player }, kind, String::new()))
    }

    fn ask(scheduler: &mut Scheduler, world: &str, player: &str) -> JobId {
        admit(scheduler, world, player, JobKind::Model).unwrap()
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
            scheduler.queues.is_empty() && scheduler.entries.is_empty() && scheduler.waiting == 0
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
    fn a_full_queue_refuses_questions_but_not_a_typed_call() {
        let mut scheduler = Scheduler::new(1, 1);
        ask(&mut scheduler, "A", "a1");
        scheduler.poll_start();
        ask(&mut scheduler, "A", "a2");
        let refused = admit(&mut scheduler, "A", "a3", JobKind::Model);
        assert_eq!(refused, Err(failure!(Throttled, "queue-full")));
        let typed = admit(&mut scheduler, "A", "a1", JobKind::Call).unwrap();
        assert_eq!(scheduler.poll_start(), Some(typed));
    }

    #[test]
    fn one_player_cannot_fill_the_queue() {
        let mut scheduler = Scheduler::new(1, 100);
        let admitted = (0..100).flat_map(|_| admit(&mut scheduler, "A", "a1", JobKind::Model));
        assert_eq!(admitted.count(), 26);
    }
}
