//! Who may connect, who may do what, and what it may cost.

mod approvals;
mod budget;
mod connection_cap;
mod gate;
mod login;
mod rate;
mod reach;
mod roles;
mod tally;
mod throttle;
pub mod token;

pub use approvals::{
    Approvals, READING_TIME, REPEAT_GUARD, Showing, StandingApproval, log_waiting,
};
pub use budget::Ledger;
pub use connection_cap::{ConnectionCap, ConnectionSlot};
pub use gate::{Effect, Gate, Verdict};
pub use login::{Authenticator, INSTANCE, Login, LoginError, SERVER_KEY, WORLD_KEY};
pub use rate::RateLimiter;
pub use reach::may_harm;
pub use roles::{admins, role_of};
pub use tally::{CAUTIOUS_PRICE, Tally, rates};
