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
pub use tool::McpTool;

use crate::{
    config::{Config, McpServer},
    model::{Result, failure, lock},
};
use status::StatusFile;

const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(300);
/// How often a server is asked for its tools, which also shows whether it lives.
const CHECK_INTERVAL: Duration = Duration::from_secs(30);
/// Limit: the bytes of an MCP server's message. Parsed, it can take many times as much.
const MAX_MESSAGE_BYTES: usize = 2 << 20;

/// The configured MCP servers.
pub struct Mcp {
    config: Arc<Config>,
    servers: Vec<Arc<Server>>,
    file: Option<StatusFile>,
}

struct Server {
    name: String,
    settings: McpServer,
    state: Mutex<(State, Option<ToolList>)>,
    reload: Notify,
    /// A call went unanswered, so the next check is due now.
    check_now: Notify,
}

#[derive(Clone)]
struct ToolList {
    peer: Peer<RoleClient>,
    tools: Arc<[Tool]>,
}

impl Server {
    fn status(&self) -> Status {
        Status { name: self.name.clone(), state: lock(&self.state).0.clone() }
    }
}

impl Mcp {
    pub fn start(config: &Arc<Config>) -> Arc<Self> {
        let mcp = &config.settings.mcp;
        let is_on = |settings: &McpServer| mcp.enabled && settings.transport().is_some();
        let server = |(name, settings): (&String, &McpServer)| {
            let state = if is_on(settings) { State::Pending } else { State::Disabled };
            let (name, settings) = (name.clone(), settings.clone());
            let (reload, check_now) = (Notify::new(), Notify::new());
            Arc::new(Server { name, settings, state: Mutex::new((state, None)), reload, check_now })
        };
        let file = mcp.servers.values().any(is_on).then(|| StatusFile::claim(config)).flatten();
        let servers = mcp.servers.iter().map(server).collect();
        let this = Arc::new(Self { config: config.clone(), servers, file });
        for server in this.servers.iter().filter(|it| is_on(&it.settings)) {
            tokio::spawn(this.clone().supervise(server.clone()));
        }
        this
    }

    pub fn statuses(&self) -> Vec<Status> {
        self.servers.iter().map(|it| it.status()).collect()
    }

    /// Starts one server afresh, or all of them.
    pub fn reload(&self, name: Option<&str>) -> Result<()> {
        let is_named = |it: &Server| name.is_none_or(|name| it.name.eq_ignore_ascii_case(name));
        let named = self.servers.iter().filter(|it| is_named(it));
        let running = named.filter(|it| lock(&it.state).0 != State::Disabled);
        match running.map(|it| it.reload.notify_one()).count() {
            0 => Err(failure!(NotFound, "mcp-unknown", name = name.unwrap_or("*"))),
            _ => Ok(()),
        }
    }

    /// The tools of the servers that answer, under names that differ from `taken` and from each other.
    pub(super) fn tools<'a>(&self, taken: impl Iterator<Item = &'a str>) -> Vec<McpTool> {
        let lists: Vec<_> =
            self.servers.iter().filter_map(|it| Some((it, lock(&it.state).1.clone()?))).collect();
        if lists.is_empty() {
            return Vec::new();
        }
        let mut taken: HashSet<String> = taken.map(str::to_owned).collect();
        let mut all = Vec::new();
        for (server, ToolList { peer, tools }) in lists {
            let named = |tool| McpTool::new(server, &peer, tool, &mut taken, &self.config);
            all.extend(tools.iter().filter_map(named));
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
            let list = ToolList { peer: session.peer.clone(), tools };
            self.set(server, State::Active(names), Some(list));
            tokio::select! {
                _ = timeout(CHECK_INTERVAL, server.check_now.notified()) => {}
                () = session.changed.notified() => {}
            }
        }
    }

    fn set(&self, server: &Server, state: State, list: Option<ToolList>) {
        let (before, _) = std::mem::replace(&mut *lock(&server.state), (state.clone(), list));
        let has_changed = before != state;
        if has_changed {
            tracing::info!("MCP {}", server.status().line(true));
        }
        if let Some(file) = self.file.as_ref().filter(|_| has_changed || state == State::Pending) {
            file.write(|| self.statuses());
        }
    }
}
