//! Prints the server's output from a thread of its own, so that a slow terminal never holds up the game.

use std::{
    io::{self, Write},
    sync::{Arc, Condvar, Mutex, PoisonError},
};

use tokio::sync::oneshot;

use crate::model::{lock, text};

/// The bytes of a server's output that wait for the terminal. More lines are only counted.
const MAX_WAITING_BYTES: usize = 4 << 20;

#[derive(Default)]
struct Waiting {
    bytes: Vec<u8>,
    dropped: u64,
    is_closed: bool,
}

/// Our stdout. Printing to it never waits.
#[derive(Clone, Default)]
pub struct Printer(Arc<(Mutex<Waiting>, Condvar)>);

impl Printer {
    /// The printer, and the news that it has been closed and has written all.
    pub fn start() -> (Self, oneshot::Receiver<()>) {
        let (printer, (finished, has_finished)) = (Self::default(), oneshot::channel());
        let own = printer.clone();
        std::thread::spawn(move || {
            own.keep_writing();
            finished.send(())
        });
        (printer, has_finished)
    }

    pub fn print(&self, line: &[u8]) {
        self.change(|waiting| {
            match waiting.dropped == 0 && waiting.bytes.len() < MAX_WAITING_BYTES {
                true => waiting.bytes.extend(line),
                false => waiting.dropped += 1,
            }
        });
    }

    pub fn close(&self) {
        self.change(|waiting| waiting.is_closed = true);
    }

    fn change(&self, change: impl FnOnce(&mut Waiting)) {
        change(&mut lock(&self.0.0));
        self.0.1.notify_one();
    }

    fn keep_writing(&self) {
        loop {
            let is_idle = |it: &mut Waiting| it.bytes.is_empty() && !it.is_closed;
            let waiting = self.0.1.wait_while(lock(&self.0.0), is_idle);
            let Waiting { mut bytes, dropped, is_closed } =
                std::mem::take(&mut *waiting.unwrap_or_else(PoisonError::into_inner));
            if dropped > 0 {
                bytes.extend(format!("{}\n", text!("bds-lines-dropped", count = dropped)).bytes());
            }
            // With stdout closed, the server runs on unseen.
            let _ = io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush());
            if is_closed {
                return;
            }
        }
    }
}
