//! What a built-in tool is, and how a file declares one.

use futures_util::{FutureExt, future::BoxFuture};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{CallOrder, Context, Plan, ToolError, command::RunCommand};
use crate::{
    config::{Settings, WorkspaceSettings},
    model::{AuditLabel, Result, ToolSpec, schema},
};

/// A built-in tool. Its fields are its arguments, and their doc comments are what the model reads.
pub trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    /// Parts of words, parted by commas. With any, it is offered only to a conversation that has held one.
    const CUES: &str = "";

    /// How it depends on the other calls of its reply.
    fn order(&self) -> CallOrder {
        CallOrder::default()
    }

    /// Works out what the call would do. It may read the world, and must change nothing.
    fn plan(self, context: &Context) -> impl Future<Output = Result<Plan<'_>>> + Send;
}

/// When a turn is offered a tool.
#[derive(Clone, Copy)]
pub enum Availability {
    Always,
    If(fn(&Settings) -> bool),
    WithCommands,
    WithAddon,
    /// Where a companion's body brings tools of its own.
    WithBody,
    InWorkspace,
    InWorkspaceIf(fn(&WorkspaceSettings) -> bool),
    /// No player needs it, so it costs tokens only where `tools.only` names it.
    ByName,
    /// It is a chat command's, and no model is offered it.
    Typed,
}

/// A [`Tool`] without its type.
pub struct BuiltIn {
    pub name: &'static str,
    pub availability: Availability,
    pub cues: &'static str,
    label: AuditLabel,
    pub spec: fn(&str) -> ToolSpec,
    pub order: fn(Value) -> CallOrder,
    pub plan: for<'a> fn(Value, &'a Context) -> BoxFuture<'a, Result<Plan<'a>, ToolError>>,
}

inventory::collect!(BuiltIn);

/// Declares a [`Tool`]: its type, its name, its [`Availability`], and the audit's intent and risk.
macro_rules! register {
    ($tool:ident, $name:literal, $when:ident $(($is_on:expr))?, $intent:ident, $risk:ident) => {
        impl $tool {
            pub const NAME: &str = $name;
        }
        inventory::submit!($crate::tools::built_in::BuiltIn::of::<$tool>(
            $tool::NAME,
            $crate::tools::built_in::Availability::$when$(($is_on))?,
            $crate::model::AuditLabel($crate::model::Intent::$intent, $crate::model::Risk::$risk),
        ));
    };
}
pub(super) use register;

impl BuiltIn {
    pub const fn of<T: Tool>(
        name: &'static str,
        availability: Availability,
        label: AuditLabel,
    ) -> Self {
        Self {
            name,
            availability,
            cues: T::CUES,
            label,
            spec: schema::spec_of::<T>,
            order: |arguments| {
                serde_json::from_value::<T>(arguments).map(|it| it.order()).unwrap_or_default()
            },
            plan: |arguments, context| {
                async move {
                    let tool: T = serde_json::from_value(arguments)?;
                    tool.plan(context).await.map_err(ToolError::Refused)
                }
                .boxed()
            },
        }
    }

    /// Sorted, as the linker's order could differ between workers, and providers cache by prefix.
    /// A small model leans towards the first tool, so the most useful one leads.
    pub fn all() -> Vec<&'static Self> {
        let mut all: Vec<_> = inventory::iter::<Self>().collect();
        all.sort_by_key(|it| (it.name != RunCommand::NAME, it.name));
        all
    }

    pub fn is_offered(&self, context: &Context) -> bool {
        let (settings, has_workspace) = (context.settings(), || context.workspace().is_some());
        let is_available = match self.availability {
            Availability::Always => true,
            Availability::If(is_on) => is_on(settings),
            Availability::WithCommands => context.world.runs_commands(),
            Availability::WithAddon => context.world.can(self.name),
            Availability::WithBody => context.world.body_tools().len() > 1,
            Availability::InWorkspace => has_workspace(),
            Availability::InWorkspaceIf(is_on) => has_workspace() && is_on(&settings.workspace),
            Availability::ByName => settings.tools.only.is_some(),
            Availability::Typed => false,
        };
        is_available && context.wants(self.name)
    }
}

pub fn label_of(tool: &str) -> AuditLabel {
    let found = inventory::iter::<BuiltIn>().find(|it| it.name == tool);
    found.map_or(AuditLabel::UNKNOWN, |it| it.label)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_tools_share_a_name() {
        let mut names: Vec<_> = BuiltIn::all().iter().map(|it| it.name).collect();
        names.sort_unstable();
        assert!(names.contains(&"build") && names.is_sorted_by(|a, b| a < b), "{names:?}");
    }
}
