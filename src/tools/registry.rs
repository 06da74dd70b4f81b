//! Every tool by name.

use futures_util::{FutureExt, future::BoxFuture};
use serde_json::Value;

use super::{Context, Plan, Tool, ToolError, command, memory, schema};
use crate::{
    config::Config,
    model::{ToolCall, ToolSpec, text},
};

type Planner = for<'a> fn(Value, &'a Context) -> BoxFuture<'a, Result<Plan<'a>, ToolError>>;

struct Entry {
    spec: ToolSpec,
    plan: Planner,
}

impl Entry {
    fn of<T: Tool>() -> Self {
        fn plan<T: Tool>(
            arguments: Value,
            context: &Context,
        ) -> BoxFuture<'_, Result<Plan<'_>, ToolError>> {
            async move {
                let tool: T = serde_json::from_value(arguments).map_err(bad_arguments)?;
                tool.plan(context).await.map_err(ToolError::Failed)
            }
            .boxed()
        }
        Self { spec: schema::spec_of::<T>(T::NAME), plan: plan::<T> }
    }
}

fn bad_arguments(error: serde_json::Error) -> ToolError {
    ToolError::Malformed(text!("tool-bad-arguments", reason = error))
}

pub struct Registry {
    /// In a fixed order, since providers cache by prefix.
    entries: Vec<Entry>,
}

impl Registry {
    pub fn new(config: &Config) -> Self {
        let mut entries = vec![Entry::of::<command::RunCommand>(), Entry::of::<memory::Remember>()];
        entries.retain(|it| {
            !config.settings.agent.runtime_harness.hard_deny_tools.contains(&it.spec.name)
        });
        Self { entries }
    }

    pub fn offered(&self) -> Vec<ToolSpec> {
        self.entries.iter().map(|it| it.spec.clone()).collect()
    }

    pub async fn plan<'a>(
        &self,
        call: &ToolCall,
        context: &'a Context,
    ) -> Result<Plan<'a>, ToolError> {
        let entry = self.entries.iter().find(|it| it.spec.name == call.name);
        let entry =
            entry.ok_or_else(|| ToolError::Malformed(text!("tool-unknown", name = call.name)))?;
        (entry.plan)(call.parsed_arguments().map_err(bad_arguments)?, context).await
    }
}
