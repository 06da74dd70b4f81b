//! The one place where HTTP clients are made.

use std::{
    net::{IpAddr, SocketAddr},
    time::Duration,
};

use axum::http::{HeaderMap, header};
use reqwest::{Client, ClientBuilder, Url, redirect::Policy};

use crate::model::{Failure, Result, failure};

/// The time to connect to a provider or another HTTP server.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The redirects that a request to a provider follows, all within one origin.
const MAX_REDIRECTS: usize = 4;
/// The time that an idle connection to a provider is kept open.
const IDLE_TIMEOUT: Duration = Duration::from_secs(300);

/// A client for `base_url`. Loopback is reached directly, whatever proxy the system names.
pub fn client_for(base_url: &str) -> Result<Client> {
    build(builder_for(base_url))
}

/// A server's URL as messages show it.
#[cfg(any(feature = "postgres", feature = "redis"))]
pub fn without_login(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    Some(format!("{}://{}{port}{}", url.scheme(), url.host_str().unwrap_or_default(), url.path()))
}

/// A client for one address that a model chose. It reaches no private network and follows no redirect.
pub async fn public_client(url: &Url) -> Result<Client> {
    let refused = || failure!(Forbidden, "fetch-private");
    let is_web = ["http", "https"].contains(&url.scheme());
    let address = url.host_str().zip(url.port_or_known_default());
    let (host, port) = address.filter(|_| is_web).ok_or_else(refused)?;
    let found = tokio::net::lookup_host((host.trim_matches(['[', ']']), port)).await;
    let found = found.map_err(|error| failure!(Reported, "verbatim", words = error))?;
    let addresses = permitted(url, found.collect())?;
    // The name is not looked up again, since it could then give another answer.
    let builder = builder_for(url.as_str()).no_proxy().redirect(Policy::none());
    build(builder.resolve_to_addrs(host, &addresses))
}

/// Which of a host's addresses may be called.
///
/// A proxy with fake addresses gives one for every name, and looks the name up itself, out of our
/// sight. Any name could thus lead to a private host. But such a host has no certificate for a
/// stranger's name, so over HTTPS it is never sent the request.
fn permitted(url: &Url, mut addresses: Vec<SocketAddr>) -> Result<Vec<SocketAddr>> {
    if addresses.iter().all(|it| is_public(it.ip())) {
        return Ok(addresses);
    }
    addresses.retain(|it| is_fake(it.ip()));
    if addresses.is_empty() || is_nearby(url.as_str()) {
        Err(failure!(Forbidden, "fetch-private"))
    } else if url.scheme() != "https" {
        Err(failure!(Forbidden, "fetch-needs-https"))
    } else {
        Ok(addresses)
    }
}

/// In 198.18.0.0/15, from which Clash and its like answer.
fn is_fake(address: IpAddr) -> bool {
    matches!(address.to_canonical(), IpAddr::V4(it) if matches!(it.octets(), [198, 18 | 19, ..]))
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(it) => {
            let is_reserved =
                matches!(it.octets(), [0 | 127 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _]);
            !(it.is_private() || it.is_link_local() || is_fake(address) || is_reserved)
        }
        // Global unicast, less the tunnels that carry an IPv4 address.
        IpAddr::V6(it) => {
            matches!(it.segments(), [0x2000..0x4000, ..])
                && !matches!(it.segments(), [0x2002, ..] | [0x2001, 0, ..])
        }
    }
}

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds on a phone")]
pub fn tls_provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

pub fn prepare_tls() {
    // The error only says that a provider is already installed.
    let _ = tls_provider().install_default();
}

