//! What REST, MCP and A2A share: a session of an app, and a run in it as a stream of updates.

use std::sync::Arc;

use axum::http::StatusCode;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{
    a2a::Tasks,
    auth::{ApiError, Caller},
    run::{EventForwarder, Run},
};
use crate::{
    chat::ConnectedWorld,
    config::{Config, Settings},
    doors::Backend,
    locale::operator_language,
    model::{
        Approvers, Asker, CompactionRule, DEV_APP, GAME_APP, Op, PlayerId, PlayerName, Result,
        Role, Submission, Text, ToolCall, TurnProfile, WorldId, text,
    },
    store::{AppEvent, AppEventKind, PlayerSession, StateMap, check_state},
    world::World,
};

/// Limit: the characters of a question over HTTP.
const MAX_QUESTION_CHARACTERS: usize = 200_000;
/// Limit: the bytes of a session's id.
const MAX_ID_BYTES: usize = 128;
/// The tokens of memories sent with a question in an app. They are whole turns.
const MEMORY_TOKENS: u64 = 3000;
const DEVELOPER: &str = "You are a developer's sub-agent, with file and shell tools in one workspace. \
Read the project before you change it, then change it, build it and test it. Claim only what a tool's result shows. \
End with a report of five items: Status (success, partial or failed); Files changed; Summary; \
Verification result; Anything the caller must look at.";
/// The key of a session's state that binds it to a world: a name, or `true` for the only one.
pub const WORLD_KEY: &str = "world";

/// The state of the HTTP routes, through which they reach sessions and start runs.
pub struct Apps {
    pub backend: Arc<Backend>,
    pub tasks: Tasks,
    /// Held while a session is created, so that two callers cannot both succeed.
    pub creating: tokio::sync::Mutex<()>,
    pub shutdown: CancellationToken,
}

/// One session of one user as a caller reaches it. It need not exist yet.
#[derive(Clone)]
pub struct SessionHandle {
    pub caller: Caller,
    pub user: Arc<PlayerSession>,
    pub id: String,
}

impl SessionHandle {
    pub fn app(&self) -> &str {
        self.user.player_id.world.app().unwrap_or_default()
    }

    /// The changes, if this caller may make them.
    pub fn checked<'a>(&self, state: &'a StateMap) -> Result<&'a StateMap, ApiError> {
        check_state(state).map_err(ApiError::bad_request)?;
        state.keys().try_for_each(|name| self.caller.may_set(name)).map(|()| state)
    }

    /// When it last changed, if it exists.
    pub async fn updated(&self) -> Result<Option<i64>> {
        Ok(self.user.app_sessions(Some(&self.id)).await?.pop().map(|it| it.updated))
    }
}

/// The app of those who name none.
pub fn default_app(config: &Config) -> &'static str {
    if config.settings.workspace.dir.is_some() { DEV_APP } else { GAME_APP }
}

impl Apps {
    pub fn new(backend: Arc<Backend>, shutdown: CancellationToken) -> Self {
        Self { backend, tasks: Tasks::default(), creating: Default::default(), shutdown }
    }

    pub fn config(&self) -> Arc<Config> {
        self.backend.agent.config.now()
    }

