//! The shell. It starts in the workspace, and is no sandbox.

use std::{collections::VecDeque, ffi::OsString, process::Stdio, time::Duration};

use futures_util::future::maybe_done;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    process::Command,
    time::timeout,
};

use super::Workspace;
use crate::{
    config::names_a_secret,
    model::{Result, failure},
    process::ProcessTree,
    tools::{Context, Plan, Tool, register},
};

const DEFAULT_SECONDS: f64 = 120.0;
/// Limit: the seconds of a shell command's timeout.
const MAX_SECONDS: f64 = 1800.0;
/// The bytes kept of the start, and of the end, of each stream of a shell command.
const KEPT_BYTES: usize = 8000;
/// A process that has left the process tree may hold a pipe open.
const DRAIN_TIME: Duration = Duration::from_secs(1);

/// Run a shell command in the workspace. Whatever it starts ends with it.
#[derive(Deserialize, JsonSchema)]
struct RunCommand {
    command: String,
    cwd: Option<String>,
    /// Seconds, default 120
    timeout: Option<f64>,
}

register!(RunCommand, "run_command", InWorkspace, Change, Dangerous);
impl Tool for RunCommand {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        Ok(super::plan(format!("$ {}", self.command), self.run(context)).alone())
    }
}

impl RunCommand {
    async fn run(self, context: &Context) -> Result<String> {
        let workspace = Workspace::open(&Workspace::folder_of(context)?)?;
        let cwd = self.cwd.as_deref().unwrap_or(".");
        let folder = workspace.root.join(workspace.at(cwd, |dir, path| dir.canonicalize(path))?);
        let is_ours = |name: &str, value: &str| {
            names_a_secret(name) || context.config.redactor.redact(value) != value
        };
        let harmless = std::env::vars_os()
            .filter(|(name, value)| !is_ours(&name.to_string_lossy(), &value.to_string_lossy()));
        let mut command = shell(&self.command, harmless);
        command.current_dir(folder);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let failed = |error: std::io::Error| {
            failure!(Setup, "mcp-cannot-start", program = "shell", reason = error)
        };
        let (mut child, tree) = ProcessTree::spawn(command).map_err(failed)?;

        let seconds =
            self.timeout.filter(|it| *it > 0.0).unwrap_or(DEFAULT_SECONDS).min(MAX_SECONDS);
        let (mut out, mut errors, pipes) =
            (Output::default(), Output::default(), (child.stdout.take(), child.stderr.take()));
        let status = {
            let mut reading = std::pin::pin!(maybe_done(async {
                tokio::join!(out.read(pipes.0), errors.read(pipes.1))
            }));
            let read_for_ever = async {
                reading.as_mut().await;
                std::future::pending().await
            };
            let status = tokio::select! {
                status = timeout(Duration::from_secs_f64(seconds), child.wait()) => status.ok(),
                never = read_for_ever => never,
            };
            drop(tree);
            let _ = timeout(DRAIN_TIME, reading).await;
            status
        };
        let output = format!("stdout:\n{}\nstderr:\n{}", out.shown(), errors.shown());
        let Some(status) = status.transpose().map_err(failed)? else {
            let late = failure!(Reported, "workspace-timeout", seconds = seconds, output = output);
            return Err(late);
        };
        let code = status.code().map_or_else(|| status.to_string(), |it| it.to_string());
        Ok(format!("exit code: {code}\n{output}"))
    }
}

#[cfg(unix)]
fn shell(line: &str, variables: impl Iterator<Item = (OsString, OsString)>) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(line).env_clear().envs(variables);
    command
}

/// `cmd` takes its code page when it starts, so a second one runs the line after `chcp`. The line
/// travels in a variable that `!` expands late, so that the first does not parse it.
#[cfg(windows)]
fn shell(line: &str, variables: impl Iterator<Item = (OsString, OsString)>) -> Command {
    // A hidden console of its own, so that `chcp` leaves ours alone.
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let mut command = Command::new("cmd");
    command
        .raw_arg(r#"/D /V:ON /S /C "chcp 65001 >nul & cmd /V:OFF /S /C "!MCBE_SHELL_LINE!"""#)
        .creation_flags(CREATE_NO_WINDOW)
        .env_clear()
        .envs(variables)
        .env("MCBE_SHELL_LINE", line)
        // Python ignores the console's code page when it writes to a pipe.
        .env("PYTHONIOENCODING", "utf-8");
    command
}

#[derive(Default)]
struct Output {
    start: Vec<u8>,
    end: VecDeque<u8>,
    skipped: usize,
}

impl Output {
    async fn read(&mut self, pipe: Option<impl AsyncRead + Unpin>) {
        let (Some(mut pipe), mut buffer) = (pipe, vec![0; KEPT_BYTES]) else { return };
        while let Ok(count @ 1..) = pipe.read(&mut buffer).await {
            let (start, end) = buffer[..count].split_at(count.min(KEPT_BYTES - self.start.len()));
            self.start.extend(start);
            self.end.extend(end);
            self.skipped += self.end.drain(..self.end.len().saturating_sub(KEPT_BYTES)).len();
        }
    }

    fn shown(mut self) -> String {
        if self.skipped > 0 {
            self.start.extend(format!("\n[… {} bytes …]\n", self.skipped).bytes());
        }
        self.start.extend(self.end);
        String::from_utf8_lossy(&self.start).into_owned()
    }
}
