//! The tools of a request. They are most of its bytes and seldom change, so they are prepared once.

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
};

use serde_json::{
    Value,
    value::{RawValue, to_raw_value},
};

use super::{Provider, api::Api, estimate_tokens};
use crate::model::{ToolSpec, lock};

/// The different sets of tools that a provider keeps prepared.
const MAX_KEPT: usize = 8;

/// Tools as one provider is sent them, with no secret in a description.
#[derive(Default)]
pub struct ToolSet {
    /// As they were offered, by which the set is found again.
    offered: Vec<Arc<ToolSpec>>,
    pub specs: Vec<ToolSpec>,
    pub tokens: u64,
    json: OnceLock<Arc<RawValue>>,
}

/// The sets that a provider has used, the newest first.
pub type RecentToolSets = VecDeque<Arc<ToolSet>>;

impl ToolSet {
    /// The list in the format of `api`, which is the same in every call.
    pub(super) fn json(&self, api: &dyn Api) -> Arc<RawValue> {
        let list = || self.specs.iter().map(|it| api.tool(it)).collect::<Value>();
        self.json.get_or_init(|| to_raw_value(&list()).unwrap_or_default().into()).clone()
    }
}

impl Provider {
    pub fn tool_set(&self, offered: Vec<Arc<ToolSpec>>) -> Arc<ToolSet> {
        let mut recent = lock(&self.tool_sets);
        if let Some(known) = recent.iter().find(|it| it.offered == offered) {
            return known.clone();
        }
        let (mut specs, mut tokens) = (Vec::new(), 0);
        for tool in &offered {
            let description = self.redactor.redact(&tool.description).into_owned();
            tokens +=
                estimate_tokens(&description) + estimate_tokens(&tool.parameters.to_string()) + 16;
            specs.push(ToolSpec { description, ..ToolSpec::clone(tool) });
        }
        let set = Arc::new(ToolSet { offered, specs, tokens, json: OnceLock::new() });
        recent.push_front(set.clone());
        recent.truncate(MAX_KEPT);
        set
    }
}
