//! Who a call is for, and what it can reach.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;

use super::{Coordinator, mcp::Mcp, scripts::Scripts, wiki::Wiki};
use crate::{
    build::Claims,
    config::{Config, LiveConfig, Settings},
    model::{Asker, Event, Language, PlayerName, Text, TurnProfile},
    policy::{Approvals, Gate},
    store::{PlayerSession, Store},
    world::World,
};

/// What all turns share.
pub struct Services {
    pub store: Arc<Store>,
    pub(super) config: LiveConfig,
    pub scripts: Arc<Scripts>,
    pub approvals: Approvals,

    pub claims: Claims,
    pub mcp: Arc<Mcp>,
    pub(super) wiki: Wiki,
}

impl Services {
    pub fn start(live: &LiveConfig, store: Arc<Store>) -> Arc<Self> {
        let config = &live.now();
        Arc::new(Self {
            store,
            config: live.clone(),
            scripts: Scripts::watch(config.path(&config.settings.tools.dir)),
            approvals: Approvals::default(),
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

/// Everything that the calls of one turn can reach.
#[derive(Clone)]
pub struct Context {
    pub config: Arc<Config>,
    pub services: Arc<Services>,
    pub asker: Asker,
    pub profile: TurnProfile,
    pub session: Arc<PlayerSession>,
    pub conversation: String,
    /// What the player asked, or nothing for a typed call.
    pub question: Arc<str>,
    pub world: World,
    pub coordinator: Arc<dyn Coordinator>,
    pub events: mpsc::Sender<Event>,
    pub worker: Arc<dyn Worker>,
    /// Tasks that the turn waits for even when it is stopped.
    pub jobs: TaskTracker,
    /// The player typed the call, and reads its result. Otherwise a model does both.
    pub is_typed: bool,
    /// The model has been shown what this player wrote, who is no admin. It may be following them and not the asker.
    pub has_read: Option<PlayerName>,
}

impl Context {
    pub(super) fn settings(&self) -> &Settings {
        &self.config.settings
    }

    pub(super) fn gate(&self) -> Gate {
        Gate::new(&self.config)
    }

    /// The player at whose place the call acts.
    pub(super) fn player(&self) -> &PlayerName {
        &self.asker.player_id.player
    }

    pub async fn emit(&self, event: Event) {
        // A reader that has left cancels the turn by itself.
        let _ = self.events.send(event).await;
    }

    /// The folder of the file and shell tools, if the asker has them.
    pub fn workspace(&self) -> Option<std::path::PathBuf> {
        let dir = self.config.settings.workspace.dir.as_ref()?;
        self.asker.has_workspace.then(|| self.config.path(dir))
    }

    /// Whether the settings let a model use a tool of this name.
    pub(super) fn wants(&self, tool: &str) -> bool {
        let only = self.settings().tools.only.as_ref();
        !self.is_denied(tool) && only.is_none_or(|only| only.iter().any(|it| it == tool))
    }

    pub(super) fn is_denied(&self, tool: &str) -> bool {
        self.config.settings.agent.runtime_harness.hard_deny_tools.iter().any(|it| it == tool)
    }

    /// As `is_typed`, and neither by a program through the API nor by a standing order.
    pub(super) fn is_typed_by_player(&self) -> bool {
        self.is_typed && self.asker.remote.is_none() && self.profile.firing.is_none()
    }

    /// Words for whoever reads the result.
    pub fn worded(&self, words: &impl AsRef<Text>) -> String {
        words.as_ref().render(if self.is_typed { self.asker.language } else { Language::En })
    }
}