    pub fn names(&self) -> Vec<&'static str> {
        let dev_app = self.config().settings.workspace.dir.as_ref().map(|_| DEV_APP);
        [GAME_APP].into_iter().chain(dev_app).collect()
    }

    pub fn unknown_app(&self) -> Text {
        text!("api-unknown-app", names = self.names().join(", "))
    }

    /// The connected worlds that a caller reaches.
    pub fn worlds(&self, caller: &Caller) -> Vec<ConnectedWorld> {
        self.backend.chat.worlds.all().into_iter().filter(|it| caller.reaches(it)).collect()
    }

    pub fn world(&self, caller: &Caller, name: Option<&str>) -> Result<ConnectedWorld, ApiError> {
        caller.require_a_world()?;
        Ok(ConnectedWorld::among(&self.worlds(caller), name)?)
    }

    /// The app of a caller who names none.
    pub fn default_for(&self, caller: &Caller) -> &'static str {
        if caller.has_workspace() { default_app(&self.config()) } else { GAME_APP }
    }

    pub async fn user(
        &self,
        caller: &Caller,
        app: &str,
        user: &str,
    ) -> Result<Arc<PlayerSession>, ApiError> {
        if !self.names().contains(&app) {
            return Err(ApiError::new(StatusCode::NOT_FOUND, self.unknown_app()));
        }
        caller.may_act_as(app, user)?;
        let player =
            PlayerName::new(user).ok_or_else(|| ApiError::bad_request(text!("api-bad-user")))?;
        let player_id = PlayerId { world: WorldId::of_app(app), player };
        Ok(self.backend.agent.store.session(&player_id).await?)
    }

    pub async fn session(
        &self,
        caller: &Caller,
        app: &str,
        user: &str,
        id: &str,
    ) -> Result<SessionHandle, ApiError> {
        let user = self.user(caller, app, user).await?;
        if !(1..=MAX_ID_BYTES).contains(&id.len()) || id.contains(char::is_control) {
            return Err(ApiError::bad_request(text!("api-bad-session", most = MAX_ID_BYTES)));
        }
        Ok(SessionHandle { caller: caller.clone(), user, id: id.to_owned() })
    }

    /// Asks a question in a session, which is created if need be.
    pub async fn ask(
        &self,
        session: &SessionHandle,
        question: &str,
        mut changes: StateMap,
    ) -> Result<Run, ApiError> {
        if question.trim().is_empty() || question.chars().count() > MAX_QUESTION_CHARACTERS {
            let reason = text!("api-question-length", most = MAX_QUESTION_CHARACTERS);
            return Err(ApiError::bad_request(reason));
        }
        session.checked(&changes)?;
        session.updated().await?;
        let state = session.user.app_state(&session.id).await?;
        let bound = match changes.get(WORLD_KEY).or(state.get(WORLD_KEY)) {
            Some(world) if world.is_string() || *world == true => {
                Some(self.world(&session.caller, world.as_str())?)
            }
            _ => None,
        };
        let question = self.config().redactor.redact(question).into_owned();
        let op = Op::Ask { question: question.clone(), conversation: session.id.clone() };
        changes.retain(|name, _| !name.starts_with("temp:"));
        let invocation = format!("e-{}", uuid::Uuid::new_v4());
        let asked = AppEventKind::Asked { text: Some(question), state: changes.clone() };
        let asked = AppEvent::new(&invocation, asked);
        // With no world, a role decides only over the budget and the operator's MCP tools.
        let role = if session.caller.has_workspace() { Role::Admin } else { Role::Member };
        let (forwarder, run) = self.submit(&session.user, bound, role, op)?;
        session.user.change_state(&session.id, &changes);
        session.user.log(&session.id, &asked);
        let forwarder = EventForwarder { session: Some(session.clone()), invocation, ..forwarder };
        tokio::spawn(forwarder.run());
        Ok(run)
    }

    /// Calls a tool in a world, with no model and no session.
    pub fn call(
        &self,
        user: &PlayerSession,
        bound: ConnectedWorld,
        mut call: ToolCall,
    ) -> Result<Run, ApiError> {
        call.arguments = self.config().redactor.redact_json(&call.arguments).into_owned();
        let (forwarder, run) = self.submit(user, Some(bound), Role::Admin, Op::Call(call))?;
        tokio::spawn(forwarder.run());
        Ok(run)
    }

    fn submit(
        &self,
        user: &PlayerSession,
        bound: Option<ConnectedWorld>,
        unbound_role: Role,
        op: Op,
    ) -> Result<(EventForwarder, Run)> {
        let player_id = user.player_id.clone();
        let (asker, world, approvers) = match &bound {
            Some(it) => (it.asker_for(player_id.clone()), it.world.clone(), it.approvers),
            None => (
                Asker::new(player_id.clone(), unbound_role, operator_language()),
                World::default(),
                Approvers::Nobody,
            ),
        };
        let has_workspace = player_id.world.app() == Some(DEV_APP);
        let asker = Asker { remote: Some(player_id), has_workspace, ..asker };
        let profile = TurnProfile { approvers, ..profile(&self.config().settings, has_workspace) };
        let (cancel, (updates, run)) = (self.shutdown.child_token(), mpsc::channel(64));
        let events =
            self.backend.broker.submit(Submission { asker, op, profile }, world, &cancel)?;
        let (session, invocation, reply) = (None, String::new(), None);
        Ok((EventForwarder { events, updates, cancel, bound, session, invocation, reply }, run))
    }
}

fn profile(Settings { apps, workspace, .. }: &Settings, has_workspace: bool) -> TurnProfile {
    TurnProfile {
        prompt: has_workspace.then(|| DEVELOPER.to_owned()),
        time_limit: has_workspace.then_some(workspace.run_timeout.0),
        memory_tokens: MEMORY_TOKENS,
        has_own_queue: true,
        keeps_log: true,
        compaction: Some(CompactionRule {
            turns: apps.compaction_interval,
            overlap: apps.compaction_overlap,
            tokens: apps.compaction_token_threshold,
            spared_turns: apps.compaction_spared_turns,
        }),
        ..TurnProfile::default()
    }
}
