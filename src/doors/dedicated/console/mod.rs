//! Runs a server as our child, and shares its console between the operator and our pack.

mod child;
mod lines;
mod operator;
mod parts;
mod printer;
pub mod stopper;

use std::{
    io::{BufRead, BufReader, PipeReader, PipeWriter, Read, Write},
    net::Ipv4Addr,
    process::ExitStatus,
    sync::Arc,
    time::Duration,
};

use serde_json::Value;
use tokio::{
    process::Child,
    sync::{mpsc, oneshot},
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    ConsoleKeys,
    servers::LinkStatus,
    session::{MAX_WAITING, Session},
    setup::ServerFolder,
};
use crate::{
    doors::Backend,
    model::{Failure, Result, failure, lock, text},
};
use child::ServerProcess;
use lines::{Line, LineReader};
use printer::Printer;

/// Limit: the wait for a server to save and stop. It is then left running.
const SAVE_TIME: Duration = Duration::from_secs(600);
/// The wait for a server that has not even started. Without the internet, it never does.
const START_TIME: Duration = Duration::from_secs(15);
/// For last lines: those to players before a stop, and those of the server after its end.
const LAST_LINES_TIME: Duration = Duration::from_secs(3);
/// A longer line of output is passed on in pieces.
const LINE_BYTES: u64 = 64 << 10;

/// How far the server has come, by its own words.
#[derive(Clone, Default)]
struct Progress {
    started: CancellationToken,
    stopping: CancellationToken,
}

/// Runs the server until it ends, or has saved after `stop` was cancelled. It fails unless the server ended well.
pub async fn run(
    folder: &ServerFolder,
    keys: ConsoleKeys,
    backend: Arc<Backend>,
    stop: CancellationToken,
) -> Result<()> {
    let program = folder.program()?;
    let not_run = |error: std::io::Error| {
        failure!(Setup, "bds-cannot-start", path = program.display(), reason = error)
    };
    let ServerProcess { mut server, mut stopper, input, output } =
        child::start(&program, &folder.running_lock()).map_err(not_run)?;

    let _ = std::fs::write(folder.process_file(), server.id().unwrap_or_default().to_string());

    let (status, progress) = (backend.servers.add(folder.world()), Progress::default());
    *lock(&status.suspicion) = Some(text!("bds-starting"));
    let [(outbox, unsent), (reports, inbox)] = [(); 2].map(|()| mpsc::channel(MAX_WAITING));
    let ((printer, all_printed), typed) = (Printer::start(), start_writing(input));
    let relay = OutputRelay {
        lines: LineReader::new(&keys),
        reports,
        printer: printer.clone(),
        status: status.clone(),
        progress: progress.clone(),
    };
    std::thread::spawn(move || relay.run(output));
    let (agent, operators_input) = (backend.agent.clone(), typed.clone());
    std::thread::spawn(move || operator::pass_on(&agent, &operators_input, &printer));

    let session = Session { backend, status, address: Ipv4Addr::LOCALHOST.into(), outbox, inbox };
    let (end, ended) = oneshot::channel();
    let talking =
        tokio::spawn(talk(session, unsent, keys.down, typed.clone(), progress.clone(), ended));
    let end_talk = async |reason| {
        let _ = end.send(reason);
        let _ = timeout(LAST_LINES_TIME, talking).await;
    };
    let exit = match stop.run_until_cancelled(server.wait()).await {
        Some(exit) => {
            let exit = exit.map_err(not_run)?;
            end_talk(judge(exit).err().unwrap_or(failure!(Unavailable, "bds-stopped"))).await;
            exit
        }
        None => {
            end_talk(failure!(Unavailable, "bds-stopped")).await;
            stop_and_wait(&mut server, &typed, &progress).await?
        }
    };
    let _ = stopper.kill().await;
    let _ = timeout(LAST_LINES_TIME, all_printed).await;
    judge(exit)?;
    // A server whose port is taken says so, and ends as if all were well.
    let was_meant =
        stop.is_cancelled() || progress.started.is_cancelled() || progress.stopping.is_cancelled();
    was_meant.then_some(()).ok_or_else(|| failure!(Unavailable, "bds-never-started"))
}

