//! The other end: the server, as the process that runs JavaScript reaches it.

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
    rc::Rc,
    sync::mpsc,
    thread,
};

use serde::{Serialize, de::DeserializeOwned};

use super::Report;
use crate::model::{Result, failure};

/// The child process's handle to the server.
#[derive(Clone)]
pub struct Parent(Rc<mpsc::Receiver<String>>);

impl Parent {
    /// Does the one task of this process.
    pub fn serve<T: DeserializeOwned, R: Serialize>(
        work: impl FnOnce(T, Self) -> Result<R>,
    ) -> ExitCode {
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|it| sender.send(it));
            // The system closes the pipe even if the server is killed, and the engine may be stuck.
            std::process::exit(0);
        });
        let parent = Self(Rc::new(lines));
        let outcome = parent.exchange(&Report::<()>::Started).and_then(|task| work(task, parent));
        let sent = send(&Report::<()>::Finished).and_then(|()| send(&outcome));
        sent.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
    }

    pub fn ask<A: DeserializeOwned>(&self, question: impl Serialize) -> Result<A> {
        self.exchange(&Report::Asks(question))
    }

    fn exchange<A: DeserializeOwned>(&self, report: &impl Serialize) -> Result<A> {
        let line = send(report).ok().and_then(|()| self.0.recv().ok());
        line.and_then(|it| serde_json::from_str(&it).ok())
            .ok_or_else(|| failure!(Stopped, "stopped"))
    }
}

fn send(line: &impl Serialize) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut output, line)?;
    writeln!(output)?;
    output.flush()
}
