//! `AGENT usage`, `AGENT MCP` and `help`.

use super::{Answered, Caller, command};
use crate::{
    game::{connection::Connection, table::first_word, voice::Response},
    model::{News, Role, text},
};

command! {
    USAGE, Server, Anywhere, "help-usage", ["AGENT 用量", "AGENT usage"],
    |connection, caller, _| Ok(usage(connection, caller))
}
command! {
    MCP, Server, Anywhere, "help-mcp", ["AGENT MCP"],
    |connection, caller, typed| mcp(connection, caller, typed.argument)
}
command! {
    HELP, Server, Anywhere, "help-help", ["帮助", "help", "?", "AGENT 帮助", "AGENT help"],
    |connection, caller, _| Ok(help(connection, caller))
}

const MAX_SPENDERS: usize = 5;

fn usage(connection: &Connection, caller: &Caller) -> Response {
    let (agent, seat) = (&connection.games.agent, &caller.asker.seat);
    let ([own, world, server], limits) =
        (agent.books.ledger.tallies(seat), &agent.config.settings.limits);
    let mut lines = vec![text!("usage-heading"), own.line(text!("usage-you"))];
    lines.extend(limits.player_tokens_per_day.map(|most| {
        text!("usage-left", tokens = most.saturating_sub(own.usage.total()), most = most)
    }));
    if caller.asker.role == Role::Admin {
        lines.push(world.line(text!("usage-world")));
        let others = agent
            .books
            .ledger
            .spenders(&seat.world)
            .into_iter()
            .filter(|(player, _)| *player != seat.player);
        lines.extend(
            others
                .take(MAX_SPENDERS)
                .map(|(player, tally)| tally.line(text!("bullet", words = player))),
        );

        let cap = limits.cost_per_day.filter(|_| agent.config.settings.is_operator(&caller.asker));
        lines.extend(cap.map(|most| {
            text!("usage-server", dollars = format!("{:.4}", server.cost), most = most)
        }));
    }
    Response::Info(lines)
}

fn mcp(connection: &Connection, caller: &Caller, argument: &str) -> Answered {
    let (mcp, (verb, name)) = (&connection.games.agent.services.mcp, first_word(argument));
    let is_operator = connection.games.agent.config.settings.is_operator(&caller.asker);
    match verb.as_str() {
        "" | "list" | "status" | "列表" | "状态" => {
            let lines: Vec<_> = mcp.statuses().iter().map(|it| it.line(is_operator)).collect();
            Ok(if lines.is_empty() {
                Response::info(text!("mcp-none"))
            } else {
                Response::Info(lines)
            })
        }
        "reload" | "重载" => {
            caller.require_admin()?;
            if !is_operator {
                return Err(text!("operator-only"));
            }
            let name = Some(name).filter(|it| !it.is_empty());
            mcp.reload(name)?;
            connection.games.agent.store.herald.tell(|| News::ReloadMcp(name.map(str::to_owned)));
            Ok(Response::Success(text!("mcp-reloading")))
        }
        _ => Err(text!("mcp-usage")),
    }
}

fn help(connection: &Connection, caller: &Caller) -> Response {
    let is_game = connection.voice.is_game;
    let heading = if is_game { text!("help-heading") } else { text!("help-heading-bots") };
    Response::Info(
        [heading]
            .into_iter()
            .chain(connection.games.table.help(caller.asker.language, is_game))
            .collect(),
    )
}
