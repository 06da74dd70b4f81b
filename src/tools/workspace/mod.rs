//! The tools of the `dev_agent` app. Files are reached only through a handle of the workspace's folder.

mod files;
mod listing;
mod shell;
mod web;

use std::{
    io,
    path::{Path, PathBuf},
};

use cap_std::{ambient_authority, fs::Dir};

use super::{Context, Plan};
use crate::{
    config::unreadable,
    model::{Result, failure},
    policy::Effect,
};

/// Limit: the characters of a workspace tool's result, other than a media file.
const RESULT_CHARACTERS: usize = 40_000;

struct Workspace {
    root: PathBuf,
    /// No `..` and no link leads out of it.
    dir: Dir,
}

impl Workspace {
    fn folder_of(context: &Context) -> Result<PathBuf> {
        context.workspace().ok_or_else(|| failure!(Forbidden, "denied-workspace"))
    }

    fn open(folder: &Path) -> Result<Self> {
        let open = || {
            let dir = Dir::open_ambient_dir(folder, ambient_authority())?;
            Ok(Self { dir, root: std::path::absolute(folder)? })
        };
        open().map_err(unreadable(folder))
    }

    /// Does something with a path as the model wrote it, which may begin with the workspace's own.
    fn at<T>(&self, written: &str, action: impl FnOnce(&Dir, &Path) -> io::Result<T>) -> Result<T> {
        action(&self.dir, self.inner(written))
            .map_err(|error| failure!(Reported, "workspace-failed", path = written, reason = error))
    }

    fn inner<'a>(&self, written: &'a str) -> &'a Path {
        let path = Path::new(written);
        let path = path.strip_prefix(&self.root).unwrap_or(path);
        if path.as_os_str().is_empty() { Path::new(".") } else { path }
    }
}

fn plan<'a>(summary: String, work: impl Future<Output = Result<String>> + Send + 'a) -> Plan<'a> {
    let plan = Plan::new(summary, vec![Effect::Workspace], work);
    Plan { result_characters: RESULT_CHARACTERS, ..plan }
}

/// File calls run one after another, since a later one often needs what an earlier one wrote.
fn file_plan(
    summary: String,
    context: &Context,
    work: impl FnOnce(&Workspace) -> Result<String> + Send + 'static,
) -> Result<Plan<'static>> {
    let folder = Workspace::folder_of(context)?;
    let work = async move {
        let task = tokio::task::spawn_blocking(move || work(&Workspace::open(&folder)?));
        task.await.map_err(|_| failure!(Internal, "turn-crashed"))?
    };
    Ok(plan(summary, work).alone())
}
