//! Saved conversations: our own, and the Python server's files.

use super::{Caller, Response, WorldChat, command, conversation::title};
use crate::{
    model::{Failure, Result, failure, text},
    store::{
        Save, local_time,
        python::{self, SaveFile},
    },
};

command! {
    SAVE, Conversations, Nothing, "help-save", ["AGENT 保存", "AGENT save"],
    |chat, caller, _| save(chat, caller).await
}

/// The saves on one page of their list.
const PAGE: usize = 10;
/// The most unreadable Python saves that a list names. The rest are only logged.
const BAD_FILES_NAMED: usize = 3;

enum SaveSource {
    Stored(Save),
    File(SaveFile),
}

pub async fn save(chat: &WorldChat, caller: &Caller) -> Result<Response> {
    let save = save_active(chat, caller).await?.ok_or_else(|| failure!(Invalid, "save-empty"))?;
    chat.agent().store.flush().await?;
    Ok(Response::Success(text!("save-done", id = save.id())))
}

async fn save_active(chat: &WorldChat, caller: &Caller) -> Result<Option<Save>> {
    let active = caller.session.active();
    let history = caller.session.history(&active.name).await?;
    let provider = chat.provider_of(caller);
    let model = format!("{}/{}", provider.endpoint.name, provider.model());
    (!history.is_empty()).then(|| caller.session.save(&active, &history, model)).transpose()
}

pub async fn list(chat: &WorldChat, caller: &Caller, page: &str) -> Response {
    let (files, bad) = files(chat, caller).await;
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
        let named = bad.iter().take(BAD_FILES_NAMED);
        lines.extend(named.map(|name| text!("save-bad-file", name = name)));
    }
    response
}

pub async fn restore(chat: &WorldChat, caller: &Caller, id: &str) -> Result<Response> {
    let (about, history) = match find(chat, caller, id).await? {
        SaveSource::Stored(save) => (save.clone(), caller.session.saved_history(&save).await?),
        SaveSource::File(file) => (file.about, file.history),
    };
    let replaced = save_active(chat, caller).await?;
    let name = caller.session.active().name;
    caller.session.replace(&name, &about.title, history).await?;
    let restored = text!("save-restored", count = about.message_count, name = name);
    Ok(Response::Success(match replaced.filter(|it| it.number != about.number) {
        Some(replaced) => text!("save-replaced", id = replaced.id()).with("restored", restored),
        None => restored,
    }))
}

pub async fn delete(chat: &WorldChat, caller: &Caller, id: &str) -> Result<Response> {
    match find(chat, caller, id).await? {
        SaveSource::Stored(save) => caller.session.delete_save(&save),
        SaveSource::File(file) => tokio::fs::remove_file(&file.path)
            .await
            .map_err(|error| failure!(Storage, "file-unwritable", path = id, reason = error))?,
    }
    Ok(Response::Success(text!("save-deleted", id = id)))
}

async fn find(chat: &WorldChat, caller: &Caller, id: &str) -> Result<SaveSource> {
    let id = id.trim_matches(['[', ']']);
    let mut saves = caller.session.saves().into_iter();
    if let Some(save) = saves.find(|it| it.id().eq_ignore_ascii_case(id)) {
        return Ok(SaveSource::Stored(save));
    }
    let (files, bad) = files(chat, caller).await;
    files.into_iter().find(|it| it.is_called(id)).map(SaveSource::File).ok_or_else(|| {
        match bad.iter().find(|name| name.strip_suffix(".json") == Some(id)) {
            Some(name) => failure!(Invalid, "save-bad-file", name = name),
            None => failure!(NotFound, "save-unknown", id = id),
        }
    })
}

/// The caller's files, and the names of those that cannot be read.
async fn files(chat: &WorldChat, caller: &Caller) -> (Vec<SaveFile>, Vec<String>) {
    let (config, player_id) = (&chat.agent().config.now(), caller.asker.player_id.clone());
    // The Python server had one password, so a world with a key of its own never wrote there.
    if player_id.world.name().is_some() {
        return Default::default();
    }
    let folder = config.path(&config.settings.storage.conversations_dir);
    let read = move || python::read_folder(&folder, |owner| owner == player_id.player.as_str());
    let (files, bad) = tokio::task::spawn_blocking(read).await.unwrap_or_default();
    let name = |(path, reason): (std::path::PathBuf, Failure)| {
        tracing::warn!("{reason}");
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    };
    (files, bad.into_iter().map(name).collect())
}
