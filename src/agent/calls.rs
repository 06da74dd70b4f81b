//! Takes a tool call through the registry and the gate.

use super::Agent;
use crate::{
    model::{Ending, Event, ToolCall, ToolResult, clip},
    tools::{Context, ToolError},
};

const MAX_RESULT_CHARACTERS: usize = 4000;

/// Runs a call that a player typed.
pub async fn run_typed(agent: &Agent, context: &Context, call: ToolCall) -> Ending {
    let outcome = run(agent, context, &call).await;
    report(context, &call, &outcome).await;
    Ending::Done
}

pub async fn run(agent: &Agent, context: &Context, call: &ToolCall) -> Result<String, ToolError> {
    let plan = agent.tools.plan(call, context).await?;
    plan.effects
        .iter()
        .try_for_each(|effect| agent.gate.check(&context.asker, effect))
        .map_err(ToolError::Failed)?;
    context.emit(Event::ToolCall { call: call.clone(), summary: plan.summary }).await;
    plan.work.await.map_err(ToolError::Failed)
}

/// Announces the outcome of a call, and returns it as the model will read it.
pub async fn report(
    context: &Context,
    call: &ToolCall,
    outcome: &Result<String, ToolError>,
) -> ToolResult {
    let words = match outcome {
        Ok(output) => output.clone(),
        Err(ToolError::Malformed(reason) | ToolError::Failed(reason)) => {
            reason.render(context.language)
        }
    };
    let text = clip(&context.config.redactor.redact(&words), MAX_RESULT_CHARACTERS).into_owned();
    let result = ToolResult { call_id: call.id.clone(), text, failed: outcome.is_err() };
    context.emit(Event::ToolResult { tool: call.name.clone(), result: result.clone() }).await;
    result
}
