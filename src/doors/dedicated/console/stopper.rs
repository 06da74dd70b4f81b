//! A second process that only waits for ours to die, and then has the server save and stop.
//!
//! It holds both ends of the server's console. Otherwise our death would close them, and the
//! server's next line of output would kill it in the middle of whatever it was writing.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Write},
    time::Duration,
};

/// The first argument of that process. The second is the file that it keeps locked.
pub const VERB: &str = "server-stopper";
/// It begins on a new line, since half of one may have gone before.
const STOP: &[u8] = b"\nstop\n";
/// A command that comes right after the start can be garbled.
pub const STOP_AGAIN: Duration = Duration::from_secs(5);

/// Its stdin closes when we die, its stdout is the server's input, and its stderr is the server's output.
pub fn run(lock_file: OsString) -> io::Result<()> {
    let lock = File::create(lock_file)?;
    let _ = fs4::FileExt::lock(&lock);
    let mut output = stderr_to_read()?;
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    std::thread::spawn(|| {
        while io::stdout().write_all(STOP).is_ok() {
            std::thread::sleep(STOP_AGAIN);
        }
    });
    io::copy(&mut output, &mut io::sink()).map(drop)
}

#[cfg(unix)]
fn stderr_to_read() -> io::Result<File> {
    std::os::fd::AsFd::as_fd(&io::stderr()).try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn stderr_to_read() -> io::Result<File> {
    std::os::windows::io::AsHandle::as_handle(&io::stderr()).try_clone_to_owned().map(File::from)
}
