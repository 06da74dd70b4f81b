//! Saved conversations: our own, and the Python server's files.

use super::{Answered, Caller, command, conversation::title};
use crate::{
    game::{connection::Connection, voice::Response},
    model::{Text, text},
    store::{
        Save, local_time,
        python::{self, SaveFile},
    },
};

command! {
    SAVE, Conversations, Anywhere, "help-save", ["AGENT 保存", "AGENT save"],
    |connection, caller, _| save(connection, caller).await
}

const PAGE: usize = 10;
const BAD_FILES_NAMED: usize = 3;

enum Found {
    Stored(Save),
    File(SaveFile),
}

pub async fn save(connection: &Connection, caller: &Caller) -> Answered {
    let save = save_active(connection, caller).await?.ok_or_else(|| text!("save-empty"))?;
    connection.games.agent.store.flush().await?;
    Ok(Response::Success(text!("save-done", id = save.id())))
}

async fn save_active(connection: &Connection, caller: &Caller) -> Result<Option<Save>, Text> {
    let active = caller.session.active();
    let history = caller.session.history(&active.name).await?;
    let provider = connection.games.agent.providers.chosen(caller.profile.provider.as_deref());
    let model = format!("{}/{}", provider.endpoint.name, provider.model());
    (!history.is_empty()).then(|| caller.session.save(&active, &history, model)).transpose()
}

pub async fn list(connection: &Connection, caller: &Caller, page: &str) -> Response {
    let (files, bad) = files(connection, caller).await;
    let stored = caller.session.saves().into_iter().map(|it| (it.id(), it));
    let mut all: Vec<_> =
        stored.chain(files.into_iter().map(|it| (it.id().to_owned(), it.about))).collect();
    all.sort_by_key(|(_, save)| std::cmp::Reverse(save.at));
    let line = |(place, (id, it)): (usize, (String, Save))| {
        let time = local_time(it.at).format("%Y-%m-%d %H:%M");
        text!(
            "save-line",
            place = place,
            id = id,
            conversation = it.conversation,
            model = it.model,
            count = it.message_count,
            time = time,
        )
        .with("title", title(&it.title))
    };
    let heading = if all.is_empty() { text!("save-none") } else { text!("save-heading") };
    let mut response = Response::page(heading, (1..).zip(all).map(line).collect(), PAGE, page);
    if let Response::Info(lines) = &mut response {
        lines.extend(
            bad.iter().take(BAD_FILES_NAMED).map(|name| text!("save-bad-file", name = name)),
        );
    }
    response
}

pub async fn restore(connection: &Connection, caller: &Caller, id: &str) -> Answered {
    let (about, history) = match find(connection, caller, id).await? {
        Found::Stored(save) => (save.clone(), caller.session.saved_history(&save).await?),
        Found::File(file) => (file.about, file.history),
    };
    let replaced = save_active(connection, caller).await?;
    let name = caller.session.active().name;
    caller.session.replace(&name, &about.title, history).await?;
    let restored = text!("save-restored", count = about.message_count, name = name);
    Ok(Response::Success(match replaced.filter(|it| it.number != about.number) {
        Some(replaced) => text!("save-replaced", id = replaced.id()).with("restored", restored),
        None => restored,
    }))
}

pub async fn delete(connection: &Connection, caller: &Caller, id: &str) -> Answered {
    match find(connection, caller, id).await? {
        Found::Stored(save) => caller.session.delete_save(&save),
        Found::File(file) => tokio::fs::remove_file(&file.path)
            .await
            .map_err(|error| text!("file-unwritable", path = id, reason = error))?,
    }
    Ok(Response::Success(text!("save-deleted", id = id)))
}

async fn find(connection: &Connection, caller: &Caller, id: &str) -> Result<Found, Text> {
    let id = id.trim_matches(['[', ']']);
    if let Some(save) =
        caller.session.saves().into_iter().find(|it| it.id().eq_ignore_ascii_case(id))
    {
        return Ok(Found::Stored(save));
    }
    let (files, bad) = files(connection, caller).await;
    files.into_iter().find(|it| it.is_called(id)).map(Found::File).ok_or_else(|| {
        match bad.iter().find(|name| name.strip_suffix(".json") == Some(id)) {
            Some(name) => text!("save-bad-file", name = name),
            None => text!("save-unknown", id = id),
        }
    })
}

/// The caller's files, and the names of those that cannot be read.
async fn files(connection: &Connection, caller: &Caller) -> (Vec<SaveFile>, Vec<String>) {
    let (config, seat) = (&connection.games.agent.config, caller.asker.seat.clone());
    // The Python server had one password, so a world with a key of its own never wrote there.
    if seat.world.name().is_some() {
        return Default::default();
    }
    let folder = config.path(&config.settings.storage.conversations_dir);
    let read = move || python::read_folder(&folder, |owner| owner == seat.player.as_str());
    let (files, bad) = tokio::task::spawn_blocking(read).await.unwrap_or_default();
    let name = |(path, reason): (std::path::PathBuf, Text)| {
        tracing::warn!("{reason}");
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    };
    (files, bad.into_iter().map(name).collect())
}
