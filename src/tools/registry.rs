//! Every tool by name, and which of them a turn is offered.

use futures_util::{FutureExt, future::BoxFuture};
use serde_json::Value;

use super::{
    Context, Plan, Tool, ToolError, addon, build, command, memory, message, schema, snapshot, wiki,
};
use crate::model::{ToolCall, ToolSpec, clip, text};

type Planner = for<'a> fn(Value, &'a Context) -> BoxFuture<'a, Result<Plan<'a>, ToolError>>;

struct Entry {
    spec: ToolSpec,
    plan: Planner,
    offer: Offer,
}

#[derive(Clone, Copy)]
enum Offer {
    Always,
    WithAddon,
    /// No player needs it, so it costs tokens only where `tools.only` names it.
    ByName,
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
        Self { spec: schema::spec_of::<T>(T::NAME), plan: plan::<T>, offer: Offer::Always }
    }

    fn diagnostic<T: Tool>() -> Self {
        Self { offer: Offer::ByName, ..Self::of::<T>() }
    }

    fn of_addon<T: Tool>() -> Self {
        Self { offer: Offer::WithAddon, ..Self::of::<T>() }
    }

    fn is_offered(&self, context: &Context) -> bool {
        is_wanted(context, &self.spec.name)
            && match self.offer {
                Offer::Always => true,
                Offer::WithAddon => context.world.can(&self.spec.name),
                Offer::ByName => context.config.settings.tools.only.is_some(),
            }
    }
}

fn is_wanted(context: &Context, name: &str) -> bool {
    !context.is_denied(name)
        && context
            .config
            .settings
            .tools
            .only
            .as_ref()
            .is_none_or(|only| only.iter().any(|it| it == name))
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
            Entry::of::<build::Build>(),
            Entry::of::<build::Undo>(),
            Entry::of::<build::Blueprint>(),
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
            Entry::of_addon::<addon::Inventory>(),
            Entry::of_addon::<addon::LookBlock>(),
            Entry::of_addon::<addon::FindEntities>(),
            Entry::of_addon::<addon::SurveyArea>(),
            Entry::of_addon::<addon::WorldCommand>(),
            Entry::diagnostic::<wiki::Health>(),
            Entry::diagnostic::<wiki::Namespaces>(),
            Entry::diagnostic::<snapshot::ListProviders>(),
        ];
        Self { entries }
    }

    /// The names in `tools.only` that are no built-in tool's.
    pub fn unknown<'a>(&self, only: &'a [String]) -> impl Iterator<Item = &'a String> {
        only.iter().filter(|&name| self.entries.iter().all(|it| it.spec.name != *name))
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
            it.is_offered(context) || (context.is_typed && !context.is_denied(&call.name))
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
            (it.is_allowlisted || context.config.settings.is_operator(&context.asker))
                && is_wanted(context, &it.spec.name)
                && !context.is_denied(&it.own_name)
        })
    }
}
