//! Every tool by name, and which of them a turn is offered.

use futures_util::{FutureExt, future::BoxFuture};
use serde_json::Value;

use super::{Context, Plan, Tool, ToolError, command, memory, message, schema, snapshot, wiki};
use crate::{
    config::Config,
    model::{ToolCall, ToolSpec, clip, text},
};

type Planner = for<'a> fn(Value, &'a Context) -> BoxFuture<'a, Result<Plan<'a>, ToolError>>;

struct Entry {
    spec: ToolSpec,
    plan: Planner,
    /// No player needs it, so it costs tokens only where `tools.only` names it.
    is_diagnostic: bool,
}

impl Entry {
    fn of<T: Tool>() -> Self {
        fn plan<T: Tool>(
            arguments: Value,
            context: &Context,
        ) -> BoxFuture<'_, Result<Plan<'_>, ToolError>> {
            async move {
                let tool: T = serde_json::from_value(arguments).map_err(bad_arguments)?;
                tool.plan(context).await.map_err(ToolError::Refused)
            }
            .boxed()
        }
        Self { spec: schema::spec_of::<T>(T::NAME), plan: plan::<T>, is_diagnostic: false }
    }

    fn diagnostic<T: Tool>() -> Self {
        Self { is_diagnostic: true, ..Self::of::<T>() }
    }

    fn is_offered(&self, context: &Context) -> bool {
        let config = &context.config;
        is_wanted(config, &self.spec.name)
            && (!self.is_diagnostic || config.settings.tools.only.is_some())
    }
}

fn is_denied(config: &Config, name: &str) -> bool {
    config.settings.agent.runtime_harness.hard_deny_tools.iter().any(|it| it == name)
}

fn is_wanted(config: &Config, name: &str) -> bool {
    !is_denied(config, name)
        && config.settings.tools.only.as_ref().is_none_or(|only| only.iter().any(|it| it == name))
}

fn bad_arguments(error: serde_json::Error) -> ToolError {
    ToolError::Malformed(text!("tool-bad-arguments", reason = error))
}

pub struct Registry {
    /// In a fixed order, since providers cache by prefix.
    entries: Vec<Entry>,
}

impl Registry {
    pub fn new() -> Self {
        let entries = vec![
            Entry::of::<command::RunCommand>(),
            Entry::of::<command::RunCommands>(),
            Entry::of::<snapshot::PlayerSnapshot>(),
            Entry::of::<memory::Remember>(),
            Entry::of::<message::GameMessage>(),
            Entry::of::<message::ColoredMessage>(),
            Entry::of::<message::TitleMessage>(),
            Entry::of::<message::ActionbarMessage>(),
            Entry::of::<message::ScriptEvent>(),
            Entry::of::<wiki::Search>(),
            Entry::of::<wiki::GetPage>(),
            Entry::of::<wiki::PageExists>(),
            Entry::diagnostic::<wiki::Health>(),
            Entry::diagnostic::<wiki::Namespaces>(),
            Entry::diagnostic::<snapshot::ListProviders>(),
        ];
        Self { entries }
    }

    pub fn offered(&self, context: &Context) -> Vec<ToolSpec> {
        let own = self.entries.iter().filter(|it| it.is_offered(context)).map(|it| it.spec.clone());
        own.chain(self.remote(context).map(|it| it.spec)).collect()
    }

    pub async fn plan<'a>(
        &self,
        call: &ToolCall,
        context: &'a Context,
    ) -> Result<Plan<'a>, ToolError> {
        let arguments = || call.parsed_arguments().map_err(bad_arguments);
        // `tools.only` spares a small model, and takes nothing from a player who types.
        let is_usable = |it: &Entry| {
            it.is_offered(context) || (context.is_typed && !is_denied(&context.config, &call.name))
        };
        if let Some(entry) =
            self.entries.iter().find(|it| it.spec.name == call.name && is_usable(it))
        {
            return (entry.plan)(arguments()?, context).await;
        }
        match self.remote(context).find(|it| it.spec.name == call.name) {
            Some(tool) => tool.plan(arguments()?).map_err(ToolError::Refused),
            None => Err(ToolError::Malformed(text!("tool-unknown", name = clip(&call.name, 64)))),
        }
    }

    fn remote(&self, context: &Context) -> impl Iterator<Item = super::mcp::RemoteTool> {
        let tools = context.services.mcp.tools(self.entries.iter().map(|it| it.spec.name.as_str()));
        tools.into_iter().filter(|it| {
            let config = &context.config;
            it.is_for(context.asker.role)
                && is_wanted(config, &it.spec.name)
                && !is_denied(config, &it.own_name)
        })
    }
}
