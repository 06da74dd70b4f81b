//! `info`, `test-provider` and `doctor`: the verbs that report.

use std::io::ErrorKind;

use tokio::time::Instant;

use super::{say, startup};
use crate::{
    config::Config,
    llm::{LlmError, Provider, Providers, Request},
    model::{Message, Text, clip, text},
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

pub async fn test_provider(config: &Config, name: Option<&str>) -> Result<(), Text> {
    let (providers, name) = (Providers::new(config), name.unwrap_or(&config.default_provider));
    let provider = providers.named(name).ok_or_else(|| {
        text!("model-unavailable", name = name, names = providers.available_names())
    })?;
    say(text!(
        "provider-testing",
        provider = provider.endpoint.name,
        model = provider.model(),
        url = provider.endpoint.base_url
    ));
    let question = Message::User { text: "Say OK.".into() };
    let request = Request { system: "Answer in one word.", messages: &[&question], tools: &[] };
    // With the deadline already here, a failure is reported and not retried.
    let began = Instant::now();
    let done = provider
        .complete_unheard(request, began)
        .await
        .map_err(|error| diagnose(config, provider, &error))?;
    let answer = config.redactor.redact(done.reply.text.trim());
    say(text!(
        "provider-works",
        answer = clip(&answer, 60),
        milliseconds = began.elapsed().as_millis(),
        tokens = done.usage.total()
    ));
    Ok(())
}

pub fn diagnose(config: &Config, provider: &Provider, error: &LlmError) -> Text {
    text!("with-detail", detail = config.redactor.redact(&error.detail))
        .with("reason", provider.explain(error))
}

pub async fn doctor(config: &Config) -> Result<(), Text> {
    let provider = Providers::new(config).chosen(None).clone();
    let reached = provider.warm_up().await.map_err(|error| diagnose(config, &provider, &error));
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
        count => Err(text!("doctor-problems", count = count)),
    }
}

async fn check_port(config: &Config) -> Result<Text, Text> {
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
    response
        .json::<serde_json::Value>()
        .await
        .is_ok_and(|health| health["status"] == "ok" && health["version"].is_string())
}
