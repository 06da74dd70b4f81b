//! Child processes that end with all that they have started.

use std::{io, path::PathBuf};

use tokio::process::{Child, Command};

pub fn own_program() -> io::Result<PathBuf> {
    // This one still works after an update has replaced the file.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// A child process with its descendants, all of which end when it is dropped.
pub struct ProcessTree {
    /// A shell in their process group, which kills the group when our end of its stdin closes.
    /// The system closes that even if we are killed.
    #[cfg(unix)]
    _watchdog: Child,
    #[cfg(windows)]
    child: Option<u32>,
}

#[cfg(unix)]
impl ProcessTree {
    /// The tree of the child that this command will start.
    pub fn of(command: &mut Command) -> io::Result<Self> {
        use std::process::Stdio;
        let mut shell = rmcp::transport::which_command("sh")?;
        shell.args(["-c", "read _; kill -9 0"]).env_clear().process_group(0);
        let watchdog =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(watchdog.id().and_then(|id| id.try_into().ok()).unwrap_or(0));
        Ok(Self { _watchdog: watchdog })
    }

    pub fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        let tree = Self::of(&mut command)?;
        Ok((command.spawn()?, tree))
    }
}

#[cfg(windows)]
impl ProcessTree {
    pub fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        let child = command.spawn()?;
        let tree = Self { child: child.id() };
        Ok((child, tree))
    }
}

#[cfg(windows)]
impl Drop for ProcessTree {
    fn drop(&mut self) {
        if let Some(id) = self.child {
            let _ = std::process::Command::new("taskkill")
                .args(["/T", "/F", "/PID", &id.to_string()])
                .output();
        }
    }
}
