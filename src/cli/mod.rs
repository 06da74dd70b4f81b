//! The command line.

mod addon;
mod approve;
mod ask;
mod audit;
mod banner;
mod bds;
mod bots;
mod build;
mod chat;
mod check;
mod check_servers;
mod credentials;
mod daemon;
mod data;
mod desktop;
mod eval;
mod first_model;
mod game_trial;
mod local_server;
mod mcp;
mod mcp_proxy;
mod play;
mod serve;
mod setup;
mod startup;
mod tools;
mod trace;
mod usage;

use std::{
    fmt::Display,
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Mutex,
};

use clap::{CommandFactory, Parser, Subcommand};
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

use crate::{
    build::design::Attempt,
    config::{Config, Redactor},
    doors::dedicated::console::stopper,
    locale,
    model::{Failure, Result, Text, failure, lock, text},
    script::{self, Parent},
    tools::{ScriptTask, scripts::Task},
};

fn help(key: &'static str) -> String {
    text!(key).to_string()
}

#[derive(Parser)]
#[command(name = "mcbe-agent", version, about = help("cli-about"), arg_required_else_help = true)]
struct Arguments {
    #[arg(long, global = true, env = "MCBE_AGENT_DIR", help = help("cli-dir"))]
    dir: Option<PathBuf>,
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    #[command(about = help("cli-serve"))]
    Serve(serve::Flags),
    #[command(about = help("cli-bds"))]
    Bds(bds::Flags),
    #[command(about = help("cli-play"))]
    Play(play::Flags),
    #[command(about = help("cli-chat"))]
    Chat(chat::Flags),
    #[command(about = help("cli-bots"))]
    Bots(bots::Flags),
    #[command(about = help("cli-init"))]
    Init {
        #[arg(long, help = help("cli-force"))]
        force: bool,
    },
    #[command(about = help("cli-password"))]
    Password,
    #[command(about = help("cli-token"))]
    Token(credentials::TokenFlags),
    #[command(about = help("cli-invite"))]
    Invite(credentials::InviteFlags),
    #[command(about = help("cli-show-login"))]
    ShowLogin(banner::AddressFlags),
    #[command(about = help("cli-info"))]
    Info,
    #[command(about = help("cli-test-provider"))]
    TestProvider {
        #[arg(help = help("cli-provider-name"))]
        name: Option<String>,
    },
    #[command(about = help("cli-eval"))]
    Eval(eval::Flags),
    #[command(about = help("cli-doctor"))]
    Doctor {
        #[arg(long, value_name = "WORLD", help = help("cli-doctor-game"))]
        game: Option<Option<String>>,
    },
    #[command(about = help("cli-addon"))]
    Addon(addon::Flags),
    #[command(about = help("cli-build"))]
    Build(build::Flags),
    #[command(about = help("cli-usage"))]
    Usage(usage::Flags),
    #[command(subcommand, about = help("cli-mcp"))]
    Mcp(mcp::Verb),
    #[command(subcommand, about = help("cli-audit"))]
    RuntimeHarness(audit::Verb),
    #[command(subcommand, about = help("cli-trace"))]
    Trace(trace::Verb),
    #[command(subcommand, about = help("cli-tools"))]
    Tools(tools::Verb),
    #[command(about = help("cli-approve"))]
    Approve { id: Option<String> },
    #[command(about = help("cli-deny"))]
    Deny { id: Option<String> },
    #[command(about = help("cli-export"))]
    Export(data::ExportFlags),
    #[command(about = help("cli-backup"))]
    Backup {
        #[arg(help = help("cli-backup-file"))]
        file: Option<PathBuf>,
    },
    #[command(about = help("cli-migrate"))]
    Migrate {
        #[arg(long, value_name = "URL", help = help("cli-migrate-to"))]
        to: String,
    },
    #[command(about = help("cli-completions"))]
    Completions { shell: clap_complete::Shell },
    #[command(about = help("cli-forget"))]
    Forget {
        #[arg(long, value_name = "NAME", help = help("cli-forget-player"))]
        player: String,
        #[arg(long, short, help = help("cli-yes"))]
        yes: bool,
    },
}

