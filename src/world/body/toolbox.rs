//! The tools that a peer has registered.

use std::time::Duration;

use indexmap::IndexMap;
use serde_json::Value;

use crate::{model::foreign, world::BodyTool};

/// Each tool costs tokens in every request.
pub const MAX_TOOLS: usize = 64;
const DEFAULT_PATIENCE: Duration = Duration::from_secs(30);
const LONGEST_PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub struct Registered {
    pub tool: BodyTool,
    /// What the adapter calls it.
    pub own_name: String,
    pub patience: Duration,
    pub only_reads: bool,
    /// For a chat tool, the parameter that takes the words.
    pub speaks_by: Option<String>,
}

impl Registered {
    fn read(about: &Value) -> Option<Self> {
        let (spec, limits) = (foreign::spec(about)?, &about["execution"]);
        let milliseconds =
            limits["timeout_max_ms"].as_u64().or(limits["timeout_default_ms"].as_u64());
        let parameters = spec.parameters["properties"].as_object()?;
        let is_chat = about["category"] == "chat" || spec.name.eq_ignore_ascii_case("chat");
        let speaks_by = ["message", "text", "content", "msg"]
            .into_iter()
            .find(|&it| is_chat && parameters.contains_key(it))
            .map(str::to_owned);
        let category = about["category"].as_str().unwrap_or_default();
        Some(Self {
            own_name: foreign::own_name(about)?.to_owned(),
            patience: milliseconds
                .map_or(DEFAULT_PATIENCE, Duration::from_millis)
                .min(LONGEST_PATIENCE),
            speaks_by,
            only_reads: category == "perception",
            tool: BodyTool {
                spec,
                is_harmless: ["perception", "movement", "chat"].contains(&category),
            },
        })
    }
}

/// By the name under which each is offered.
#[derive(Default)]
pub struct Toolbox(pub IndexMap<String, Registered>);

impl Toolbox {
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
        for registered in tools().filter_map(Registered::read) {
            self.0.insert(registered.tool.spec.name.clone(), registered);
            self.0.truncate(MAX_TOOLS);
        }
    }

    /// The chat tool that needs nothing but the words, and its parameter for them.
    pub fn voice(&self) -> Option<(&Registered, &str)> {
        let needs_no_more = |it: &Registered, words: &str| {
            it.tool.spec.parameters["required"]
                .as_array()
                .into_iter()
                .flatten()
                .all(|name| name == words)
        };
        self.0.values().find_map(|it| {
            it.speaks_by
                .as_deref()
                .filter(|words| needs_no_more(it, words))
                .map(|words| (it, words))
        })
    }
}
