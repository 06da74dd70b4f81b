//! What happens when a world has connected: it is listed, tidied up and welcomed.

use std::{net::IpAddr, sync::Arc};

use super::{
    Chat, ConnectedWorld, WorldChat,
    commands::{self, Caller},
    slash::SLASH,
    standing,
};
use crate::{
    build,
    minecraft::commands::Audience,
    model::{Language, PlayerId, PlayerName, fill, lock, text},
    store::Build,
    world::queries,
};

impl WorldChat {
    /// Lets the other doors reach this world, under the id and the host that it has now.
    pub fn open(&mut self, peer: IpAddr) {
        let ConnectedWorld { id, connection, world, .. } = &self.connected;
        self.shared.worlds.add(&self.connected);
        tracing::info!(%connection, world = %id, %peer, "{}", text!("world-connected"));
        if world.runs_commands() {
            match build::trial::stored::load(&self.config(), id) {
                Ok(record) => {
                    *lock(&world.deviations) = record.deviations;
                    if record.remains.is_some() {
                        tokio::spawn(clean_up_after_trial(
                            self.shared.clone(),
                            self.connected.clone(),
                        ));
                    }
                }
                Err(reason) => tracing::warn!("{reason}"),
            }
            tokio::spawn(prepare(self.shared.clone(), self.connected.clone()));
            self.orders = Some(standing::start(&self.shared, &self.connected));
        }
    }

    /// Before anyone has typed, the operator's language is the best guess, and the other follows.
    pub fn likely_languages(&self) -> Vec<Language> {
        match (self.config().settings.language.fixed(), crate::locale::operator_language()) {
            (Some(language), _) => vec![language],
            (None, Language::Zh) => vec![Language::Zh, Language::En],
            (None, Language::En) => vec![Language::En, Language::Zh],
        }
    }

    /// Welcomes a player who has joined later, in their own language if that is known.
    pub async fn welcome_player(&self, player: PlayerName) {
        let player_id = PlayerId { world: self.connected.id.clone(), player };
        let known =
            self.agent().store.language_of(&player_id, self.config().settings.language).await;
        let languages = known.map_or_else(|| self.likely_languages(), |it| vec![it]);
        self.welcome(Audience::Player(player_id.player.clone()), &languages).await;
        let (chat, connected) = (self.shared.clone(), self.connected.clone());
        tokio::spawn(async move {
            tell_of_unfinished_builds(&chat, &connected, &[player_id.player]).await
        });
    }

    /// Shows a player who has become an admin the requests that wait for one.
    pub async fn show_waiting(&self, admin: PlayerName) {
        let Ok(Caller { asker, .. }) = self.caller(admin).await else { return };
        for approval in self.agent().services.approvals.show_to(&asker) {
            self.connected
                .writer
                .show_approver(&approval, &asker.player_id.player, asker.language)
                .await;
        }
    }

    /// The operator's own welcome is said once, whatever the languages.
    pub async fn welcome(&self, audience: Audience, languages: &[Language]) {
        let (Chat { agent, table, .. }, writer) = (&*self.shared, &self.connected.writer);
        let (config, providers) = (agent.config.now(), agent.providers());
        let template = config.settings.minecraft.welcome_message_template.as_ref();
        let provider = providers.chosen(None);
        let (name, model) = (&provider.endpoint.name, provider.model());
        let (key, slash) = if self.connected.world.hears_chat() {
            ("welcome", "")
        } else {
            ("welcome-slash", SLASH)
        };
        for &language in languages.iter().take(if template.is_some() { 1 } else { 2 }) {
            let help = &format!("{slash}{}", table.prefix(commands::HELP, language));
            let value_of = |variable: &str| match variable {
                "version" => Some(env!("CARGO_PKG_VERSION").into()),
                "connection_id" => Some(self.connected.connection.to_string()),
                "provider" => Some(name.clone()),
                "model" => Some(model.into()),
                "context_status" => Some(writer.context_status(true, language)),
                "help_command" => Some(help.into()),
                _ => None,
            };
            let usual = || text!(key, provider = name, model = model, help = help).render(language);
            writer
                .announce(audience.clone(), &template.map_or_else(usual, |it| fill(it, value_of)))
                .await;
        }
    }
}

/// Tidies up after earlier builds, and reads the data of those who are here, so that their
/// first question need not.
async fn prepare(chat: Arc<Chat>, connected: ConnectedWorld) {
    let (store, ConnectedWorld { id, world, .. }) = (&chat.agent.store, &connected);
    build::remove_stale_areas(world, store, id, &chat.agent.services.claims).await;
    let _ = store.notes(id).await;
    let players = queries::players(world).await.unwrap_or_default();
    tell_of_unfinished_builds(&chat, &connected, &players).await;
    for player in players {
        // A failure is reported when the player asks.
        if let Ok(session) = store.session(&PlayerId { world: id.clone(), player }).await {
            let _ = session.history(&session.active().name).await;
        }
    }
}

async fn clean_up_after_trial(chat: Arc<Chat>, ConnectedWorld { id, world, .. }: ConnectedWorld) {
    let (config, store) = (chat.agent.config.now(), chat.agent.store.clone());
    let operator = PlayerId { world: id, player: PlayerName::operator() };
    let mut link = build::JobLink::unwatched(
        world,
        store,
        operator,
        config.clone(),
        crate::locale::operator_language(),
    );
    if let Err(reason) = build::trial::remove_remains(&mut link, &config).await {
        tracing::warn!("{reason}");
    }
}

/// Tells each builder among these players, or else the host.
async fn tell_of_unfinished_builds(
    chat: &Chat,
    connected: &ConnectedWorld,
    players: &[PlayerName],
) {
    let (ConnectedWorld { id, host, world, writer, .. }, store) = (connected, &chat.agent.store);
    let listener = |build: &Build| {
        players.iter().find(|it| it.matches(build.player.as_str())).or(host.as_ref())
    };
    for build in build::history::take_untold(world, store, id, &chat.agent.services.claims, |it| {
        listener(it).is_some()
    })
    .await
    {
        let Some(player) = listener(&build) else { continue };
        let session = store.session(&PlayerId { world: id.clone(), player: player.clone() }).await;
        let language = chat.language_of(&session.map(|it| it.preferences()).unwrap_or_default());
        let words = text!("build-was-cut-short", name = build.name, player = build.player);
        writer.inform(player, language, words).await;
    }
}
