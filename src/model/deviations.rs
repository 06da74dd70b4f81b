//! The ways in which a game was found to differ from what is known of Bedrock.

use serde::{Deserialize, Serialize};

/// What the trial of `doctor --game` has found, as far as the agent can act on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Deviations {
    /// `querytarget` gives the height of the feet, and not of the eyes.
    pub reports_feet: bool,
    /// `setblock` puts a bed's foot into the cell that it names.
    pub bed_at_foot: bool,
    /// Repeats cannot be cloned or swept safely.
    pub no_shortcuts: bool,
    /// A container that is moved does not arrive with what it held.
    pub no_carrying: bool,
    /// A command that should spare a block has replaced it, or a test has held that should not.
    pub unsafe_guards: bool,
    /// Only if it is slower than builds are planned for.
    pub commands_per_second: Option<u16>,
}
