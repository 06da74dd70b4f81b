//! `play`: the real daemon and a simulated game, joined over loopback, in a terminal.

use std::{io::IsTerminal, path::Path};

use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{help, local_server::LocalServer, say, show_warnings, startup};
use crate::{
    config::{PLAY_WORLD, Secret},
    model::{PlayerName, Result, failure, text},
    observe,
    sim::{Game, Line, Options},
};

/// The flags of `play`.
#[derive(clap::Args)]
pub struct Flags {
    #[arg(long = "player", value_name = "NAME", default_value = "Steve", help = help("cli-player"))]
    players: Vec<String>,
}

pub async fn play(dir: &Path, flags: Flags) -> Result<()> {
    if let Some(name) = flags.players.iter().find(|name| PlayerName::new(name).is_none()) {
        return Err(failure!(Invalid, "bad-player-name", name = name));
    }
    // A key of its own keeps other programs out, and its data apart from any real world's.
    let password = Secret::new_key();
    let settings = json!({
        "dev_mode": false,
        "auth": {"default_password": Secret::new_key().expose()},
        "worlds": {PLAY_WORLD: {"key": password.expose()}},
    });
    let config = startup::load_offering_a_key(dir, &settings).await?;
    show_warnings(&config);
    let _logging = observe::start_logging(&config, false, startup::RAW_LOGS);
    let server = LocalServer::start(config, None).await?;
    startup::warm_up(server.backend.agent.clone()).await;
    let options = Options::on_hills(&flags.players);
    let game = server.join(&password, options).await?;
    say(text!("play-intro", player = flags.players[0]));
    let session = async {
        tokio::select! {
            () = show_chat(&game, &flags.players) => {}
            () = read_input(&game, &server, &flags.players) => {}
        }
    };
    server.shutdown.run_until_cancelled(session).await;
    server.end().await
}

async fn show_chat(game: &Game, players: &[String]) {
    let mut seen = 0;
    loop {
        game.until(|| game.line_count() > seen).await;
        for Line { player, styled, .. } in game.lines(seen) {
            seen += 1;
            let name = if players.len() > 1 { format!("[{player}] ") } else { String::new() };
            say(name + &ansi(&styled));
        }
    }
}

async fn read_input(game: &Game, server: &LocalServer, players: &[String]) {
    let piped = !std::io::stdin().is_terminal();
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        let named = players
            .iter()
            .find_map(|name| Some((name, line.strip_prefix(name.as_str())?.strip_prefix(": ")?)));
        let (player, words) = named.unwrap_or((&players[0], line.trim()));
        if piped {
            server.settle(game).await;
            say(format!("<{player}> {words}"));
        }
        match words {
            "/quit" | "/exit" => return,
            _ if words.starts_with('/') => say(ansi(&format!("§7{}", game.run(player, words)))),
            _ => game.chat(player, words),
        }
    }
    server.settle(game).await;
}

fn ansi(styled: &str) -> String {
    const COLOURS: [u8; 16] = [30, 34, 32, 36, 31, 35, 33, 90, 90, 94, 92, 96, 91, 95, 93, 97];
    let mut pieces = styled.split('§');
    let mut coloured = pieces.next().unwrap_or_default().to_owned();
    for mut piece in pieces.map(str::chars) {
        let parameter = match piece.next() {
            Some('r') => Some(0),
            Some('l') => Some(1),
            Some('o') => Some(3),
            code => code.and_then(|code| code.to_digit(16)).map(|index| COLOURS[index as usize]),
        };
        coloured.extend(parameter.map(|it| format!("\x1b[{it}m")));
        coloured += piece.as_str();
    }
    coloured + "\x1b[0m"
}
