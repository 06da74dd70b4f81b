//! Who may connect, who may do what, and what it may cost.

mod approvals;
mod budget;
mod gate;
mod lobby;
mod login;
mod rate;
mod reach;
mod roles;
mod tally;
mod throttle;
pub mod token;

pub use approvals::{Approvals, READING_TIME, REPEAT_GUARD, Standing};
pub use budget::Ledger;
pub use gate::{Effect, Gate, Verdict};
pub use lobby::{Lobby, LobbyPlace};
pub use login::{Doorman, INSTANCE, Pass, Refusal, WORLD_KEY};
pub use rate::Rate;
pub use roles::{admins, role_of};
pub use tally::{CAUTIOUS_PRICE, Tally, rates};
