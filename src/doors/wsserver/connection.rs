//! One game's connection: who its host is, who typed a line, and when its login ends.

use std::{cmp::Reverse, net::IpAddr, sync::Arc, time::Duration};

use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    GameLink,
    bridge::{Bridge, BridgeEvent},
    frame::TypedLine,
    login::AddressLogin,
    world,
};
use crate::{
    chat::WorldChat,
    doors::Backend,
    model::{CommandLine, PlayerName, WorldId, failure},
    policy::{ConnectionSlot, Login},
    world::queries,
};

/// Limit: the time that a connected game has to log in.
const LOGIN_TIME: Duration = Duration::from_secs(600);
/// The wait for the host's name once someone has typed, which shows that the game runs.
const HOST_WAIT: Duration = Duration::from_secs(2);

/// One game, before and after its login.
pub struct Connection {
    pub backend: Arc<Backend>,
    pub peer: IpAddr,
    pub chat: WorldChat,
    bridge: Arc<Bridge>,
    bridge_events: (mpsc::Sender<BridgeEvent>, mpsc::Receiver<BridgeEvent>),
    pub login: Option<Login>,
    /// Held until the login.
    pub stranger_slot: Option<ConnectionSlot>,
    /// When a player was last told to log in.
    pub reminded: Option<Instant>,
    alive: CancellationToken,
}

impl Connection {
    pub fn new(
        backend: Arc<Backend>,
        link: GameLink,
        peer: IpAddr,
        alive: CancellationToken,
        stranger_slot: Option<ConnectionSlot>,
    ) -> Self {
        let bridge = Bridge::new(link, backend.agent.config.now());
        let world = world::new(bridge.clone(), alive.clone());
        let chat = WorldChat::new(backend.chat.clone(), world, alive.clone());
        let bridge_events = mpsc::channel(8);
        Self {
            backend,
            peer,
            chat,
            bridge,
            bridge_events,
            login: None,
            stranger_slot,
            reminded: None,
            alive,
        }
    }

    pub async fn serve(mut self, login: AddressLogin, typed: mpsc::Receiver<TypedLine>) {
        self.alive.clone().run_until_cancelled(self.listen(login, typed)).await;
        Box::pin(self.chat.close()).await;
        self.bridge.link.close().await;
    }

    async fn listen(
        &mut self,
        login: AddressLogin,
        mut typed: mpsc::Receiver<TypedLine>,
    ) -> Option<()> {
        let login_by = Instant::now() + LOGIN_TIME;
        // Each step is boxed, since an idle world would otherwise hold room for the largest.
        let early = Box::pin(self.find_host(&mut typed)).await?;
        Box::pin(self.greet(login)).await;
        if let Some(line) = early {
            Box::pin(self.handle_line(line)).await;
        }
        let store = self.backend.agent.store.clone();
        let (mut erased, mut settings) =
            (store.erased.subscribe(), self.backend.agent.config.changes());
        let reason = loop {
            let deadline = self.login.as_ref().map_or(Some(login_by), |it| it.expires);
            let credential = self.login.as_ref().and_then(|it| it.credential.clone());
            tokio::select! {
                line = typed.recv() => Box::pin(self.handle_line(line?)).await,
                Some(event) = self.bridge_events.1.recv() => Box::pin(self.handle_event(event)).await,
                () = sleep_until(deadline.unwrap_or(login_by)), if deadline.is_some() => {
                    break failure!(Forbidden, "login-expired");
                }
                () = store.revocation_of(credential.as_deref().unwrap_or_default()), if credential.is_some() => {
                    break failure!(Forbidden, "login-revoked");
                }
                Ok(()) = settings.changed() => if self.has_lost_its_password() {
                    break failure!(Forbidden, "login-changed");
                },
                // The world's data has moved to a nameless id, and new data would bring the name back.
                Ok(player) = erased.recv() => if self.chat.connected.id.is_named_after(&player) {
                    break failure!(Forbidden, "login-forgotten");
                },
            }
        };
        Box::pin(self.tell_host(reason)).await;
        None
    }

    fn has_lost_its_password(&self) -> bool {
        let password = self.login.as_ref().and_then(|it| it.password.as_ref());
        password.is_some_and(|it| !self.backend.agent.config.now().admits(it))
    }

