//! Takes the tool calls of one reply through the registry and the gate, and runs them.

use futures_util::{StreamExt, stream};

use super::{Agent, review::Made};
use crate::{
    model::{Ending, Event, FailureKind, Message, Result, ToolCall, ToolResult, failure},
    tools::{CallOrder, Context, Deadline, IntendedCall, Plan, ToolError, WorldChange, authorize},
};

/// The characters of a tool's error that a model reads.
const MAX_ERROR_CHARACTERS: usize = 4000;

type Planned<'a> = Result<Plan<'a>, ToolError>;

/// How a call ended.
pub struct CallOutcome {
    pub error: Option<ToolError>,
    /// It has changed the world, or may have.
    pub has_changed: bool,
}

impl CallOutcome {
    pub fn is_repeat(&self) -> bool {
        matches!(self.error, Some(ToolError::Repeated(_)))
    }

    fn is_failure(&self) -> bool {
        self.error.is_some() && !self.is_repeat()
    }
}

/// The tool calls of one reply, on their way from plan to result.
pub struct Round<'a> {
    pub agent: &'a Agent,
    pub context: &'a Context,
    /// Moves back by the time spent waiting for an admin or a build.
    pub deadline: &'a mut Deadline,
    /// Gets each result as it comes, so that a turn that is cut keeps those.
    pub results: &'a mut Vec<Message>,
    /// Gets each build that succeeds, if it is given. A kept preview costs a copy of its edit.
    pub last_made: Option<&'a mut Option<Made>>,
}

/// Runs a call that a player typed.
pub async fn run_typed(agent: &Agent, context: &Context, call: ToolCall) -> Result<Ending> {
    let deadline = &mut Deadline::of(context);
    let round = Round { agent, context, deadline, results: &mut Vec::new(), last_made: None };
    round.run(&[call], &[]).await?;
    Ok(Ending::Done)
}

impl<'a> Round<'a> {
    /// Returns how each call ended, in their order. `repeats` tells which would only do again what was done last.
    pub async fn run(
        mut self,
        calls: &[ToolCall],
        mut repeats: &[bool],
    ) -> Result<Vec<CallOutcome>> {
        let context = self.context;
        let orders: Vec<CallOrder> =
            calls.iter().map(|it| self.agent.tools.order(it, context)).collect();
        let mut ended = Vec::<CallOutcome>::new();
        while ended.len() < calls.len() {
            let start = ended.len();
            let mut moves =
                ended.iter().zip(&orders).filter(|it| it.1.impact == WorldChange::Places);
            let is_place_in_doubt = moves.any(|(it, _)| it.is_failure());
            let mut plans = Vec::new();
            for index in start..start + plannable_together(&orders[start..]) {
                let planned = match orders[index].waits_for {
                    _ if repeats.get(index) == Some(&true) => {
                        Err(ToolError::Repeated(failure!(Conflict, "call-repeated")))
                    }
                    Some(_) if is_place_in_doubt => {
                        Err(ToolError::Skipped(failure!(Conflict, "action-skipped")))
                    }
                    waits_for => self.plan(&calls[index], waits_for.is_some()).await?,
                };
                if planned.as_ref().is_ok_and(|it| it.changed.is_set()) {
                    repeats = &[];
                }
                plans.push(planned);
            }
            self.refuse_unauthorized(&calls[start..], &mut plans).await;
            self.run_in_stages(calls, plans, &mut ended).await?;
        }
        Ok(ended)
    }

