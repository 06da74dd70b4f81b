//! `bots`: installs the Java Edition body, keeps it running, and is its console.

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use include_dir::{Dir, include_dir};
use rmcp::transport::which_command;
use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines, Stdin},
    net::TcpStream,
    process::Command,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    banner, caution, help, internal, load_quietly, say, setup, show_warnings, startup, warn,
};
use crate::{
    app,
    config::{Config, Secret, unwritable},
    doors::{adapter, http},
    locale::operator_language,
    model::{Failure, Language, Result, failure, text},
    observe,
    process::ProcessTree,
};

static FOLDERS: [(&str, Dir<'_>); 2] = [
    ("src", include_dir!("$CARGO_MANIFEST_DIR/adapters/java/src")),
    ("tools", include_dir!("$CARGO_MANIFEST_DIR/adapters/java/tools")),
];
const PACKAGE: &str = include_str!("../../adapters/java/package.json");
const LOCK: &str = include_str!("../../adapters/java/package-lock.json");
/// The body's exit code for a fault that a restart cannot mend.
const REFUSED: i32 = 2;
/// Limit: the companions that `bots` runs on a Java Edition server.
const MAX_BOTS: i64 = 32;
const RESTART_PAUSE: Duration = Duration::from_secs(3);

/// The flags of `bots`.
#[derive(clap::Args)]
pub struct Flags {
    #[arg(default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=MAX_BOTS), help = help("cli-bots-count"))]
    count: u8,
    #[arg(long, default_value = "localhost", help = help("cli-bots-host"))]
    host: String,
    #[arg(long, default_value_t = 25565, help = help("cli-bots-port"))]
    port: u16,
    #[arg(long, value_name = "VERSION", help = help("cli-bots-version"))]
    game_version: Option<String>,
    #[arg(long = "admin", value_name = "NAME", help = help("cli-bots-admin"))]
    admins: Vec<String>,
    #[arg(long, value_name = "FOLDER", env = "MCBE_AGENT_BOTS_APP", help = help("cli-bots-app"))]
    app: Option<PathBuf>,
}

/// Where the body finds an agent.
struct AgentAddress {
    host: String,
    port: u16,
    token: String,
}

pub async fn bots(dir: &Path, flags: Flags) -> Result<()> {
    let (config, shutdown) = (load_quietly(dir, &json!({}))?, startup::shutdown_signal());
    let home = std::path::absolute(dir.join("bots")).map_err(internal)?;
    let app = flags.app.clone().unwrap_or_else(|| home.join("app"));
    let installing = shutdown.run_until_cancelled(install(&app));
    if flags.app.is_none() && installing.await.transpose()?.is_none() {
        return Ok(());
    }
    let keep = async |agent: AgentAddress| {
        let kept =
            shutdown.run_until_cancelled(keep_running(|| node(&app, &home, &flags, &agent))).await;
        shutdown.cancel();
        kept.unwrap_or(Ok(()))
    };
    match running_agent(&config).await {
        Some(_) if !flags.admins.is_empty() => Err(failure!(Setup, "bots-admins-elsewhere")),
        Some(agent) => keep(agent).await,
        None => with_own_agent(config, &flags, &shutdown, keep).await,
    }
}

async fn running_agent(config: &Config) -> Option<AgentAddress> {
    let settings = &config.settings.adapters;
    let host = crate::net::local_name(&settings.host).trim_matches(['[', ']']).to_owned();
    let (port, token) = (settings.port?, settings.token.as_ref()?.expose().to_owned());
    timeout(Duration::from_secs(3), TcpStream::connect((host.as_str(), port))).await.ok()?.ok()?;
    Some(AgentAddress { host, port, token })
}

async fn with_own_agent(
    config: Config,
    flags: &Flags,
    shutdown: &CancellationToken,
    keep: impl AsyncFnOnce(AgentAddress) -> Result<()>,
) -> Result<()> {
    let (host, token) = ("127.0.0.1", Secret::new_key().expose().to_owned());
    let mut settings = json!({"adapters": {"host": host, "port": 0, "token": token}});
    if !flags.admins.is_empty() {
        settings["adapters"]["permissions"]["admins"] = json!(flags.admins);
    }
    setup::add_missing_secrets(&config)?;
    let config = startup::load_offering_a_key(&config.dir, &settings).await?;
    show_warnings(&config);
    let _logging = observe::start_logging(&config, true, startup::RAW_LOGS);
    let backend = app::start(config, None).await?;
    let config = &backend.agent.config.now();
    if config.settings.adapters.permissions.admins.is_empty() {
        caution(text!("bots-no-admin"));
    }
    let adapters =
        adapter::bind(config).await?.ok_or_else(|| failure!(Internal, "turn-crashed"))?;
    let port = adapters.local_addr().map_err(internal)?.port();
    tokio::spawn(adapter::serve(adapters, backend.clone(), shutdown.clone()));
    tokio::spawn(startup::warm_up(backend.agent.clone()));

    // Only the dashboard and `approve` need the main port, so the bots do without it if it is taken.
    let (main, tls) = (startup::bind(config).await, http::Tls::load(config)?);
    match &main {
        Ok((_, address)) => banner::show_dashboard(&backend.agent, *address).await,
        Err(reason) => caution(reason.clone()),
    }
    let ports =
        http::Ports { main: main.ok().map(|(listener, _)| listener), tls, ..Default::default() };
    let serving = http::serve(ports, backend.clone(), shutdown.clone());
    let (kept, saved) =
        tokio::join!(keep(AgentAddress { host: host.into(), port, token }), serving);
    kept.and(saved)
}

/// The scripts are written each time, and the packages fetched only when their list has changed.
async fn install(app: &Path) -> Result<()> {
    let write = || -> io::Result<()> {
        for (name, folder) in &FOLDERS {
            let _ = fs::remove_dir_all(app.join(name));
            fs::create_dir_all(app.join(name))?;
            folder.extract(app.join(name))?;
        }
        fs::write(app.join("package.json"), PACKAGE)?;
        fs::write(app.join("package-lock.json"), LOCK)
    };
    let receipt = app.join("node_modules/.installed");
    write().map_err(unwritable(app))?;
    if fs::read_to_string(&receipt).is_ok_and(|it| it == LOCK) {
        return Ok(());
    }
    let mut npm = which_command("npm").map_err(no_node)?;
    say(text!("bots-installing", path = app.display()));
    npm.args(["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"])
        .current_dir(app)
        .stdin(Stdio::null());
    let (mut child, _family) = ProcessTree::spawn(npm).map_err(no_node)?;
    if !child.wait().await.map_err(no_node)?.success() {
        return Err(failure!(Setup, "bots-install-failed"));
    }
    fs::write(receipt, LOCK).map_err(unwritable(app))
}

fn no_node(error: io::Error) -> Failure {
    failure!(Setup, "bots-no-node", reason = error)
}

fn node(app: &Path, home: &Path, flags: &Flags, agent: &AgentAddress) -> io::Result<Command> {
    let mut node = which_command("node")?;
    node.arg(app.join("src/main.js")).stdin(Stdio::piped());
    node.env("NODE_PATH", app.join("node_modules")).env("BOTS_TOOLS", home.join("tools")).envs([
        ("BOTS_COUNT", flags.count.to_string()),
        ("BOTS_HOST", flags.host.clone()),
        ("BOTS_PORT", flags.port.to_string()),
        ("BOTS_VERSION", flags.game_version.clone().unwrap_or_default()),
        ("BOTS_LANGUAGE", if operator_language() == Language::Zh { "zh" } else { "en" }.into()),
        ("AGENT_HOST", agent.host.clone()),
        ("AGENT_PORT", agent.port.to_string()),
        ("AGENT_TOKEN", agent.token.clone()),
    ]);
    Ok(node)
}

async fn keep_running(command: impl Fn() -> io::Result<Command>) -> Result<()> {
    let mut console = BufReader::new(tokio::io::stdin()).lines();
    say(text!("bots-console"));
    loop {
        let (mut child, _family) = command().and_then(ProcessTree::spawn).map_err(no_node)?;
        let mut input = child.stdin.take().ok_or_else(|| failure!(Internal, "turn-crashed"))?;
        let status = loop {
            tokio::select! {
                status = child.wait() => break Some(status.map_err(no_node)?),
                line = next_line(&mut console) => match line.trim().replace('！', "!").as_str() {
                    "!quit" | "!退出" => return Ok(()),
                    "!restart" | "!重启" => break None,
                    // If the body has died, its exit is seen next.
                    _ => _ = input.write_all(format!("{line}\n").as_bytes()).await,
                },
            }
        };
        match status {
            Some(status) if status.code() == Some(REFUSED) => {
                return Err(failure!(Setup, "bots-refused"));
            }
            Some(status) => {
                warn(text!("bots-restarting", status = status));
                sleep(RESTART_PAUSE).await;
            }
            None => {}
        }
    }
}

/// With no console, as under a service manager, the bots go on.
async fn next_line(console: &mut Lines<BufReader<Stdin>>) -> String {
    match console.next_line().await {
        Ok(Some(line)) => line,
        _ => std::future::pending().await,
    }
}
