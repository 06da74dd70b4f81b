//! Books each attempt at a request, however it ends.

use super::{Provider, Request, partial_reply::PartialReply};
use crate::model::Usage;

/// The account that a request is booked to. No request can be made without one.
pub trait Payer: Sync {
    fn book(&self, provider: &Provider, usage: Usage);
}

/// One attempt. It is booked when dropped, so that no retry or `stop` gets round a budget.
pub(super) struct MeteredAttempt<'a> {
    pub provider: &'a Provider,
    pub payer: &'a dyn Payer,
    pub request: Request<'a>,
    pub partial: PartialReply,
    pub stage: AttemptStage,
}

/// How far an attempt has come, which decides what it costs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AttemptStage {
    Unsent,
    /// The provider has said no, and charges nothing.
    Refused,
    Sent,
    /// Its figures are final.
    Done(Usage),
}

impl Drop for MeteredAttempt<'_> {
    fn drop(&mut self) {
        let usage = match self.stage {
            AttemptStage::Unsent => return,
            AttemptStage::Refused => Usage::default(),
            AttemptStage::Sent => self.partial.usage_so_far(&self.request),
            AttemptStage::Done(usage) => usage,
        };
        self.payer.book(self.provider, usage);
    }
}
