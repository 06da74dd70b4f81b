//! How far a command reaches. Whatever is not recognised here reaches furthest.

use crate::{
    bedrock::{
        commands::is_self,
        syntax::{Parsed, Shift, Words, numbers},
    },
    model::PlayerName,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// It only reads, or shows words to the one who asked.
    Reads,
    /// It changes the one who asked, the time or the weather.
    Everyday,
    Further,
}

/// One name for a command that has several.
pub fn canonical(root: &str) -> &str {
    match root {
        "teleport" => "tp",
        "msg" | "w" => "tell",
        "?" => "help",
        "alwaysday" => "daylock",
        "wb" => "worldbuilder",
        "connect" => "wsserver",
        "ops" => "permission",
        "whitelist" => "allowlist",
        other => other,
    }
}

pub fn reach(command: &Parsed<'_>, asker: &PlayerName) -> Reach {
    let involves_others = |shift: &&Shift<'_>| match shift {
        Shift::Executor(target) | Shift::PlaceOf(target) | Shift::TurnedBy(target) => {
            !is_self(target, asker)
        }
        Shift::Position(_) | Shift::Dimension(_) => false,
    };
    let others = command.shifts.iter().filter(involves_others).count();
    // The root keeps its namespace here, since a pack's `x:list` could do anything.
    let (root, words) = (canonical(&command.root), Words::new(command.arguments));
    let arguments: Vec<&str> = words.clone().collect();
    let on_self = |place: usize| arguments.get(place).is_none_or(|target| is_self(target, asker));
    let everyday = match root {
        // Each further selector multiplies the game's work.
        _ if only_reads(root, &arguments) && others <= 1 => return Reach::Reads,
        _ if others > 0 => false,
        "tellraw" | "title" | "titleraw" if on_self(0) => return Reach::Reads,
        "time" | "weather" | "toggledownfall" => true,
        "give" | "effect" | "enchant" | "spawnpoint" | "clearspawnpoint" | "stopsound"
        | "camera" | "fog" => on_self(0),
        "gamemode" | "xp" | "playsound" => on_self(1),
        "tp" => arguments.len() == 1 || numbers::<3>(&mut words.clone()).is_some() || on_self(0),
        _ => false,
    };
    if everyday { Reach::Everyday } else { Reach::Further }
}

fn only_reads(root: &str, arguments: &[&str]) -> bool {
    let is = |place: usize, keyword: &str| {
        arguments.get(place).is_some_and(|it| it.eq_ignore_ascii_case(keyword))
    };
    match root {
        "execute" | "getlocalplayername" | "gettopsolidblock" | "help" | "list" | "locate"
        | "querytarget" | "testfor" | "testforblock" | "testforblocks" => true,
        "time" | "weather" => is(0, "query"),
        "tickingarea" => is(0, "list"),
        "tag" => arguments.len() == 2 && is(1, "list"),
        "scoreboard" => is(1, "list") || is(1, "test"),
        // `keepinventory=true` must not pass as one word.
        "gamerule" => {
            arguments.len() <= 1 && arguments.concat().chars().all(|c| c.is_ascii_alphabetic())
        }
        _ => false,
    }
}
