//! How far a command reaches. Whatever is not recognised here reaches furthest.

use crate::{
    minecraft::{
        commands::is_self,
        syntax::{self, Parsed, Shift, Words, numbers},
    },
    model::PlayerName,
};

/// How much a command can change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// It only reads, or shows words to the one who asked.
    Reads,
    /// It changes the one who asked, the time or the weather.
    Everyday,
    /// It changes others or the world, and takes nothing away.
    Further,
    /// It can destroy something, or we do not know what it does.
    Destroys,
}

/// Effects that hurt nobody. Any other may be harmful, also one that is newer than this list.
const HARMLESS_EFFECTS: &[&str] = &[
    "absorption",
    "breath_of_the_nautilus",
    "clear",
    "conduit_power",
    "fire_resistance",
    "haste",
    "health_boost",
    "invisibility",
    "jump_boost",
    "night_vision",
    "regeneration",
    "resistance",
    "saturation",
    "slow_falling",
    "speed",
    "strength",
    "village_hero",
    "water_breathing",
];
/// Commands that take nothing away in any of their forms.
const NEVER_DESTROY: &[&str] = &[
    "ability",
    "aimassist",
    "camera",
    "camerashake",
    "clearspawnpoint",
    "controlscheme",
    "daylock",
    "dialogue",
    "difficulty",
    "enchant",
    "execute",
    "fog",
    "gamemode",
    "gamerule",
    "getlocalplayername",
    "gettopsolidblock",
    "give",
    "help",
    "hud",
    "immutableworld",
    "inputpermission",
    "list",
    "locate",
    "me",
    "mobevent",
    "music",
    "particle",
    "playanimation",
    "playsound",
    "querytarget",
    "say",
    "scriptevent",
    "setmaxplayers",
    "setworldspawn",
    "spawnpoint",
    "stopsound",
    "tag",
    "tell",
    "tellraw",
    "testfor",
    "testforblock",
    "testforblocks",
    "time",
    "title",
    "titleraw",
    "toggledownfall",
    "weather",
    "worldbuilder",
];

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
        _ if destroys(root, &arguments, |place| others == 0 && on_self(place)) => {
            return Reach::Destroys;
        }
        "tp" if teleport_harms(command, &arguments, asker) => return Reach::Destroys,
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

/// Whether a command could hurt or rob the one whom it is run as, or anyone else.
pub fn may_harm(line: &str) -> bool {
    syntax::parse(&format!("execute as @r run {line}"))
        .is_none_or(|it| reach(&it, &PlayerName::operator()) == Reach::Destroys)
}

fn is_any(arguments: &[&str], place: usize, keywords: &[&str]) -> bool {
    arguments.get(place).is_some_and(|it| keywords.iter().any(|word| it.eq_ignore_ascii_case(word)))
}

/// Only forms that are known to be harmless pass. `on_self` tells whether the target at a place is the asker alone.
fn destroys(root: &str, arguments: &[&str], on_self: impl Fn(usize) -> bool) -> bool {
    let is = |place: usize, keywords: &[&str]| is_any(arguments, place, keywords);
    let is_crowd = |place: usize| arguments.get(place).is_some_and(|it| is_every_entity(it));
    let is_harmless = match root {
        // Healing hurts the undead.
        "effect" => {
            on_self(0) || is(1, HARMLESS_EFFECTS) || (is(1, &["instant_health"]) && !is_crowd(0))
        }
        "xp" => on_self(1) || !arguments.first().is_some_and(|it| it.starts_with('-')),
        "spreadplayers" => !is_crowd(4),
        "tp" => true,
        "loot" => is(0, &["give", "insert", "spawn"]),
        "recipe" => is(0, &["give"]),
        "ride" => is(1, &["start_riding", "stop_riding", "evict_riders"]),
        "scoreboard" => {
            is(1, &["add", "list", "operation", "random", "set", "setdisplay", "test"])
                || (is(0, &["players"]) && is(1, &["remove"]))
        }
        "tickingarea" => is(0, &["add", "list", "preload"]),
        _ => NEVER_DESTROY.contains(&root),
    };
    !is_harmless
}

/// Whether a selector takes in every animal, villager and boat that is loaded, or all but some.
fn is_every_entity(target: &str) -> bool {
    let filters = target.to_lowercase().replace(' ', "");
    let narrows =
        |filter: &str| filter.split_once('=').is_some_and(|(_, value)| !value.starts_with('!'));
    filters.strip_prefix("@e").is_some_and(|it| !it.split(',').any(narrows))
}

/// Whether it moves every entity, or sends others out of the world or to a deadly fall.
fn teleport_harms(command: &Parsed<'_>, arguments: &[&str], asker: &PlayerName) -> bool {
    const LOWEST: f64 = -64.0;
    const HIGHEST: f64 = 320.0;
    /// A fall of this many blocks kills.
    const DEADLY_RISE: f64 = 23.0;
    let is_place = numbers::<3>(&mut Words::new(command.arguments)).is_some();
    let target = arguments.first().copied().filter(|_| !is_place && arguments.len() > 1);
    let (mut moved, mut heights) = (Vec::from_iter(target), Vec::new());
    let moves_executor = target.is_none_or(|it| it.starts_with("@s"));
    for shift in &command.shifts {
        match shift {
            Shift::Executor(executor) if moves_executor => moved.push(executor),
            Shift::Position(axes) => heights.push(axes[1]),
            _ => {}
        }
    }
    moved.retain(|it| !is_self(it, asker));
    heights.extend(arguments.get(if is_place { 1 } else { 2 }));
    let is_deadly = |height: &str| {
        let most = if height.starts_with(['~', '^']) { DEADLY_RISE } else { HIGHEST };
        height.trim_start_matches(['~', '^']).parse().is_ok_and(|it: f64| it < LOWEST || it >= most)
    };
    !moved.is_empty()
        && (heights.into_iter().any(is_deadly) || moved.into_iter().any(is_every_entity))
}

/// Whether it only shows or sounds something.
pub fn only_speaks(command: &Parsed<'_>) -> bool {
    ["me", "particle", "playsound", "say", "tell", "tellraw", "title", "titleraw"]
        .contains(&canonical(&command.root))
}

fn only_reads(root: &str, arguments: &[&str]) -> bool {
    let is = |place: usize, keyword: &str| is_any(arguments, place, &[keyword]);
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
