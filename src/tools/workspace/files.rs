//! Reading and changing files, with the names and arguments of the MCP filesystem server.

use std::{io, path::Path, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use cap_std::fs::Dir;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Workspace, file_plan};
use crate::{
    model::{Result, clip, failure, text},
    tools::{Context, Plan, Tool, register},
};

/// Limit: the bytes of a text file in the workspace.
const MAX_TEXT_BYTES: u64 = 8 << 20;
/// Limit: the bytes of a media file in the workspace, some 40,000 tokens as base64.
const MAX_MEDIA_BYTES: u64 = 96 << 10;
/// Limit: the files in one `read_multiple_files`.
const MAX_FILES: usize = 50;
/// The lines of a file for which `edit_file` shows a diff.
const MAX_DIFF_LINES: usize = 200_000;
/// The time to find the shortest diff for `edit_file`. After it, the diff is coarser.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// Read a text file, or only its first or last lines.
#[derive(Deserialize, JsonSchema)]
struct ReadText {
    path: String,
    head: Option<usize>,
    tail: Option<usize>,
}

/// The older name of read_text_file.
#[derive(Deserialize, JsonSchema)]
struct ReadFile(ReadText);

/// Read a small image or sound as base64.
#[derive(Deserialize, JsonSchema)]
struct ReadMedia {
    path: String,
}

/// Read several text files.
#[derive(Deserialize, JsonSchema)]
struct ReadMany {
    paths: Vec<String>,
}

/// Create or overwrite a file.
#[derive(Deserialize, JsonSchema)]
struct Write {
    path: String,
    content: String,
}

/// Replace exact text in a file, and get the diff.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Edit {
    path: String,
    edits: Vec<Replacement>,
    dry_run: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Replacement {
    old_text: String,
    new_text: String,
}

/// Create a folder with its parents.
#[derive(Deserialize, JsonSchema)]
struct CreateDirectory {
    path: String,
}

/// Move or rename a file or folder. It never overwrites.
#[derive(Deserialize, JsonSchema)]
struct Move {
    source: String,
    destination: String,
}

fn bytes(workspace: &Workspace, path: &str, most: u64) -> Result<Vec<u8>> {
    // A pipe or a device would never end.
    match workspace.at(path, |dir, path| dir.metadata(path))? {
        about if !about.is_file() => Err(failure!(Reported, "workspace-not-a-file", path = path)),
        about if about.len() > most => {
            Err(failure!(Reported, "workspace-too-large", path = path, most = most))
        }
        _ => workspace.at(path, |dir, path| dir.read(path)),
    }
}

fn text_of(workspace: &Workspace, path: &str) -> Result<String> {
    match encoding_rs::UTF_8.decode(&bytes(workspace, path, MAX_TEXT_BYTES)?) {
        (words, _, false) => Ok(words.into_owned()),
        _ => Err(failure!(Invalid, "file-not-utf8", path = path)),
    }
}

fn write(dir: &Dir, path: &Path, content: &str) -> io::Result<()> {
    if dir.metadata(path).is_ok_and(|it| !it.is_file()) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // If the folder cannot be made, the write says why.
    let _ = path.parent().map(|folder| dir.create_dir_all(folder));
    dir.write(path, content)
}

register!(ReadText, "read_text_file", InWorkspace, LookUp, Medium);
impl Tool for ReadText {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            let words = text_of(workspace, &self.path)?;
            let lines = |skipped: usize, count: usize| {
                let lines = words.lines().skip(skipped).take(count);
                // More would be clipped.
                lines.take(super::RESULT_CHARACTERS + 2).collect::<Vec<_>>().join("\n")
            };
            match (self.head, self.tail) {
                (Some(_), Some(_)) => Err(failure!(Reported, "workspace-head-and-tail")),
                (Some(count), _) => Ok(lines(0, count)),
                (_, Some(count)) => Ok(lines(words.lines().count().saturating_sub(count), count)),
                _ => Ok(words),
            }
        })
    }
}

register!(ReadFile, "read_file", InWorkspace, LookUp, Medium);
impl Tool for ReadFile {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        self.0.plan(context).await
    }
}

