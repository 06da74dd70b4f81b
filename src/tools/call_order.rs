//! Which calls of one reply depend on which, and whether a call has changed the world.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use crate::{build::footprint, minecraft::syntax, model::Asker, policy::Effect};

/// What a call changes that a later call's plan may rest on. Each variant includes those before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum WorldChange {
    #[default]
    None,
    /// Blocks, on ground that it has reserved.
    FreeGround,
    Blocks,
    /// Where players are.
    Places,
}

/// How a call depends on the earlier calls of its reply, and later ones on it.
#[derive(Clone, Copy, Default)]
pub struct CallOrder {
    pub impact: WorldChange,
    /// Planning the call reads the world, so it waits for earlier calls that change this much.
    pub waits_for: Option<WorldChange>,
}

impl CallOrder {
    pub const ON_FREE_GROUND: Self =
        Self { impact: WorldChange::FreeGround, waits_for: Some(WorldChange::Blocks) };
    pub const AT_GIVEN_PLACE: Self =
        Self { impact: WorldChange::Blocks, waits_for: Some(WorldChange::FreeGround) };

    /// Block commands look again as they run, so they wait only for what moves `~ ~ ~`.
    pub fn of_commands(lines: &[String]) -> Self {
        let is_placing = |it: syntax::Parsed<'_>| ["place", "structure"].contains(&it.bare_root());
        let impact = |line: &String| match line {
            _ if footprint::moves_players(line) => WorldChange::Places,
            _ if footprint::changes_blocks(line) => WorldChange::Blocks,
            _ if syntax::parse(line).is_some_and(is_placing) => WorldChange::Blocks,
            _ => WorldChange::None,
        };
        let changes_blocks = lines.iter().any(|it| footprint::changes_blocks(it));
        let impact = lines.iter().map(impact).max().unwrap_or_default();
        Self { impact, waits_for: changes_blocks.then_some(WorldChange::Places) }
    }
}

/// A flag for whether a call has changed the world. A script's effects are known only as it runs.
#[derive(Clone, Default)]
pub struct ChangeFlag(Arc<AtomicBool>);

impl ChangeFlag {
    pub fn note(&self, effects: &[Effect], asker: &Asker) {
        let changes_world = effects.iter().any(|it| it.changes_world(&asker.player_id.player));
        self.0.fetch_or(changes_world, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
