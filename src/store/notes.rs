//! What a world remembers: facts for everyone, named places, and its house rules.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::{sync::OnceCell, time::Instant};

use super::{
    Memories, Memory, Store, in_time, memories::checked_fact, session::CATCH_UP_WAIT, sql,
};
use crate::model::{BlockPos, Dimension, PlayerName, Result, WorldId, failure, lock, one_line};

/// Limit: one player's named places and facts for everyone.
const MAX_NOTES_EACH: usize = 100;
/// Limit: the named places and facts for everyone in one world.
const MAX_NOTES: usize = 2000;
/// Limit: the characters of a world's house rules. They go into every request.
const MAX_RULES_CHARACTERS: usize = 600;

/// A fact for everyone, or a named place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    pub at: i64,
    /// What players type to remove it. The store sets it.
    pub number: i64,
    pub player: PlayerName,
    pub is_by_admin: bool,
    pub is_shared: bool,
    pub fact: String,
    pub place: Option<Place>,
}

/// A cell with a name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    pub cell: BlockPos,
    pub dimension: Dimension,
    /// The mark of its save. With none it counts in each.
    pub save: Option<String>,
}

impl Note {
    pub fn is_by(&self, player: &PlayerName) -> bool {
        self.player.matches(player.as_str())
    }

    pub fn is_for(&self, reader: &PlayerName) -> bool {
        self.is_shared || self.is_by(reader)
    }

    /// Whether the two say the same, or name the same place, to the same readers.
    fn is_like(&self, other: &Self) -> bool {
        let is_same = match (&self.place, &other.place) {
            (Some(a), Some(b)) => {
                a.name.to_lowercase() == b.name.to_lowercase() && a.save == b.save
            }
            (None, None) => self.fact.eq_ignore_ascii_case(&other.fact),
            _ => false,
        };
        is_same && self.is_shared == other.is_shared && other.is_for(&self.player)
    }
}

/// One world's, as they were read.
#[derive(Default)]
pub struct Notes {
    pub rules: String,
    /// Oldest first.
    pub all: Vec<Note>,
    /// Numbered by their place in `all`.
    index: Memories,
}

impl Notes {
    /// Those that bear on a question, best first, whoever may read them.
    pub fn search(&self, question: &str) -> impl Iterator<Item = &Note> + use<'_> {
        self.index.search(question).filter_map(|it| self.all.get(it.number as usize))
    }
}

pub(super) struct CachedNotes {
    notes: Arc<OnceCell<Arc<Notes>>>,
    pub used: Instant,
}

impl Store {
    /// A cluster reads them each time, since any process may change them.
    pub async fn notes(&self, world: &WorldId) -> Result<Arc<Notes>> {
        let read = || Box::pin(in_time(CATCH_UP_WAIT, self.read_notes(world)));
        if self.is_shared {
            return read().await;
        }
        let cell = {
            let (mut all, used) = (lock(&self.cached_notes), Instant::now());
            let cached = all
                .entry(world.clone())
                .or_insert_with(|| CachedNotes { notes: Arc::default(), used });
            cached.used = used;
            cached.notes.clone()
        };
        cell.get_or_try_init(read).await.cloned()
    }

    async fn read_notes(&self, world: &WorldId) -> Result<Arc<Notes>> {
        let (all, mut rules): (Vec<Note>, _) = tokio::try_join!(
            self.database.records(sql::notes(world)),
            self.database.texts(sql::house_rules(world))
        )?;
        let indexed =
            (0..).zip(&all).map(|(number, it)| Memory { number, at: it.at, fact: it.fact.clone() });
        let index = Memories::new(indexed.collect());
        Ok(Arc::new(Notes { rules: rules.pop().unwrap_or_default(), all, index }))
    }

    /// A place replaces its namesake, which only its writer or an admin may do.
    pub async fn put_note(&self, world: &WorldId, note: Note) -> Result<()> {
        let (mut note, notes) =
            (Note { fact: checked_fact(&note.fact)?, ..note }, self.notes(world).await?);
        let own = notes.all.iter().filter(|it| it.is_by(&note.player));
        let old = notes.all.iter().find(|it| note.is_like(it));
        match (old, &note.place) {
            (Some(_), None) => return Ok(()),
            (Some(old), Some(place)) if !old.is_by(&note.player) && !note.is_by_admin => {
                return Err(failure!(
                    Conflict,
                    "place-taken",
                    name = place.name,
                    player = old.player
                ));
            }
            (None, _) if own.count() >= MAX_NOTES_EACH || notes.all.len() >= MAX_NOTES => {
                return Err(failure!(
                    Invalid,
                    "notes-limit",
                    each = MAX_NOTES_EACH,
                    most = MAX_NOTES
                ));
            }
            _ => {}
        }
        note.number = notes.all.last().map_or(1, |it| it.number + 1);
        let deletion = old.map(|it| sql::delete_note(world, it.at));
        self.change_notes(
            world,
            deletion.into_iter().chain([sql::put_note(world, &note)]).collect(),
        )
        .await
    }

    pub async fn delete_notes(&self, world: &WorldId, notes: &[&Note]) -> Result<()> {
        self.change_notes(world, notes.iter().map(|it| sql::delete_note(world, it.at)).collect())
            .await
    }

    pub async fn set_house_rules(&self, world: &WorldId, rules: &str) -> Result<()> {
        let rules = one_line(rules);
        if rules.chars().count() > MAX_RULES_CHARACTERS {
            return Err(failure!(Invalid, "rules-too-long", most = MAX_RULES_CHARACTERS));
        }
        self.change_notes(world, vec![sql::put_house_rules(world, &rules)]).await
    }

    async fn change_notes(&self, world: &WorldId, statements: Vec<sql::Statement>) -> Result<()> {
        if statements.is_empty() {
            return Ok(());
        }
        let written = self.write_now(&statements).await;
        lock(&self.cached_notes).remove(world);
        written
    }
}