/// Runs `mcbe-agent` with the arguments of this process.
pub fn run() -> ExitCode {
    if let Some(ending) = run_javascript().or_else(run_stopper) {
        return ending;
    }
    let is_double_clicked = cfg!(windows) && std::env::args_os().len() == 1;
    let arguments =
        Arguments::parse_from(std::env::args_os().chain(is_double_clicked.then(|| "serve".into())));
    let dir = arguments.dir.unwrap_or_else(|| match arguments.verb {
        Verb::Init { .. } => ".".into(),
        _ => desktop::data_folder(is_double_clicked),
    });
    let outcome = runtime(&arguments.verb).map_err(internal).and_then(|runtime| {
        let outcome = runtime.block_on(dispatch(&dir, arguments.verb, is_double_clicked));
        // A read from the terminal cannot be cancelled, so nothing is waited for.
        runtime.shutdown_background();
        outcome
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(reason) => {
            warn(text!("cli-error").with("reason", reason));
            if is_double_clicked {
                // The window would close with the process, and take the error with it.
                warn(text!("press-enter"));
                let _ = std::io::stdin().read_line(&mut String::new());
            }
            ExitCode::FAILURE
        }
    }
}

/// A server runs its tasks on half of the cores. The rest are left to the database, the logs, builds and
/// the game, and each further thread costs every turn some wake-ups. Other verbs block on the terminal.
fn runtime(verb: &Verb) -> std::io::Result<Runtime> {
    let chosen = std::env::var("TOKIO_WORKER_THREADS").ok().and_then(|it| it.parse().ok());
    let half = || std::thread::available_parallelism().map_or(1, |it| it.get().div_ceil(2));
    match chosen.unwrap_or_else(half) {
        _ if !matches!(verb, Verb::Serve(_) | Verb::Bds(_)) => Runtime::new(),
        0 | 1 => Builder::new_current_thread().enable_all().build(),
        threads => Builder::new_multi_thread().worker_threads(threads).enable_all().build(),
    }
}

/// `None` unless the script host has started this process.
fn run_javascript() -> Option<ExitCode> {
    let mut words = std::env::args_os().skip(1);
    words.next().filter(|it| it == script::VERB)?;
    match words.next()?.to_str()? {
        Attempt::KIND => Some(Parent::serve(|(source, land, folder): (String, _, _), _| {
            Ok(Attempt::evaluate_with(&source, land, folder))
        })),
        Task::KIND => Some(Parent::serve(Task::perform)),
        ScriptTask::KIND => Some(Parent::serve(|task: ScriptTask, _| task.perform())),
        _ => None,
    }
}

/// `None` unless `bds` has started this process.
fn run_stopper() -> Option<ExitCode> {
    let mut words = std::env::args_os().skip(1);
    words.next().filter(|it| it == stopper::VERB)?;
    Some(stopper::run(words.next()?).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

async fn dispatch(dir: &Path, verb: Verb, is_double_clicked: bool) -> Result<()> {
    match verb {
        Verb::Serve(flags) => serve::serve(dir, flags, is_double_clicked).await,
        Verb::Bds(flags) => bds::bds(dir, flags).await,
        Verb::Play(flags) => play::play(dir, flags).await,
        Verb::Bots(flags) => bots::bots(dir, flags).await,
        Verb::Init { force } => setup::init(dir, force).await,
        Verb::Password => setup::new_password(dir),
        Verb::Chat(flags) => chat::chat(dir, flags).await,
        Verb::Token(flags) => credentials::token(dir, flags).await,
        Verb::Invite(flags) => credentials::invite(dir, flags).await,
        Verb::ShowLogin(flags) => banner::show_login(dir, flags).await,
        Verb::Info => load(dir).map(|config| check::info(&config)),
        Verb::TestProvider { name } => {
            check::test_provider(load(dir)?.into(), name.as_deref()).await
        }
        Verb::Eval(flags) => eval::eval(dir, flags).await,
        Verb::Doctor { game: None } => check::doctor(&load(dir)?).await,
        Verb::Doctor { game: Some(world) } => game_trial::run(&load(dir)?, world).await,
        Verb::Build(flags) => build::build(&load(dir)?, flags).await,
        Verb::Addon(flags) => load(dir).and_then(|_| addon::addon(flags)),
        Verb::RuntimeHarness(verb) => audit::analyze(&load(dir)?.into(), verb).await,
        Verb::Trace(verb) => trace::trace(load(dir)?, verb).await,
        Verb::Tools(verb) => tools::tools(&load(dir)?, verb).await,
        Verb::Approve { id } => approve::decide(&load(dir)?, id, true).await,
        Verb::Deny { id } => approve::decide(&load(dir)?, id, false).await,
        Verb::Usage(flags) => usage::usage(&load(dir)?, flags).await,
        Verb::Mcp(verb) => mcp::mcp(load(dir)?, verb).await,
        Verb::Export(flags) => data::export(&load(dir)?, flags).await,
        Verb::Backup { file } => data::backup(&load(dir)?, file).await,
        Verb::Migrate { to } => data::migrate(&load(dir)?, &to).await,
        Verb::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "mcbe-agent", &mut script);
            say(String::from_utf8_lossy(&script));
            Ok(())
        }
        Verb::Forget { player, yes } => data::forget(&load(dir)?, &player, yes).await,
    }
}

/// Loads the config, and says nothing of it yet.
fn load_quietly(dir: &Path, flags: &Value) -> Result<Config> {
    let config = Config::load(dir, flags)?;
    *lock(&REDACTOR) = Some(config.redactor.clone());
    locale::configure(config.settings.language.fixed());
    crate::chat::CommandTable::check(&config)?;
    crate::llm::check_apis(&config)?;
    Ok(config)
}

fn load(dir: &Path) -> Result<Config> {
    load_quietly(dir, &json!({})).inspect(show_warnings)
}

fn show_warnings(config: &Config) {
    config.warnings.iter().cloned().for_each(caution);
}

fn caution(reason: impl Into<Text>) {
    warn(text!("cli-warning").with("reason", reason));
}

/// The failure for an error of the system or a library, in its own words.
fn internal(error: impl Display) -> Failure {
    failure!(Internal, "verbatim", words = error)
}

/// Fails if a check has found problems.
fn require_no_problems(count: usize) -> Result<()> {
    if count == 0 { Ok(()) } else { Err(failure!(Setup, "doctor-problems", count = count)) }
}

/// The redactor of the config loaded last, through which all but `reveal` prints.
static REDACTOR: Mutex<Option<Redactor>> = Mutex::new(None);

fn masked(line: impl Display) -> String {
    let mut line = line.to_string();
    lock(&REDACTOR).iter().for_each(|it| it.redact_in_place(&mut line));
    line
}

fn say(line: impl Display) {
    reveal(masked(line));
}

/// For a secret that was asked for, or text that is masked already. Unlike `println!`, it survives a closed pipe.
fn reveal(line: impl Display) {
    let _ = writeln!(anstream::stdout(), "{line}");
}

fn say_json(value: &Value) {
    let json = value.to_string();
    reveal(lock(&REDACTOR).as_ref().map_or(json.as_str().into(), |it| it.redact_json(&json)));
}

fn warn(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", masked(line));
}
