//! Game commands, run as and at the player who asked.

use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    CallOrder, ChangeFlag, Context, Plan, Tool, build::commands::BlockCommands, register,
    typed_call,
};
use crate::{
    build::footprint,
    minecraft::{
        chat, commands,
        mend::{Remarks, mend_with_remarks},
    },
    model::{
        Answer, CommandLine, Event, Failure, FailureKind, Outcome, Result, Text, ToolCall, clip,
        failure, text,
    },
    policy::Effect,
};

/// The characters of one command in a batch's report.
const BATCH_COMMAND_CHARACTERS: usize = 40;
/// The characters of one command's result in a batch's report.
const BATCH_RESULT_CHARACTERS: usize = 160;

/// Run one Minecraft Bedrock command as the player who asked, and get the game's answer.
#[derive(Deserialize, JsonSchema)]
pub struct RunCommand {
    /// For example: give @s apple 3
    command: String,
}

/// Run several commands in order. A failure does not stop the rest.
#[derive(Deserialize, JsonSchema)]
pub struct RunCommands {
    commands: Vec<String>,
}

/// The call that `cmd <line>` stands for.
pub fn typed_command(line: &str) -> ToolCall {
    typed_call(RunCommand::NAME, json!({"command": line}))
}

pub fn typed_commands(lines: &[String]) -> ToolCall {
    typed_call(RunCommands::NAME, json!({"commands": lines}))
}

/// What a call to one of these two tools runs.
pub fn commands_in(call: &ToolCall) -> Option<Vec<String>> {
    let arguments = || call.sendable_arguments();
    match &*call.name {
        RunCommand::NAME => Some(vec![RunCommand::deserialize(arguments()).ok()?.command]),
        RunCommands::NAME => Some(RunCommands::deserialize(arguments()).ok()?.commands),
        _ => None,
    }
}

register!(RunCommand, "run_minecraft_command", WithCommands, Change, High);
impl Tool for RunCommand {
    fn order(&self) -> CallOrder {
        CallOrder::of_commands(std::slice::from_ref(&self.command))
    }

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let only = |_: &[Prepared], mut results: Results, _: &Context| {
            results.pop().unwrap_or(Err(failure!(Invalid, "command-empty")))
        };
        plan(vec![Prepared::new(&self.command, context)?], only, context).await
    }
}

register!(RunCommands, "run_minecraft_commands", WithCommands, Change, Dangerous);
impl Tool for RunCommands {
    fn order(&self) -> CallOrder {
        CallOrder::of_commands(&self.commands)
    }

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        plan(self.prepare(context)?, report_batch, context).await
    }
}

impl RunCommand {
    pub fn new(command: String) -> Self {
        Self { command }
    }
}

impl RunCommands {
    fn prepare(&self, context: &Context) -> Result<Vec<Prepared>> {
        let most = context.settings().agent.runtime_harness.max_batch_commands;
        if !(1..=most).contains(&self.commands.len()) {
            return Err(failure!(Invalid, "batch-size", most = most));
        }
        let (mut commands, mut faults) = (Vec::new(), Vec::new());
        for (number, written) in (1..).zip(&self.commands) {
            match Prepared::new(written, context) {
                Ok(command) => commands.push(command),
                Err(fault) => faults.push(format!("{number}. {}", context.worded(&fault))),
            }
        }
        if !faults.is_empty() {
            return Err(failure!(Invalid, "batch-faults", faults = faults.join("\n")));
        }
        Ok(commands)
    }
}

type Results = Vec<Result<String>>;

async fn plan(
    commands: Vec<Prepared>,
    report: fn(&[Prepared], Results, &Context) -> Result<String>,
    context: &Context,
) -> Result<Plan<'_>> {
    let summary = commands.iter().map(|it| format!("/{}", it.bare)).collect::<Vec<_>>().join("; ");
    let mut effects: Vec<_> = commands.iter().map(|it| Effect::Command(it.bare.clone())).collect();
    let mut on_blocks = None;
    if commands.iter().any(|it| footprint::changes_blocks(&it.bare)) {
        // What is refused anyway needs no look.
        context.gate().refuse_early(&context.asker, &effects)?;
        let bare = commands.iter().map(|it| it.bare.clone()).collect();
        let (planned, warning) = BlockCommands::plan(bare, context).await?;
        effects.extend(warning);
        on_blocks = Some(planned);
    }
    let is_alone = on_blocks.is_some();
    let plan = Plan::new(summary, effects, async move {
        let lines = commands.iter().map(|it| it.line.clone()).collect();
        let results = match on_blocks {
            Some(planned) => read_all(planned.run(lines, context).await?, context).await,
            None => run(lines, context).await,
        };
        let results =
            commands.iter().zip(results).map(|(it, result)| it.remark_on(result, context));
        report(&commands, results.collect(), context)
    });
    Ok(Plan { is_alone, ..plan })
}

