//! Where a build stands: `survey` chooses a plot, `claims` keep other jobs off it, `ownership` tells
//! whose blocks are there, and a `proposal` is the edit that follows. Game commands have a `footprint`.

mod claims;
pub mod footprint;
mod ownership;
mod proposal;
mod survey;

pub use claims::{Claims, Ground};
pub use footprint::Footprint;
pub use ownership::{Obstacles, Owner, Scene};
pub use proposal::Proposal;
pub use survey::{HILL, Plot, Survey, columns_of};
