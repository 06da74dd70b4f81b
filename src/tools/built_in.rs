//! What a built-in tool is, and how a file declares one.

use futures_util::{FutureExt, future::BoxFuture};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Context, Order, Plan, ToolError, command::RunCommand};
use crate::{
    config::{Settings, WorkspaceSettings},
    model::{AuditLabel, Result, ToolSpec, schema},
};

/// Its fields are its arguments, and their doc comments are what the model reads.
pub trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;
    const OFFER: Offer;
    const LABEL: AuditLabel;

    /// How it stands to the other calls of its reply.
    fn order(&self) -> Order {
        Order::default()
    }

    /// Works out what the call would do. It may read the world, and must change nothing.
    fn plan(self, context: &Context) -> impl Future<Output = Result<Plan<'_>>> + Send;
}

/// When a turn is offered a tool.
#[derive(Clone, Copy)]
pub enum Offer {
    Always,
    If(fn(&Settings) -> bool),
    InGame,
    WithAddon,
    /// Where a companion's body brings tools of its own.
    WithBody,
    InWorkspace,
    InWorkspaceIf(fn(&WorkspaceSettings) -> bool),
    /// No player needs it, so it costs tokens only where `tools.only` names it.
    ByName,
}

/// A [`Tool`] without its type.
pub struct BuiltIn {
    pub name: &'static str,
    pub offer: Offer,
    label: AuditLabel,
    pub spec: fn(&str) -> ToolSpec,
    pub order: fn(Value) -> Order,
    pub plan: for<'a> fn(Value, &'a Context) -> BoxFuture<'a, Result<Plan<'a>, ToolError>>,
}

inventory::collect!(BuiltIn);

/// Hands a file's tools to the registry.
macro_rules! register {
    ($($tool:ty),+) => {
        $(inventory::submit!($crate::tools::built_in::BuiltIn::of::<$tool>());)+
    };
}

pub(super) use register;

impl BuiltIn {
    pub const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            offer: T::OFFER,
            label: T::LABEL,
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
        let settings = &context.config.settings;
        context.wants(self.name)
            && match self.offer {
                Offer::Always => true,
                Offer::If(is_on) => is_on(settings),
                Offer::InGame => context.world.runs_commands(),
                Offer::WithAddon => context.world.can(self.name),
                Offer::WithBody => context.world.body_tools().len() > 1,
                Offer::InWorkspace => context.workspace().is_some(),
                Offer::InWorkspaceIf(is_on) => {
                    context.workspace().is_some() && is_on(&settings.workspace)
                }
                Offer::ByName => settings.tools.only.is_some(),
            }
    }
}

pub fn label_of(tool: &str) -> AuditLabel {
    inventory::iter::<BuiltIn>()
        .find(|it| it.name == tool)
        .map_or(AuditLabel::UNKNOWN, |it| it.label)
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
