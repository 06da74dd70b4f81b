//! What the model can learn of the server.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Plan, Tool, register};
use crate::model::Result;

/// The model providers that are set up.
#[derive(Deserialize, JsonSchema)]
struct ListProviders {}

register!(ListProviders, "list_available_providers", ByName, System, Low);
impl Tool for ListProviders {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let available = context.config.endpoints.iter().filter(|it| it.is_available());
        let names = available.map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        Ok(Plan::new(Self::NAME.into(), Vec::new(), async { Ok(names) }))
    }
}
