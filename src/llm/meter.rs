//! Has each try at a request booked, however it ends.

use super::{Provider, Request, assembly::Assembly};
use crate::model::Usage;

/// Who pays for a request. None can be made without one.
pub trait Payer: Sync {
    fn book(&self, provider: &Provider, usage: Usage);
}

/// One try. It is booked when it is dropped, so also when its turn is stopped.
pub(super) struct Metered<'a> {
    pub provider: &'a Provider,
    pub payer: &'a dyn Payer,
    pub request: Request<'a>,
    pub assembly: Assembly,
    pub progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    Unsent,
    /// The provider has said no, and charges nothing.
    Refused,
    Sent,
    /// Its figures are final.
    Done(Usage),
}

impl Drop for Metered<'_> {
    fn drop(&mut self) {
        let usage = match self.progress {
            Progress::Unsent => return,
            Progress::Refused => Usage::default(),
            Progress::Sent => self.assembly.usage_so_far(&self.request),
            Progress::Done(usage) => usage,
        };
        self.payer.book(self.provider, usage);
    }
}
