//! The MCP server at `/mcp`. It keeps no session of its own, so each request stands alone.

mod catalogue;

use std::sync::Arc;

use axum::{
    Router,
    extract::{Query, Request, State},
    http::{HeaderValue, header::ACCEPT},
    response::IntoResponse,
    routing::post,
};
use futures_util::future::join_all;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, JsonObject,
        ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerConfig,
    },
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use serde::Deserialize;
use serde_json::{Value, json};

pub use catalogue::{description, tools};

use super::{
    MAX_BODY_BYTES,
    apps::{Apps, WORLD_KEY},
    auth::{ApiError, Caller},
    run::{Run, RunOutcome, Update},
};
use crate::{
    chat::ConnectedWorld,
    model::{GAME_APP, ToolCall, text},
    world::queries,
};
use catalogue::{ASK_AGENT, LIST_WORLDS, RUN_DEV_AGENT};

/// The worlds in MCP's `list_worlds`.
const MAX_WORLDS: usize = 50;

pub fn routes() -> Router<Arc<Apps>> {
    Router::new().route("/mcp", post(handle))
}

/// The app and user of `mcp serve`, from its own `DEV_AGENT_*` variables.
#[derive(Clone, Deserialize)]
struct Identity {
    app: Option<String>,
    user: Option<String>,
}

/// The SDK's service is made for each request, so an idle server holds none.
async fn handle(
    State(apps): State<Arc<Apps>>,
    caller: Caller,
    Query(identity): Query<Identity>,
    mut request: Request,
) -> impl IntoResponse {
    // The SDK refuses `*/*`, which is what curl and most scripts send.
    let both = HeaderValue::from_static("application/json, text/event-stream");
    request.headers_mut().insert(ACCEPT, both);
    // `Caller` has checked the token, the origin and, where there is no token, the host.
    let settings = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_BODY_BYTES);
    let server = Server { apps, caller, identity };
    let sessions = Arc::new(NeverSessionManager::default());
    StreamableHttpService::new(move || Ok(server.clone()), sessions, settings).handle(request).await
}

#[derive(Clone)]
struct Server {
    apps: Arc<Apps>,
    caller: Caller,
    identity: Identity,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        description()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools = tools(&self.apps.config());
        tools.retain(|it| match &*it.name {
            RUN_DEV_AGENT => self.caller.has_workspace(),
            ASK_AGENT => true,
            _ => self.caller.require_a_world().is_ok(),
        });
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (Self { apps, caller, .. }, name) = (self, &*call.name);
        if !tools(&apps.config()).iter().any(|it| it.name == name) {
            let unknown = text!("tool-unknown", name = name).to_string();
            return Err(ErrorData::invalid_params(unknown, None));
        }
        if name == LIST_WORLDS {
            let worlds: Value =
                join_all(apps.worlds(caller).iter().take(MAX_WORLDS).map(describe)).await.into();
            return Ok(success(worlds.to_string()).into());
        }
        let result = match self.start(name, call.arguments.unwrap_or_default()).await {
            Ok(run) => follow(run, &context).await,
            Err(error) => failure(error.words()),
        };
        Ok(result.into())
    }
}

async fn describe(connected: &ConnectedWorld) -> Value {
    let world = &connected.world;
    let players = queries::players(world).await;
    let players = players.map_or_else(|reason| json!(reason.to_string()), |it| json!(it));
    json!({"world": connected.id, "host": connected.host, "players": players, "addon": world.can("find_entities")})
}

impl Server {
    async fn start(&self, name: &str, mut arguments: JsonObject) -> Result<Run, ApiError> {
        let Self { apps, caller, identity } = self;
        let settings = &apps.config().settings.apps;
        let user = caller.user().or(identity.user.as_ref()).unwrap_or(&settings.user);
        let world = arguments.remove(WORLD_KEY).filter(Value::is_string);
        let (app, question_key, is_bound) = match name {
            RUN_DEV_AGENT => (identity.app.as_deref().unwrap_or(&settings.mcp_app), "task", false),
            ASK_AGENT => (GAME_APP, "question", !apps.worlds(caller).is_empty()),
            _ => {
                let connected = apps.world(caller, world.as_ref().and_then(Value::as_str))?;
                let arguments = Value::from(arguments).to_string();
                let call = ToolCall { id: "mcp".into(), name: name.to_owned(), arguments };
                return apps.call(&*apps.user(caller, GAME_APP, user).await?, connected, call);
            }
        };
        let words = |key: &str| arguments.get(key).and_then(Value::as_str);
        let session =
            apps.session(caller, app, user, words("session_id").unwrap_or("default")).await?;
        let changes =
            JsonObject::from_iter([(WORLD_KEY.to_owned(), world.unwrap_or(is_bound.into()))]);
        apps.ask(&session, words(question_key).unwrap_or_default(), changes).await
    }
}

/// Tells of each step, if the caller asked for that. A caller who hangs up cancels the run.
async fn follow(mut run: Run, context: &RequestContext<RoleServer>) -> CallToolResult {
    let (mut outcome, mut step) = (RunOutcome::default(), 0.0);
    while let Some(update) = context.ct.run_until_cancelled(run.recv()).await.flatten() {
        match (update, context.meta.get_progress_token()) {
            (Update::Logged(entry), _) => outcome.follow(entry),
            (Update::Progress(message), Some(token)) => {
                step += 1.0;
                let progress = ProgressNotificationParam::new(token, step).with_message(message);
                let _ = context.peer.notify_progress(progress).await;
            }
            _ => {}
        }
    }
    if outcome.failed { failure(outcome.text) } else { success(outcome.text) }
}

fn success(text: String) -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::text(text)])
}

pub fn failure(text: String) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(text)])
}
