//! Finds the script files in a folder, and keeps the last good version of each.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use super::Script;
use crate::{
    model::{Failure, failure},
    tools::Registry,
};

/// Limit: the files of script tools.
const MAX_FILES: usize = 64;
/// The levels of folders that are searched for script tools.
const MAX_DEPTH: usize = 6;

/// A file's time and size, by which a save is noticed.
type Stamp = (Option<SystemTime>, u64);

/// The scripts of one folder, as of its last scan.
pub struct Library {
    dir: PathBuf,
    files: BTreeMap<PathBuf, (Stamp, Option<Arc<Script>>)>,
}

impl Library {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, files: BTreeMap::new() }
    }

    /// `None` if nothing has changed, and otherwise the new problems.
    pub async fn scan(&mut self) -> Option<Vec<Failure>> {
        let (dir, mut found) = (self.dir.clone(), BTreeMap::new());
        let finding = move || (find(&dir, 0, &mut found), found).1;
        let found = tokio::task::spawn_blocking(finding).await.ok()?;
        if found.iter().eq(self.files.iter().map(|(path, (stamp, _))| (path, stamp))) {
            return None;
        }
        let (mut before, mut problems) = (std::mem::take(&mut self.files), Vec::new());
        for (path, stamp) in found {
            let (old_stamp, mut script) = before.remove(&path).unzip();
            if old_stamp != Some(stamp) {
                let name = path.strip_prefix(&self.dir).unwrap_or(&path).to_string_lossy();
                match Script::load(&path, &name).await {
                    Ok(fresh) => script = Some(Some(Arc::new(fresh))),
                    Err(problem) => problems.push(problem),
                }
            }
            self.files.insert(path, (stamp, script.flatten()));
        }
        if self.files.len() >= MAX_FILES {
            problems.push(failure!(Setup, "script-too-many", most = MAX_FILES));
        }
        problems.extend(self.sorted_out().1.iter().map(|it| {
            failure!(Conflict, "script-name-taken", file = it.file, name = it.spec.name)
        }));
        Some(problems)
    }

    pub fn scripts(&self) -> Vec<Arc<Script>> {
        self.sorted_out().0
    }

    /// The scripts whose names are free, and the others.
    fn sorted_out(&self) -> (Vec<Arc<Script>>, Vec<Arc<Script>>) {
        let mut taken: HashSet<String> = Registry::new().names().map(str::to_owned).collect();
        let loaded = self.files.values().filter_map(|(_, script)| script.clone());
        loaded.partition(|it| taken.insert(it.spec.name.clone()))
    }
}

/// A folder with an `index.js` is one tool.
fn find(folder: &Path, depth: usize, found: &mut BTreeMap<PathBuf, Stamp>) {
    let is_skipped = |path: &PathBuf| {
        path.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "node_modules")
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|it| it.path()).filter(|it| !is_skipped(it)).collect();
    paths.sort();
    if depth > 0 && paths.contains(&folder.join("index.js")) {
        paths = vec![folder.join("index.js")];
    }
    for path in paths {
        let Ok(about) = fs::metadata(&path) else { continue };
        let is_script = about.is_file() && path.extension().is_some_and(|it| it == "js");
        if about.is_dir() && depth < MAX_DEPTH {
            find(&path, depth + 1, found);
        } else if is_script && found.len() < MAX_FILES {
            found.insert(path, (about.modified().ok(), about.len()));
        }
    }
}
