//! Who may connect, and who may do what.

mod gate;
mod login;
mod throttle;
pub mod token;

pub use gate::{Effect, Gate};
pub use login::{Doorman, Pass, Refusal};
