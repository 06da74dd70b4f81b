//! `export`, `backup`, `migrate` and `forget`: the verbs that work on the store, also while a server runs.

use std::{
    fs,
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
};

use super::{ask, caution, help, say};
use crate::{
    config::{Config, PLAY_WORLD, create_private, unwritable},
    model::{Message, PlayerId, PlayerName, Pseudonym, Result, WorldId, failure, text},
    observe,
    store::{Database, PlayerArchive, Turn, local_time, python},
};

const BACKUPS: &str = "data/backups";

/// The flags of `export`.
#[derive(clap::Args)]
pub struct ExportFlags {
    #[arg(long, value_name = "NAME", help = help("cli-only-player"))]
    player: Option<String>,
    #[arg(long, value_name = "NAME", help = help("cli-only-world"))]
    world: Option<String>,
    #[arg(long, default_value = "json", help = help("cli-format"))]
    format: Format,
    #[arg(long, short, value_name = "FILE", help = help("cli-output"))]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Json,
    #[value(alias = "md")]
    Markdown,
}

impl ExportFlags {
    fn covers(&self, player_id: &PlayerId) -> bool {
        self.player.as_ref().is_none_or(|name| player_id.player.matches(name))
            && self.world.as_ref().is_none_or(|name| player_id.world.is_called(name))
    }
}

pub async fn export(config: &Config, flags: ExportFlags) -> Result<()> {
    let database = Database::open_existing(config).await?;
    let mut players = database.players().await?;
    players.retain(|player_id| flags.covers(player_id));
    let named = flags.player.as_ref().or(flags.world.as_ref());
    if let Some(name) = named.filter(|_| players.is_empty()) {
        return Err(failure!(NotFound, "nothing-stored", name = name));
    }
    let path = flags.output.as_deref().unwrap_or(Path::new("stdout"));
    let failed = unwritable(path);
    let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(match &flags.output {
        Some(path) => Box::new(create_private(path)?),
        None => Box::new(io::stdout()),
    });
    let [start, between, end] = match flags.format {
        Format::Json => ["{\"version\": 1, \"players\": [\n", ",\n", "\n]}\n"],
        Format::Markdown => ["", "\n", ""],
    };
    out.write_all(start.as_bytes()).map_err(failed)?;
    // One player at a time, so that a large store needs little memory.
    for (index, player_id) in players.into_iter().enumerate() {
        let archive = database.archive(player_id).await?;
        out.write_all(if index == 0 { b"" } else { between.as_bytes() }).map_err(failed)?;
        match flags.format {
            Format::Json => {
                serde_json::to_writer_pretty(&mut out, &archive).map_err(io::Error::from)
            }
            Format::Markdown => write_markdown(&mut out, &archive),
        }
        .map_err(failed)?;
    }
    database.close().await;
    out.write_all(end.as_bytes()).and_then(|()| out.flush()).map_err(failed)
}

fn write_markdown(out: &mut impl Write, archive: &PlayerArchive) -> io::Result<()> {
    let player = escaped(archive.player_id.player.as_str());
    writeln!(out, "# {player} ({})", escaped(archive.player_id.world.as_str()))?;
    if !archive.memories.is_empty() {
        writeln!(out, "\n## {}\n", text!("export-memories"))?;
    }
    for memory in &archive.memories {
        writeln!(out, "- {}", escaped(&memory.fact))?;
    }
    let conversations =
        archive.conversations.iter().map(|it| (it.about.name.clone(), &it.about.title, &it.turns));
    let saves = archive.saves.iter().map(|it| (it.about.id(), &it.about.title, &it.history.turns));
    for (name, title, turns) in conversations.chain(saves) {
        writeln!(out, "\n## {}: {}", escaped(&name), escaped(title))?;
        turns.iter().try_for_each(|turn| write_turn(out, &player, turn))?;
    }
    Ok(())
}

