//! The files of `blueprints/`, and the upload of one more.

use std::{io, path::Path};

use axum::{Json, body::Body, extract::Query, http::StatusCode};
use futures_util::TryStreamExt;
use serde::Deserialize;
use serde_json::json;
use tempfile::NamedTempFile;
use tokio::io::AsyncReadExt;
use tokio_util::io::StreamReader;

use super::views::{DashboardState, JsonResult, LanguageQuery};
use crate::{
    build::{
        Design, compute,
        import::{self, Folder, MAX_FILE_BYTES},
    },
    config::unwritable,
    doors::http::auth::ApiError,
    model::{FailureKind, Result, Text, clip, failure, text},
};

/// The bytes of an uploaded file's name.
const MAX_NAME_BYTES: usize = 120;

pub async fn list(dashboard: DashboardState, page: Query<LanguageQuery>) -> JsonResult {
    let folder = Folder::of(&dashboard.apps.backend.agent.config.now());
    let names = compute(move || folder.names()).await?;
    let too_large = import::too_large().render(page.lang);
    Ok(Json(json!({"names": names, "mostBytes": MAX_FILE_BYTES, "tooLarge": too_large})))
}

/// The name of the file that is the body.
#[derive(Deserialize)]
pub struct Upload {
    name: String,
}

pub async fn upload(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    upload: Query<Upload>,
    body: Body,
) -> JsonResult {
    match keep(Folder::of(&dashboard.apps.backend.agent.config.now()), &upload.name, body).await {
        Ok(report) => Ok(Json(json!({"report": report.render(page.lang)}))),
        Err(reason) => {
            let status = match reason.kind {
                FailureKind::Conflict => StatusCode::CONFLICT,
                FailureKind::Storage | FailureKind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
                _ => StatusCode::BAD_REQUEST,
            };
            Err(ApiError::new(status, reason.render(page.lang)))
        }
    }
}

/// A name that is one plain file's on every system.
fn is_plain(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_device = ["con", "prn", "aux", "nul"].contains(&&*stem)
        || ["com", "lpt"]
            .iter()
            .any(|it| stem.strip_prefix(it).is_some_and(|it| it.parse::<u8>().is_ok()));
    name.len() <= MAX_NAME_BYTES
        && !(stem.is_empty() || is_device || name.starts_with(' '))
        && !name.contains(|c: char| c.is_control() || r#"/\:*?"<>|§"#.contains(c))
}

/// It is tried in a folder of its own, so that only a whole file that can be built gets its name.
async fn keep(folder: Folder, name: &str, body: Body) -> Result<Text> {
    if !is_plain(name) || !import::is_importable(name) {
        return Err(failure!(
            Invalid,
            "upload-bad-name",
            name = clip(name, 60),
            most = MAX_NAME_BYTES
        ));
    }
    let (path, listed) = (folder.path().join(name), folder.clone());
    let (exists, unwritable) =
        (failure!(Conflict, "upload-exists", name = name), unwritable(&path));
    tokio::fs::create_dir_all(folder.path()).await.map_err(unwritable)?;
    let trial = tempfile::tempdir_in(folder.path()).map_err(unwritable)?;
    // A browser hears no answer until it has sent all.
    let (file, bytes) = receive(trial.path(), name, body).await.map_err(unwritable)?;
    if bytes > MAX_FILE_BYTES as u64 {
        return Err(import::too_large());
    }
    if compute(move || listed.names())
        .await?
        .iter()
        .any(|it| it.to_lowercase() == name.to_lowercase())
    {
        return Err(exists);
    }
    let program = import::program_for(name, None);
    let design = Design::with_files(&program, &Folder::at(trial.path())).await?;
    file.persist_noclobber(&path).map_err(|it| match it.error.kind() {
        io::ErrorKind::AlreadyExists => exists,
        _ => unwritable(it.error),
    })?;
    let done = text!("upload-done", name = name, size = design.bounds.shown_size());
    Ok(design.left_out.into_iter().fold(done, Text::and))
}

/// It stops one byte past the limit.
async fn receive(folder: &Path, name: &str, body: Body) -> io::Result<(NamedTempFile, u64)> {
    let file = tempfile::Builder::new().prefix(name).rand_bytes(0).tempfile_in(folder)?;
    let reader = StreamReader::new(body.into_data_stream().map_err(io::Error::other));
    let mut writer = tokio::fs::File::from_std(file.reopen()?);
    let bytes = tokio::io::copy(&mut reader.take(MAX_FILE_BYTES as u64 + 1), &mut writer).await?;
    writer.sync_all().await?;
    Ok((file, bytes))
}
