//! The error of everything that people or a model must be told about.

use serde::{Deserialize, Serialize};

use super::Text;

/// A value, or the [`Failure`] that prevented it.
pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Why something was not done. Code branches on its kind, and only a door or a log words its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    pub text: Text,
}

/// The sort of a [`Failure`], which tells who can do something about it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FailureKind {
    /// The input is malformed, or past a limit.
    Invalid,
    /// A call's arguments have the wrong shape. The text may quote them.
    BadArguments,
    /// A command or a build program has a mistake that its author can correct.
    Mendable,
    UnknownId,
    UnknownTool,
    NotFound,
    /// The rules do not allow it.
    Forbidden,
    /// An admin said no, or nothing.
    Declined,
    /// A rate, a budget or a queue has no room now.
    Throttled,
    /// It does not fit the present state of things.
    Conflict,
    Stopped,
    /// It was sent and may have run, so it must not be sent again.
    OutcomeUnknown,
    /// Something that it needs does not answer. Another try may work.
    Unavailable,
    /// The game ran the command and said no.
    CommandFailed,
    /// The text quotes a tool's own output.
    Reported,
    BrokenScript,
    /// It began, and could not be brought to its end.
    Incomplete,
    /// The operator must change a setting or the installation.
    Setup,
    /// Another process holds the database.
    Locked,
    /// The disk is full, or refuses a file.
    Storage,
    Internal,
}

/// `failure!(NotFound, "save-unknown", id = id)`: a kind, and then what `text!` takes.
macro_rules! failure {
    ($kind:ident, $($text:tt)+) => {
        $crate::model::FailureKind::$kind.because($crate::model::text!($($text)+))
    };
}
pub(crate) use failure;

impl FailureKind {
    pub fn because(self, text: Text) -> Failure {
        Failure { kind: self, text }
    }
}

impl Failure {
    pub fn with(self, name: &'static str, nested: impl Into<Text>) -> Self {
        self.kind.because(self.text.with(name, nested))
    }

    /// The same failure, followed by another program's own words.
    pub fn with_detail(self, detail: &str) -> Self {
        self.kind.because(super::text!("with-detail", detail = detail).with("reason", self.text))
    }

    /// The same failure, with one more sentence.
    pub fn and(self, second: impl Into<Text>) -> Self {
        self.kind.because(self.text.and(second))
    }
}

impl From<Failure> for Text {
    fn from(failure: Failure) -> Self {
        failure.text
    }
}

impl AsRef<Text> for Failure {
    fn as_ref(&self) -> &Text {
        &self.text
    }
}

impl AsRef<Text> for Text {
    fn as_ref(&self) -> &Text {
        self
    }
}
