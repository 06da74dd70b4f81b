//! Long-term memory.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Impact, Offer, Order, Plan, Tool, register};
use crate::{
    model::{AuditLabel, Intent, Result, Risk, text},
    world::queries::{self, Standpoint},
};

register!(Remember);

/// Keep a lasting fact about the player, or a named place, for later conversations.
#[derive(Deserialize, JsonSchema)]
pub struct Remember {
    /// One sentence, in the player's language
    fact: String,
    /// Add where the player stands now
    here: Option<bool>,
}

impl Tool for Remember {
    const NAME: &'static str = "remember";
    const OFFER: Offer = Offer::Always;
    const LABEL: AuditLabel = AuditLabel(Intent::System, Risk::Low);

    fn order(&self) -> Order {
        Order { waits_for: (self.here == Some(true)).then_some(Impact::Places), ..Order::default() }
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
