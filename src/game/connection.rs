//! One connected world: who is in it, and what to do with each line that they type.

use std::{cmp::Reverse, net::IpAddr, sync::Arc, time::Duration};

use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    Games, Live,
    commands::{self, Broadcast, Caller},
    login::Arrival,
    presenter::{Output, Presenter},
    table::Recognised,
    voice::{Response, Voice},
};
use crate::{
    bedrock::{GameLink, frame::Typed, queries},
    body::{Bot, Peer, tag_of},
    bridge::{self, Bridge, News},
    build,
    model::{
        Asker, CommandLine, ConnectionId, Op, PlayerName, Role, Seat, Submission, Text, World,
        WorldId, lock, text,
    },
    policy::{self, LobbyPlace, Pass},
};

const LOGIN_TIME: Duration = Duration::from_secs(600);
/// A game in which someone types is not paused, so its answer is due.
const HOST_WAIT: Duration = Duration::from_secs(2);

pub struct Connection {
    pub games: Arc<Games>,
    pub id: ConnectionId,
    pub peer: IpAddr,
    pub link: GameLink,
    pub bridge: Arc<Bridge>,
    /// What a submission's tools reach, unless it is a companion's.
    pub reach: Arc<dyn World>,
    /// An adapter, or in a game the companion pack once someone has asked for it.
    pub bodies: Option<Arc<Peer>>,
    /// Where the bridge's news go.
    news: Option<mpsc::Sender<News>>,
    pub voice: Voice,
    pub host: Option<PlayerName>,
    /// The game itself named the host as the player who connected.
    host_owns_socket: bool,
    pub pass: Option<Pass>,
    pub lobby_place: Option<LobbyPlace>,
    /// When a player was last told to log in.
    pub reminded: Option<Instant>,
    pub broadcast: Broadcast,
    /// Cancelled when the connection ends, which ends its turns.
    alive: CancellationToken,
    pub presenters: TaskTracker,
}

impl Connection {
    pub fn new(games: Arc<Games>, link: GameLink, peer: IpAddr) -> Self {
        let config = games.agent.config.clone();
        let bridge = Bridge::new(link.clone(), config.clone());
        Self {
            games,
            id: ConnectionId::random(),
            peer,
            broadcast: Broadcast::new(config.settings.minecraft.ai_broadcast_default),
            voice: Voice::new(link.clone(), bridge.clone(), config),
            reach: bridge.clone(),
            bridge,
            bodies: None,
            news: None,
            link,
            host: None,
            host_owns_socket: false,
            pass: None,
            lobby_place: None,
            reminded: None,
            alive: CancellationToken::new(),
            presenters: TaskTracker::new(),
        }
    }

    pub async fn serve(
        mut self,
        arrival: Arrival,
        mut typed: mpsc::Receiver<Typed>,
        shutdown: CancellationToken,
    ) {
        self.alive = shutdown.child_token();
        self.lobby_place =
            arrival.is_err().then(|| self.games.lobby.enter(self.peer, self.alive.clone()));
        let alive = self.alive.clone();
        alive.run_until_cancelled(self.listen(arrival, &mut typed)).await;
        drop(typed);
        self.leave().await;
    }

    pub(super) async fn leave(self) {
        self.games.live.remove(self.id);
        self.alive.cancel();
        self.presenters.close();
        self.presenters.wait().await;
        self.games.agent.services.approvals.close(self.id);
        self.link.close().await;

        if self.pass.is_some() {
            tracing::info!(connection = %self.id, world = %self.world(), "{}", text!("world-left"));
        }
    }

    async fn listen(&mut self, arrival: Arrival, typed: &mut mpsc::Receiver<Typed>) -> Option<()> {
        let login_by = Instant::now() + LOGIN_TIME;
        let (sender, mut news) = mpsc::channel(8);
        self.news = Some(sender);
        let early = self.find_host(typed).await?;
        self.arrive(arrival).await;
        if let Some(line) = early {
            self.handle(line).await;
        }
        let store = self.games.agent.store.clone();
        let mut erased = store.erased.subscribe();
        let reason = loop {
            let deadline = self.pass.as_ref().map_or(Some(login_by), |pass| pass.expires);
            let credential = self.pass.as_ref().and_then(|pass| pass.credential.clone());
            tokio::select! {
                line = typed.recv() => self.handle(line?).await,
                Some(news) = news.recv() => Box::pin(self.handle_news(news)).await,
                () = sleep_until(deadline.unwrap_or(login_by)), if deadline.is_some() => break text!("login-expired"),
                () = store.revocation_of(credential.as_deref().unwrap_or_default()), if credential.is_some() => {
                    break text!("login-revoked");
                }
                // Its data has moved, and more of it would bring the name back.
                Ok(player) = erased.recv() => if self.world().is_named_after(&player) {
                    break text!("login-forgotten");
                },
            }
        };
        self.end_login(reason).await;
        None
    }

