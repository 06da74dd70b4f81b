//! A server that we start. It gets none of our secrets, and ends when we do, however we end.

use std::{io, path::Path, process::Stdio, time::Duration};

use rmcp::transport::{TokioChildProcess, which_command};
use tokio::{io::AsyncReadExt, process::ChildStderr, sync::watch};

use crate::{
    config::{McpServer, Redactor},
    model::{Failure, Result, failure},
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

pub struct Child {
    /// The end of what it has written to stderr.
    last_words: watch::Receiver<String>,
    #[cfg(unix)]
    _family: crate::process::Family,
}

impl Child {
    pub fn spawn(
        program: &str,
        settings: &McpServer,
        dir: &Path,
    ) -> Result<(Self, TokioChildProcess)> {
        Self::try_spawn(program, settings, dir)
            .map_err(|error| failure!(Setup, "mcp-cannot-start", program = program, reason = error))
    }

    fn try_spawn(
        program: &str,
        settings: &McpServer,
        dir: &Path,
    ) -> io::Result<(Self, TokioChildProcess)> {
        let is_path = Path::new(program).components().count() > 1;
        let mut command = which_command(if is_path {
            std::path::absolute(dir.join(program))?
        } else {
            program.into()
        })?;
        let inherited = INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.args(&settings.args).current_dir(dir).env_clear().envs(inherited);
        command.envs(settings.env.iter().map(|(name, value)| (name, value.expose())));
        #[cfg(unix)]
        let family = crate::process::Family::of(&mut command)?;
        // On Windows the SDK puts the child in a job object, which ends it with us.
        let (transport, stderr) = TokioChildProcess::builder(command)
            .stderr(Stdio::piped())
            .max_line_length(super::MAX_MESSAGE_BYTES)
            .process_tree_cleanup(cfg!(windows))
            .spawn()?;
        let (sender, last_words) = watch::channel(String::new());
        if let Some(stderr) = stderr {
            tokio::spawn(listen(stderr, sender));
        }
        Ok((
            Self {
                last_words,
                #[cfg(unix)]
                _family: family,
            },
            transport,
        ))
    }

    /// A child that has died has mostly said why.
    pub async fn explain(&self, reason: Failure, redactor: &Redactor) -> Failure {
        let mut last_words = self.last_words.clone();
        let _ =
            tokio::time::timeout(Duration::from_millis(200), last_words.wait_for(|_| false)).await;
        let said = last_words.borrow().trim().to_owned();
        match said.lines().rfind(|line| line.contains("rror")).or(said.lines().last()) {
            Some(line) => reason.with_detail(&redactor.clip(line, 200)),
            None => reason,
        }
    }
}

async fn listen(mut stderr: ChildStderr, last_words: watch::Sender<String>) {
    const KEPT_BYTES: usize = 2048;
    let (mut buffer, mut tail) = ([0; KEPT_BYTES], Vec::new());
    while let Ok(count @ 1..) = stderr.read(&mut buffer).await {
        tail.extend(&buffer[..count]);
        tail.drain(..tail.len().saturating_sub(KEPT_BYTES));
        last_words.send_replace(String::from_utf8_lossy(&tail).into_owned());
    }
}
