//! Summons a build's animals and villagers, and takes them away with it.

use std::collections::BTreeMap;

use super::EditDirection;
use crate::{
    build::{JobLink, design::Materials},
    model::{BlockPos, Text, text},
    store::Build,
    world::sight::{self, WorldAccess},
};

/// The blocks from where a built animal was summoned within which it goes with its build. One that was led further stays.
const REACH: i32 = 24;
/// Every animal of a build has this tag, and one of its own that begins with it.
const TAG: &str = "mcbeagent";

/// A cell, and the id of what is summoned there.
type Animal = (BlockPos, String);

/// The animals that an edit takes away, moves and brings. One keeps its number from version to version.
pub struct Changes {
    lineage: i64,
    old: Vec<Animal>,
    new: Vec<Animal>,
}

impl Changes {
    /// `previous` are those of the version before.
    pub fn of(build: &Build, previous: Vec<Animal>, way: EditDirection) -> Self {
        let (old, new) = (previous, build.animals.clone());
        let (old, new) = if way == EditDirection::Forward { (old, new) } else { (new, old) };
        Self { lineage: build.lineage(), old, new }
    }

    pub fn is_empty(&self) -> bool {
        self.old == self.new
    }

    /// The tag by which one is told from the players' own.
    fn tag(&self, number: usize) -> String {
        format!("{TAG}_{}_{number}", self.lineage)
    }

    fn selector(&self, number: usize) -> String {
        format!("@e[{},r={REACH},tag={}]", near(&self.old[number]), self.tag(number))
    }

    fn stays(&self, number: usize) -> bool {
        self.old.get(number).zip(self.new.get(number)).is_some_and(|(old, new)| old.1 == new.1)
    }

    /// Before the blocks change.
    pub async fn remove(&self, link: &mut JobLink) {
        let going = (0..self.old.len()).filter(|&it| !self.stays(it));
        let kills = going.map(|it| (self.old[it].0, (it, format!("kill {}", self.selector(it)))));
        // It fails for one that has died or left, which is no fault.
        run(link, kills.collect()).await;
    }

    /// Once the blocks stand. Returns what to tell of those that did not come.
    pub async fn bring(&self, link: &mut JobLink) -> Option<Text> {
        let (staying, coming): (Vec<_>, Vec<_>) =
            (0..self.new.len()).partition(|&it| self.stays(it));
        let moving = staying.into_iter().filter(|&it| self.old[it] != self.new[it]);
        let teleport = |it: usize| format!("tp {} {}", self.selector(it), self.new[it].0);
        run(link, moving.map(|it| (self.old[it].0, (it, teleport(it)))).collect()).await;

        let summon = |&it: &usize| {
            let (cell, id) = &self.new[it];
            (*cell, (it, format!("summon {id} {cell}")))
        };
        let came = run(link, coming.iter().map(summon).collect()).await;
        // The common tag keeps the next command from finding the same one again.
        let tags = |&it: &usize| {
            let (cell, own, near) = (self.new[it].0, self.tag(it), near(&self.new[it]));
            [
                (cell, (it, format!("tag @e[{near},r=1.5,c=1,tag=!{TAG}] add {own}"))),
                (cell, (it, format!("tag @e[{near},r={REACH},tag={own}] add {TAG}"))),
            ]
        };
        run(link, came.iter().flat_map(tags).collect()).await;
        (came.len() < coming.len())
            .then(|| text!("animal-missing", count = coming.len() - came.len()))
    }
}

fn near((BlockPos { x, y, z }, id): &Animal) -> String {
    format!("type={id},x={},y={y},z={}", f64::from(*x) + 0.5, f64::from(*z) + 0.5)
}

/// Runs each command with its cell loaded, and returns the numbers of those that succeeded.
async fn run(link: &mut JobLink, commands: Vec<(BlockPos, (usize, String))>) -> Vec<usize> {
    let mut done = Vec::new();
    for (area, here) in sight::by_region(&commands) {
        if link.load(area).await.is_ok() {
            let answers = link.ask(here.iter().map(|it| it.1.1.clone()).collect()).await;
            let answered = here.iter().zip(answers.unwrap_or_default());
            done.extend(answered.filter(|(_, it)| it.succeeded()).map(|(it, _)| it.1.0));
        }
    }
    done
}

/// All of them, for an approver.
pub fn listed(all: &[Animal]) -> Option<Text> {
    let mut counts = BTreeMap::new();
    all.iter().for_each(|(_, id)| *counts.entry(id.as_str()).or_insert(0) += 1);
    let animals = Materials::named(counts.into_iter(), usize::MAX);
    (!all.is_empty()).then(|| text!("animal-request", animals = animals))
}
