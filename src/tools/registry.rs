//! Every tool by name, and which of them a turn is offered.

use futures_util::{FutureExt, future::BoxFuture};
use serde_json::Value;

use super::{
    Context, Plan, Tool, ToolError, addon, build, command, memory, message, schema, snapshot, wiki,
    workspace::{files, listing, shell, web},
};
use crate::config::WorkspaceSettings;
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
    InGame,
    InWorkspace(fn(&WorkspaceSettings) -> bool),
    WithAddon,
    /// No player needs it, so it costs tokens only where `tools.only` names it.
    ByName,
}

impl Entry {
    fn of<T: Tool>(offer: Offer) -> Self {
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
        Self { spec: schema::spec_of::<T>(T::NAME), plan: plan::<T>, offer }
    }

    fn is_offered(&self, context: &Context) -> bool {
        is_wanted(context, &self.spec.name)
            && match self.offer {
                Offer::Always => true,
                Offer::InGame => context.world.is_game(),
                Offer::InWorkspace(is_on) => {
                    context.workspace().is_some() && is_on(&context.config.settings.workspace)
                }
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
        use Offer::{Always, ByName, InGame, InWorkspace, WithAddon};
        let in_workspace = InWorkspace(|_| true);
        let entries = vec![
            Entry::of::<command::RunCommand>(InGame),
            Entry::of::<command::RunCommands>(InGame),
            Entry::of::<build::Build>(InGame),
            Entry::of::<build::Undo>(InGame),
            Entry::of::<build::Blueprint>(InGame),
            Entry::of::<snapshot::PlayerSnapshot>(InGame),
            Entry::of::<memory::Remember>(Always),
            Entry::of::<message::GameMessage>(InGame),
            Entry::of::<message::ColoredMessage>(InGame),
            Entry::of::<message::TitleMessage>(InGame),
            Entry::of::<message::ActionbarMessage>(InGame),
            Entry::of::<message::ScriptEvent>(InGame),
            Entry::of::<wiki::Search>(Always),
            Entry::of::<wiki::GetPage>(Always),
            Entry::of::<wiki::PageExists>(Always),
            Entry::of::<addon::Inventory>(WithAddon),
            Entry::of::<addon::LookBlock>(WithAddon),
            Entry::of::<addon::FindEntities>(WithAddon),
            Entry::of::<addon::SurveyArea>(WithAddon),
            Entry::of::<addon::WorldCommand>(WithAddon),
            Entry::of::<wiki::Health>(ByName),
            Entry::of::<wiki::Namespaces>(ByName),
            Entry::of::<snapshot::ListProviders>(ByName),
            Entry::of::<files::ReadText>(in_workspace),
            Entry::of::<files::ReadFile>(in_workspace),
            Entry::of::<files::ReadMedia>(in_workspace),
            Entry::of::<files::ReadMany>(in_workspace),
            Entry::of::<files::Write>(in_workspace),
            Entry::of::<files::Edit>(in_workspace),
            Entry::of::<files::CreateDirectory>(in_workspace),
            Entry::of::<files::Move>(in_workspace),
            Entry::of::<listing::List>(in_workspace),
            Entry::of::<listing::ListWithSizes>(in_workspace),
            Entry::of::<listing::Tree>(in_workspace),
            Entry::of::<listing::Search>(in_workspace),
            Entry::of::<listing::Info>(in_workspace),
            Entry::of::<listing::Roots>(in_workspace),
            Entry::of::<shell::RunCommand>(in_workspace),
            Entry::of::<web::Search>(InWorkspace(|it| it.web_search)),
            Entry::of::<web::Fetch>(InWorkspace(|it| it.web_fetch)),
        ];
        Self { entries }
    }

    /// The names in `tools.only` that are no built-in tool's.
    pub fn unknown<'a>(&self, only: &'a [String]) -> impl Iterator<Item = &'a String> {
        only.iter().filter(|&name| self.entries.iter().all(|it| it.spec.name != *name))
    }

    pub fn spec(&self, name: &str) -> Option<&ToolSpec> {
        self.entries.iter().map(|it| &it.spec).find(|it| it.name == name)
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
