//! What REST, MCP and A2A share: a session of an app, and a run in it as a stream of updates.

use std::sync::Arc;

use async_trait::async_trait;
use axum::http::StatusCode;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{
    a2a::Tasks,
    auth::{Caller, Problem},
    run::{Run, Translator},
};
use crate::{
    config::Config,
    game::{Games, Live},
    locale::operator_language,
    model::{
        Asker, CommandLine, ConnectionId, DEV_APP, GAME_APP, Op, Outcome, PlayerName, Role, Seat,
        Silence, Submission, Text, ToolCall, World, WorldId, text,
    },
    store::{Entry, Happened, Session, State, check_state},
};

const MAX_QUESTION_CHARACTERS: usize = 200_000;
const MAX_ID_BYTES: usize = 128;
/// The key of a session's state that binds it to a world: a name, or `true` for the only one.
pub const WORLD_KEY: &str = "world";

pub struct Apps {
    pub games: Arc<Games>,
    pub tasks: Tasks,
    /// Held while a session is created, so that two callers cannot both succeed.
    pub creating: tokio::sync::Mutex<()>,
    shutdown: CancellationToken,
}

/// One session of one user, which need not exist yet.
#[derive(Clone)]
pub struct Thread {
    pub caller: Caller,
    pub user: Arc<Session>,
    pub id: String,
}

impl Thread {
    pub fn app(&self) -> &str {
        self.user.seat.world.app().unwrap_or_default()
    }

    /// The changes, if this caller may make them.
    pub fn checked<'a>(&self, state: &'a State) -> Result<&'a State, Problem> {
        check_state(state).map_err(|reason| Problem::new(StatusCode::BAD_REQUEST, reason))?;
        state.keys().try_for_each(|name| self.caller.may_set(name)).map(|()| state)
    }

    /// When it last changed, if it exists.
    pub async fn updated(&self) -> Result<Option<i64>, Text> {
        Ok(self.user.app_sessions(Some(&self.id)).await?.pop().map(|it| it.updated))
    }
}

/// The app of those who name none.
pub fn default_app(config: &Config) -> &'static str {
    if config.settings.workspace.dir.is_some() { DEV_APP } else { GAME_APP }
}

impl Apps {
    pub fn new(games: Arc<Games>, shutdown: CancellationToken) -> Self {
        Self { games, tasks: Tasks::default(), creating: Default::default(), shutdown }
    }

    pub fn config(&self) -> &Config {
        &self.games.agent.config
    }

