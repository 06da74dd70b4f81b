//! Where a build stands, and what is done to the land for it.
//!
//! `survey` knows where the players are, `scouting` samples the land, and `choosing` ranks plots by
//! that. `claims` keep other jobs off a plot, `ownership` tells whose blocks are there, and `terrain`
//! what they are. `fitting` adds the work on the site, and a `proposal` is the edit that follows.
//! A bridge is placed by `crossing`, and game commands have a `footprint`.

pub mod choosing;
mod claims;
pub mod crossing;
pub mod fitting;
pub mod footprint;
mod older_game;
mod ownership;
mod proposal;
mod scouting;
pub mod surfaces;
mod survey;
mod terrain;

pub use claims::{Claim, Claims, Ground};
pub use footprint::Footprint;
pub use ownership::{Obstacles, Owner, Scene};
pub use proposal::{Proposal, additions_area};
pub use scouting::{HILL, Scout};
pub use survey::{Plot, Survey, columns_of};
pub use terrain::{Matter, Terrain};