register!(ReadMedia, "read_media_file", InWorkspace, LookUp, Medium);
impl Tool for ReadMedia {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let plan = file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            let data = BASE64_STANDARD.encode(bytes(workspace, &self.path, MAX_MEDIA_BYTES)?);
            Ok(json!({"mimeType": mime_guess::from_path(&self.path).first_or_octet_stream().as_ref(), "data": data}).to_string())
        })?;
        Ok(Plan { result_characters: 2 * MAX_MEDIA_BYTES as usize, ..plan })
    }
}

register!(ReadMany, "read_multiple_files", InWorkspace, LookUp, Medium);
impl Tool for ReadMany {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        if !(1..=MAX_FILES).contains(&self.paths.len()) {
            return Err(failure!(Reported, "workspace-file-count", most = MAX_FILES));
        }
        file_plan(format!("{} {}", Self::NAME, self.paths.join(" ")), context, move |workspace| {
            let share = super::RESULT_CHARACTERS / (self.paths.len() + 1);
            let one = |path: &String| {
                let words = text_of(workspace, path).unwrap_or_else(|reason| reason.to_string());
                format!("{path}:\n{}", clip(&words, share))
            };
            Ok(self.paths.iter().map(one).collect::<Vec<_>>().join("\n---\n"))
        })
    }
}

register!(Write, "write_file", InWorkspace, Change, High);
impl Tool for Write {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            workspace.at(&self.path, |dir, path| write(dir, path, &self.content))?;
            Ok(text!("file-written", path = self.path).to_string())
        })
    }
}

register!(Edit, "edit_file", InWorkspace, Change, High);
impl Tool for Edit {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            // Not decoded, so that a byte order mark is written back.
            let before = String::from_utf8(bytes(workspace, &self.path, MAX_TEXT_BYTES)?)
                .map_err(|_| failure!(Invalid, "file-not-utf8", path = self.path))?;
            let line_end = if before.contains("\r\n") { "\r\n" } else { "\n" };
            let after =
                self.edits.iter().try_fold(before.clone(), |text, it| it.apply(text, line_end))?;
            if self.dry_run != Some(true) {
                workspace.at(&self.path, |dir, path| write(dir, path, &after))?;
            }
            let lines = |words: &str| words.matches('\n').count().max(words.matches('\r').count());
            if lines(&before).max(lines(&after)) > MAX_DIFF_LINES {
                return Ok(text!("workspace-no-diff", most = MAX_DIFF_LINES).to_string());
            }
            let diff =
                similar::TextDiff::configure().timeout(DIFF_TIME).diff_lines(&before, &after);
            Ok(diff.unified_diff().header(&self.path, &self.path).to_string())
        })
    }
}

register!(CreateDirectory, "create_directory", InWorkspace, Change, High);
impl Tool for CreateDirectory {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        file_plan(format!("{} {}", Self::NAME, self.path), context, move |workspace| {
            workspace.at(&self.path, |dir, path| dir.create_dir_all(path))?;
            Ok(text!("command-done").to_string())
        })
    }
}

register!(Move, "move_file", InWorkspace, Change, High);
impl Tool for Move {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let Self { source, destination } = self;
        file_plan(format!("{} {source} {destination}", Self::NAME), context, move |workspace| {
            workspace.at(&destination, |dir, path| match dir.symlink_metadata(path) {
                Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
                Err(_) => Ok(()),
            })?;
            workspace
                .at(&source, |dir, path| dir.rename(path, dir, workspace.inner(&destination)))?;
            Ok(text!("command-done").to_string())
        })
    }
}

impl Replacement {
    fn apply(&self, text: String, line_end: &str) -> Result<String> {
        let written = [&self.old_text, &self.new_text];
        let adapted = written.map(|it| it.replace("\r\n", "\n").replace('\n', line_end));
        let [old, new] = if text.contains(&adapted[0]) { adapted.each_ref() } else { written };
        let count = text.matches(old).count();
        if count != 1 || old.is_empty() {
            let words = clip(&self.old_text, 200);
            return Err(failure!(Reported, "workspace-no-match", count = count, words = words));
        }
        Ok(text.replacen(old, new, 1))
    }
}
