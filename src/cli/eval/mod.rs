//! `eval`: scores a model on everyday requests, each in a simulated world of its own.

mod building;
mod cases;
mod looks;
mod outcome;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Serialize;
use serde_json::{Map, Value, json};
use tokio::time::Instant;

use super::{
    check, help, internal, load_quietly, local_server::LocalServer, say, say_json, show_warnings,
    warn,
};
use crate::{
    agent::Account,
    chat::{ANSWER, FAILURE},
    config::Secret,
    model::{PlayerId, PlayerName, Result, WorldId, failure, text},
    policy::Tally,
    sim::{Game, Options},
};
use building::Marks;
use cases::Case;
use outcome::Outcome;

const HOST: &str = "Steve";
const GUEST: &str = "Alex";

/// The flags of `eval`.
#[derive(clap::Args)]
pub struct Flags {
    #[arg(long, value_name = "NAME", help = help("cli-provider-name"))]
    provider: Option<String>,
    #[arg(long, value_name = "WORD", default_value = "", hide_default_value = true, help = help("cli-eval-only"))]
    only: String,
    #[arg(long, value_name = "FILE", help = help("cli-eval-cases"))]
    cases: Option<PathBuf>,
    #[arg(long, help = help("cli-json"))]
    json: bool,
}

#[derive(Serialize)]
struct Score {
    case: String,
    passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    building: Option<Marks>,
    spent: Tally,
    seconds: f64,
    /// All that the asker saw.
    chat: Vec<String>,
}

/// A case, and the world that it has to itself.
struct CaseWorld<'a> {
    case: &'a Case,
    world: String,
    key: Secret,
}

pub async fn eval(dir: &Path, flags: Flags) -> Result<()> {
    let all = cases::load(flags.cases.as_deref())?;
    let chosen = all.iter().filter(|it| it.name.contains(&flags.only));
    let own_world = |(number, case)| CaseWorld {
        case,
        world: format!("case-{number}"),
        key: Secret::new_key(),
    };
    let cases: Vec<_> = chosen.enumerate().map(own_world).collect();
    if cases.is_empty() {
        let names = all.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        return Err(failure!(NotFound, "eval-no-case", word = flags.only, names = names));
    }
    let account = Account::of_terminal(load_quietly(dir, &json!({}))?.into()).await?;
    let outcome = score_all(dir, flags, &cases, account.clone()).await;
    outcome.and(account.close().await)
}

