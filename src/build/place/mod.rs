//! From blocks to commands: the `actions` of an `edit` become `steps` by `merge`, or by `shortcuts` where
//! `repeats` finds any. `placing` has them sent: `sending` does that by `commands`, or by `packing` them for the add-on.
//! `rescue` moves players clear, and `verifying` settles what is in doubt by `checking` and `comparing`.
//! An add-on fills in the `contents` of signs, containers and frames, and `carrying` moves those with a build.

mod actions;
pub mod animals;
pub mod carrying;
mod checking;
mod commands;
mod comparing;
pub mod contents;
mod edit;
mod merge;
pub mod packing;
mod placing;
mod repeats;
pub mod rescue;
mod sending;
mod shortcuts;
mod steps;
pub mod verifying;

pub use checking::mismatches;
pub use edit::{CellState, Change, Edit, EditDirection};
pub use placing::{PlacementCounts, apply};
pub use rescue::{DangerZone, RescueScope};
pub use steps::{COMMANDS_PER_SECOND, Route, Steps};
