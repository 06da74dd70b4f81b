//! The tools that a body brings with it.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Context, Offer, Plan, Tool, register};
use crate::{
    model::{AuditLabel, Intent, Result, Risk, clip, failure},
    policy::Effect,
};

register!(Batch);

const MAX_BATCH: usize = 10;
/// An approver must be able to read all of them.
const MAX_ARGUMENT_BYTES: usize = 2000;

/// Call several of this world's own tools, one after another.
#[derive(Deserialize, JsonSchema)]
pub struct Batch {
    calls: Vec<Call>,
}

#[derive(Deserialize, JsonSchema)]
struct Call {
    tool: String,
    #[serde(default)]
    arguments: Map<String, Value>,
}

impl Tool for Batch {
    const NAME: &'static str = "run_tools_in_order";
    const OFFER: Offer = Offer::WithBody;
    const LABEL: AuditLabel = AuditLabel(Intent::Change, Risk::High);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        if !(1..=MAX_BATCH).contains(&self.calls.len()) {
            return Err(failure!(Invalid, "batch-size", most = MAX_BATCH));
        }
        plan(self.calls.into_iter().map(|it| (it.tool, it.arguments.into())).collect(), context)
    }
}

/// The world sets each call's deadline, since only it knows how long a walk may take.
pub(super) fn plan(calls: Vec<(String, Value)>, context: &Context) -> Result<Plan<'_>> {
    let (tools, mut effects) = (context.world.body_tools(), Vec::new());
    for (name, arguments) in &calls {
        let tool = tools
            .iter()
            .find(|it| it.spec.name == *name && context.wants(name))
            .ok_or_else(|| failure!(UnknownTool, "tool-unknown", name = clip(name, 64)))?;
        let call = Some(format!("{name} {arguments}")).filter(|it| it.len() <= MAX_ARGUMENT_BYTES);
        effects.push(Effect::BodyTool {
            call: call.ok_or_else(|| {
                failure!(Invalid, "mcp-arguments-too-long", most = MAX_ARGUMENT_BYTES)
            })?,
            is_harmless: tool.is_harmless,
        });
    }
    let summary = calls.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
    let work = async move {
        let body = context.world.body.as_ref().ok_or_else(|| failure!(NotFound, "bot-no-pack"))?;
        let mut results = body.call_tools(calls, &context.events).await?;
        if results.len() == 1 {
            return results.remove(0);
        }
        let line = |(number, result): (usize, Result<String>)| {
            format!("{number}. {}", clip(&result.unwrap_or_else(|it| context.worded(&it)), 400))
        };
        Ok((1..).zip(results).map(line).collect::<Vec<_>>().join("\n"))
    };
    Ok(Plan::new(summary, effects, work).alone())
}
