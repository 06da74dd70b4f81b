//! Who a call is for, and what it can reach.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;

use super::{Venue, mcp::Mcp, scripts::Scripts, wiki::Wiki};
use crate::{
    build::Claims,
    config::Config,
    model::{
        Approval, Asker, DEV_APP, Decision, Event, Language, PlayerName, Role, Seat, Text, World,
        text,
    },
    policy::{self, Approvals, Effect, Gate, Verdict},
    store::{Session, Store},
};

/// More than this cannot be read in chat.
const MAX_APPROVAL_LINES: usize = 40;

/// What all turns share.
pub struct Services {
    pub store: Arc<Store>,
    pub gate: Gate,
    pub scripts: Arc<Scripts>,
    pub approvals: Approvals,
    pub(super) approval_time: Duration,
    pub claims: Claims,
    pub mcp: Arc<Mcp>,
    pub(super) wiki: Wiki,
}

impl Services {
    pub fn start(config: &Arc<Config>, store: Arc<Store>) -> Arc<Self> {
        Arc::new(Self {
            store,
            gate: Gate::new(config),
            scripts: Scripts::watch(config.path(&config.settings.tools.dir)),
            approvals: Approvals::default(),
            approval_time: config.settings.agent.runtime_harness.approval_ttl.0,
            claims: Claims::default(),
            mcp: Mcp::start(config),
            wiki: Wiki::default(),
        })
    }
}

/// The broker's worker that runs a turn.
#[async_trait]
pub trait Worker: Send + Sync {
    /// Lends it to others while the turn only waits.
    fn release(&self);
    async fn reclaim(&self);
}

#[derive(Clone)]
pub struct Context {
    pub config: Arc<Config>,
    pub services: Arc<Services>,
    pub asker: Asker,
    pub session: Arc<Session>,
    pub conversation: String,
    /// What the player asked, or nothing for a typed call.
    pub question: Arc<str>,
    pub world: Arc<dyn World>,
    pub venue: Arc<dyn Venue>,
    pub events: mpsc::Sender<Event>,
    pub worker: Arc<dyn Worker>,
    /// Tasks that the turn waits for even when it is stopped.
    pub jobs: TaskTracker,
    /// The player typed the call, and reads its result. Otherwise a model does both.
    pub is_typed: bool,
}

impl Context {
    pub async fn emit(&self, event: Event) {
        // A reader that has left cancels the turn by itself.
        let _ = self.events.send(event).await;
    }

    /// The folder of the file and shell tools, for the one app that has them.
    pub fn workspace(&self) -> Option<std::path::PathBuf> {
        let dir = self
            .config
            .settings
            .workspace
            .dir
            .as_ref()
            .filter(|_| self.asker.owner().world.app() == Some(DEV_APP))?;
        Some(self.config.path(dir))
    }

    /// Whether the settings let a model use a tool of this name.
    pub(super) fn wants(&self, tool: &str) -> bool {
        !self.is_denied(tool)
            && self
                .config
                .settings
                .tools
                .only
                .as_ref()
                .is_none_or(|only| only.iter().any(|it| it == tool))
    }

    pub(super) fn is_denied(&self, tool: &str) -> bool {
        self.config.settings.agent.runtime_harness.hard_deny_tools.iter().any(|it| it == tool)
    }

    /// As `is_typed`, and not by a program through the API.
    pub(super) fn is_typed_by_player(&self) -> bool {
        self.is_typed && self.asker.remote.is_none()
    }

    /// Words for whoever reads the result.
    pub fn worded(&self, words: &Text) -> String {
        words.render(if self.is_typed { self.asker.language } else { Language::En })
    }

    /// The gate, for what a call finds that it must do only once it runs.
    pub(super) async fn permit(&self, effects: &[Effect]) -> Result<(), Text> {
        let may_stand = !effects.iter().any(Effect::must_be_seen);
        if self.services.gate.judge(&self.asker, effects)? == Verdict::Allow
            || self.yes_stands(Vec::new(), may_stand).await
        {
            return Ok(());
        }
        self.ask_admin(effects.iter().map(Effect::shown).collect()).await
    }

    /// Whether a standing approval covers the calls with these ids. The audit is told either way.
    pub async fn yes_stands(&self, calls: Vec<String>, may_stand: bool) -> bool {
        let stands = may_stand && self.venue.stands(&self.asker, &self.conversation).await;
        self.emit(Event::YesNeeded { calls, stands }).await;
        stands
    }

    /// Shows these lines to the admins, and waits for a yes. An admin is asked themselves.
    pub async fn ask_admin(&self, lines: Vec<Text>) -> Result<(), Text> {
        if lines.len() > MAX_APPROVAL_LINES {
            return Err(text!("approval-too-long", most = MAX_APPROVAL_LINES));
        }
        let (asker, approvers) = (&self.asker, self.approvers().await);
        // Where an adapter has no admin, the terminal and the dashboard still approve.
        if approvers.is_empty() && asker.seat.world.adapter().is_none() {
            return Err(text!("approval-nobody"));
        }
        let approval = Approval {
            id: String::new(),
            asker: asker
                .remote
                .as_ref()
                .map_or_else(|| asker.seat.player.clone(), |it| it.player.as_caller()),
            role: asker.role,
            lines,
            approvers,
            decider: None,
        };
        match self.venue.approve(asker, approval, &self.events).await? {
            Decision::Approved => Ok(()),
            Decision::Denied => Err(text!("call-denied")),
            Decision::Expired => Err(text!("call-expired")),
        }
    }

    async fn approvers(&self) -> Vec<(PlayerName, Language)> {
        let (asker, settings) = (&self.asker, &self.config.settings);
        if asker.seat.world.app().is_some() {
            return Vec::new();
        }
        if asker.role == Role::Admin && asker.remote.is_none() {
            return vec![(asker.seat.player.clone(), asker.language)];
        }
        let mut approvers = Vec::new();
        for player in policy::admins(settings, &asker.seat.world, asker.host.as_ref()) {
            let seat = Seat { world: asker.seat.world.clone(), player: player.clone() };
            let language = self.services.store.language_of(&seat, settings.language).await;
            approvers.push((player, language.unwrap_or(asker.language)));
        }
        approvers
    }
}
