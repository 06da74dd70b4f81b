//! The tools that a body brings with it.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Context, Plan, Tool, register, unknown_tool};
use crate::{
    model::{Result, clip, failure},
    policy::Effect,
};

/// Limit: the calls of a companion's tools in one batch.
const MAX_BATCH: usize = 10;
/// The characters of one result in a batch of a companion's tools.
const BATCH_RESULT_CHARACTERS: usize = 400;
/// Limit: the bytes of a call to a companion's tool. An approver must read them all.
const MAX_ARGUMENT_BYTES: usize = 2000;

/// Call several of this world's own tools, one after another.
#[derive(Deserialize, JsonSchema)]
struct Batch {
    calls: Vec<Call>,
}

#[derive(Deserialize, JsonSchema)]
struct Call {
    tool: String,
    #[serde(default)]
    arguments: Map<String, Value>,
}

register!(Batch, "run_tools_in_order", WithBody, Change, High);
impl Tool for Batch {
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
        let tool = tools.iter().find(|it| it.spec.name == *name && context.wants(name));
        let is_harmless = tool.ok_or_else(|| unknown_tool(name))?.is_harmless;
        let call = format!("{name} {arguments}");
        if call.len() > MAX_ARGUMENT_BYTES {
            return Err(failure!(Invalid, "mcp-arguments-too-long", most = MAX_ARGUMENT_BYTES));
        }
        effects.push(Effect::BodyTool { call, is_harmless });
    }
    let summary = calls.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
    let work = async move {
        let body = context.world.body.as_ref().ok_or_else(|| failure!(NotFound, "bot-no-pack"))?;
        let mut results = body.call_tools(calls, &context.events).await?;
        if results.len() == 1 {
            return results.remove(0);
        }
        let line = |(number, result): (usize, Result<String>)| {
            let said = result.unwrap_or_else(|it| context.worded(&it));
            format!("{number}. {}", clip(&said, BATCH_RESULT_CHARACTERS))
        };
        Ok((1..).zip(results).map(line).collect::<Vec<_>>().join("\n"))
    };
    Ok(Plan::new(summary, effects, work).alone())
}
