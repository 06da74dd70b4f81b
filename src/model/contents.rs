//! What a block holds besides its id and states.

use serde::{Deserialize, Serialize};

/// The words on a sign, or the items in a container or a frame. It is stored, and sent to the add-on, in this form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Contents {
    Text(String),
    /// Each id with its amount.
    Items(Vec<(String, u16)>),
    Framed(String),
}
