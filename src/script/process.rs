//! The server's end: it starts a process for one task, and kills it when it is dropped.

use std::{process::Stdio, time::Duration};

use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdin, ChildStdout, Command},
    time::timeout,
};

use super::{Report, VERB, too_slow};
use crate::{
    model::{Failure, Result, failure},
    process::own_program,
};

/// The time for a JavaScript process to start, and again to hand over its result.
const HANDOVER_TIME: Duration = Duration::from_secs(20);
/// The time past its own limit at which a JavaScript process is killed.
const OVERTIME: Duration = Duration::from_secs(1);

/// A child process that runs one JavaScript task.
pub struct Process {
    _child: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    /// How long the JavaScript may be silent.
    time: Duration,
}

fn failed(reason: impl std::fmt::Display) -> Failure {
    failure!(Internal, "script-host-failed", reason = reason)
}

impl Process {
    pub async fn start(kind: &str, task: &impl Serialize, time: Duration) -> Result<Self> {
        let mut command = Command::new(own_program().map_err(failed)?);
        command.args([VERB, kind]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).kill_on_drop(true).spawn().map_err(failed)?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or_else(|| failed("no pipe"))?;
        let mut process =
            Self { _child: child, input, output: BufReader::new(output).lines(), time };
        process.answer(task).await?;
        process.line(HANDOVER_TIME).await?;
        Ok(process)
    }

    /// What the JavaScript asks for next, or `None` once it has ended.
    pub async fn question<Q: DeserializeOwned>(&mut self) -> Result<Option<Q>> {
        let line = self.line(self.time + OVERTIME).await?;
        Ok(match serde_json::from_str(&line).map_err(failed)? {
            Report::Asks(question) => Some(question),
            Report::Started | Report::Finished => None,
        })
    }

    pub async fn answer(&mut self, answer: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(answer).map_err(failed)? + "\n";
        self.input.write_all(line.as_bytes()).await.map_err(failed)?;
        self.input.flush().await.map_err(failed)
    }

    /// After the last question.
    pub async fn outcome<T: DeserializeOwned + Send + 'static>(mut self) -> Result<T> {
        let line = self.line(HANDOVER_TIME).await?;
        // A large build takes a while to read.
        let reading = tokio::task::spawn_blocking(move || serde_json::from_str::<Result<T>>(&line));
        reading.await.map_err(failed)?.map_err(failed)?
    }

    /// Runs a task that asks nothing.
    pub async fn run<T: DeserializeOwned + Send + 'static>(
        kind: &str,
        task: &impl Serialize,
        time: Duration,
    ) -> Result<T> {
        let mut process = Self::start(kind, task, time).await?;
        process.question::<()>().await?;
        process.outcome().await
    }

    async fn line(&mut self, within: Duration) -> Result<String> {
        let line =
            timeout(within, self.output.next_line()).await.map_err(|_| too_slow(self.time))?;
        line.map_err(failed)?.ok_or_else(|| failure!(Internal, "script-host-ended"))
    }
}
