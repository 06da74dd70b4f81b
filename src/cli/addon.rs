//! `addon`: the behaviour pack as a file, or straight into a game on this machine.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::{help, say};
use crate::{
    config::unwritable,
    doors::addon::pack::{self, Pack},
    model::{Result, failure, text},
};

/// Where each edition keeps `games/com.mojang`: a variable, and a path under it.
const GAME_FOLDERS: &[(&str, &str)] = &[
    ("APPDATA", "Minecraft Bedrock/Users/Shared"),
    ("LOCALAPPDATA", "Packages/Microsoft.MinecraftUWP_8wekyb3d8bbwe/LocalState"),
    ("APPDATA", "Minecraft Education Edition"),
    ("HOME", "Library/Application Support/minecraftpe"),
    ("HOME", "Library/Application Support/mcpelauncher"),
    ("HOME", ".local/share/mcpelauncher"),
    ("HOME", ".var/app/io.mrarm.mcpelauncher/data/mcpelauncher"),
    ("EXTERNAL_STORAGE", "Android/data/com.mojang.minecraftpe/files"),
];

/// The flags of `addon`.
#[derive(clap::Args)]
pub struct Flags {
    #[arg(long, help = help("cli-addon-classic"))]
    classic: bool,
    #[arg(long, conflicts_with = "classic", help = help("cli-addon-companions"))]
    companions: bool,
    #[arg(long, short, value_name = "FILE", help = help("cli-addon-output"))]
    output: Option<PathBuf>,
    #[arg(long, value_name = "FOLDER", conflicts_with = "output", help = help("cli-addon-deploy"))]
    deploy: Option<Option<PathBuf>>,
}

pub fn addon(flags: Flags) -> Result<()> {
    let pack = match (flags.companions, flags.classic) {
        (true, _) => Pack::Companions,
        (_, true) => Pack::Classic,
        _ => Pack::Standard,
    };
    if flags.companions {
        say(text!("addon-needs-beta"));
    }
    let Some(named) = flags.deploy else {
        let output = flags.output.unwrap_or_else(|| format!("{}.mcpack", pack.name()).into());
        let written = pack::zipped(pack.files())
            .map_err(io::Error::from)
            .and_then(|bytes| fs::write(&output, bytes));
        written.map_err(unwritable(&output))?;
        say(text!("addon-written", path = output.display()));
        return Ok(());
    };
    let known = GAME_FOLDERS.iter().filter_map(|(variable, path)| {
        Some(Path::new(&std::env::var_os(variable)?).join(path).join("games/com.mojang"))
    });
    let candidates = named.map_or_else(|| known.collect(), |it| vec![it]);
    let game = candidates.iter().find(|it| it.is_dir());
    let game = game.ok_or_else(|| failure!(NotFound, "addon-no-game"))?;
    let folder = game.join("development_behavior_packs").join(pack.name());
    for (name, bytes) in pack.files() {
        let path = folder.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(&folder))
            .and_then(|()| fs::write(&path, bytes));
        written.map_err(unwritable(&path))?;
    }
    say(text!("addon-deployed", path = folder.display()));
    Ok(())
}
