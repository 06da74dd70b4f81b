//! What the model can learn of the server.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Offer, Plan, Tool, register};
use crate::model::{AuditLabel, Intent, Result, Risk};

register!(ListProviders);

/// The model providers that are set up.
#[derive(Deserialize, JsonSchema)]
pub struct ListProviders {}

impl Tool for ListProviders {
    const NAME: &'static str = "list_available_providers";
    const OFFER: Offer = Offer::ByName;
    const LABEL: AuditLabel = AuditLabel(Intent::System, Risk::Low);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let available = context.config.endpoints.iter().filter(|it| it.is_available());
        let names = available.map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        Ok(Plan::new(Self::NAME.into(), Vec::new(), async { Ok(names) }))
    }
}
