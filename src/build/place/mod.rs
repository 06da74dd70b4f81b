//! From blocks to commands: `merge` and `steps` turn an `edit` into commands, and `placing` sends
//! them. `rescue` moves players clear, and `verifying` settles what is in doubt by `checking` it.

mod checking;
mod edit;
mod merge;
mod placing;
pub mod rescue;
mod steps;
pub mod verifying;

pub use edit::{CellState, Change, Edit, EditDirection};
pub use placing::{PlacementCounts, apply};
pub use rescue::{DangerZone, RescueScope};
pub use steps::Steps;
