//! Takes the tool calls of one reply through the registry and the gate, and runs them.

use futures_util::{StreamExt, stream};
use tokio::time::{Instant, timeout_at};

use super::Agent;
use crate::{
    model::{Ending, Event, Message, Text, ToolCall, ToolResult, clip, text},
    policy::{Effect, Verdict},
    tools::{Context, Plan, ToolError},
};

const MAX_ERROR_CHARACTERS: usize = 4000;

type Planned<'a> = Result<Plan<'a>, ToolError>;

pub struct Round<'a> {
    pub agent: &'a Agent,
    pub context: &'a Context,
    /// Moves back by the time spent waiting for an admin or a build.
    pub deadline: &'a mut Instant,
    /// Gets each result as it comes, so that a turn that is cut keeps those.
    pub results: &'a mut Vec<Message>,
}

/// Runs a call that a player typed.
pub async fn run_typed(agent: &Agent, context: &Context, call: ToolCall) -> Result<Ending, Text> {
    let deadline = &mut (Instant::now() + run_timeout(context));
    Round { agent, context, deadline, results: &mut Vec::new() }.run(&[call]).await?;
    Ok(Ending::Done)
}

pub fn run_timeout(context: &Context) -> std::time::Duration {
    let settings = &context.config.settings;
    if context.workspace().is_some() {
        settings.workspace.run_timeout.0
    } else {
        settings.agent.run_timeout.0
    }
}

pub fn out_of_time(context: &Context) -> Text {
    text!("turn-timeout", seconds = run_timeout(context).as_secs_f64())
}

impl<'a> Round<'a> {
    /// Returns how each call ended, in their order.
    pub async fn run(mut self, calls: &[ToolCall]) -> Result<Vec<Option<ToolError>>, Text> {
        let context = self.context;
        let mut plans = Vec::new();
        for call in calls {
            plans.push(
                timeout_at(*self.deadline, self.agent.tools.plan(call, context))
                    .await
                    .map_err(|_| out_of_time(context))?,
            );
        }
        self.pass_gate(&mut plans).await;

        let is_alone = |planned: &Planned<'_>| planned.as_ref().is_ok_and(|plan| plan.is_alone);
        let (mut errors, actions) = (Vec::<Option<ToolError>>::new(), context.world.tools());
        let is_action = |call: &ToolCall| {
            actions.iter().any(|it| it.spec.name.eq_ignore_ascii_case(&call.name))
        };
        while let Some(first) = plans.first_mut() {
            // A body's later actions build on its earlier ones.
            let has_failed =
                calls.iter().zip(&errors).any(|(call, error)| error.is_some() && is_action(call));
            if has_failed && first.is_ok() && is_action(&calls[errors.len()]) {
                *first = Err(ToolError::Skipped(text!("action-skipped")));
            }
            let first = &plans[0];
            let together = plans.iter().take_while(|it| !is_alone(it)).count();
            let (alone, stage) = (is_alone(first), plans.drain(..together.max(1)).collect());
            errors.extend(self.run_stage(&calls[errors.len()..], stage, alone).await?);
        }
        Ok(errors)
    }

    /// Runs plans side by side. They start in order, so their commands reach the game in order.
    async fn run_stage(
        &mut self,
        calls: &[ToolCall],
        mut plans: Vec<Planned<'a>>,
        is_alone: bool,
    ) -> Result<Vec<Option<ToolError>>, Text> {
        let context = self.context;
        for (call, planned) in calls.iter().zip(&mut plans) {
            if let Ok(Plan { summary, .. }) = planned {
                context
                    .emit(Event::ToolCall { call: call.clone(), summary: std::mem::take(summary) })
                    .await;
            }
        }
        let works: Vec<_> = plans.into_iter().map(|it| work(it, context)).collect();
        let mut outcomes =
            stream::iter(works).buffered(context.config.settings.agent.max_tool_concurrency.get());
        let mut errors = Vec::new();
        for call in calls {
            let outcome = match is_alone {
                // A typed call holds no worker, and keeps the next typed call behind it.
                true if context.is_typed => outcomes.next().await,
                true if errors.is_empty() => waiting(context, self.deadline, outcomes.next()).await,
                _ => timeout_at(*self.deadline, outcomes.next())
                    .await
                    .map_err(|_| out_of_time(context))?,
            };
            let Some(outcome) = outcome else { break };
            self.report(call, &outcome).await;
            errors.push(outcome.err());
        }
        Ok(errors)
    }

    /// Turns each plan that may not run into an error. All that need a yes share one request.
    async fn pass_gate(&mut self, plans: &mut [Planned<'a>]) {
        let (context, mut asking, mut lines) = (self.context, Vec::new(), Vec::new());
        let mut may_stand = true;
        for planned in plans {
            let Ok(plan) = planned else { continue };
            match context.services.gate.judge(&context.asker, &plan.effects) {
                Ok(Verdict::Allow) => {}
                Ok(Verdict::Ask) => {
                    lines.extend(plan.effects.iter().map(Effect::shown));
                    may_stand &= !plan.effects.iter().any(Effect::must_be_seen);
                    asking.push(planned);
                }
                Err(reason) => *planned = Err(ToolError::Refused(reason)),
            }
        }
        if asking.is_empty()
            || (may_stand && context.venue.stands(&context.asker, &context.conversation).await)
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
        let error_text = |error: &ToolError| {
            fitted(&context.worded(error.reason()), MAX_ERROR_CHARACTERS, context)
        };
        let text = outcome.as_ref().map_or_else(error_text, String::clone);
        let result = ToolResult { call_id: call.id.clone(), text, failed: outcome.is_err() };
        self.results.push(Message::Tool(result.clone()));
        if let Err(ToolError::Refused(reason)) = outcome {
            context.emit(Event::ToolRefused { call: call.clone(), reason: reason.clone() }).await;
        }
        context
            .emit(Event::ToolResult {
                tool: call.name.clone(),
                result,
                error: outcome.as_ref().err().map(|it| it.reason().clone()),
            })
            .await;
    }
}

async fn work(planned: Planned<'_>, context: &Context) -> Result<String, ToolError> {
    let Plan { work, result_characters, .. } = planned?;
    work.await.map(|words| fitted(&words, result_characters, context)).map_err(ToolError::Failed)
}

fn fitted(words: &str, most: usize, context: &Context) -> String {
    clip(&context.config.redactor.redact(words), most).into_owned()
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