fn judge(exit: ExitStatus) -> Result<()> {
    exit.success().then_some(()).ok_or_else(|| failure!(Unavailable, "bds-crashed", status = exit))
}

async fn stop_and_wait(
    server: &mut Child,
    typed: &mpsc::Sender<Vec<u8>>,
    progress: &Progress,
) -> Result<ExitStatus> {
    let process = server.id().unwrap_or_default();
    tracing::warn!("{}", text!("bds-saving", process = process));
    let (typed, stopping) = (typed.clone(), progress.stopping.clone());
    tokio::spawn(stopping.run_until_cancelled_owned(async move {
        while typed.send(b"stop\n".into()).await.is_ok() {
            sleep(stopper::STOP_AGAIN).await;
        }
    }));
    let patience = async {
        if timeout(START_TIME, progress.started.cancelled()).await.is_ok() {
            sleep(SAVE_TIME).await;
        }
    };
    let exit = tokio::select! {
        exit = server.wait() => exit.ok(),
        () = patience => None,
    };
    exit.ok_or_else(|| failure!(Unavailable, "bds-left-running", process = process))
}

/// Whole lines for the server's input. A server that reads nothing blocks only this thread.
fn start_writing(mut input: PipeWriter) -> mpsc::Sender<Vec<u8>> {
    let (typed, mut unwritten) = mpsc::channel::<Vec<u8>>(1);
    std::thread::spawn(move || {
        while unwritten.blocking_recv().is_some_and(|it| input.write_all(&it).is_ok()) {}
    });
    typed
}

/// Serves the world once the server has started, and ends when its last messages are on their way.
async fn talk(
    session: Session,
    mut unsent: mpsc::Receiver<Value>,
    key: String,
    typed: mpsc::Sender<Vec<u8>>,
    progress: Progress,
    mut ended: oneshot::Receiver<Failure>,
) {
    tokio::select! {
        () = progress.started.cancelled() => {}
        _ = &mut ended => return,
    }
    let served = CancellationToken::new();
    let serving = async {
        session.serve(async { ended.await.unwrap_or(failure!(Unavailable, "bds-stopped")) }).await;
        served.cancel();
    };
    let sending = async {
        for batch in 0.. {
            let mut messages = Vec::new();
            tokio::select! {
                biased;
                1.. = unsent.recv_many(&mut messages, MAX_WAITING) => {}
                () = served.cancelled() => return,
            }
            let _ = typed.send(parts::commands(&key, batch, messages)).await;
        }
    };
    tokio::join!(serving, sending);
}

/// Sorts the server's output into what is for the operator and what is for us.
struct OutputRelay {
    lines: LineReader,
    reports: mpsc::Sender<Value>,
    printer: Printer,
    status: Arc<LinkStatus>,
    progress: Progress,
}

impl OutputRelay {
    fn run(mut self, output: PipeReader) {
        let (mut output, mut line) = (BufReader::new(output), Vec::new());
        while output.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|it| it > 0) {
            self.handle(&line);
            line.clear();
        }
        self.printer.close();
    }

    fn handle(&mut self, line: &[u8]) {
        match self.lines.read(&String::from_utf8_lossy(line)) {
            Line::Ours(messages) => {
                return messages.into_iter().for_each(|it| _ = self.reports.try_send(it));
            }
            Line::Started => {
                lock(&self.status.suspicion).take_if(|it| *it == text!("bds-starting"));
                self.progress.started.cancel();
            }
            Line::Stopping => self.progress.stopping.cancel(),
            Line::Clue(clue) => *lock(&self.status.suspicion) = Some(clue),
            Line::Other => {}
        }
        self.printer.print(line);
    }
}
