//! Long-term memory.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{CallOrder, Context, Plan, Tool, WorldChange, register};
use crate::{
    model::{Result, text},
    world::queries::{self, Standpoint},
};

/// Keep a lasting fact about the player, or a named place, for later conversations.
#[derive(Deserialize, JsonSchema)]
struct Remember {
    /// One sentence, in the player's language
    fact: String,
    /// Add where the player stands now
    here: Option<bool>,
}

register!(Remember, "remember", Always, System, Low);
impl Tool for Remember {
    fn order(&self) -> CallOrder {
        CallOrder {
            waits_for: (self.here == Some(true)).then_some(WorldChange::Places),
            ..CallOrder::default()
        }
    }

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let mut fact = self.fact;
        if self.here == Some(true) {
            let Standpoint { cell, dimension, .. } =
                queries::standpoint(&context.world, &context.asker.player_id.player).await?;
            fact += &format!(" ({cell}, {})", dimension.id());
        }
        let summary = text!("memory-summary", fact = fact).render(context.asker.language);
        Ok(Plan::new(summary, Vec::new(), async move {
            context.session.remember(&fact)?;
            context.session.confirm().await?;
            Ok(context.worded(&text!("memory-kept", fact = fact)))
        }))
    }
}