    /// Asks the game who connected. Returns a line typed meanwhile, or `None` if the game has left.
    async fn find_host(&mut self, typed: &mut mpsc::Receiver<Typed>) -> Option<Option<Typed>> {
        let mut asking =
            std::pin::pin!(self.link.run_patiently(CommandLine::fixed("getlocalplayername")));
        let (outcome, early) = tokio::select! {
            outcome = &mut asking => (Some(outcome), None),
            line = typed.recv() => (timeout(HOST_WAIT, asking).await.ok(), Some(line?)),
        };
        let answer = outcome.and_then(|it| it.answer().ok());
        self.host = answer.and_then(|it| PlayerName::new(it.body["localplayername"].as_str()?));
        self.host_owns_socket = self.host.is_some();
        Some(early)
    }

    pub fn world(&self) -> WorldId {
        let named = self.pass.as_ref().and_then(|pass| pass.world.clone());
        named
            .or_else(|| self.host.as_ref().map(WorldId::of_host))
            .unwrap_or_else(|| WorldId::of_connection(self.id))
    }

    /// Lets the other front doors reach this world.
    pub(super) fn go_live(&self) {
        let (host, world, voice) = (self.host.clone(), self.reach.clone(), self.voice.clone());
        self.games.live.add(Live {
            id: self.world(),
            connection: self.id,
            host,
            world,
            bodies: self.bodies.clone(),
            host_owns_socket: self.host_owns_socket,
            since: Instant::now(),
            voice,
        });
        tracing::info!(connection = %self.id, world = %self.world(), peer = %self.peer, "{}", text!("world-connected"));
    }

    /// It goes on until the connection ends, so it must be called once.
    pub(super) fn watch_for_addon(&self) {
        if let Some(news) = self.news.clone() {
            tokio::spawn(
                self.alive.clone().run_until_cancelled_owned(self.bridge.clone().watch(news)),
            );
        }
    }

    /// Tidies up after earlier builds, and reads the data of those who are here, so that their
    /// first question need not.
    pub(super) fn settle_in(&self) {
        self.go_live();
        let (services, link, world) =
            (self.games.agent.services.clone(), self.bridge.clone(), self.world());
        let (games, voice, host) = (self.games.clone(), self.voice.clone(), self.host.clone());
        tokio::spawn(async move {
            let store = &services.store;
            build::remove_stale_areas(&*link, store, &world, &services.claims).await;
            let players = queries::players(&*link).await.unwrap_or_default();
            for build in build::history::take_untold(&*link, store, &world, &services.claims).await
            {
                let Some(player) =
                    players.iter().find(|it| it.matches(build.player.as_str())).or(host.as_ref())
                else {
                    continue;
                };
                let session =
                    store.session(&Seat { world: world.clone(), player: player.clone() }).await;
                let language =
                    games.language_of(&session.map(|it| it.profile()).unwrap_or_default());
                let words = text!("build-was-cut-short", name = build.name, player = build.player);
                voice.respond(Some(player), language, Ok(Response::info(words))).await;
            }
            for player in players {
                // A failure is reported when the player asks.
                if let Ok(session) = store.session(&Seat { world: world.clone(), player }).await {
                    let _ = session.history(&session.active().name).await;
                }
            }
        });
    }

    async fn handle(&mut self, mut line: Typed) {
        if let Some(tag) = line.name_tag.take() {
            line.player = Box::pin(self.wearer_of(&tag)).await.unwrap_or(line.player);
            if self.bridge.is_stand_in(line.player.as_str()) {
                return;
            }
        }
        if self.bridge.is_stand_in(line.player.as_str()) {
            if let Some(news) = self.news.clone().filter(|_| self.pass.is_some()) {
                self.bridge.hear(&line, news);
            }
        } else if !line.is_whisper
            && !self.bodies.iter().any(|it| lock(&it.roster).is_bot(line.player.as_str()))
        {
            let command = match tag_of(&line.message)
                .and_then(|(tag, words)| Some((Bot::number_in(tag)?, words)))
            {
                Some((number, words)) => {
                    Some(self.games.table.recognise_for(Bot::ours(number), words))
                }
                None => self.games.table.recognise(&line.message),
            };
            self.obey(line.player, command, &line.message).await;
        }
    }

    /// The player in the world whom a tag names. Of several it is the one with the fewest rights, since
    /// players may choose a part of their tag, and then the last.
    async fn wearer_of(&self, tag: &str) -> Option<PlayerName> {
        let players = timeout(HOST_WAIT, queries::players(&*self.bridge)).await.ok()?.ok()?;
        let rank = |player: PlayerName| {
            let end = player.end_in(tag)?;
            let (seat, length) =
                (Seat { world: self.world(), player: player.clone() }, player.as_str().len());
            Some((self.role_of(&seat), Reverse((end, length)), player))
        };
        players.into_iter().filter_map(rank).min().map(|(.., player)| player)
    }

