//! Takes the tool calls of one reply through the registry and the gate, and runs them.

use futures_util::{StreamExt, future::join_all, stream};
use tokio::time::{Instant, timeout_at};

use super::Agent;
use crate::{
    model::{Ending, Event, Message, Text, ToolCall, ToolResult, clip, text},
    policy::{Effect, Verdict},
    tools::{Context, Plan, ToolError},
};

const MAX_RESULT_CHARACTERS: usize = 4000;

type Planned<'a> = Result<Plan<'a>, ToolError>;

pub struct Round<'a> {
    pub agent: &'a Agent,
    pub context: &'a Context,
    /// Moves back by the time spent waiting for an admin.
    pub deadline: &'a mut Instant,
    /// Gets each result as it comes, so that a turn that is cut keeps those.
    pub results: &'a mut Vec<Message>,
}

/// Runs a call that a player typed.
pub async fn run_typed(agent: &Agent, context: &Context, call: ToolCall) -> Result<Ending, Text> {
    let deadline = &mut (Instant::now() + agent.config.settings.agent.run_timeout.0);
    Round { agent, context, deadline, results: &mut Vec::new() }.run(&[call]).await?;
    Ok(Ending::Done)
}

pub fn out_of_time(context: &Context) -> Text {
    text!("turn-timeout", seconds = context.config.settings.agent.run_timeout.0.as_secs_f64())
}

impl<'a> Round<'a> {
    /// Returns how each call ended, in their order.
    pub async fn run(mut self, calls: &[ToolCall]) -> Result<Vec<Option<ToolError>>, Text> {
        let context = self.context;
        let planning = join_all(calls.iter().map(|call| self.agent.tools.plan(call, context)));
        let mut plans =
            timeout_at(*self.deadline, planning).await.map_err(|_| out_of_time(context))?;
        self.pass_gate(&mut plans).await;

        for (call, planned) in calls.iter().zip(&mut plans) {
            if let Ok(Plan { summary, .. }) = planned {
                context
                    .emit(Event::ToolCall { call: call.clone(), summary: std::mem::take(summary) })
                    .await;
            }
        }
        // They start in order, so their commands reach the game in order.
        let works: Vec<_> = plans.into_iter().map(work).collect();
        let mut outcomes =
            stream::iter(works).buffered(context.config.settings.agent.max_tool_concurrency.get());
        let mut errors = Vec::new();
        for call in calls {
            let Some(outcome) = timeout_at(*self.deadline, outcomes.next())
                .await
                .map_err(|_| out_of_time(context))?
            else {
                break;
            };
            self.report(call, &outcome).await;
            errors.push(outcome.err());
        }
        Ok(errors)
    }

    /// Turns each plan that may not run into an error. All that need a yes share one request.
    async fn pass_gate(&mut self, plans: &mut [Planned<'a>]) {
        let (context, mut asking, mut lines) = (self.context, Vec::new(), Vec::new());
        for planned in plans {
            let Ok(plan) = planned else { continue };
            match self.agent.gate.judge(&context.asker, &plan.effects) {
                Ok(Verdict::Allow) => {}
                Ok(Verdict::Ask) => {
                    lines.extend(plan.effects.iter().map(Effect::shown));
                    asking.push(planned);
                }
                Err(reason) => *planned = Err(ToolError::Refused(reason)),
            }
        }
        if asking.is_empty()
            || context.services.approvals.stands_for(&context.asker, &context.conversation)
        {
            return;
        }
        if let Err(reason) = waiting(context, self.deadline, context.ask_admin(lines)).await {
            asking
                .into_iter()
                .for_each(|planned| *planned = Err(ToolError::Refused(reason.clone())));
        }
    }

    async fn report(&mut self, call: &ToolCall, outcome: &Result<String, ToolError>) {
        let context = self.context;
        let words =
            outcome.as_ref().map_or_else(|error| context.worded(error.reason()), String::clone);
        let text =
            clip(&context.config.redactor.redact(&words), MAX_RESULT_CHARACTERS).into_owned();
        let result = ToolResult { call_id: call.id.clone(), text, failed: outcome.is_err() };
        self.results.push(Message::Tool(result.clone()));
        if let Err(ToolError::Refused(reason)) = outcome {
            context.emit(Event::ToolRefused { call: call.clone(), reason: reason.clone() }).await;
        }
        context.emit(Event::ToolResult { tool: call.name.clone(), result }).await;
    }
}

async fn work(planned: Planned<'_>) -> Result<String, ToolError> {
    planned?.work.await.map_err(ToolError::Failed)
}

/// Waits with no worker, and with the turn's clock stopped.
async fn waiting<T>(context: &Context, deadline: &mut Instant, wait: impl Future<Output = T>) -> T {
    let began = Instant::now();
    context.worker.release();
    let outcome = wait.await;
    context.worker.reclaim().await;
    *deadline += began.elapsed();
    outcome
}
