//! Which calls of one reply depend on which, and whether a call has changed the world.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use crate::{build::footprint, minecraft::syntax, model::Asker, policy::Effect};

/// What a call changes that the plan of a later one may rest on. Each takes in those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    #[default]
    None,
    /// Blocks, on ground that it has reserved.
    FreeGround,
    Blocks,
    /// Where players are.
    Places,
}

#[derive(Clone, Copy, Default)]
pub struct Order {
    pub impact: Impact,
    /// It looks at the world as it is planned, so that waits until earlier calls of this impact have run.
    pub waits_for: Option<Impact>,
}

impl Order {
    pub const ON_FREE_GROUND: Self =
        Self { impact: Impact::FreeGround, waits_for: Some(Impact::Blocks) };
    pub const AT_GIVEN_PLACE: Self =
        Self { impact: Impact::Blocks, waits_for: Some(Impact::FreeGround) };

    /// Block commands look again as they run, so they wait only for what moves `~ ~ ~`.
    pub fn of_commands(lines: &[String]) -> Self {
        let impact = |line: &String| match syntax::parse(line) {
            _ if footprint::moves_players(line) => Impact::Places,
            Some(it)
                if footprint::changes_blocks(line)
                    || ["place", "structure"].contains(&it.bare_root()) =>
            {
                Impact::Blocks
            }
            _ => Impact::None,
        };
        Self {
            impact: lines.iter().map(impact).max().unwrap_or_default(),
            waits_for: lines
                .iter()
                .any(|it| footprint::changes_blocks(it))
                .then_some(Impact::Places),
        }
    }
}

/// Whether a call has had an effect that changes the world. A script's are known only as it runs.
#[derive(Clone, Default)]
pub struct Changed(Arc<AtomicBool>);

impl Changed {
    pub fn note(&self, effects: &[Effect], asker: &Asker) {
        self.0.fetch_or(
            effects.iter().any(|it| it.changes_world(&asker.player_id.player)),
            Ordering::Relaxed,
        );
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
