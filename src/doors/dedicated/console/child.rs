//! Starts the server as our child. Nothing here ever kills it.

use std::{
    io::{self, PipeReader, PipeWriter},
    path::Path,
    process::Stdio,
};

use tokio::process::{Child, Command};

use super::stopper;
use crate::{config::names_a_secret, process::own_program};

/// A running server, and its console.
pub struct ServerProcess {
    pub server: Child,
    /// Dropping it tells it that we have gone.
    pub stopper: Child,
    pub input: PipeWriter,
    /// Its stderr too.
    pub output: PipeReader,
}

pub fn start(program: &Path, lock_file: &Path) -> io::Result<ServerProcess> {
    let ((its_input, input), (output, its_output)) = (io::pipe()?, io::pipe()?);
    let mut stopper = apart(&own_program()?);
    stopper.arg(stopper::VERB).arg(lock_file).stdin(Stdio::piped());
    let stopper = stopper.stdout(input.try_clone()?).stderr(output.try_clone()?).spawn()?;

    let mut server = apart(program);
    server
        .current_dir(program.parent().unwrap_or(Path::new(".")))
        .env("LD_LIBRARY_PATH", library_path());
    let server =
        server.stdin(its_input).stderr(its_output.try_clone()?).stdout(its_output).spawn()?;
    Ok(ServerProcess { server, stopper, input, output })
}

/// The server's own libraries lie beside it.
fn library_path() -> std::ffi::OsString {
    let mut path = std::ffi::OsString::from(".");
    path.extend(std::env::var_os("LD_LIBRARY_PATH").into_iter().flat_map(|it| [":".into(), it]));
    path
}

/// A process that has none of our secrets, and that neither Ctrl-C nor a closed terminal reaches.
fn apart(program: &Path) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os().filter(|(name, _)| names_a_secret(&name.to_string_lossy()))
    {
        command.env_remove(name);
    }
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        command.creation_flags(CREATE_NO_WINDOW);
    }
    command
}