    /// A game is asked for the companion pack only once a player wants a companion.
    pub(super) async fn find_bodies(&mut self) -> Result<Arc<Peer>, Text> {
        if self.voice.is_game && self.bodies.as_ref().is_none_or(|it| it.is_gone()) {
            self.bodies =
                Box::pin(bridge::find_companions(self.link.clone(), self.alive.clone())).await;
            self.games.live.set_bodies(self.id, self.bodies.clone());
        }
        self.bodies.clone().ok_or_else(|| text!("bot-no-pack"))
    }

    async fn handle_news(&mut self, news: News) {
        match news {
            News::Panel(action) => self.handle_panel(action).await,
            News::Question(player, question) => {
                self.obey(player, Some(Recognised::question(&question)), "").await
            }
            News::Notice(notice) => {
                tracing::info!(world = %self.world(), "{notice}");
                if let Some(host) = self.host.clone()
                    && let Ok(Caller { asker, .. }) = self.caller(host).await
                {
                    self.voice
                        .respond(
                            Some(&asker.seat.player),
                            asker.language,
                            Ok(Response::info(notice)),
                        )
                        .await;
                }
            }
        }
    }

    /// `message` is the line as typed, which in continuous mode is a question.
    pub(super) async fn obey(
        &mut self,
        player: PlayerName,
        command: Option<Recognised<'_>>,
        message: &str,
    ) {
        let games = self.games.clone();
        if self.pass.is_none() || command.as_ref().is_some_and(|it| it.kind == commands::LOGIN) {
            if let Some(command) = command {
                self.handle_login(player, &command).await;
            }
            return;
        }
        if games.agent.config.settings.dev_mode && command.is_some() && self.reach.is_game() {
            // With no login to tell the host by, the first to give a command stands in.
            self.host.get_or_insert_with(|| player.clone());
        }
        let mut caller = match self.caller(player.clone()).await {
            Ok(caller) => caller,
            Err(reason) => {
                tracing::error!("{reason}");
                if let Some(command) = command {
                    let language =
                        command.language.unwrap_or_else(crate::locale::operator_language);
                    self.voice.respond(Some(&player), language, Err(reason)).await;
                }
                return;
            }
        };
        if caller.asker.role == Role::Blocked {
            if command.is_some() {
                self.voice
                    .respond(Some(&player), caller.asker.language, Err(text!("blocked")))
                    .await;
            }
            return;
        }
        let as_question = || {
            (caller.profile.continuous && !message.trim().is_empty())
                .then(|| Recognised::question(message))
        };
        let Some(command) = command.or_else(as_question) else { return };
        if command.language.is_some() && command.language != caller.profile.typed_in {
            caller.session.update(|profile| profile.typed_in = command.language);
            caller = self.caller(player).await.unwrap_or(caller);
        }
        let argument = &*games.agent.config.redactor.redact(command.argument);
        let response = commands::run(self, &caller, &Recognised { argument, ..command }).await;
        self.voice.respond(Some(&caller.asker.seat.player), caller.asker.language, response).await;
    }

    pub fn role_of(&self, seat: &Seat) -> Role {
        let agent = &self.games.agent;
        policy::role_of(&agent.config.settings, &agent.store.roles, seat, self.host.as_ref())
    }

    pub(super) async fn caller(&self, player: PlayerName) -> Result<Caller, Text> {
        let session = self.games.agent.store.session(&Seat { world: self.world(), player }).await?;
        let (profile, is_host) =
            (session.profile(), self.host.as_ref() == Some(&session.seat.player));
        let asker = Asker {
            seat: session.seat.clone(),
            connection: self.id,
            role: self.role_of(&session.seat),
            host: self.host.clone(),
            language: self.games.language_of(&profile),
            owns_socket: is_host && self.host_owns_socket,
            remote: None,
        };
        Ok(Caller { asker, profile, session })
    }

    /// Hands work to the broker, and shows its events as they come.
    pub fn submit(&self, asker: &Asker, op: Op, output: Output) -> Result<(), Text> {
        self.submit_through(self.reach.clone(), self.voice.clone(), asker, op, output)
    }

    pub fn submit_through(
        &self,
        world: Arc<dyn World>,
        voice: Voice,
        asker: &Asker,
        op: Op,
        output: Output,
    ) -> Result<(), Text> {
        let submission = Submission { asker: asker.clone(), op };
        let events = self.games.broker.submit(submission, world, &self.alive)?;
        self.presenters.spawn(Presenter::new(voice, asker, output).show(events));
        Ok(())
    }
}
