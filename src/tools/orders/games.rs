//! The games that come with the agent, and the manual of orders' scripts.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    model::{Result, text},
    tools::{Context, Plan, Tool, register},
};

const GUIDE: &str = include_str!("guide.md");

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Game {
    Quiz,
    Hunt,
    Race,
}

impl Game {
    pub fn name(self) -> &'static str {
        match self {
            Self::Quiz => "quiz",
            Self::Hunt => "hunt",
            Self::Race => "race",
        }
    }

    pub fn source(self) -> &'static str {
        match self {
            Self::Quiz => include_str!("scripts/quiz.js"),
            Self::Hunt => include_str!("scripts/hunt.js"),
            Self::Race => include_str!("scripts/race.js"),
        }
    }
}

/// The manual of set_order's games and scripts.
#[derive(Deserialize, JsonSchema)]
struct OrderGuide {
    /// Also give this game's script, to adapt it
    game: Option<Game>,
}

register!(OrderGuide, "order_guide", WithCommands, System, Low);

impl Tool for OrderGuide {
    const CUES: &str = super::CUES;

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let guide = format!("{GUIDE}\n{}", self.game.map_or("", Game::source));
        let result_characters = guide.len();
        Ok(Plan {
            result_characters,
            ..Plan::reading(text!("order-guide-summary"), context, async { Ok(guide) })
        })
    }
}
