//! The one place where HTTP clients are made.

use std::time::Duration;

use reqwest::{Client, Url};

use crate::model::{Text, text};

/// A client for `base_url`. Loopback is reached directly, whatever proxy the system names.
pub fn client_for(base_url: &str) -> Result<Client, Text> {
    // The error only says that a provider is already installed.
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds on a phone")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = Client::builder()
        .user_agent(concat!("mcbe-agent/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
        .pool_idle_timeout(Duration::from_secs(300))
        // `x-api-key` would follow a redirect to another site.
        .redirect(reqwest::redirect::Policy::custom(|attempt| {
            let home = attempt.previous().first().map(Url::origin);
            if home == Some(attempt.url().origin()) && attempt.previous().len() < 5 {
                attempt.follow()
            } else {
                attempt.stop()
            }
        }));
    let url = Url::parse(base_url).ok();
    if url.as_ref().and_then(Url::host_str).is_some_and(is_loopback) {
        builder = builder.no_proxy();
    }
    if url.is_some_and(|url| url.scheme() == "http") {
        // Loading the system's certificates costs time and memory, and a bare container has none.
        builder = builder.tls_certs_only([]);
    }
    // The platform's verifier needs a Java runtime, which Termux lacks.
    #[cfg(target_os = "android")]
    let builder = builder.tls_certs_only(
        webpki_root_certs::TLS_SERVER_ROOT_CERTS
            .iter()
            .filter_map(|der| reqwest::Certificate::from_der(der).ok()),
    );
    builder.build().map_err(|error| text!("http-client-failed", reason = root_cause(&error)))
}

fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host
            .trim_matches(['[', ']'])
            .parse::<std::net::IpAddr>()
            .is_ok_and(|ip| ip.is_loopback())
}

/// The innermost error, which is the one that says what happened.
pub fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

/// The body of a response, cut off after `most` bytes.
pub async fn body_up_to(most: usize, mut response: reqwest::Response) -> reqwest::Result<Vec<u8>> {
    let mut body = Vec::new();
    while body.len() < most
        && let Some(chunk) = response.chunk().await?
    {
        body.extend_from_slice(&chunk);
    }
    body.truncate(most);
    Ok(body)
}