    pub fn names(&self) -> Vec<&'static str> {
        [GAME_APP]
            .into_iter()
            .chain(self.config().settings.workspace.dir.as_ref().map(|_| DEV_APP))
            .collect()
    }

    /// The connected worlds that a caller reaches.
    pub fn worlds(&self, caller: &Caller) -> Vec<Live> {
        self.games.live.all().into_iter().filter(|it| caller.reaches(it)).collect()
    }

    pub fn world(&self, caller: &Caller, name: Option<&str>) -> Result<Live, Problem> {
        caller.require_a_world()?;
        Ok(Live::among(&self.worlds(caller), name)?)
    }

    /// The app of a caller who names none.
    pub fn default_for(&self, caller: &Caller) -> &'static str {
        if caller.has_workspace() { default_app(self.config()) } else { GAME_APP }
    }

    pub async fn user(
        &self,
        caller: &Caller,
        app: &str,
        user: &str,
    ) -> Result<Arc<Session>, Problem> {
        if !self.names().contains(&app) {
            return Err(Problem::new(
                StatusCode::NOT_FOUND,
                text!("api-unknown-app", names = self.names().join(", ")),
            ));
        }
        caller.may_act_as(app, user)?;
        let player = PlayerName::new(user)
            .ok_or_else(|| Problem::new(StatusCode::BAD_REQUEST, text!("api-bad-user")))?;
        Ok(self.games.agent.store.session(&Seat { world: WorldId::of_app(app), player }).await?)
    }

    pub async fn thread(
        &self,
        caller: &Caller,
        app: &str,
        user: &str,
        id: &str,
    ) -> Result<Thread, Problem> {
        let user = self.user(caller, app, user).await?;
        if !(1..=MAX_ID_BYTES).contains(&id.len()) || id.contains(char::is_control) {
            return Err(Problem::new(
                StatusCode::BAD_REQUEST,
                text!("api-bad-session", most = MAX_ID_BYTES),
            ));
        }
        Ok(Thread { caller: caller.clone(), user, id: id.to_owned() })
    }

    /// Asks a question in a session, which is created if need be.
    pub async fn ask(
        &self,
        thread: &Thread,
        question: &str,
        mut changes: State,
    ) -> Result<Run, Problem> {
        if question.trim().is_empty() || question.chars().count() > MAX_QUESTION_CHARACTERS {
            return Err(Problem::new(
                StatusCode::BAD_REQUEST,
                text!("api-question-length", most = MAX_QUESTION_CHARACTERS),
            ));
        }
        thread.checked(&changes)?;
        thread.updated().await?;
        let state = thread.user.app_state(&thread.id).await?;
        let live = match changes.get(WORLD_KEY).or(state.get(WORLD_KEY)) {
            Some(world) if world.is_string() || *world == true => {
                Some(self.world(&thread.caller, world.as_str())?)
            }
            _ => None,
        };
        let question = self.config().redactor.redact(question).into_owned();
        let op = Op::Ask {
            question: question.clone(),
            conversation: thread.id.clone(),
            is_companions: false,
        };
        changes.retain(|name, _| !name.starts_with("temp:"));
        let asked = Entry::new(
            &format!("e-{}", uuid::Uuid::new_v4()),
            Happened::Asked { text: Some(question), state: changes.clone() },
        );
        // With no world, a role decides only over the budget and the operator's MCP tools.
        let role = if thread.caller.has_workspace() { Role::Admin } else { Role::Member };
        let (translator, run) = self.submit(&thread.user, live, role, op)?;
        thread.user.change_state(&thread.id, &changes);
        thread.user.log(&thread.id, &asked);
        tokio::spawn(
            Translator { thread: Some(thread.clone()), invocation: asked.invocation, ..translator }
                .run(),
        );
        Ok(run)
    }

    /// Calls a tool in a world, with no model and no session.
    pub fn call(&self, user: &Session, live: Live, mut call: ToolCall) -> Result<Run, Problem> {
        call.arguments = self.config().redactor.redact_json(&call.arguments).into_owned();
        let (translator, run) = self.submit(user, Some(live), Role::Admin, Op::Call(call))?;
        tokio::spawn(translator.run());
        Ok(run)
    }

    fn submit(
        &self,
        user: &Session,
        live: Option<Live>,
        unbound_role: Role,
        op: Op,
    ) -> Result<(Translator, Run), Text> {
        let seat = user.seat.clone();
        let (asker, world): (Asker, Arc<dyn World>) = match &live {
            Some(live) => (live.asker(seat), live.world()),
            None => {
                let (connection, language, remote) =
                    (ConnectionId::random(), operator_language(), Some(seat.clone()));
                (
                    Asker {
                        seat,
                        connection,
                        role: unbound_role,
                        host: None,
                        language,
                        owns_socket: false,
                        remote,
                    },
                    Arc::new(Nowhere),
                )
            }
        };
        let (cancel, (updates, run)) = (self.shutdown.child_token(), mpsc::channel(64));
        let events = self.games.broker.submit(Submission { asker, op }, world, &cancel)?;
        Ok((
            Translator {
                events,
                updates,
                cancel,
                live,
                thread: None,
                invocation: String::new(),
                reply: None,
            },
            run,
        ))
    }
}

/// The world of a session that is bound to none.
struct Nowhere;

#[async_trait]
impl World for Nowhere {
    async fn run(&self, _: CommandLine) -> Outcome {
        Outcome::NotSent(Silence::Disconnected)
    }

    fn is_game(&self) -> bool {
        false
    }
}
