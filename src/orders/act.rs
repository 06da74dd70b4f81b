//! What an order does when it fires: its words, its commands and its question to the model.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::{Scene, watching::Watcher};
use crate::{
    build::footprint::changes_blocks,
    minecraft::{
        chat,
        commands::as_player,
        syntax::{self, Words},
        template,
    },
    model::{
        Approvers, Asker, Ending, Event, Failure, FailureKind, Firing, Op, Order, PlayerName,
        Result, Role, Submission, TurnProfile, clip, fill, text,
    },
    tools::{self, OrderActions, OrderEvent},
    world::queries,
};

/// More lines of one message run on in the last.
const MAX_LINES: usize = 12;

/// An order that is firing.
pub struct Act {
    pub scene: Arc<Scene>,
    pub alive: CancellationToken,
    pub order: Order,
    pub event: OrderEvent,
    pub asker: Asker,
    pub firing: Firing,
}

/// An order's commands, as they can run just now.
#[derive(Default)]
pub struct Lines {
    lines: Vec<String>,
    /// They run as and at the owner. Otherwise each says for itself whom it is for.
    is_owners_own: bool,
    is_world_empty: bool,
}

impl Act {
    /// What an order with no script does. One that fires only once is left with no triggers.
    pub fn own_actions(&mut self) -> OrderActions {
        if self.order.is_once || self.event.trigger.is_spent_once_fired() {
            self.order.triggers.clear();
        }
        OrderActions {
            said: Vec::from_iter(
                self.order.say.as_ref().map(|it| (self.filled(it), self.listener())),
            ),
            commands: self.order.commands.iter().map(|it| (it.clone(), None)).collect(),
        }
    }

    fn player(&self) -> &PlayerName {
        self.event.player.as_ref().unwrap_or(&self.order.player)
    }

    fn filled(&self, words: &str) -> String {
        fill(words, |name| match name {
            "player" => Some(self.player().to_string()),
            "words" => Some(clip(&self.event.words, 200).into()),
            _ => None,
        })
    }

    /// `None` for everyone.
    fn listener(&self) -> Option<PlayerName> {
        self.order.is_private.then(|| self.player().clone())
    }

    /// A member's words carry their name, so that they cannot pass for the agent's or an admin's.
    pub async fn say(&self, to: Option<PlayerName>, words: &str) {
        let (owner, words) = (&self.order.player, chat::plain(words));
        let lead =
            if self.asker.role == Role::Admin { String::new() } else { format!("[{owner}] ") };
        let lines =
            words.splitn(MAX_LINES, '\n').map(|it| format!("{lead}{}", it.replace('\n', " ")));
        self.scene.messenger.say(owner, to, lines.collect::<Vec<_>>().join("\n")).await;
    }

    /// `None` if one of them needs the owner, who is away. Later ones may build on it, so none runs then.
    pub async fn lines(&self, commands: &[(String, Option<PlayerName>)]) -> Option<Lines> {
        let (Self { scene, order, event, .. }, owner) = (self, &self.order.player);
        if commands.is_empty() {
            return Some(Lines::default());
        }
        let players = match &scene.host {
            Some(host) if host == owner => vec![host.clone()],
            _ => queries::players(&scene.world).await.ok()?,
        };
        let is_owner_here = players.contains(owner);
        let is_owners_own = is_owner_here && event.player.is_none() && order.script.is_none();
        let line = |(command, player): &(String, Option<PlayerName>)| {
            let player =
                player.as_ref().or(event.player.as_ref()).or(is_owner_here.then_some(owner));
            let line = template::filled(command, player.unwrap_or(owner), &event.words);
            match player {
                // The look at blocks, and their undo, are made from the owner's place.
                _ if changes_blocks(&line) => is_owner_here.then_some(line),
                Some(_) if is_owners_own => Some(line),
                Some(player) => Some(as_player(player, &line)),
                None => (!template::needs_executor(command)).then_some(line),
            }
        };
        Some(Lines {
            lines: commands.iter().map(line).collect::<Option<_>>()?,
            is_owners_own,
            is_world_empty: players.is_empty(),
        })
    }

    pub async fn run(
        &self,
        Lines { lines, is_owners_own, is_world_empty }: Lines,
        watcher: &mut Watcher,
    ) -> Result<()> {
        let asker =
            Asker { owns_socket: self.asker.owns_socket || !is_owners_own, ..self.asker.clone() };
        let mut outcome = Ok(());
        for batch in lines.chunks(
            self.scene.agent.config.now().settings.agent.runtime_harness.max_batch_commands.max(1),
        ) {
            let ran = self.submit(asker.clone(), Op::Call(tools::typed_commands(batch))).await;
            watcher.overlook(batch);
            let found_nothing = |it: &Failure| {
                it.kind == FailureKind::Reported
                    && (is_world_empty || batch.iter().all(|it| may_find_nothing(it)))
            };
            outcome = outcome
                .and(ran.map(drop).or_else(|it| if found_nothing(&it) { Ok(()) } else { Err(it) }));
        }
        outcome
    }

    /// With nobody there to read the answer, no request is made.
    pub async fn ask(self) -> Result<()> {
        let (players, listener) = (queries::players(&self.scene.world).await?, self.listener());
        if !players.iter().any(|it| listener.as_ref().is_none_or(|listener| it == listener)) {
            return Ok(());
        }
        let request = self.filled(self.order.ask.as_deref().unwrap_or_default());
        match self.submit(self.asker.clone(), Op::Compose { request }).await {
            Ok(words) => self.say(listener, &words).await,
            Err(reason) if self.order.triggers.is_empty() => self.tell_of_last(reason).await,
            Err(reason) => return Err(reason),
        }
        Ok(())
    }

    /// For a last firing that has failed, of which no later one could tell.
    pub async fn tell_of_last(&self, reason: Failure) {
        let notice = text!("order-failed", name = self.order.name).with("reason", reason);
        self.scene.messenger.tell(&self.order.player, notice).await;
    }

    /// Returns the model's words, if it was asked.
    async fn submit(&self, asker: Asker, op: Op) -> Result<String> {
        let profile = TurnProfile {
            approvers: Approvers::Nobody,
            firing: Some(self.firing.clone()),
            ..TurnProfile::default()
        };
        let mut events = self.scene.broker.submit(
            Submission { asker, op, profile },
            self.scene.world.clone(),
            &self.alive,
        )?;
        let mut outcome = Ok(String::new());
        while let Some(event) = events.recv().await {
            match event {
                Event::Replied { text, .. } => outcome = Ok(text),
                Event::ToolResult { error: Some(reason), .. }
                | Event::End(Ending::Failed(reason)) => outcome = Err(reason),
                _ => {}
            }
        }
        outcome
    }
}

/// The game also refuses a command that had nothing to do, such as `kill` with no zombie about.
fn may_find_nothing(line: &str) -> bool {
    let is_filter = |word: &str| {
        word.starts_with("@e")
            || (word.starts_with('@') && word.contains('[') && !word.starts_with("@a[name="))
    };
    changes_blocks(line)
        || Words::new(line).any(|it| is_filter(it) || ["if", "unless"].contains(&it))
        || syntax::parse(line).is_some_and(|it| ["clear", "tag"].contains(&it.bare_root()))
}
