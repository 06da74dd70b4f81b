//! `mcp serve`: the MCP server on stdio. It passes requests on to the daemon, where the worlds are.

use std::{collections::HashSet, future, io};

use futures_util::StreamExt;
use reqwest::Method;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ClientJsonRpcMessage,
        ClientNotification, JsonRpcMessage, ListToolsResult, PaginatedRequestParams, RequestId,
        RequestMetaObject, ServerConfig, ServerJsonRpcMessage,
    },
    service::{RequestContext, serve_directly},
    transport::{Transport, async_rw::AsyncRwTransport},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};
use tokio::io::{Stdin, Stdout, stdin, stdout};

use super::{daemon::Daemon, internal, say_json};
use crate::{
    config::Config,
    doors::http::mcp::{description, failure, tools},
    model::{Result, failure},
};

pub async fn serve(config: Config) -> Result<()> {
    let proxy = McpProxy { daemon: Daemon::of(&config)?, config };
    let lines = AsyncRwTransport::new_server(stdin(), stdout());
    let stdio = StdioTransport { lines, unanswered: HashSet::new(), has_ended: false };
    // As over HTTP, a request needs no handshake before it.
    let ended = serve_directly(proxy, stdio, None).waiting().await;
    ended.map(drop).map_err(internal)
}

struct McpProxy {
    daemon: Daemon,
    config: Config,
}

impl ServerHandler for McpProxy {
    fn get_info(&self) -> ServerConfig {
        description()
    }

    /// An editor may start before the daemon, and asks only once.
    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listed = self.pass_on("tools/list", json!({}), &context).await;
        listed.unwrap_or_else(|_| Ok(ListToolsResult::with_all_items(tools(&self.config))))
    }

    async fn call_tool(
        &self,
        mut call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        call.meta = context.meta.get_progress_token().map(RequestMetaObject::with_progress_token);
        let answer = self.pass_on::<CallToolResult>("tools/call", json!(call), &context);
        // Hanging up on the daemon cancels the run.
        let answer = context.ct.run_until_cancelled(answer).await;
        let answer = answer.unwrap_or(Err(failure!(Stopped, "stopped")));
        answer.unwrap_or_else(|reason| Ok(failure(reason.to_string()))).map(Into::into)
    }
}

impl McpProxy {
    /// The daemon's answer, which may be an error, or why there is none.
    async fn pass_on<T: DeserializeOwned>(
        &self,
        method: &str,
        params: Value,
        context: &RequestContext<RoleServer>,
    ) -> Result<Result<T, ErrorData>> {
        let Self { daemon, config } = self;
        daemon.check().await?;
        let identity =
            [("app", &config.settings.apps.mcp_app), ("user", &config.settings.apps.user)];
        let body = json!({"jsonrpc": "2.0", "id": context.id, "method": method, "params": params});
        let request = daemon.request(Method::POST, &["mcp"]).query(&identity).json(&body);
        let mut frames = daemon.send(request).await?;
        while let Some(frame) = frames.next().await {
            if let Ok(step) = from_value(frame["params"].clone()) {
                let _ = context.peer.notify_progress(step).await;
            } else if let Ok(error) = from_value(frame["error"].clone()) {
                return Ok(Err(error));
            } else if let Ok(result) = from_value(frame["result"].clone()) {
                return Ok(Ok(result));
            }
        }
        Err(failure!(Unavailable, "daemon-cut"))
    }
}

/// It masks secrets, and ends only when every request is answered: a script that pipes in its
/// requests closes our input at once, and the SDK would then give a build five seconds.
struct StdioTransport {
    lines: AsyncRwTransport<RoleServer, Stdin, Stdout>,
    unanswered: HashSet<RequestId>,
    has_ended: bool,
}

impl Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let id = match &message {
            JsonRpcMessage::Response(it) => Some(&it.id),
            JsonRpcMessage::Error(it) => it.id.as_ref(),
            _ => None,
        };
        id.map(|id| self.unanswered.remove(id));
        say_json(&json!(message));
        future::ready(Ok(()))
    }

    /// The SDK drops this future for each `send`, and then asks again.
    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let message = if self.has_ended { None } else { self.lines.receive().await };
        self.has_ended = message.is_none();
        match &message {
            Some(JsonRpcMessage::Request(it)) => _ = self.unanswered.insert(it.id.clone()),
            Some(JsonRpcMessage::Notification(it)) => {
                if let ClientNotification::CancelledNotification(it) = &it.notification {
                    it.params.request_id.as_ref().map(|id| self.unanswered.remove(id));
                }
            }
            None if !self.unanswered.is_empty() => future::pending().await,
            _ => {}
        }
        message
    }

    async fn close(&mut self) -> io::Result<()> {
        self.lines.close().await
    }
}
