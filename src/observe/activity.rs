//! What each player has built and run in a span of time, as the audit has it.

use std::{collections::BTreeMap, ops::Range};

use chrono::DateTime;
use serde::Serialize;
use serde_json::Value;

use super::archive::for_each_record;
use crate::{config::Config, model::Result};

/// The builds, and the commands, that a report lists for one player. All are counted.
const MAX_LISTED: usize = 100;

/// The builds or the commands of one player.
#[derive(Default, Serialize)]
pub struct Deeds {
    pub count: usize,
    /// The first ones.
    pub listed: Vec<String>,
}

impl Deeds {
    fn add(&mut self, deed: &str) {
        self.count += 1;
        if self.listed.len() < MAX_LISTED {
            self.listed.push(deed.to_owned());
        }
    }
}

/// One player's calls.
#[derive(Default, Serialize)]
pub struct Activity {
    pub builds: Deeds,
    pub commands: Deeds,
    /// The calls of any tool that the rules or an admin refused.
    pub refused: usize,
}

/// By world and player. What their standing orders did is left out. It blocks.
pub fn activities(
    config: &Config,
    span: Range<i64>,
) -> Result<BTreeMap<(String, String), Activity>> {
    let mut all = BTreeMap::<_, Activity>::new();
    for_each_record(config, span.start, |record| {
        let field = |name: &str| record[name].as_str().unwrap_or_default();
        let time = DateTime::parse_from_rfc3339(field("timestamp"));
        if time.is_ok_and(|it| span.contains(&it.timestamp_micros()))
            && record["order"].is_null()
            && field("kind") != "admin"
        {
            let activity = all
                .entry((field("world").to_owned(), field("player_name").to_owned()))
                .or_default();
            activity.add(field("tool_name"), field("status"), &record["parameters"]);
        }
    })?;
    all.retain(|_, it| it.builds.count + it.commands.count + it.refused > 0);
    Ok(all)
}

impl Activity {
    fn add(&mut self, tool: &str, status: &str, parameters: &Value) {
        match (status, tool) {
            ("denied", _) => self.refused += 1,
            ("success", "build" | "blueprint")
                if tool == "build" || parameters["action"] == "build" =>
            {
                self.builds.add(
                    parameters["name"].as_str().filter(|it| !it.is_empty()).unwrap_or("build"),
                );
            }
            (
                "success",
                "run_minecraft_command" | "run_minecraft_commands" | "run_world_command",
            ) => {
                let all = parameters["commands"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .chain([&parameters["command"]]);
                all.filter_map(Value::as_str)
                    .for_each(|it| self.commands.add(it.trim_start_matches('/')));
            }
            _ => {}
        }
    }
}
