//! The chat of one connected world: what to do with each line that a player types.

use std::sync::Arc;

use tokio::time::Instant;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    Chat, ConnectedWorld, ParsedCommand, Response,
    commands::{self, Broadcast, Caller},
    presenter::{Output, Presenter},
    writer::ChatWriter,
};
use crate::{
    agent::Agent,
    config::Config,
    llm::Provider,
    model::{
        Approvers, ConnectionId, Failure, Op, PlayerId, PlayerName, Result, Role, Submission, Text,
        TurnProfile, WorldId, failure, lock, text,
    },
    orders::StandingOrders,
    world::{
        World,
        body::{Bot, Peer, tag_of},
    },
};

/// One world's chat. Its door fills in `connected`, calls [`Self::open`], and hands it every line.
pub struct WorldChat {
    pub(super) shared: Arc<Chat>,
    pub connected: ConnectedWorld,
    pub(super) broadcast: Broadcast,
    /// Cancelled when the connection ends, which ends its turns.
    alive: CancellationToken,
    pub(super) presenters: TaskTracker,
    /// From when the world is open.
    pub(super) orders: Option<StandingOrders>,
}

impl WorldChat {
    pub fn new(shared: Arc<Chat>, world: World, alive: CancellationToken) -> Self {
        let (config, connection) = (shared.agent.config.clone(), ConnectionId::random());
        let broadcast = Broadcast::new(config.now().settings.minecraft.ai_broadcast_default);
        let connected = ConnectedWorld {
            id: WorldId::of_connection(connection),
            connection,
            host: None,
            host_owns_socket: false,
            approvers: Approvers::Admins,
            since: Instant::now(),
            writer: ChatWriter {
                speech: world.speech.clone(),
                config,
                services: shared.agent.services.clone(),
                connection,
                bot: None,
            },
            world,
        };
        Self { shared, connected, broadcast, alive, presenters: TaskTracker::new(), orders: None }
    }

    pub(super) fn agent(&self) -> &Agent {
        &self.shared.agent
    }

    pub(super) fn config(&self) -> Arc<Config> {
        self.shared.agent.config.now()
    }

    pub(super) fn provider_of(&self, caller: &Caller) -> Arc<Provider> {
        self.agent().providers().chosen(caller.preferences.provider.as_deref()).clone()
    }

    /// As `close`, and every turn in the world fails with this reason, also those of callers from outside.
    pub async fn abort(self, reason: &Failure) {
        self.shared.broker.abort(self.connected.connection, reason);
        self.close().await;
    }

    /// Ends the world's turns, and waits for their last lines.
    pub async fn close(mut self) {
        self.orders = None;
        let ConnectedWorld { id, connection, .. } = &self.connected;
        let was_open = self.shared.worlds.remove(*connection);
        self.alive.cancel();
        self.presenters.close();
        self.presenters.wait().await;
        self.agent().services.approvals.close(*connection);
        if was_open {
            tracing::info!(%connection, world = %id, "{}", text!("world-left"));
        }
    }

    /// Takes one typed line, be it a command, a question or talk among players.
    pub async fn hear(&mut self, player: PlayerName, line: &str) {
        match self.parse(&player, line) {
            Some(command) => self.obey(player, command).await,
            None => self.hear_talk(player, line).await,
        }
    }

    /// Takes a line that is no command. In continuous mode it is a question.
    pub async fn hear_talk(&mut self, player: PlayerName, line: &str) {
        if line.trim().is_empty() || self.acts_as_bot() || self.connected.is_bot(&player) {
            return;
        }
        if self.role_of(&player) != Role::Blocked {
            self.orders
                .iter()
                .for_each(|it| it.hear(&player, &self.agent().config.now().redactor.redact(line)));
        }
        match self.caller(player.clone()).await {
            Ok(it) if it.preferences.continuous && it.asker.role != Role::Blocked => {
                self.ask(player, line).await;
            }
            Ok(_) => {}
            Err(reason) => tracing::error!("{reason}"),
        }
    }

    /// Takes a question that was not typed in chat.
    pub async fn ask(&mut self, player: PlayerName, question: &str) {
        self.obey(player, ParsedCommand::question(question)).await;
    }

    pub async fn save_skill(&mut self, player: PlayerName, name: &str) {
        self.obey(player, ParsedCommand::of(commands::SKILL, &format!("save {name}"))).await;
    }

