//! The tools that a peer has registered.

use std::time::Duration;

use indexmap::IndexMap;
use serde_json::Value;

use crate::{model::foreign, world::BodyTool};

/// Limit: the tools of one adapter.
pub const MAX_TOOLS: usize = 64;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// Limit: the timeout of an adapter's tool.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(300);

/// A tool that a peer has registered.
#[derive(Clone)]
pub struct PeerTool {
    pub tool: BodyTool,
    /// What the adapter calls it.
    pub own_name: String,
    pub time_limit: Duration,
    pub only_reads: bool,
    /// For a chat tool, the parameter that takes the words.
    pub chat_parameter: Option<&'static str>,
}

impl PeerTool {
    fn read(about: &Value) -> Option<Self> {
        let (spec, limits) = (foreign::spec(about)?, &about["execution"]);
        let milliseconds =
            limits["timeout_max_ms"].as_u64().or(limits["timeout_default_ms"].as_u64());
        let parameters = spec.parameters["properties"].as_object()?;
        let is_chat = about["category"] == "chat" || spec.name.eq_ignore_ascii_case("chat");
        let mut candidates = ["message", "text", "content", "msg"].into_iter();
        let chat_parameter = candidates.find(|&it| is_chat && parameters.contains_key(it));
        let category = about["category"].as_str().unwrap_or_default();
        let is_harmless = ["perception", "movement", "chat"].contains(&category);
        let time_limit = milliseconds.map_or(DEFAULT_TIMEOUT, Duration::from_millis);
        Some(Self {
            own_name: foreign::own_name(about)?.to_owned(),
            time_limit: time_limit.min(LONGEST_TIMEOUT),
            chat_parameter,
            only_reads: category == "perception",
            tool: BodyTool { spec, is_harmless },
        })
    }
}

/// A peer's tools, by the name under which each is offered.
#[derive(Default)]
pub struct PeerTools(pub IndexMap<String, PeerTool>);

impl PeerTools {
    /// `mode` is `replace`, `merge` or `remove`.
    pub fn update(&mut self, tools: &Value, mode: &str) {
        let tools = || tools.as_array().into_iter().flatten();
        if mode == "remove" {
            return self.0.retain(|_, it| {
                !tools().any(|gone| gone.as_str().or(foreign::own_name(gone)) == Some(&it.own_name))
            });
        }
        if mode != "merge" {
            self.0.clear();
        }
        for registered in tools().filter_map(PeerTool::read) {
            self.0.insert(registered.tool.spec.name.clone(), registered);
            self.0.truncate(MAX_TOOLS);
        }
    }

    /// The chat tool that needs nothing but the words, and its parameter for them.
    pub fn chat_tool(&self) -> Option<(&PeerTool, &str)> {
        self.0.values().find_map(|it| {
            let words = it.chat_parameter?;
            let mut required = it.tool.spec.parameters["required"].as_array().into_iter().flatten();
            required.all(|name| name == words).then_some((it, words))
        })
    }
}