fn write_turn(out: &mut impl Write, player: &str, turn: &Turn) -> io::Result<()> {
    writeln!(out, "\n### {}", local_time(turn.at).format("%Y-%m-%d %H:%M"))?;
    for message in turn.messages.iter() {
        match message {
            Message::User { text } => writeln!(out, "\n**{player}:** {}", escaped(text))?,
            Message::Assistant(reply) => {
                if !reply.text.is_empty() {
                    writeln!(out, "\n**AI:** {}", escaped(&reply.text))?;
                }
                for call in &reply.calls {
                    writeln!(out, "\n> {}", escaped(&format!("{} {}", call.name, call.arguments)))?;
                }
            }
            Message::Tool(result) => writeln!(out, "\n> → {}", escaped(&result.text))?,
        }
    }
    Ok(())
}

/// Keeps what players and models wrote from becoming markup, links or images.
fn escaped(words: &str) -> String {
    let escape = |c: char| "\\`*[]<>#".contains(c).then_some('\\').into_iter().chain([c]);
    words.chars().flat_map(escape).collect::<String>().replace('\n', "  \n")
}

pub async fn backup(config: &Config, file: Option<PathBuf>) -> Result<()> {
    let name = chrono::Local::now().format("mcbe-agent-%Y%m%d-%H%M%S.db").to_string();
    let copy = file.unwrap_or_else(|| config.path(Path::new(BACKUPS)).join(name));
    let database = Database::open_existing(config).await?;
    database.back_up(&copy).await?;
    database.close().await;
    let key = if database.is_file() { "backup-done" } else { "backup-done-postgres" };
    say(text!(key, path = copy.display()));
    Ok(())
}

pub async fn migrate(config: &Config, url: &str) -> Result<()> {
    let source = Database::open_existing(config).await?;
    let target = Database::open_at(config, url).await?;
    let outcome = source.copy_to(&target).await;
    tokio::join!(source.close(), target.close());
    say(text!("migrate-done", rows = outcome?, from = source.location, to = target.location));
    Ok(())
}

pub async fn forget(config: &Config, name: &str, confirmed: bool) -> Result<()> {
    let player =
        PlayerName::new(name).ok_or_else(|| failure!(Invalid, "bad-player-name", name = name))?;
    let database = Database::open(config).await?;
    let worlds =
        database.players().await?.iter().filter(|player_id| player_id.player.matches(name)).count();
    let folder = config.path(&config.settings.storage.conversations_dir);
    let (files, bad) = python::read_folder(&folder, |owner| player.matches(owner));
    bad.into_iter().for_each(|(_, reason)| caution(reason));
    if !confirmed && io::stdin().is_terminal() && !ask::confirm(&text!("ask-forget", name = name)) {
        return Err(failure!(Declined, "forget-kept"));
    }

    for file in &files {
        fs::remove_file(&file.path).map_err(unwritable(&file.path))?;
    }
    let mut pseudonym = Pseudonym::new(player, rand::random());
    database.learn_spelling(&mut pseudonym).await?;
    observe::learn_spelling_from_logs(config, &mut pseudonym);
    let is_named = |name: &str| name == PLAY_WORLD || config.settings.worlds.contains_key(name);
    let is_configured = |world: &WorldId| world.name().is_some_and(is_named);
    database.erase(&pseudonym, &is_configured).await?;
    database.close().await;
    observe::erase_from_logs(config, &pseudonym)?;
    let mut outcome = Ok(());
    for backup in fs::read_dir(config.path(Path::new(BACKUPS))).into_iter().flatten().flatten() {
        let path = backup.path();
        if path.extension().is_some_and(|it| it == "db") {
            let erased = Database::erase_in_backup(&path, &mut pseudonym, &is_configured).await;
            outcome = outcome.and(erased);
        }
    }
    outcome.map_err(|reason| failure!(Storage, "forget-backup-left").with("reason", reason))?;
    say(match pseudonym.is_known() || !files.is_empty() {
        true => text!("forget-done", name = name, worlds = worlds, files = files.len()),
        false => text!("nothing-stored", name = name),
    });
    Ok(())
}