async fn score_all(
    dir: &Path,
    flags: Flags,
    cases: &[CaseWorld<'_>],
    account: Account,
) -> Result<()> {
    let scratch = tempfile::tempdir().map_err(internal)?;
    let config =
        load_quietly(dir, &isolated_settings(scratch.path(), cases, flags.provider.as_deref()))
            .inspect(show_warnings)?;
    let server = LocalServer::start(config, Some(account.clone())).await?;
    let agent = &server.backend.agent;
    let provider = agent.providers().chosen(None).clone();
    provider.warm_up().await.map_err(|error| check::diagnose(&provider, &error))?;
    let (name, model) = (&provider.endpoint.name, provider.model());
    warn(text!("eval-begins", count = cases.len(), provider = name, model = model));

    let show = |line: String| (!flags.json).then(|| say(line));
    show(text!("eval-columns").to_string());
    let mut scores = Vec::new();
    for case_world in cases {
        account.may_spend()?;
        let running = server.shutdown.run_until_cancelled(run(&server, case_world));
        let Some(score) = running.await else { break };
        let score = score?;
        show(row(if score.passed { "✓" } else { "✗" }, &score.case, score.spent, score.seconds));
        score.building.iter().for_each(|it| _ = show(format!("    {}", it.shown())));
        scores.push(score);
    }
    let (passed, mut spent) = (scores.iter().filter(|it| it.passed).count(), Tally::default());
    scores.iter().for_each(|it| spent += it.spent);
    let seconds = scores.iter().map(|it| it.seconds).sum();
    show(row("=", &format!("{passed}/{}", scores.len()), spent, seconds));
    let marks: Vec<f64> =
        scores.iter().flat_map(|it| &it.building).map(|it| it.score.into()).collect();
    let mean =
        (!marks.is_empty()).then(|| (marks.iter().sum::<f64>() / marks.len() as f64).round());
    if let Some(mean) = mean {
        show(text!("eval-mean-score", count = marks.len(), score = mean).to_string());
    }
    if flags.json {
        say_json(&json!({
            "provider": name, "model": model,
            "passed": passed, "build_score": mean, "spent": spent, "seconds": seconds, "cases": scores,
        }));
    }
    server.end().await
}

/// The user's model, prompt and limits, with none of their data, files or outside tools.
fn isolated_settings(scratch: &Path, cases: &[CaseWorld<'_>], provider: Option<&str>) -> Value {
    let world = |it: &CaseWorld<'_>| (it.world.clone(), json!({"key": it.key.expose()}));
    let mut settings = json!({
        "dev_mode": false,
        "auth": {"default_password": Secret::new_key().expose()},
        "worlds": cases.iter().map(world).collect::<Map<_, _>>(),
        "storage": {"url": format!("sqlite:{}", scratch.join("eval.db").display())},
        // The operator's own account is held to it.
        "limits": {"cost_per_day": null},
        "broker": {"url": ""},
        "mcp": {"enabled": false},
        "tools": {"dir": scratch.join("tools").to_string_lossy()},
        "minecraft": {"ai_broadcast_default": false},
        "agent": {"agent_trace_enabled": false, "runtime_harness": {"audit_enabled": false}},
    });
    if let Some(name) = provider {
        settings["providers"]["default"] = name.into();
    }
    settings
}

async fn run(server: &LocalServer, case_world: &CaseWorld<'_>) -> Result<Score> {
    let CaseWorld { case, world, key } = case_world;
    let asker = case.asker.name();
    let game = server.join(key, Options::with_players(&[HOST, GUEST])).await?;
    case.setup.iter().for_each(|command| _ = game.run(HOST, command));
    server.settle(&game).await;
    let set_up = game.inspect(|world| world.terrain.changed.clone());
    let (first_line, mut last_line, mut time) = (game.line_count(), 0, Duration::ZERO);
    for line in &case.lines {
        last_line = game.line_count();
        time += converse(server, &game, asker, line).await;
    }
    let shown = |skip| game.lines(skip).into_iter().filter(|it| it.player == asker);
    let answers = shown(last_line).filter(|it| it.styled.starts_with(ANSWER));
    let answer: String = answers.map(|it| it.text() + "\n").collect();
    let (passed, building) = game.inspect(|world| {
        let outcome =
            Outcome { world, set_up: &set_up, answer: answer.to_lowercase(), asker: case.asker };
        (case.expect.iter().all(|it| outcome.meets(it)), outcome.marks(&case.expect))
    });

    let player_id =
        PlayerName::new(asker).map(|player| PlayerId { world: WorldId::named(world), player });
    let [spent, ..] =
        player_id.map(|it| server.backend.agent.accounting.ledger.tallies(&it)).unwrap_or_default();
    // A refused key or a spent budget says nothing about the model.
    if spent.usage.total() == 0
        && let Some(failure) = shown(first_line).find(|it| it.styled.starts_with(FAILURE))
    {
        return Err(failure!(Reported, "verbatim", words = failure.text()));
    }
    let chat = shown(first_line).map(|it| it.text()).collect();
    Ok(Score {
        case: case.name.clone(),
        passed,
        building,
        spent,
        seconds: time.as_secs_f64(),
        chat,
    })
}

/// The host approves their own requests, and none of the guest's. Returns how long the agent took.
async fn converse(server: &LocalServer, game: &Game, asker: &str, line: &str) -> Duration {
    let (mut speaker, mut line, mut time) = (asker, line, Duration::ZERO);
    loop {
        let typed = Instant::now();
        game.chat(speaker, line);
        time += server.settle(game).await - typed;
        if !server.backend.agent.services.approvals.any_waits() {
            return time;
        }
        (speaker, line) = (HOST, if asker == HOST { "AGENT approve" } else { "AGENT deny" });
    }
}

fn row(mark: &str, name: &str, spent: Tally, seconds: f64) -> String {
    let cost = format!("{}{:.4}", if spent.unpriced_tokens > 0 { "~" } else { "" }, spent.cost);
    let (requests, tokens) = (spent.requests, spent.usage.total());
    format!("{mark} {name:<22}{requests:>9}{tokens:>9}{cost:>9}{seconds:>9.1}")
}
