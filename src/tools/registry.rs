//! Every tool by name, and which of them a turn is offered.

use std::{collections::HashSet, sync::Arc};

use super::{
    Context, Impact, Offer, Order, Plan, ToolError, body, built_in::BuiltIn, mcp::RemoteTool,
    scripts::Script,
};
use crate::model::{ToolCall, ToolSpec, clip, failure};

struct Entry {
    tool: &'static BuiltIn,
    spec: ToolSpec,
}

enum Usable<'a> {
    BuiltIn(&'a Entry),
    OfBody(ToolSpec),
    Script(Arc<Script>),
    Remote(Box<RemoteTool>),
}

impl Usable<'_> {
    fn spec(&self) -> &ToolSpec {
        match self {
            Self::BuiltIn(entry) => &entry.spec,
            Self::OfBody(spec) => spec,
            Self::Script(script) => &script.spec,
            Self::Remote(tool) => &tool.spec,
        }
    }
}

pub struct Registry {
    entries: Vec<Entry>,
}

impl Registry {
    pub fn new() -> Self {
        let entry = |tool: &'static BuiltIn| Entry { tool, spec: (tool.spec)(tool.name) };
        Self { entries: BuiltIn::all().into_iter().map(entry).collect() }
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

    pub fn order(&self, call: &ToolCall, context: &Context) -> Order {
        match self.entries.iter().find(|it| it.spec.name == call.name) {
            Some(entry) => (entry.tool.order)(call.sendable_arguments()),
            // A script may run any command.
            None if context.services.scripts.all().iter().any(|it| it.spec.name == call.name) => {
                Order { impact: Impact::Places, waits_for: None }
            }
            None => Order::default(),
        }
    }

    pub async fn plan<'a>(
        &self,
        call: &ToolCall,
        context: &'a Context,
    ) -> Result<Plan<'a>, ToolError> {
        let is_named = |it: &Usable<'_>| match it {
            Usable::OfBody(spec) => spec.name.eq_ignore_ascii_case(&call.name),
            other => other.spec().name == call.name,
        };
        let found = self
            .usable(context)
            .into_iter()
            .filter(is_named)
            .min_by_key(|it| it.spec().name != call.name);
        let found = found.ok_or_else(|| {
            ToolError::Malformed(failure!(UnknownTool, "tool-unknown", name = clip(&call.name, 64)))
        })?;
        let arguments = call.parsed_arguments()?;
        match found {
            Usable::BuiltIn(entry) => (entry.tool.plan)(arguments, context).await,
            Usable::OfBody(spec) => {
                body::plan(vec![(spec.name, arguments)], context).map_err(ToolError::Refused)
            }
            Usable::Script(script) => script.plan(arguments, context),
            Usable::Remote(tool) => tool.plan(arguments).map_err(ToolError::Refused),
        }
    }

    /// Where two have one name, the world's own wins, then a built-in one, then a script.
    fn usable(&self, context: &Context) -> Vec<Usable<'_>> {
        // `tools.only` spares a small model, and takes nothing from a player who types.
        let may_type = |it: &Entry| {
            let is_possible =
                context.world.runs_commands() || matches!(it.tool.offer, Offer::WithBody);
            context.is_typed && is_possible && !context.is_denied(&it.spec.name)
        };
        let built_in = self
            .entries
            .iter()
            .filter(|it| it.tool.is_offered(context) || may_type(it))
            .map(Usable::BuiltIn);
        let of_body = context.world.body_tools().into_iter().map(|it| Usable::OfBody(it.spec));
        let scripts = context.services.scripts.all().into_iter().map(Usable::Script);
        let (mut usable, mut taken) = (Vec::new(), HashSet::new());
        let is_wanted =
            |it: &Usable<'_>| matches!(it, Usable::BuiltIn(_)) || context.wants(&it.spec().name);
        usable.extend(
            of_body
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
