//! `AGENT broadcast`: whose answers everyone sees.

use super::{Caller, Output, Response, command, first_word, list_or_none, on_or_off, switch};
use crate::{
    chat::presenter::FEW_PLAYERS,
    model::{PlayerName, Result, failure, text},
};

command! {
    AI_BROADCAST, Preferences, Commands, "help-broadcast", ["AGENT 广播", "AGENT broadcast"],
    |chat, caller, typed| chat.broadcast.answer(caller, typed.argument)
}

/// The players whose answers everyone sees.
pub struct Broadcast {
    /// `None` until an admin or the settings choose.
    everyone: Option<bool>,
    players: Vec<PlayerName>,
}

impl Broadcast {
    pub fn new(everyone: Option<bool>) -> Self {
        Self { everyone, players: Vec::new() }
    }

    pub fn output_for(&self, player: &PlayerName) -> Output {
        match self.everyone {
            _ if self.players.iter().any(|it| it.matches(player.as_str())) => Output::Broadcast,
            Some(true) => Output::Broadcast,
            Some(false) => Output::Private,
            None => Output::BroadcastToFew,
        }
    }

    fn answer(&mut self, caller: &Caller, argument: &str) -> Result<Response> {
        let (verb, rest) = first_word(argument);
        if !matches!(verb.as_str(), "" | "状态" | "status") {
            caller.require_admin()?;
            self.change(&verb, rest).ok_or_else(|| failure!(Invalid, "broadcast-usage"))?;
        }
        let players = list_or_none(self.players.iter().map(PlayerName::to_string).collect());
        let status = text!("broadcast-status").with(
            "everyone",
            self.everyone.map_or(text!("broadcast-to-few", most = FEW_PLAYERS), on_or_off),
        );
        Ok(Response::info(status.with("players", players)))
    }

    fn change(&mut self, verb: &str, rest: &str) -> Option<()> {
        match verb {
            "全服" | "all" => self.everyone = Some(switch(&rest.to_lowercase())?),
            "玩家" | "player" => {
                let (name, word) = rest.rsplit_once(char::is_whitespace)?;
                let (player, on) = (PlayerName::typed(name)?, switch(&word.to_lowercase())?);
                self.players.retain(|it| !it.matches(player.as_str()));
                self.players.extend(on.then_some(player));
            }
            _ => *self = Self::new(Some(switch(verb)?)),
        }
        Some(())
    }
}