fn builder_for(base_url: &str) -> ClientBuilder {
    prepare_tls();
    let mut builder = Client::builder()
        .user_agent(concat!("mcbe-agent/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .pool_idle_timeout(IDLE_TIMEOUT)
        // `x-api-key` would follow a redirect to another site.
        .redirect(Policy::custom(|attempt| {
            let home = attempt.previous().first().map(Url::origin);
            let may_follow =
                home == Some(attempt.url().origin()) && attempt.previous().len() <= MAX_REDIRECTS;
            if may_follow { attempt.follow() } else { attempt.stop() }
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
    builder
}

fn build(builder: ClientBuilder) -> Result<Client> {
    builder
        .build()
        .map_err(|error| failure!(Internal, "http-client-failed", reason = root_cause(&error)))
}

/// On this machine or its network, going by the name alone: a proxy's DNS calls any host private.
pub fn is_nearby(url: &str) -> bool {
    const ENDINGS: [&str; 6] =
        [".localhost", ".local", ".lan", ".internal", ".home.arpa", ".ts.net"];
    let Some(host) = Url::parse(url).ok().and_then(|it| it.host_str().map(str::to_owned)) else {
        return false;
    };
    let host = host.trim_end_matches('.');
    match host.trim_matches(['[', ']']).parse() {
        Ok(address) => !is_public(address),
        Err(_) => !host.contains('.') || ENDINGS.iter().any(|it| host.ends_with(it)),
    }
}

pub fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}

/// How a program on this machine reaches a server that listens on `host`.
pub fn local_name(host: &str) -> String {
    match host.parse::<IpAddr>() {
        Ok(address) if address.is_unspecified() => "localhost".into(),
        Ok(IpAddr::V6(address)) => format!("[{address}]"),
        _ => host.to_owned(),
    }
}

/// Connecting a UDP socket sends nothing: it only asks which interface leads out.
pub fn lan_address() -> Option<IpAddr> {
    let socket = std::net::UdpSocket::bind("0.0.0.0:0").ok()?;
    socket.connect("192.0.2.1:9").ok()?;
    socket.local_addr().ok().map(|address| address.ip())
}

/// The innermost error, which is the one that says what happened.
pub fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

/// Leaves out the URL, whose query may hold a key.
pub fn request_failed(error: reqwest::Error) -> Failure {
    failure!(Unavailable, "verbatim", words = root_cause(&error.without_url()))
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

/// The body of a response that is of no use in part.
pub async fn whole_body(most: usize, response: reqwest::Response) -> Result<Vec<u8>> {
    match body_up_to(most + 1, response).await {
        Ok(body) if body.len() > most => {
            Err(failure!(Invalid, "body-too-large", most = most >> 20))
        }
        Ok(body) => Ok(body),
        Err(error) => Err(request_failed(error)),
    }
}

/// Whether a request to a loopback address came through a proxy, or by a name that a web page may control.
pub fn is_relayed(headers: &HeaderMap) -> bool {
    let is_local = |host: &str| {
        Url::parse(&format!("http://{host}")).is_ok_and(|it| it.host_str().is_some_and(is_loopback))
    };
    let is_forwarded = headers.keys().any(|name| {
        name.as_str().contains("forwarded") || ["via", "x-real-ip"].contains(&name.as_str())
    });
    is_forwarded || headers.get(header::HOST).is_some_and(|it| !it.to_str().is_ok_and(is_local))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_fake_address_is_called_only_for_a_public_name_over_https() {
        let verdict = |url: &str, found: &[&str]| {
            let found = found.iter().map(|it| (it.parse::<super::IpAddr>().unwrap(), 443).into());
            match super::permitted(&url.parse().unwrap(), found.collect()) {
                Ok(addresses) => addresses.iter().map(|it| it.ip().to_string()).collect(),
                Err(reason) => reason.text.key.to_string(),
            }
        };
        assert_eq!(verdict("http://example.com", &["203.0.114.7"]), "203.0.114.7");
        assert_eq!(verdict("https://example.com", &["198.19.0.7"]), "198.19.0.7");
        assert_eq!(verdict("https://example.com.", &["fd00::7", "198.18.0.7"]), "198.18.0.7");
        assert_eq!(verdict("http://example.com", &["198.18.0.7"]), "fetch-needs-https");
        assert_eq!(verdict("https://example.com", &["203.0.114.7", "10.0.0.1"]), "fetch-private");
        let nearby = [
            "198.18.0.7",
            "0xc6120007",
            "[::ffff:198.18.0.7]",
            "nas",
            "nas.",
            "localhost.",
            "Router.LAN.",
            "db.internal",
        ];
        for host in nearby {
            let url = format!("https://{host}");
            assert_eq!(verdict(&url, &["198.18.0.7"]), "fetch-private", "{host}");
        }
    }

    #[test]
    fn only_global_addresses_are_public() {
        let is_public = |address: &str| super::is_public(address.parse().unwrap());
        assert!(["203.0.114.7", "2a00::1"].into_iter().all(is_public));
        let closed = [
            "0.0.0.0",
            "10.1.1.1",
            "100.100.1.1",
            "127.9.9.9",
            "169.254.1.1",
            "172.16.0.1",
            "192.168.1.1",
            "::1",
            "::ffff:10.0.0.1",
            "fd00::1",
            "fe80::1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
        ];
        assert!(!closed.into_iter().any(is_public));
    }
}
