//! Who may connect, who may do what, and what it may cost.

mod approvals;
mod budget;
mod gate;
mod login;
mod prices;
mod rate;
mod reach;
mod roles;
mod throttle;
pub mod token;

pub use approvals::{Approvals, Standing};
pub use budget::Ledger;
pub use gate::{Effect, Gate, Verdict};
pub use login::{Doorman, Pass, Refusal};
pub use prices::{PRICES_DATE, Tally};
pub use rate::Rate;
pub use roles::{admins, role_of};
