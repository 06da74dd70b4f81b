//! The port itself: floods, tunnels and TLS.

use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::*;

fn upgrade(path: &str, headers: &str) -> String {
    format!(
        "GET {path} HTTP/1.1\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n{headers}\r\n\r\n"
    )
}

async fn status(mut socket: impl AsyncReadExt + AsyncWriteExt + Unpin, request: &str) -> String {
    let mut answer = [0; 12];
    socket.write_all(request.as_bytes()).await.unwrap();
    socket.read_exact(&mut answer).await.unwrap();
    String::from_utf8_lossy(&answer[9..]).into()
}

#[tokio::test]
#[cfg(target_os = "linux")]
#[ignore = "needs room for 1,100 open files"]
async fn a_flood_of_half_finished_requests_pushes_out_only_its_own() {
    let stage = Stage::new(json!({})).await;
    let (patient, mut flood) = (connect_from(1, stage.bare_address()).await, Vec::new());
    for _ in 0..600 {
        let mut socket = connect_from(2, stage.bare_address()).await;
        socket.write_all(b"GET / HTTP/1.1\r\n").await.unwrap();
        flood.push(socket);
    }
    stage.ask(&stage.join(&["Alex"]).await, "Alex", "hi", []).await;
    assert_eq!(flood[0].read(&mut [0]).await.unwrap_or(0), 0);
    assert_eq!(status(patient, "GET /health HTTP/1.1\r\n\r\n").await, "200");
}

#[tokio::test]
async fn dev_mode_admits_no_game_that_comes_through_a_tunnel() {
    let stage = Stage::new(json!({"dev_mode": true})).await;
    let cases = [
        ("host: localhost:1", "101"),
        ("host: tunnel.example", "403"),
        ("host: localhost\r\nx-forwarded-for: 10.0.0.1", "403"),
    ];
    for (headers, expected) in cases {
        let socket = tokio::net::TcpStream::connect(stage.bare_address()).await.unwrap();
        assert_eq!(status(socket, &upgrade("/", headers)).await, expected, "{headers}");
    }
}

#[tokio::test]
async fn tls_and_plain_share_the_port_and_a_renewed_certificate_is_taken_up() {
    let renew = |folder: &Folder| {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        folder.write("cert.pem", made.cert.pem());
        folder.write("key.pem", made.signing_key.serialize_pem());
        made.cert
    };
    let folder = Folder::new();
    let first = renew(&folder);
    let stage = Stage::in_folder(
        folder,
        json!({"server": {"tls": {"certificate": "cert.pem", "key": "key.pem"}}}),
    )
    .await;
    let client = http_builder()
        .tls_certs_only([reqwest::Certificate::from_der(first.der()).unwrap()])
        .build()
        .unwrap();
    let url = |path: &str| format!("https://{}{path}", stage.bare_address());
    let login = client
        .post(url("/dashboard/login"))
        .json(&json!({"code": API_TOKEN}))
        .send()
        .await
        .unwrap();
    assert!(login.headers()["set-cookie"].to_str().unwrap().ends_with("; Secure"));
    let card = json_of(client.get(url("/.well-known/agent-card.json"))).await;
    assert_eq!(card["url"], url("/"));
    stage.ask(&stage.join(&["Alex"]).await, "Alex", "hi", []).await;

    let mut roots = rustls::RootCertStore::empty();
    roots.add(renew(&stage.folder).der().clone()).unwrap();
    let config = rustls::ClientConfig::builder_with_provider(
        rustls::crypto::CryptoProvider::get_default().unwrap().clone(),
    );
    let config = config
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    let socket = tokio::net::TcpStream::connect(stage.bare_address()).await.unwrap();
    let socket = tokio_rustls::TlsConnector::from(std::sync::Arc::new(config))
        .connect("127.0.0.1".try_into().unwrap(), socket)
        .await
        .unwrap();
    let (mut game, _) =
        tokio_tungstenite::client_async(format!("wss://{}", stage.address), socket).await.unwrap();
    assert!(
        futures_util::StreamExt::next(&mut game)
            .await
            .unwrap()
            .unwrap()
            .to_string()
            .contains("commandRequest")
    );

    for (key, complaint) in [
        ("no key".to_owned(), "no private key"),
        (rcgen::KeyPair::generate().unwrap().serialize_pem(), "cannot be used together"),
    ] {
        stage.folder.write("key.pem", key);
        let (started, said) =
            stage.folder.run(&["serve", "--host", "127.0.0.1", "--port", "0"]).await;
        assert!(!started && said.contains(complaint), "{said}");
    }
}
