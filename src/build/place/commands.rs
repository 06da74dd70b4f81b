//! The command for each step.

use super::{
    Steps,
    actions::Method,
    steps::{Step, Task, Via},
};
use crate::{
    minecraft::block::Block,
    model::{BlockPos, Bounds},
    world::sight::conditions::{all, equal, test},
};

impl Steps {
    pub fn command(&self, step: &Step) -> String {
        let (Task { from, to, .. }, bounds) = (self.task(step), step.bounds);
        let corner = bounds.low;
        // With `masked`, only what is not air in the box must be in the other too.
        let within = |shift: BlockPos| format!("if blocks {bounds} {} masked", corner + shift);
        let sweep = || format!("run fill {bounds} {to} replace {}", from.id);
        test(&match step.via {
            Via::Direct => return self.direct_command(step),
            Via::Empty => all(bounds, &Block::AIR),
            Via::Alike { twin } => equal(bounds, corner + twin),
            Via::Copy { source, witness } => {
                let (is_as_seen, mode) = if from.is_air() {
                    (within(source), format!("filtered normal {}", to.id))
                } else {
                    (all(bounds, from), "replace".into())
                };
                let source = bounds.moved(source);
                let is_intact = equal(source, corner + witness);
                format!("{is_as_seen} {is_intact} run clone {source} {corner} {mode}")
            }
            Via::Sweep { twin } if to.is_air() => format!("{} {}", within(twin), sweep()),
            Via::Sweep { twin } => format!("{} {}", equal(bounds, corner + twin), sweep()),
            Via::Follow { changed } => format!("if block {changed} {} {}", to.id, sweep()),
        })
    }

    fn direct_command(&self, step: &Step) -> String {
        let (Task { from, to, action, .. }, bounds) = (self.task(step), step.bounds);
        let (cell, Bounds { low, high }) = (self.place_of(step), bounds);
        match &action.method {
            Method::Fill if from.is_air() && bounds.volume() == 1 => {
                format!("setblock {cell} {to} keep")
            }
            Method::Fill if from.is_air() => format!("fill {bounds} {to} keep"),
            Method::Fill => format!("fill {bounds} {to} replace {from}"),
            Method::Break => {
                format!("execute if block {cell} {from} run setblock {cell} air destroy")
            }
            Method::Bed { .. } => format!(
                "execute if block {low} air if block {high} air run setblock {cell} {to} keep"
            ),
            Method::Structure(name) => {
                format!("execute if block {cell} {from} run structure load {name} {cell}")
            }
        }
    }

    /// For a step of `for_file`, the command with no regard for what is there. `written` gives a cell as it should have it.
    pub fn unguarded(&self, step: &Step, written: impl Fn(BlockPos) -> String) -> String {
        let (Bounds { low, high }, block) = (step.bounds, self.block_of(step));
        if let Via::Copy { source, .. } = step.via {
            format!("clone {} {} {}", written(low + source), written(high + source), written(low))
        } else if self.is_counted(step) {
            format!("fill {} {} {block}", written(low), written(high))
        } else {
            format!("setblock {} {block}", written(self.place_of(step)))
        }
    }

    /// Whether its command tells how many cells it has changed, and not just that it has run.
    pub(super) fn is_counted(&self, step: &Step) -> bool {
        match step.via {
            Via::Direct => {
                self.task(step).action.method == Method::Fill && step.bounds.volume() > 1
            }
            Via::Sweep { .. } | Via::Follow { .. } => true,
            Via::Empty | Via::Alike { .. } | Via::Copy { .. } => false,
        }
    }

    fn place_of(&self, step: &Step) -> BlockPos {
        let Bounds { low, high } = step.bounds;
        match self.task(step).action.method {
            Method::Bed { to_foot }
                if (high + to_foot.step() == low) != self.deviations.bed_at_foot =>
            {
                high
            }
            _ => low,
        }
    }
}