/// Runs commands for a script tool, through the gate. It fails if any of them does.
pub(super) async fn run_for_script(
    commands: Vec<String>,
    changed: &ChangeFlag,
    context: &Context,
) -> Result<String> {
    let outcome = async {
        if !context.world.runs_commands() {
            return Err(failure!(NotFound, "script-no-game"));
        }
        let all = |_: &[Prepared], results: Results, _: &Context| {
            results.into_iter().collect::<Result<Vec<_>, _>>().map(|it| it.join("\n"))
        };
        let prepared = match &commands[..] {
            [only] => vec![Prepared::new(only, context)?],
            _ => RunCommands { commands: commands.clone() }.prepare(context)?,
        };
        let Plan { effects, work, .. } = plan(prepared, all, context).await?;
        context.authorize(&effects).await?;
        changed.note(&effects, &context.asker);
        work.await
    };
    let (outcome, id) = (outcome.await, format!("script-{:08x}", rand::random::<u32>()));
    let call = match &commands[..] {
        [only] => typed_command(only),
        _ => typed_commands(&commands),
    };
    context.emit(Event::Step { call: ToolCall { id, ..call }, error: outcome.clone().err() }).await;
    outcome
}

/// A command that is mended while it is planned, so that the gate judges what will run.
struct Prepared {
    /// What the gate and the approver see.
    bare: String,
    line: CommandLine,
    remarks: Remarks,
}

impl Prepared {
    fn new(written: &str, context: &Context) -> Result<Self> {
        let written = written.trim().trim_start_matches('/');
        within_budget(written, context)?;
        // A player may know ids that our tables lack, and an order's were mended when it was made.
        let mut remarks = Remarks::default();
        let bare = if context.is_typed_by_player() || context.profile.firing.is_some() {
            written.to_owned()
        } else {
            mend_with_remarks(written, &mut remarks)?
        };
        let line = match context.asker.owns_socket {
            true => within_budget(&bare, context)?,
            false => within_budget(&commands::as_player(context.player(), &bare), context)?,
        };
        Ok(Self { bare, line, remarks })
    }

    fn remark_on(&self, result: Result<String>, context: &Context) -> Result<String> {
        let followed = |said: String, remarks: &[Text]| {
            remarks.iter().fold(said, |said, it| said + " " + &context.worded(it))
        };
        let Remarks { if_done, if_refused, .. } = &self.remarks;
        match result {
            Ok(said) => Ok(followed(said, if_done)),
            Err(reason) if reason.kind == FailureKind::CommandFailed && !if_refused.is_empty() => {
                Err(command_failed(followed(String::new(), if_refused).trim()))
            }
            Err(reason) => Err(reason),
        }
    }
}

pub(super) fn within_budget(command: &str, context: &Context) -> Result<CommandLine> {
    Ok(CommandLine::within(context.settings().flow_control.command_line_byte_budget, command)?)
}

fn report_batch(commands: &[Prepared], results: Results, context: &Context) -> Result<String> {
    let line = |(number, (command, result)): (usize, (&Prepared, &Result<String>))| {
        let said = result.clone().unwrap_or_else(|reason| context.worded(&reason));
        let command = clip(&command.bare, BATCH_COMMAND_CHARACTERS);
        format!("{number}. {command}: {}", clip(&said, BATCH_RESULT_CHARACTERS))
    };
    let report = (1..).zip(commands.iter().zip(&results)).map(line).collect::<Vec<_>>().join("\n");
    let any_worked = results.iter().any(Result::is_ok);
    if any_worked { Ok(report) } else { Err(failure!(Reported, "verbatim", words = report)) }
}

pub(super) async fn run(lines: Vec<CommandLine>, context: &Context) -> Results {
    read_all(send(lines, context).await, context).await
}

/// Sends the commands in order, without waiting for one before the next.
pub(super) async fn send(lines: Vec<CommandLine>, context: &Context) -> Vec<Outcome> {
    join_all(lines.into_iter().map(|line| context.world.run(line))).await
}

async fn read_all(outcomes: Vec<Outcome>, context: &Context) -> Results {
    let answers: Vec<_> = outcomes.into_iter().map(Outcome::answer).collect();
    if let Some(Err(reason)) = answers.iter().find(|it| it.is_err()).filter(|_| !context.is_typed) {
        context.emit(Event::Notice(reason.text.clone())).await;
    }
    answers.into_iter().map(|answer| read(answer?, context)).collect()
}

fn read(mut answer: Answer, context: &Context) -> Result<String> {
    let said = chat::plain(&answer.message);
    if !answer.succeeded() {
        let code = answer.code.to_string();
        return Err(command_failed(if said.is_empty() { &code } else { &said }));
    }
    if !said.is_empty() {
        return Ok(said);
    }
    // Some queries answer in fields alone.
    let fields = answer.body.as_object_mut().map(std::mem::take).unwrap_or_default();
    let fields: Value =
        fields.into_iter().filter(|(name, _)| !name.starts_with("status")).collect();
    let is_empty = fields == json!({});
    Ok(if is_empty { context.worded(&text!("command-done")) } else { fields.to_string() })
}

fn command_failed(said: &str) -> Failure {
    failure!(CommandFailed, "command-failed", said = said)
}