    /// Tells one player, in their language.
    pub async fn notify(&self, player: PlayerName, notice: Text) {
        if let Ok(Caller { asker, .. }) = self.caller(player.clone()).await {
            self.connected.writer.inform(&player, asker.language, notice).await;
        }
    }

    /// `None` for talk among players, and for all that a bot says.
    pub fn parse<'a>(&self, player: &PlayerName, line: &'a str) -> Option<ParsedCommand<'a>> {
        let (table, tagged) = (&self.shared.table, tag_of(line));
        if self.connected.is_bot(player) {
            return None;
        }
        if !self.acts_as_bot() {
            return match tagged.and_then(|(tag, words)| Some((Bot::number_in(tag)?, words))) {
                Some((number, words)) => Some(table.parse_for(Bot::ours(number), words)),
                None => table.parse(line),
            };
        }
        let Some((tag, words)) = tagged else { return table.parse_prefixed(line) };
        let known = lock(&self.connected.world.peer()?.roster).find(tag).map(|(bot, _)| bot);
        // `@bot1` needs no bot to be known.
        let first = || (Bot::number_in(tag) == Some(1)).then_some(Bot { number: 1, name: None });
        Some(table.parse_for(known.or_else(first)?, words))
    }

    /// Where the agent has a body of its own, only a line with a bot's tag is a question.
    pub(super) fn acts_as_bot(&self) -> bool {
        self.connected.world.body.is_some()
    }

    pub async fn obey(&mut self, player: PlayerName, command: ParsedCommand<'_>) {
        let (language, response) = match self.caller(player.clone()).await {
            Err(reason) => {
                tracing::error!("{reason}");
                (command.language.unwrap_or_else(crate::locale::operator_language), Err(reason))
            }
            Ok(caller) if caller.asker.role == Role::Blocked => {
                (caller.asker.language, Err(failure!(Forbidden, "blocked")))
            }
            Ok(mut caller) => {
                if command.language.is_some() && command.language != caller.preferences.typed_in {
                    caller.session.update(|it| it.typed_in = command.language);
                    caller = self.caller(player.clone()).await.unwrap_or(caller);
                }
                let argument =
                    &*self.agent().config.now().redactor.redact(command.argument).into_owned();
                let command = ParsedCommand { argument, ..command };
                (caller.asker.language, commands::run(self, &caller, &command).await)
            }
        };
        self.connected.writer.respond(Some(&player), language, response).await;
    }

    pub fn role_of(&self, player: &PlayerName) -> Role {
        self.shared.role_of(&self.connected, player)
    }

    pub(super) async fn caller(&self, player: PlayerName) -> Result<Caller> {
        let player_id = PlayerId { world: self.connected.id.clone(), player };
        let session = self.agent().store.session(&player_id).await?;
        let (preferences, player) = (session.preferences(), session.player_id.player.clone());
        let (role, language) = (self.role_of(&player), self.shared.language_of(&preferences));
        Ok(Caller { asker: self.connected.asker(player, role, language), preferences, session })
    }

    pub(super) async fn find_companions(&self) -> Result<Arc<Peer>> {
        let absent = || failure!(NotFound, "bot-no-pack");
        self.connected.world.companions.as_ref().ok_or_else(absent)?.find().await
    }

    pub(super) fn submission(&self, caller: &Caller, op: Op) -> Submission {
        let (approvers, is_chat_unheard) =
            (self.connected.approvers, !self.connected.world.hears_chat());
        let profile = TurnProfile { approvers, is_chat_unheard, ..TurnProfile::default() };
        Submission { asker: caller.asker.clone(), op, profile }
    }

    /// Hands work to the broker, and shows its events as they come.
    pub(super) fn submit(&self, caller: &Caller, op: Op, output: Output) -> Result<Response> {
        self.submit_in(self.connected.world.clone(), None, self.submission(caller, op), output)
    }

    /// As `submit`, for work that has other abilities than the world's, or is said by a `bot`.
    pub(super) fn submit_in(
        &self,
        world: World,
        bot: Option<String>,
        submission: Submission,
        output: Output,
    ) -> Result<Response> {
        let writer = ChatWriter { bot, ..self.connected.writer.clone() };
        let presenter = Presenter::new(writer, &submission.asker, output);
        let counted = (output == Output::BroadcastToFew).then(|| world.clone());
        let events = self.shared.broker.submit(submission, world, &self.alive)?;
        self.presenters.spawn(presenter.show(events, counted));
        Ok(Response::Nothing)
    }
}
