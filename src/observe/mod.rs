//! What the operator can look at afterwards.

mod logging;
mod rotation;

pub use logging::start_logging;