    /// Asks the game who connected. Returns a line typed meanwhile, or `None` if the game has left.
    async fn find_host(
        &mut self,
        typed: &mut mpsc::Receiver<TypedLine>,
    ) -> Option<Option<TypedLine>> {
        let link = self.bridge.link.clone();
        let mut asking =
            std::pin::pin!(link.run_patiently(CommandLine::fixed("getlocalplayername")));
        let (outcome, early) = tokio::select! {
            outcome = &mut asking => (Some(outcome), None),
            line = typed.recv() => (timeout(HOST_WAIT, asking).await.ok(), Some(line?)),
        };
        let answer = outcome.and_then(|it| it.answer().ok());
        let host = answer.and_then(|it| PlayerName::new(it.body["localplayername"].as_str()?));
        if let Some(host) = host {
            self.take_as_host(&host);
            self.chat.connected.host_owns_socket = true;
        }
        Some(early)
    }

    /// Does nothing if there is a host. A world with no key of its own is named after its host.
    pub fn take_as_host(&mut self, player: &PlayerName) {
        let connected = &mut self.chat.connected;
        if connected.host.is_none() && self.login.as_ref().is_none_or(|it| it.world.is_none()) {
            connected.id = WorldId::of_host(player);
        }
        connected.host.get_or_insert_with(|| player.clone());
    }

    /// The watch lasts until the connection ends, so this must be called only once.
    pub fn watch_for_addon(&self) {
        let watching = self.bridge.clone().watch(self.bridge_events.0.clone());
        tokio::spawn(self.alive.clone().run_until_cancelled_owned(watching));
    }

    async fn handle_line(&mut self, mut line: TypedLine) {
        let tag = line.name_tag.take();
        if let Some(tag) = &tag {
            line.player = Box::pin(self.wearer_of(tag)).await.unwrap_or(line.player);
        }
        if self.bridge.is_stand_in(line.player.as_str()) {
            // A name tag can be chosen, so it proves no tool player.
            if self.login.is_some() && tag.is_none() {
                self.bridge.hear(&line, self.bridge_events.0.clone());
            }
            return;
        }
        if line.is_whisper {
            return;
        }
        // A world that has not logged in submits nothing, so a stranger costs no tokens.
        match self.chat.parse(&line.player, &line.message) {
            Some(command) if self.login.is_none() || command.is_login() => {
                self.handle_login(line.player, &command).await
            }
            None if self.login.is_none() => {}
            Some(command) => {
                // With no login to tell the host by, the first to give a command stands in.
                if self.backend.agent.config.now().settings.dev_mode {
                    self.take_as_host(&line.player);
                }
                self.chat.obey(line.player, command).await
            }
            None => self.chat.hear_talk(line.player, &line.message).await,
        }
    }

    /// The player in the world whom a tag names. Of several it is the one with the fewest rights, since
    /// players may choose a part of their tag, and then the last.
    async fn wearer_of(&self, tag: &str) -> Option<PlayerName> {
        let players = queries::players(&self.chat.connected.world);
        let rank = |player: PlayerName| {
            let (end, length) = (player.end_in(tag)?, player.as_str().len());
            Some((self.chat.role_of(&player), Reverse((end, length)), player))
        };
        let players = timeout(HOST_WAIT, players).await.ok()?.ok()?;
        players.into_iter().filter_map(rank).min().map(|(.., player)| player)
    }

    async fn handle_event(&mut self, event: BridgeEvent) {
        match event {
            BridgeEvent::Panel(action) => {
                let Some(player) = PlayerName::new(&action.player) else { return };
                if action.action == "close" {
                    self.bridge.close_panel(&player);
                } else if let Some(panel) = self.chat.press(&player, &action).await {
                    self.bridge.show_panel(&player, panel);
                }
            }
            BridgeEvent::Question(player, question) => self.chat.ask(player, &question).await,
            BridgeEvent::Notice(notice) => {
                tracing::info!(world = %self.chat.connected.id, "{notice}");
                if let Some(host) = self.chat.connected.host.clone() {
                    self.chat.notify(host, notice).await;
                }
            }
        }
    }
}
