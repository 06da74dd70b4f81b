//! Looking through folders.

use std::{io, path::Path};

use cap_std::fs::{Dir, Metadata};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::file_plan;
use crate::{
    model::{AuditLabel, Intent, Result, Risk, failure, text},
    tools::{Context, Offer, Plan, Tool, register},
};

register!(List, ListWithSizes, Tree, Search, Info, Roots);

const MAX_ENTRIES: usize = 100_000;
const MAX_DEPTH: usize = 32;

/// List a folder.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    path: String,
}

/// List a folder with sizes in bytes.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListWithSizes {
    path: String,
    /// name or size
    sort_by: Option<String>,
}

/// A folder and all under it, as JSON.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tree {
    path: String,
    exclude_patterns: Option<Vec<String>>,
}

/// Find paths under a folder by a glob, such as **/*.js. It does not search contents.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Search {
    path: String,
    pattern: String,
    exclude_patterns: Option<Vec<String>>,
}

/// A file's size, times, kind and permissions.
#[derive(Deserialize, JsonSchema)]
pub struct Info {
    path: String,
}

/// The workspace's folder.
#[derive(Deserialize, JsonSchema)]
pub struct Roots {}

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
    let (mut set, wrong) = (GlobSetBuilder::new(), |error: globset::Error| {
        failure!(Invalid, "verbatim", words = error)
    });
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
                return Err(io::Error::other(
                    text!("workspace-too-many", most = MAX_ENTRIES).to_string(),
                ));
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

impl Tool for List {
    const NAME: &'static str = "list_directory";
    const OFFER: Offer = Offer::InWorkspace;
    const LABEL: AuditLabel = AuditLabel(Intent::LookUp, Risk::Medium);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            Ok(or_none(workspace.at(&self.path, entries)?.iter().map(line).collect()))
        })
    }
}

impl Tool for ListWithSizes {
    const NAME: &'static str = "list_directory_with_sizes";
    const OFFER: Offer = Offer::InWorkspace;
    const LABEL: AuditLabel = AuditLabel(Intent::LookUp, Risk::Medium);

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

impl Tool for Tree {
    const NAME: &'static str = "directory_tree";
    const OFFER: Offer = Offer::InWorkspace;
    const LABEL: AuditLabel = AuditLabel(Intent::LookUp, Risk::Medium);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            let mut walk = Walk::new(self.exclude_patterns)?;
            Ok(workspace
                .at(&self.path, |dir, path| walk.tree(&dir.open_dir(path)?, ""))?
                .to_string())
        })
    }
}

impl Tool for Search {
    const NAME: &'static str = "search_files";
    const OFFER: Offer = Offer::InWorkspace;
    const LABEL: AuditLabel = AuditLabel(Intent::LookUp, Risk::Medium);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.pattern), context, move |workspace| {
            let (mut walk, wanted) = (Walk::new(self.exclude_patterns)?, globs(&[self.pattern])?);
            workspace.at(&self.path, |dir, path| walk.tree(&dir.open_dir(path)?, ""))?;
            let start = workspace.inner(&self.path);
            Ok(or_none(
                walk.seen
                    .iter()
                    .filter(|it| wanted.is_match(it))
                    .map(|it| start.join(it).display().to_string())
                    .collect(),
            ))
        })
    }
}

impl Tool for Info {
    const NAME: &'static str = "get_file_info";
    const OFFER: Offer = Offer::InWorkspace;
    const LABEL: AuditLabel = AuditLabel(Intent::LookUp, Risk::Medium);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            let about = workspace.at(&self.path, |dir, path| dir.metadata(path))?;
            let [created, modified, accessed] =
                [about.created(), about.modified(), about.accessed()].map(|it| {
                    let age = it.ok()?.into_std().duration_since(std::time::UNIX_EPOCH).ok()?;
                    chrono::DateTime::from_timestamp(
                        age.as_secs().try_into().ok()?,
                        age.subsec_nanos(),
                    )
                });
            #[cfg(unix)]
            let permissions = format!("{:o}", cap_std::fs::MetadataExt::mode(&about) & 0o777);
            #[cfg(not(unix))]
            let permissions = if about.permissions().readonly() { "444" } else { "666" };
            Ok(json!({"size": about.len(), "created": created, "modified": modified, "accessed": accessed, "isDirectory": about.is_dir(), "isFile": about.is_file(), "permissions": permissions}).to_string())
        })
    }
}

impl Tool for Roots {
    const NAME: &'static str = "list_allowed_directories";
    const OFFER: Offer = Offer::InWorkspace;
    const LABEL: AuditLabel = AuditLabel(Intent::System, Risk::Low);

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(Self::NAME.into(), context, |workspace| Ok(workspace.root.display().to_string()))
    }
}

fn or_none(lines: Vec<String>) -> String {
    if lines.is_empty() { text!("none").to_string() } else { lines.join("\n") }
}
