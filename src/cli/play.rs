//! `play`: the real daemon and a simulated game, joined over loopback, in a terminal.

use std::{io::IsTerminal, path::Path, time::Duration};

use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    net::TcpListener,
    time::sleep,
};

use super::{help, say, serve, show_warnings};
use crate::{
    api,
    config::{PLAY_WORLD, Secret},
    game::Games,
    model::{PlayerName, Text, text},
    observe,
    sim::{Game, Line, Options},
};

/// Longer than any pause between two lines of one reply.
const QUIET: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Flags {
    #[arg(long = "player", value_name = "NAME", default_value = "Steve", help = help("cli-player"))]
    players: Vec<String>,
}

pub async fn play(dir: &Path, flags: Flags) -> Result<(), Text> {
    if let Some(name) = flags.players.iter().find(|name| PlayerName::new(name).is_none()) {
        return Err(text!("bad-player-name", name = name));
    }
    // A key of its own keeps other programs out, and its data apart from any real world's.
    let password = Secret::new_key();
    let settings = json!({
        "dev_mode": false,
        "auth": {"default_password": Secret::new_key().expose()},
        "worlds": {PLAY_WORLD: {"key": password.expose()}},
    });
    let config = serve::load_offering_a_key(dir, &settings).await?;
    show_warnings(&config);
    let _logging = observe::start_logging(&config, false, serve::RAW_LOGS);
    let failed = |error: std::io::Error| text!("verbatim", words = error);
    let listener = TcpListener::bind("127.0.0.1:0").await.map_err(failed)?;
    let address = format!("{}/{}", listener.local_addr().map_err(failed)?, password.expose());
    let (games, shutdown) = (serve::start(config).await?, serve::shutdown_signal());
    let server = tokio::spawn(api::serve(
        Some(listener),
        None,
        api::Invitation::new(Vec::new()),
        games.clone(),
        shutdown.clone(),
    ));
    serve::warm_up(games.agent.clone()).await;

    let game =
        Game::connect(&address, Options::with_players(&flags.players)).await.map_err(failed)?;
    say(text!("play-intro", player = flags.players[0]));
    let session = async {
        tokio::select! {
            () = show_chat(&game, &flags.players) => {}
            () = read_input(&game, &games, &flags.players) => {}
        }
    };
    shutdown.run_until_cancelled(session).await;
    shutdown.cancel();
    server.await.map_err(|error| text!("verbatim", words = error))
}

async fn show_chat(game: &Game, players: &[String]) {
    let mut seen = 0;
    loop {
        game.until(|| game.line_count() > seen).await;
        for Line { player, styled, .. } in game.lines(seen) {
            seen += 1;
            say(if players.len() > 1 {
                format!("[{player}] {}", ansi(&styled))
            } else {
                ansi(&styled)
            });
        }
    }
}

async fn read_input(game: &Game, games: &Games, players: &[String]) {
    let piped = !std::io::stdin().is_terminal();
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        let named = players
            .iter()
            .find_map(|name| Some((name, line.strip_prefix(name.as_str())?.strip_prefix(": ")?)));
        let (player, words) = named.unwrap_or((&players[0], line.trim()));
        if piped {
            settle(game, games).await;
            say(format!("<{player}> {words}"));
        }
        match words {
            "/quit" | "/exit" => return,
            _ if words.starts_with('/') => say(ansi(&format!("§7{}", game.run(player, words)))),
            _ => game.chat(player, words),
        }
    }
    settle(game, games).await;
}

/// Waits until the agent has nothing more to do or say, or needs an answer.
async fn settle(game: &Game, games: &Games) {
    loop {
        let before = game.commands().len();
        sleep(QUIET).await;
        if (games.broker.is_idle() || games.agent.services.approvals.any_waits())
            && game.commands().len() == before
        {
            return;
        }
    }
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
