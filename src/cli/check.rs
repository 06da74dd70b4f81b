//! `info`, `test-provider` and `doctor`: the verbs that report.

use std::{io::ErrorKind, sync::Arc};

use tokio::time::Instant;

use super::{daemon, say, startup};
use crate::{
    agent::Account,
    config::Config,
    llm::{LlmError, Provider, Providers, Request},
    model::{Failure, Message, Result, Text, failure, text},
    net,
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
        say(text!(
            "info-provider",
            provider = it.endpoint.name,
            model = it.model(),
            window = it.context_window()
        ));
    }
}

pub async fn test_provider(config: Arc<Config>, name: Option<&str>) -> Result<()> {
    let (providers, name) = (Providers::new(&config), name.unwrap_or(&config.default_provider));
    providers.read_cached_list(&config);
    let provider = providers.named(name).ok_or_else(|| {
        failure!(Unavailable, "model-unavailable", name = name, names = providers.available_names())
    })?;
    say(text!(
        "provider-testing",
        provider = provider.endpoint.name,
        model = provider.model(),
        url = provider.endpoint.base_url
    ));
    let question = Message::User { text: "Say OK.".into() };
    let request =
        Request { system: "Answer in one word.", messages: &[&question], ..Request::default() };
    // With the deadline already here, a failure is reported and not retried.
    let (account, began) = (Account::of_terminal(config.clone()).await?, Instant::now());
    let (done, time) =
        (provider.complete_unstreamed(request, &account, began).await, began.elapsed());
    account.close().await?;
    let done = done.map_err(|error| diagnose(provider, &error))?;
    say(text!(
        "provider-works",
        answer = config.redactor.clip(done.reply.text.trim(), 60),
        milliseconds = time.as_millis(),
        tokens = done.usage.total()
    ));
    Ok(())
}

pub fn diagnose(provider: &Provider, error: &LlmError) -> Failure {
    provider.explain(error).with_detail(&error.detail)
}

pub async fn doctor(config: &Config) -> Result<()> {
    let provider = Providers::new(config).chosen(None).clone();
    let reached = provider.warm_up().await.map_err(|error| diagnose(&provider, &error));
    let findings = [
        Ok(text!("doctor-config", dir = config.dir.display(), warnings = config.warnings.len())),
        check_port(config).await,
        reached.map(|()| {
            text!("doctor-provider", provider = provider.endpoint.name, model = provider.model())
        }),
    ];
    for finding in &findings {
        say(finding
            .as_ref()
            .map_or_else(|problem| format!("✗ {problem}"), |fact| format!("✓ {fact}")));
    }
    say(text!("doctor-hints"));
    match findings.iter().filter(|it| it.is_err()).count() {
        0 => Ok(()),
        count => Err(failure!(Setup, "doctor-problems", count = count)),
    }
}

async fn check_port(config: &Config) -> Result<Text> {
    let server = &config.settings.server;
    match startup::bind(config).await {
        Ok(_) => Ok(text!("doctor-port-free", port = server.port)),
        Err(error)
            if error.kind() == ErrorKind::AddrInUse
                && is_ours(startup::local_name(&server.host), server.port).await =>
        {
            Ok(text!("doctor-port-ours", port = server.port))
        }
        Err(error) => Err(startup::cannot_listen(config, &error)),
    }
}

async fn is_ours(host: String, port: u16) -> bool {
    let url = format!("http://{host}:{port}/health");
    let Ok(client) = net::client_for(&url) else { return false };
    let Ok(response) = client.get(url).timeout(std::time::Duration::from_secs(2)).send().await
    else {
        return false;
    };
    response.json::<serde_json::Value>().await.is_ok_and(|health| daemon::is_ours(&health))
}