    async fn plan(&mut self, call: &ToolCall, looks: bool) -> Result<Planned<'a>> {
        let (context, planning) = (self.context, self.agent.tools.plan(call, self.context));
        // A look at the world has limits of its own.
        let planned = match looks {
            true if context.is_typed => planning.await,
            true => self.deadline.pause_for(context, planning).await,
            false => self.deadline.limit_tool(planning).await?,
        };
        Ok(planned.inspect(|it| it.changed.note(&it.effects, &context.asker)))
    }

    /// Runs the plans of the calls that follow those that have `ended`.
    async fn run_in_stages(
        &mut self,
        calls: &[ToolCall],
        mut plans: Vec<Planned<'a>>,
        ended: &mut Vec<CallOutcome>,
    ) -> Result<()> {
        let is_alone = |planned: &Planned<'_>| planned.as_ref().is_ok_and(|plan| plan.is_alone);
        let actions = self.context.world.body_tools();
        let is_action = |call: &ToolCall| {
            actions.iter().any(|it| it.spec.name.eq_ignore_ascii_case(&call.name))
        };
        while let Some(first) = plans.first_mut() {
            // A body's later actions build on its earlier ones.
            let has_failed =
                calls.iter().zip(&*ended).any(|(call, it)| it.is_failure() && is_action(call));
            if has_failed && first.is_ok() && is_action(&calls[ended.len()]) {
                *first = Err(ToolError::Skipped(failure!(Conflict, "action-skipped")));
            }
            let together = plans.iter().take_while(|it| !is_alone(it)).count();
            let (alone, stage) = (is_alone(&plans[0]), plans.drain(..together.max(1)).collect());
            ended.extend(self.run_stage(&calls[ended.len()..], stage, alone).await?);
        }
        Ok(())
    }

    /// Runs plans side by side. They start in order, so their commands reach the game in order.
    async fn run_stage(
        &mut self,
        calls: &[ToolCall],
        mut plans: Vec<Planned<'a>>,
        is_alone: bool,
    ) -> Result<Vec<CallOutcome>> {
        let context = self.context;
        for (call, planned) in calls.iter().zip(&mut plans) {
            if let Ok(Plan { summary, .. }) = planned {
                let summary = std::mem::take(summary);
                context.emit(Event::ToolCall { call: call.clone(), summary }).await;
            }
        }
        let flag = |it: &Planned<'_>| it.as_ref().map(|it| it.changed.clone()).unwrap_or_default();
        let changes: Vec<_> = plans.iter().map(flag).collect();
        let keeps = self.last_made.is_some();
        let preview = |it: &mut Planned<'_>| it.as_mut().ok()?.preview.take().filter(|_| keeps);
        let previews: Vec<_> = plans.iter_mut().map(preview).collect();
        let works: Vec<_> = plans.into_iter().map(|it| work(it, context)).collect();
        let mut outcomes =
            stream::iter(works).buffered(context.config.settings.agent.max_tool_concurrency.get());
        let mut ended = Vec::new();
        for ((call, changed), preview) in calls.iter().zip(changes).zip(previews) {
            let outcome = match is_alone {
                // A typed call holds no worker, and keeps the next typed call behind it.
                true if context.is_typed => outcomes.next().await,
                true => self.deadline.pause_for(context, outcomes.next()).await,
                false => self.deadline.limit_tool(outcomes.next()).await?,
            };
            let Some(outcome) = outcome else { break };
            self.report(call, &outcome).await;
            let error = outcome.err();
            let may_have_run =
                error.as_ref().is_none_or(|it| it.reason().kind == FailureKind::OutcomeUnknown);
            if let (Some(last), Some(preview), None) = (&mut self.last_made, preview, &error) {
                let (tool, place) = (call.name.clone(), self.results.len() - 1);
                **last = Some(Made { tool, place, preview });
            }
            ended.push(CallOutcome { error, has_changed: may_have_run && changed.is_set() });
        }
        Ok(ended)
    }

    /// Turns each plan that may not run into an error.
    async fn refuse_unauthorized(&mut self, calls: &[ToolCall], plans: &mut [Planned<'a>]) {
        let intended = calls.iter().zip(&*plans).filter_map(|(call, planned)| {
            let Plan { effects, preview, .. } = planned.as_ref().ok()?;
            Some(IntendedCall { call_id: Some(&call.id), effects, preview: preview.as_ref() })
        });
        let intended: Vec<_> = intended.collect();
        let outcomes = authorize(self.context, &intended, Some(self.deadline)).await;
        for (planned, outcome) in plans.iter_mut().filter(|it| it.is_ok()).zip(outcomes) {
            if let Err(reason) = outcome {
                *planned = Err(ToolError::Refused(reason));
            }
        }
    }

    async fn report(&mut self, call: &ToolCall, outcome: &Result<String, ToolError>) {
        let context = self.context;
        let error_text = |error: &ToolError| {
            context.config.redactor.clip(&context.worded(error.reason()), MAX_ERROR_CHARACTERS)
        };
        let text = outcome.as_ref().map_or_else(error_text, String::clone);
        let error = outcome.as_ref().err().filter(|it| !matches!(it, ToolError::Repeated(_)));
        let result = ToolResult { call_id: call.id.clone(), text, failed: error.is_some() };
        self.results.push(Message::Tool(result.clone()));
        if let Err(ToolError::Refused(reason)) = outcome {
            context.emit(Event::ToolRefused { call: call.clone(), reason: reason.clone() }).await;
        }
        let error = error.map(|it| it.reason().clone());
        context.emit(Event::ToolResult { tool: call.name.clone(), result, error }).await;
    }
}

/// How many calls, from the first, can be planned before any of them runs.
fn plannable_together(orders: &[CallOrder]) -> usize {
    let mut impact = WorldChange::None;
    let is_independent = |order: &&CallOrder| {
        let need_not_wait = order.waits_for.is_none_or(|it| impact < it);
        impact = impact.max(order.impact);
        need_not_wait
    };
    orders.iter().take_while(is_independent).count()
}

async fn work(planned: Planned<'_>, context: &Context) -> Result<String, ToolError> {
    let Plan { work, result_characters, .. } = planned?;
    let words = work.await.map_err(ToolError::Failed)?;
    Ok(context.config.redactor.clip(&words, result_characters))
}
