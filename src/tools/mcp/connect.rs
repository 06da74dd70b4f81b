//! One connection to one MCP server, over any of the three transports.

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::{
    ClientHandler, Peer, RoleClient,
    model::{ClientConfig, Implementation, ProtocolVersion, SubscriptionFilter, Tool},
    service::{
        ClientCacheConfig, ClientLifecycleMode, NotificationContext, serve_client_with_lifecycle,
    },
    transport::{
        IntoTransport, StreamableHttpClientTransport,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use tokio::{sync::Notify, time::timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{MAX_MESSAGE_BYTES, child::Child, sse};
use crate::{
    config::{Config, McpServer, McpTransport, Redactor},
    model::{Failure, Result, failure},
    net,
};

/// Limit: the tools of one MCP server, in order of name.
const MAX_TOOLS: usize = 64;

struct ChangeListener(Arc<Notify>);

impl ClientHandler for ChangeListener {
    /// The version is the one that `initialize` offers.
    fn get_info(&self) -> ClientConfig {
        let us = Implementation::new("mcbe-agent", env!("CARGO_PKG_VERSION"));
        ClientConfig::new(Default::default(), us)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.notify_one();
    }
}

/// A connection to an MCP server. Dropping it hangs up, and ends a child process.
pub struct Session {
    pub(super) peer: Peer<RoleClient>,
    /// Notified when the server has other tools, or has gone.
    pub(super) changed: Arc<Notify>,
    time_limit: Duration,
    redactor: Redactor,
    child: Option<Child>,
    _running: DropGuard,
}

impl Session {
    pub async fn open(settings: &McpServer, config: &Config) -> Result<Self> {
        if !matches!(settings.transport(), Some(McpTransport::Sse(_))) {
            let preferred_versions = vec![ProtocolVersion::LATEST];
            let newest = ClientLifecycleMode::Auto { preferred_versions, legacy_version: None };
            if let Ok(session) = Self::open_by(newest, settings, config).await {
                return Ok(session);
            }
        }
        // Some older servers exit or fall silent when anything but `initialize` comes first.
        Self::open_by(ClientLifecycleMode::Initialize, settings, config).await
    }

    async fn open_by(
        mode: ClientLifecycleMode,
        settings: &McpServer,
        config: &Config,
    ) -> Result<Self> {
        let open = async {
            match settings.transport().ok_or_else(|| failure!(Setup, "mcp-no-transport"))? {
                McpTransport::Stdio(command) => {
                    let (child, transport) =
                        Child::spawn(command, settings, &config.dir).map_err(|error| {
                            failure!(Setup, "mcp-cannot-start", program = command, reason = error)
                        })?;
                    match Self::greet(transport, mode, settings, config).await {
                        Ok(session) => Ok(Self { child: Some(child), ..session }),
                        Err(reason) => Err(child.explain(reason, &config.redactor).await),
                    }
                }
                McpTransport::Http(url) => {
                    let address = StreamableHttpClientTransportConfig::with_uri(url)
                        .custom_headers(headers(settings)?)
                        .max_json_response_size(MAX_MESSAGE_BYTES)
                        .max_sse_event_size(MAX_MESSAGE_BYTES);
                    let transport =
                        StreamableHttpClientTransport::with_client(net::client_for(url)?, address);
                    Self::greet(transport, mode, settings, config).await
                }
                McpTransport::Sse(url) => {
                    let transport = sse::connect(url, headers(settings)?).await?;
                    Self::greet(transport, mode, settings, config).await
                }
            }
        };
        timeout(settings.timeout.0, open).await.map_err(|_| no_answer(settings.timeout.0))?
    }

    /// Boxed, since the compiler cannot otherwise tell that it is `Send` for every transport.
    fn greet<'a, E, A>(
        transport: impl IntoTransport<RoleClient, E, A>,
        mode: ClientLifecycleMode,
        settings: &'a McpServer,
        config: &'a Config,
    ) -> BoxFuture<'a, Result<Self>>
    where
        E: std::error::Error + Send + Sync + 'static,
        A: 'static,
    {
        Box::pin(async move {
            let (changed, running) = (Arc::new(Notify::new()), CancellationToken::new());
            let service =
                serve_client_with_lifecycle(ChangeListener(changed.clone()), transport, mode)
                    .await
                    .map_err(|error| explain(&error, &config.redactor))?;
            let (peer, ended, wanted) = (service.peer().clone(), changed.clone(), running.clone());
            // A list from the cache would hide that the server has died.
            peer.set_response_cache_config(ClientCacheConfig::disabled()).await;
            let subscribing = subscribe(peer.clone(), changed.clone());
            tokio::spawn(running.clone().run_until_cancelled_owned(subscribing));
            tokio::spawn(async move {
                wanted.run_until_cancelled(service.waiting()).await;
                ended.notify_one();
            });
            Ok(Self {
                peer,
                changed,
                time_limit: settings.timeout.0,
                redactor: config.redactor.clone(),
                child: None,
                _running: running.drop_guard(),
            })
        })
    }

    /// Sorted, since providers cache by prefix.
    pub async fn tools(&self) -> Result<Vec<Tool>> {
        let listed = timeout(self.time_limit, self.peer.list_all_tools())
            .await
            .map_err(|_| no_answer(self.time_limit))?;
        let mut tools = match (listed.map_err(|error| explain(&error, &self.redactor)), &self.child)
        {
            (Err(reason), Some(child)) => return Err(child.explain(reason, &self.redactor).await),
            (listed, _) => listed?,
        };
        tools.sort_by(|a, b| a.name.cmp(&b.name));
        tools.truncate(MAX_TOOLS);
        Ok(tools)
    }
}

/// From 2026-07-28 on, a server tells of changed tools only when asked to.
async fn subscribe(peer: Peer<RoleClient>, changed: Arc<Notify>) -> Option<()> {
    let server = peer.peer_info().filter(|it| !it.protocol_version.has_initialize())?;
    server.capabilities.tools.as_ref().filter(|it| it.list_changed == Some(true))?;
    let wanted = SubscriptionFilter::builder().tools_list_changed().build();
    let mut changes = peer.listen(wanted).await.ok()?;
    loop {
        changes.next().await.ok()??;
        changed.notify_one();
    }
}

fn headers<T: FromIterator<(HeaderName, HeaderValue)>>(settings: &McpServer) -> Result<T> {
    let header = |(name, value): (&String, &crate::config::Secret)| {
        let pair = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value.expose()).ok());
        pair.ok_or_else(|| failure!(Setup, "mcp-bad-header", name = name))
    };
    settings.headers.iter().map(header).collect()
}

pub(super) fn no_answer(time_limit: Duration) -> Failure {
    failure!(Unavailable, "mcp-timeout", seconds = time_limit.as_secs_f64())
}

/// The SDK's errors may quote an address, whose query may hold a key.
pub(super) fn explain(error: &dyn std::error::Error, redactor: &Redactor) -> Failure {
    let cause = net::root_cause(error);
    let words = cause.split(' ').map(|word| match word.split_once('?') {
        Some((start, _)) if word.contains("://") => start,
        _ => word,
    });
    let words: Vec<&str> = words.collect();
    failure!(Unavailable, "verbatim", words = redactor.clip(&words.join(" "), 300))
}
