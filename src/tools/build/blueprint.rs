//! Programs that are kept, to be changed or built again.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Build;
use crate::{
    build::design::MAX_PROGRAM_BYTES,
    model::{Result, ToolCall, failure, text},
    tools::{CallOrder, Context, Plan, Tool, register, typed_call},
};

/// The player's saved build programs. With no name, get and build use the last one built.
#[derive(Deserialize, JsonSchema)]
pub struct Blueprint {
    /// get returns the program, to change it. save keeps the last one
    action: Action,
    name: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Get,
    Build,
    Save,
    List,
    Delete,
}

pub fn typed_blueprint(action: &str, name: &str) -> ToolCall {
    typed_call(Blueprint::NAME, json!({"action": action, "name": name}))
}

register!(Blueprint, "blueprint", WithCommands, Change, High);
impl Tool for Blueprint {
    fn order(&self) -> CallOrder {
        match self.action {
            Action::Build => CallOrder::ON_FREE_GROUND,
            _ => CallOrder::default(),
        }
    }

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let (session, name) =
            (&context.session, self.name.as_deref().unwrap_or_default().trim().to_owned());
        let summary = text!("blueprint-summary", name = name);
        let reading = |work| Plan::reading(summary.clone(), context, work);
        Ok(match self.action {
            Action::Build if context.is_denied(Build::NAME) => {
                return Err(failure!(UnknownTool, "tool-unknown", name = Build::NAME));
            }
            Action::Build => {
                let program = session.blueprint(&name).await?;
                let name = Some(name).filter(|it| !it.is_empty());
                Build { name, program, ..Build::default() }.plan(context).await?
            }
            Action::Get => Plan {
                result_characters: MAX_PROGRAM_BYTES,
                ..reading(manage(self.action, name, context))
            },
            // Saves side by side would each find room for one more.
            Action::Save => reading(manage(self.action, name, context)).alone(),
            action => reading(manage(action, name, context)),
        })
    }
}

async fn manage(action: Action, name: String, context: &Context) -> Result<String> {
    let session = &context.session;
    let done = match action {
        Action::Get | Action::Build => return session.blueprint(&name).await,
        Action::Save => {
            session.save_blueprint(&name).await.map(|()| text!("blueprint-saved", name = name))?
        }
        Action::Delete => {
            session.delete_blueprint(&name).await?;
            text!("blueprint-deleted", name = name)
        }
        Action::List => match session.blueprint_names().await?.join(", ") {
            names if names.is_empty() => text!("blueprint-none"),
            names => text!("blueprint-list", names = names),
        },
    };
    Ok(context.worded(&done))
}
