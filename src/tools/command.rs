//! Game commands, run as and at the player who asked.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Context, Plan, Tool};
use crate::{
    bedrock::{chat, commands},
    model::{CommandLine, Event, Text, ToolCall, text},
    policy::Effect,
};

/// Run one Minecraft Bedrock command as the player who asked, and get the game's answer.
#[derive(Deserialize, JsonSchema)]
pub struct RunCommand {
    /// For example: give @s apple 3
    command: String,
}

/// The call that `cmd <line>` stands for.
pub fn typed_command(line: &str) -> ToolCall {
    ToolCall {
        id: "typed".into(),
        name: RunCommand::NAME.into(),
        arguments: json!({"command": line}).to_string(),
    }
}

impl Tool for RunCommand {
    const NAME: &'static str = "run_minecraft_command";

    async fn plan(self, context: &Context) -> Result<Plan<'_>, Text> {
        let command = self.command.trim().trim_start_matches('/').to_owned();
        let line = for_asker(&command, context)?;
        Ok(Plan::new(format!("/{command}"), vec![Effect::Command(command)], run(line, context)))
    }
}

fn for_asker(command: &str, context: &Context) -> Result<CommandLine, Text> {
    let budget = context.config.settings.flow_control.command_line_byte_budget;
    let bare = CommandLine::within(budget, command)?;
    if context.asker.owns_socket {
        return Ok(bare);
    }
    Ok(CommandLine::within(budget, commands::as_player(&context.asker.seat.player, command))?)
}

async fn run(line: CommandLine, context: &Context) -> Result<String, Text> {
    let answer = match context.world.run(line).await.answer() {
        Ok(answer) => answer,
        Err(silence) => {
            context.emit(Event::Notice(silence.clone())).await;
            return Err(silence);
        }
    };
    let said = chat::plain(&answer.message);
    match (answer.succeeded(), said.is_empty()) {
        (true, true) => Ok(text!("command-done").render(context.language)),
        (true, false) => Ok(said),
        (false, true) => Err(text!("command-failed", said = answer.code)),
        (false, false) => Err(text!("command-failed", said = said)),
    }
}
