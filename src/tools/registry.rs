//! Every tool by name, and which of them a turn is offered.

use std::{collections::HashSet, sync::Arc};

use futures_util::{FutureExt, future::BoxFuture};
use serde_json::Value;

use super::{
    Context, Plan, Tool, ToolError, addon, build, command,
    mcp::RemoteTool,
    memory, message, providers, schema,
    scripts::Script,
    skills, snapshot, wiki,
    workspace::{files, listing, shell, web},
    world,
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
    WithWorldTools,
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
        context.wants(&self.spec.name)
            && match self.offer {
                Offer::Always => true,
                Offer::WithWorldTools => context.world.tools().len() > 1,
                Offer::InGame => context.world.is_game(),
                Offer::InWorkspace(is_on) => {
                    context.workspace().is_some() && is_on(&context.config.settings.workspace)
                }
                Offer::WithAddon => context.world.can(&self.spec.name),
                Offer::ByName => context.config.settings.tools.only.is_some(),
            }
    }
}

fn bad_arguments(error: serde_json::Error) -> ToolError {
    ToolError::Malformed(text!("tool-bad-arguments", reason = error))
}

enum Usable<'a> {
    BuiltIn(&'a Entry),
    OfWorld(ToolSpec),
    Script(Arc<Script>),
    Remote(Box<RemoteTool>),
}

impl Usable<'_> {
    fn spec(&self) -> &ToolSpec {
        match self {
            Self::BuiltIn(entry) => &entry.spec,
            Self::OfWorld(spec) => spec,
            Self::Script(script) => &script.spec,
            Self::Remote(tool) => &tool.spec,
        }
    }
}

pub struct Registry {
    /// In a fixed order, since providers cache by prefix.
    entries: Vec<Entry>,
}

impl Registry {
    pub fn new() -> Self {
        use Offer::{Always, ByName, InGame, InWorkspace, WithAddon, WithWorldTools};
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
            Entry::of::<world::Batch>(WithWorldTools),
            Entry::of::<skills::Skills>(WithWorldTools),
            Entry::of::<wiki::Health>(ByName),
            Entry::of::<wiki::Namespaces>(ByName),
            Entry::of::<providers::ListProviders>(ByName),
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

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|it| it.spec.name.as_str())
    }

    pub fn offered(&self, context: &Context) -> Vec<ToolSpec> {
        self.usable(context).iter().map(|it| it.spec().clone()).collect()
    }

    pub async fn plan<'a>(
        &self,
        call: &ToolCall,
        context: &'a Context,
    ) -> Result<Plan<'a>, ToolError> {
        let is_named = |it: &Usable<'_>| match it {
            Usable::OfWorld(spec) => spec.name.eq_ignore_ascii_case(&call.name),
            other => other.spec().name == call.name,
        };
        let found = self
            .usable(context)
            .into_iter()
            .filter(is_named)
            .min_by_key(|it| it.spec().name != call.name);
        let found = found.ok_or_else(|| {
            ToolError::Malformed(text!("tool-unknown", name = clip(&call.name, 64)))
        })?;
        let arguments = call.parsed_arguments().map_err(bad_arguments)?;
        match found {
            Usable::BuiltIn(entry) => (entry.plan)(arguments, context).await,
            Usable::OfWorld(spec) => {
                world::plan(vec![(spec.name, arguments)], context).map_err(ToolError::Refused)
            }
            Usable::Script(script) => script.plan(arguments, context),
            Usable::Remote(tool) => tool.plan(arguments).map_err(ToolError::Refused),
        }
    }

    /// Where two have one name, the world's own wins, then a built-in one, then a script.
    fn usable(&self, context: &Context) -> Vec<Usable<'_>> {
        // `tools.only` spares a small model, and takes nothing from a player who types.
        let may_type = |it: &Entry| {
            let is_possible = context.world.is_game() || matches!(it.offer, Offer::WithWorldTools);
            context.is_typed && is_possible && !context.is_denied(&it.spec.name)
        };
        let built_in = self
            .entries
            .iter()
            .filter(|it| it.is_offered(context) || may_type(it))
            .map(Usable::BuiltIn);
        let of_world = context.world.tools().into_iter().map(|it| Usable::OfWorld(it.spec));
        let scripts = context.services.scripts.all().into_iter().map(Usable::Script);
        let (mut usable, mut taken) = (Vec::new(), HashSet::new());
        let is_wanted =
            |it: &Usable<'_>| matches!(it, Usable::BuiltIn(_)) || context.wants(&it.spec().name);
        usable.extend(
            of_world
                .chain(built_in)
                .chain(scripts)
                .filter(is_wanted)
                .filter(|it| taken.insert(it.spec().name.clone())),
        );

        let is_operator = context.config.settings.is_operator(&context.asker);
        let is_allowed = |it: &RemoteTool| {
            (it.is_allowlisted || is_operator)
                && context.wants(&it.spec.name)
                && !context.is_denied(&it.own_name)
        };
        let remote =
            context.services.mcp.tools(self.names().chain(taken.iter().map(String::as_str)));
        usable.extend(remote.into_iter().filter(is_allowed).map(Box::new).map(Usable::Remote));
        usable
    }
}
