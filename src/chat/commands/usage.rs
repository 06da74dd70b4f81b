//! `AGENT usage`: today's tokens and cost.

use super::{Caller, Response, WorldChat, command};
use crate::model::{Role, text};

command! {
    USAGE, Server, Nothing, "help-usage", ["AGENT 用量", "AGENT usage"],
    |chat, caller, _| Ok(usage(chat, caller))
}

/// The other players in an admin's `AGENT usage`.
const MAX_SPENDERS: usize = 5;

fn usage(chat: &WorldChat, caller: &Caller) -> Response {
    let (agent, player_id) = (chat.agent(), &caller.asker.player_id);
    let ([own, world, server], limits) =
        (agent.accounting.ledger.tallies(player_id), &agent.config.now().settings.limits);
    let mut lines = vec![text!("usage-heading"), own.line(text!("usage-you"))];
    lines.extend(limits.player_tokens_per_day.map(|most| {
        text!("usage-left", tokens = most.saturating_sub(own.usage.total()), most = most)
    }));
    if caller.asker.role == Role::Admin {
        lines.push(world.line(text!("usage-world")));
        let spenders = agent.accounting.ledger.spenders(caller.world());
        let others = spenders.iter().filter(|(player, _)| player != caller.player());
        for (player, tally) in others.take(MAX_SPENDERS) {
            lines.push(tally.line(text!("bullet", words = player)));
        }
        let cap =
            limits.cost_per_day.filter(|_| agent.config.now().settings.is_operator(&caller.asker));
        lines.extend(cap.map(|most| {
            text!("usage-server", dollars = format!("{:.4}", server.cost), most = most)
        }));
    }
    Response::Info(lines)
}
