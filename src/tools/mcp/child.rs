//! A server that we start. It gets none of our secrets, and ends when we do, however we end.

use std::{io, path::Path, process::Stdio, time::Duration};

use rmcp::transport::{TokioChildProcess, which_command};
use tokio::{io::AsyncReadExt, process::ChildStderr, sync::watch};

use crate::{
    config::{McpServer, Redactor},
    model::Failure,
};

/// What programs need to find themselves, their caches and the user's language.
const INHERITED: &[&str] = &[
    "APPDATA",
    "COMSPEC",
    "HOME",
    "HOMEDRIVE",
    "HOMEPATH",
    "LANG",
    "LC_ALL",
    "LD_PRELOAD",
    "LOCALAPPDATA",
    "LOGNAME",
    "PATH",
    "PATHEXT",
    "PREFIX",
    "PROCESSOR_ARCHITECTURE",
    "PROGRAMFILES",
    "SHELL",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "TEMP",
    "TERM",
    "TMP",
    "TMPDIR",
    "TZ",
    "USER",
    "USERNAME",
    "USERPROFILE",
];

/// The last bytes that are kept of an MCP server's error output.
const KEPT_BYTES: usize = 2048;

/// The process of an MCP server.
pub struct Child {
    /// The end of what it has written to stderr.
    stderr_tail: watch::Receiver<String>,
    #[cfg(unix)]
    _tree: crate::process::ProcessTree,
}

impl Child {
    pub fn spawn(
        program: &str,
        settings: &McpServer,
        dir: &Path,
    ) -> io::Result<(Self, TokioChildProcess)> {
        let is_path = Path::new(program).components().count() > 1;
        let path = if is_path { std::path::absolute(dir.join(program))? } else { program.into() };
        let mut command = which_command(path)?;
        let inherited = INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.args(&settings.args).current_dir(dir).env_clear().envs(inherited);
        command.envs(settings.env.iter().map(|(name, value)| (name, value.expose())));
        #[cfg(unix)]
        let tree = crate::process::ProcessTree::of(&mut command)?;
        // The SDK puts the child in a job object. Only with this wrapper does Windows end that job with us.
        #[cfg(windows)]
        let command = {
            let mut wrapped = process_wrap::tokio::CommandWrap::from(command);
            wrapped.wrap(process_wrap::tokio::KillOnDrop);
            wrapped
        };
        let (transport, stderr) = TokioChildProcess::builder(command)
            .stderr(Stdio::piped())
            .max_line_length(super::MAX_MESSAGE_BYTES)
            .process_tree_cleanup(cfg!(windows))
            .spawn()?;
        let (sender, stderr_tail) = watch::channel(String::new());
        if let Some(stderr) = stderr {
            tokio::spawn(listen(stderr, sender));
        }
        let child = Self {
            stderr_tail,
            #[cfg(unix)]
            _tree: tree,
        };
        Ok((child, transport))
    }

    /// A child that has died has mostly said why.
    pub async fn explain(&self, reason: Failure, redactor: &Redactor) -> Failure {
        let mut stderr_tail = self.stderr_tail.clone();
        let _ =
            tokio::time::timeout(Duration::from_millis(200), stderr_tail.wait_for(|_| false)).await;
        let said = stderr_tail.borrow().trim().to_owned();
        match said.lines().rfind(|line| line.contains("rror")).or(said.lines().last()) {
            Some(line) => reason.with_detail(&redactor.clip(line, 200)),
            None => reason,
        }
    }
}

async fn listen(mut stderr: ChildStderr, stderr_tail: watch::Sender<String>) {
    let (mut buffer, mut tail) = ([0; KEPT_BYTES], Vec::new());
    while let Ok(count @ 1..) = stderr.read(&mut buffer).await {
        tail.extend(&buffer[..count]);
        tail.drain(..tail.len().saturating_sub(KEPT_BYTES));
        stderr_tail.send_replace(String::from_utf8_lossy(&tail).into_owned());
    }
}
