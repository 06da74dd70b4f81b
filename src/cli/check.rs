//! `info`, `test-provider` and `doctor`: the verbs that report.

use std::sync::Arc;

use super::{check_servers, daemon::Daemon, desktop, require_no_problems, say, startup};
use crate::{
    agent::Account,
    config::Config,
    llm::{LlmError, Provider, Providers},
    loopback,
    model::{Failure, FailureKind, Result, Text, failure, text},
};

pub fn info(config: &Config) {
    let (settings, providers) = (&config.settings, Providers::new(config));
    let dev = if settings.dev_mode { text!("on") } else { text!("off") };
    let summary = text!(
        "info",
        host = settings.server.host,
        port = settings.server.port,
        provider = config.default_provider,
        workers = settings.queue.llm_worker_count,
        queue = settings.queue.max_size,
        lifetime = settings.auth.jwt_expiration.0.as_secs(),
    );
    say(summary.with("dev", dev));
    for it in providers.available() {
        let (name, window) = (&it.endpoint.name, it.context_window());
        say(text!("info-provider", provider = name, model = it.model(), window = window));
    }
}

pub async fn test_provider(config: Arc<Config>, name: Option<&str>) -> Result<()> {
    let (providers, name) = (Providers::new(&config), name.unwrap_or(&config.default_provider));
    providers.read_cached_list(&config);
    let provider = providers.named(name).ok_or_else(|| {
        failure!(Unavailable, "model-unavailable", name = name, names = providers.available_names())
    })?;
    let account = Account::of_terminal(config.clone()).await?;
    let outcome = show_test(provider, &account).await;
    account.close().await?;
    outcome.map_err(|error| diagnose(provider, &error))
}

pub async fn show_test(provider: &Provider, account: &Account) -> Result<(), LlmError> {
    let (name, url) = (&provider.endpoint.name, &provider.endpoint.base_url);
    say(text!("provider-testing", provider = name, model = provider.model(), url = url));
    provider.test(account).await.map(say)
}

pub fn diagnose(provider: &Provider, error: &LlmError) -> Failure {
    provider.explain(error).with_detail(&error.detail)
}

pub async fn doctor(config: &Config) -> Result<()> {
    let mut findings = vec![
        Ok(text!("doctor-config", dir = config.dir.display(), warnings = config.warnings.len())),
        check_port(config).await,
        check_provider(config).await,
    ];
    if loopback::is_blocked().await {
        findings.push(desktop::offer_loopback_cure().await);
    }
    let (of_servers, untested) = check_servers::check(config).await;
    findings.extend(of_servers);
    for finding in &findings {
        say(finding.as_ref().map_or_else(|it| format!("✗ {it}"), |it| format!("✓ {it}")));
    }
    untested.iter().for_each(say);
    say(text!("doctor-hints"));
    require_no_problems(findings.iter().filter(|it| it.is_err()).count())
}

/// It spends no tokens, so it cannot vouch for a model that is not listed.
async fn check_provider(config: &Config) -> Result<Text> {
    let provider = Providers::new(config).chosen(None).clone();
    let listed = provider.warm_up().await.map_err(|error| diagnose(&provider, &error))?;
    let is_listed = listed.iter().any(|it| it == provider.model());
    let key = if is_listed { "doctor-provider" } else { "doctor-provider-unlisted" };
    Ok(text!(key, provider = provider.endpoint.name, model = provider.model()))
}

async fn check_port(config: &Config) -> Result<Text> {
    let port = config.settings.server.port;
    let Err(reason) = startup::bind(config).await else {
        return Ok(text!("doctor-port-free", port = port));
    };
    let occupant = Daemon::at(&startup::local_url(config), None);
    match occupant {
        Ok(it) if reason.kind == FailureKind::Conflict && it.is_running().await => {
            Ok(text!("doctor-port-ours", port = port))
        }
        _ => Err(reason),
    }
}
