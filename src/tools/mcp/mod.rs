//! Tools of MCP servers. Each server is kept running in the background, and offered while it answers.

mod child;
mod connect;
mod sse;
mod status;
mod tool;

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    time::Duration,
};

use rmcp::{Peer, RoleClient, model::Tool};
use tokio::{sync::Notify, time::timeout};

pub use connect::Session;
pub use status::{State, Status, read_statuses};
pub use tool::RemoteTool;

use crate::{
    config::{Config, McpServer},
    model::{Result, failure, lock},
};
use status::StatusFile;

const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(300);
/// How often a server is asked for its tools, which also shows whether it lives.
const CHECK_INTERVAL: Duration = Duration::from_secs(30);
/// Parsed, a message can take many times its size.
const MAX_MESSAGE_BYTES: usize = 2 << 20;

pub struct Mcp {
    config: Arc<Config>,
    servers: Vec<Arc<Server>>,
    file: Option<StatusFile>,
}

struct Server {
    name: String,
    settings: McpServer,
    state: Mutex<(State, Option<Offer>)>,
    reload: Notify,
    /// A call went unanswered, so the next check is due now.
    doubt: Notify,
}

#[derive(Clone)]
struct Offer {
    peer: Peer<RoleClient>,
    tools: Arc<[Tool]>,
}

impl Mcp {
    pub fn start(config: &Arc<Config>) -> Arc<Self> {
        let mcp = &config.settings.mcp;
        let is_on = |settings: &McpServer| mcp.enabled && settings.transport().is_some();
        let server = |(name, settings): (&String, &McpServer)| {
            let state =
                Mutex::new((if is_on(settings) { State::Pending } else { State::Disabled }, None));
            Arc::new(Server {
                name: name.clone(),
                settings: settings.clone(),
                state,
                reload: Notify::new(),
                doubt: Notify::new(),
            })
        };
        let file = mcp.servers.values().any(is_on).then(|| StatusFile::claim(config)).flatten();
        let this = Arc::new(Self {
            config: config.clone(),
            servers: mcp.servers.iter().map(server).collect(),
            file,
        });
        for server in this.servers.iter().filter(|it| is_on(&it.settings)) {
            tokio::spawn(this.clone().supervise(server.clone()));
        }
        this
    }

    pub fn statuses(&self) -> Vec<Status> {
        self.servers
            .iter()
            .map(|it| Status { name: it.name.clone(), state: lock(&it.state).0.clone() })
            .collect()
    }

    /// Starts one server afresh, or all of them.
    pub fn reload(&self, name: Option<&str>) -> Result<()> {
        let named = self
            .servers
            .iter()
            .filter(|it| name.is_none_or(|name| it.name.eq_ignore_ascii_case(name)));
        let running = named.filter(|it| lock(&it.state).0 != State::Disabled);
        match running.map(|it| it.reload.notify_one()).count() {
            0 => Err(failure!(NotFound, "mcp-unknown", name = name.unwrap_or("*"))),
            _ => Ok(()),
        }
    }

    /// The tools of the servers that answer, under names that differ from `taken` and from each other.
    pub(super) fn tools<'a>(&self, taken: impl Iterator<Item = &'a str>) -> Vec<RemoteTool> {
        let offers: Vec<_> =
            self.servers.iter().filter_map(|it| Some((it, lock(&it.state).1.clone()?))).collect();
        if offers.is_empty() {
            return Vec::new();
        }
        let mut taken: HashSet<String> = taken.map(str::to_owned).collect();
        let mut all = Vec::new();
        for (server, Offer { peer, tools }) in offers {
            all.extend(
                tools.iter().filter_map(|tool| {
                    RemoteTool::new(server, &peer, tool, &mut taken, &self.config)
                }),
            );
        }
        all
    }

    async fn supervise(self: Arc<Self>, server: Arc<Server>) {
        let mut pause = FIRST_RETRY;
        self.set(&server, State::Pending, None);
        loop {
            let attempt = async {
                let began = tokio::time::Instant::now();
                let Err(reason) = self.serve(&server).await;
                if began.elapsed() > CHECK_INTERVAL + server.settings.timeout.0 {
                    pause = FIRST_RETRY;
                }
                self.set(&server, State::Failed(reason), None);
                tokio::time::sleep(pause).await;
                pause = (pause * 2).min(LONGEST_RETRY);
            };
            tokio::select! {
                () = attempt => {}
                () = server.reload.notified() => self.set(&server, State::Pending, None),
            }
        }
    }

    async fn serve(&self, server: &Server) -> Result<std::convert::Infallible> {
        let session = Session::open(&server.settings, &self.config).await?;
        loop {
            let tools: Arc<[Tool]> = session.tools().await?.into();
            let names = tools.iter().map(|it| it.name.to_string()).collect();
            self.set(
                server,
                State::Active(names),
                Some(Offer { peer: session.peer().clone(), tools }),
            );
            tokio::select! {
                _ = timeout(CHECK_INTERVAL, server.doubt.notified()) => {}
                () = session.changed() => {}
            }
        }
    }

    fn set(&self, server: &Server, state: State, offer: Option<Offer>) {
        let (before, _) = std::mem::replace(&mut *lock(&server.state), (state.clone(), offer));
        let is_news = before != state;
        if is_news {
            tracing::info!(
                "MCP {}",
                Status { name: server.name.clone(), state: state.clone() }.line(true)
            );
        }
        if let Some(file) = self.file.as_ref().filter(|_| is_news || state == State::Pending) {
            file.write(|| self.statuses());
        }
    }
}
