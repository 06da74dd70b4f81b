//! Looking through folders.

use std::{io, path::Path};

use cap_std::fs::{Dir, Metadata};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::file_plan;
use crate::{
    model::{Result, failure, text},
    tools::{Context, Plan, Tool, register},
};

/// Limit: the entries in a workspace's tree or search.
const MAX_ENTRIES: usize = 100_000;
/// The levels of folders in a workspace's tree or search.
const MAX_DEPTH: usize = 32;

/// List a folder.
#[derive(Deserialize, JsonSchema)]
struct List {
    path: String,
}

/// List a folder with sizes in bytes.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListWithSizes {
    path: String,
    /// name or size
    sort_by: Option<String>,
}

/// A folder and all under it, as JSON.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Tree {
    path: String,
    exclude_patterns: Option<Vec<String>>,
}

/// Find paths under a folder by a glob, such as **/*.js. It does not search contents.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Search {
    path: String,
    pattern: String,
    exclude_patterns: Option<Vec<String>>,
}

/// A file's size, times, kind and permissions.
#[derive(Deserialize, JsonSchema)]
struct Info {
    path: String,
}

/// The workspace's folder.
#[derive(Deserialize, JsonSchema)]
struct Roots {}

/// By name. A link is listed, and not followed.
fn entries(dir: &Dir, path: &Path) -> io::Result<Vec<(String, Metadata)>> {
    let entry = |entry: io::Result<cap_std::fs::DirEntry>| {
        entry.and_then(|it| Ok((it.file_name().to_string_lossy().into_owned(), it.metadata()?)))
    };
    let mut entries: Vec<_> =
        dir.read_dir(path)?.take(MAX_ENTRIES).map(entry).collect::<io::Result<_>>()?;
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

fn line((name, about): &(String, Metadata)) -> String {
    format!("[{}] {name}", if about.is_dir() { "DIR" } else { "FILE" })
}

/// A pattern with no slash matches a name at any depth.
fn globs(patterns: &[String]) -> Result<GlobSet> {
    let wrong = |error: globset::Error| failure!(Reported, "verbatim", words = error);
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = if pattern.contains('/') { pattern.clone() } else { format!("**/{pattern}") };
        set.add(GlobBuilder::new(&pattern).literal_separator(true).build().map_err(wrong)?);
    }
    set.build().map_err(wrong)
}

struct Walk {
    excluded: GlobSet,
    /// Every path so far, from the folder at which the walk began.
    seen: Vec<String>,
}

impl Walk {
    fn new(excluded: Option<Vec<String>>) -> Result<Self> {
        Ok(Self { excluded: globs(&excluded.unwrap_or_default())?, seen: Vec::new() })
    }

    fn tree(&mut self, dir: &Dir, prefix: &str) -> io::Result<Value> {
        let mut nodes = Vec::new();
        for (name, about) in entries(dir, Path::new("."))? {
            let path = format!("{prefix}{name}");
            if self.seen.len() >= MAX_ENTRIES {
                let reason = text!("workspace-too-many", most = MAX_ENTRIES);
                return Err(io::Error::other(reason.to_string()));
            } else if self.excluded.is_match(&path) {
                continue;
            }
            self.seen.push(path.clone());
            nodes.push(match dir.open_dir(&name).ok().filter(|_| about.is_dir() && prefix.matches('/').count() < MAX_DEPTH) {
                Some(inner) => json!({"name": name, "type": "directory", "children": self.tree(&inner, &(path + "/"))?}),
                None => json!({"name": name, "type": if about.is_dir() { "directory" } else { "file" }}),
            });
        }
        Ok(nodes.into())
    }
}

register!(List, "list_directory", InWorkspace, LookUp, Medium);
impl Tool for List {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            Ok(or_none(workspace.at(&self.path, entries)?.iter().map(line).collect()))
        })
    }
}

register!(ListWithSizes, "list_directory_with_sizes", InWorkspace, LookUp, Medium);
impl Tool for ListWithSizes {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            let mut entries = workspace.at(&self.path, entries)?;
            let size = |about: &Metadata| if about.is_dir() { 0 } else { about.len() };
            if self.sort_by.as_deref() == Some("size") {
                entries.sort_by_key(|(_, about)| std::cmp::Reverse(size(about)));
            }
            Ok(or_none(entries.iter().map(|it| format!("{} {}", line(it), size(&it.1))).collect()))
        })
    }
}

register!(Tree, "directory_tree", InWorkspace, LookUp, Medium);
impl Tool for Tree {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            let mut walk = Walk::new(self.exclude_patterns)?;
            let tree = workspace.at(&self.path, |dir, path| walk.tree(&dir.open_dir(path)?, ""))?;
            Ok(tree.to_string())
        })
    }
}

register!(Search, "search_files", InWorkspace, LookUp, Medium);
impl Tool for Search {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.pattern), context, move |workspace| {
            let (mut walk, wanted) = (Walk::new(self.exclude_patterns)?, globs(&[self.pattern])?);
            workspace.at(&self.path, |dir, path| walk.tree(&dir.open_dir(path)?, ""))?;
            let start = workspace.inner(&self.path);
            let found = walk.seen.iter().filter(|it| wanted.is_match(it));
            Ok(or_none(found.map(|it| start.join(it).display().to_string()).collect()))
        })
    }
}

register!(Info, "get_file_info", InWorkspace, LookUp, Medium);
impl Tool for Info {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            let about = workspace.at(&self.path, |dir, path| dir.metadata(path))?;
            let [created, modified, accessed] =
                [about.created(), about.modified(), about.accessed()].map(|it| {
                    let age = it.ok()?.into_std().duration_since(std::time::UNIX_EPOCH).ok()?;
                    let seconds = age.as_secs().try_into().ok()?;
                    chrono::DateTime::from_timestamp(seconds, age.subsec_nanos())
                });
            #[cfg(unix)]
            let permissions = format!("{:o}", cap_std::fs::MetadataExt::mode(&about) & 0o777);
            #[cfg(not(unix))]
            let permissions = if about.permissions().readonly() { "444" } else { "666" };
            Ok(json!({"size": about.len(), "created": created, "modified": modified, "accessed": accessed, "isDirectory": about.is_dir(), "isFile": about.is_file(), "permissions": permissions}).to_string())
        })
    }
}

register!(Roots, "list_allowed_directories", InWorkspace, System, Low);
impl Tool for Roots {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(Self::NAME.into(), context, |workspace| Ok(workspace.root.display().to_string()))
    }
}

fn or_none(lines: Vec<String>) -> String {
    if lines.is_empty() { text!("none").to_string() } else { lines.join("\n") }
}
