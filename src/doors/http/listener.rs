//! Takes connections, plain or with TLS, and hands their requests to the routes or to a game.

use std::{
    convert::Infallible,
    net::IpAddr,
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{Router, response::Response};
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    time::timeout,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::ServiceExt;

use super::{Tls, masking::masked};
use crate::{
    config::{Config, Redactor},
    doors::wsserver::{self, upgrade},
    model::lock,
    policy::{ConnectionCap, ConnectionSlot},
};

/// Limit: the HTTP connections that have shown no token or cookie. The address with the most
/// loses its oldest, so a flood pushes out only its own. An upgraded game does not count.
const MAX_STRANGERS: usize = 512;
/// Limit: the HTTP connections that have shown a token or cookie.
const MAX_ADMITTED: usize = 1024;
/// The bytes of a request's head.
const MAX_HEAD_BYTES: usize = 16 << 10;
/// The time for a request's head, or a TLS handshake.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// The first byte of a TLS handshake, with which no HTTP request starts.
const TLS_HANDSHAKE: u8 = 0x16;

/// An HTTP server, which can run on several sockets.
#[derive(Clone)]
pub struct Listener {
    pub routes: Router,
    /// With none, no game can connect.
    pub games: Option<Arc<wsserver::Server>>,
    pub tls: Option<Arc<Tls>>,
    pub tasks: TaskTracker,
    pub shutdown: CancellationToken,
    redactor: Redactor,
    strangers: ConnectionCap,
    admitted: ConnectionCap,
}

/// The connection that a request came by.
pub struct HttpConnection {
    pub peer: IpAddr,
    pub is_encrypted: bool,
    slot: Mutex<ConnectionSlot>,
    /// The cap that it moves to once it is admitted, and the token that closes it.
    move_to: Mutex<Option<(ConnectionCap, CancellationToken)>>,
}

impl HttpConnection {
    /// From now on no stranger can push it out.
    pub fn admit(&self) {
        if let Some((cap, close)) = lock(&self.move_to).take() {
            *lock(&self.slot) = cap.enter(self.peer, close);
        }
    }
}

impl Listener {
    pub fn new(config: &Config, routes: Router, shutdown: CancellationToken) -> Self {
        Self {
            routes,
            games: None,
            tls: None,
            tasks: TaskTracker::new(),
            shutdown,
            redactor: config.redactor.of_configured_alone(),
            strangers: ConnectionCap::new(MAX_STRANGERS),
            admitted: ConnectionCap::new(MAX_ADMITTED),
        }
    }

    pub fn without_games(&self) -> Self {
        Self { games: None, ..self.clone() }
    }

    /// Runs until the shutdown.
    pub async fn run(self, socket: TcpListener) {
        let this = Arc::new(self);
        let accepting = async {
            loop {
                let (stream, peer) = this.strangers.accept(&socket).await;
                let (listener, close) = (this.clone(), this.shutdown.child_token());
                let slot = this.strangers.enter_in_turn(peer, close.clone()).await;
                let move_to = Mutex::new(Some((this.admitted.clone(), close.clone())));
                let connection =
                    HttpConnection { peer, is_encrypted: false, slot: Mutex::new(slot), move_to };
                let serving = async move { listener.open(stream, connection).await };
                this.tasks.spawn(close.run_until_cancelled_owned(serving));
            }
        };
        let _: Option<()> = this.shutdown.run_until_cancelled(accepting).await;
    }

    async fn open(&self, stream: TcpStream, connection: HttpConnection) -> Option<()> {
        let mut first = [0];
        if let Some(tls) = &self.tls {
            timeout(HEAD_TIMEOUT, stream.peek(&mut first)).await.ok()?.ok()?;
            if first == [TLS_HANDSHAKE] {
                let handshake =
                    timeout(HEAD_TIMEOUT, Box::pin(tls.acceptor().accept(stream))).await.ok()?;
                let stream =
                    handshake.inspect_err(|error| tracing::debug!(%error, "TLS failed")).ok()?;
                let connection = HttpConnection { is_encrypted: true, ..connection };
                return self.serve(Box::new(stream), connection).await;
            }
        }
        self.serve(Box::new(stream), connection).await
    }

    async fn serve(&self, stream: Box<dyn Stream>, connection: HttpConnection) -> Option<()> {
        let connection = Arc::new(connection);
        let service = service_fn(|request| self.answer(request, connection.clone()));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIMEOUT)
            .max_buf_size(MAX_HEAD_BYTES)
            .title_case_headers(true);
        let outcome = http.serve_connection(TokioIo::new(stream), service).with_upgrades().await;
        let peer = connection.peer;
        outcome.inspect_err(|error| tracing::debug!(%peer, %error, "HTTP connection ended")).ok()
    }

    async fn answer(
        &self,
        mut request: Request<Incoming>,
        connection: Arc<HttpConnection>,
    ) -> Result<Response, Infallible> {
        if let Some(games) = self.games.as_ref().filter(|_| upgrade::is_wanted(&request)) {
            let answer =
                upgrade::answer(games, request, connection.peer, &self.tasks, &self.shutdown);
            return Ok(answer.await);
        }
        request.extensions_mut().insert(connection);
        Ok(masked(self.routes.clone().oneshot(request).await?, &self.redactor).await)
    }
}

/// One type for both kinds, so that the binary holds the HTTP server once.
trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}
