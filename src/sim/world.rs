//! The players of a simulated world, and the commands that read and change it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::landscape::Cell;
use super::{landscape::Landscape, terrain::Terrain};
use crate::{
    doors::wsserver::frame::{FAILED, PARSE_ERROR},
    minecraft::syntax::{Words, numbers},
    model::Bounds,
};

const EYE_HEIGHT: f64 = 1.62;
/// These succeed and are recorded, and change nothing that the world models.
const RECORDED: &[&str] = &[
    "ability",
    "camera",
    "clear",
    "connect",
    "closewebsocket",
    "damage",
    "deop",
    "difficulty",
    "effect",
    "enchant",
    "event",
    "function",
    "gamemode",
    "gamerule",
    "help",
    "kick",
    "kill",
    "locate",
    "loot",
    "me",
    "msg",
    "op",
    "particle",
    "place",
    "playsound",
    "reload",
    "replaceitem",
    "ride",
    "schedule",
    "scriptevent",
    "summon",
    "tag",
    "tell",
    "title",
    "titleraw",
    "w",
    "wsserver",
    "xp",
];

/// A status code and its message.
pub struct Refused(i64, String);
pub type Ran = Result<Value, Refused>;

pub fn unexpected(word: Option<&str>) -> Refused {
    Refused(PARSE_ERROR, format!("Syntax error: Unexpected \"{}\"", word.unwrap_or_default()))
}

pub fn failed(message: &str) -> Refused {
    Refused(FAILED, message.to_owned())
}

pub fn done(message: impl Into<String>) -> Ran {
    Ok(json!({"statusMessage": message.into()}))
}

#[derive(Clone)]
pub struct Player {
    pub name: String,
    pub position: [f64; 3],
    yaw: f64,
    pub items: BTreeMap<String, u64>,
}

/// Who a command runs as, and where.
#[derive(Clone, Copy)]
pub struct Origin {
    player: usize,
    position: [f64; 3],
}

fn cell_of(position: [f64; 3]) -> Cell {
    position.map(|it| (it.floor() as i32).clamp(-Bounds::FARTHEST, Bounds::FARTHEST))
}

impl Origin {
    pub fn cell(self, words: &mut Words<'_>) -> Result<Cell, Refused> {
        self.point(words).map(cell_of)
    }

    pub fn point(self, words: &mut Words<'_>) -> Result<[f64; 3], Refused> {
        let axes = numbers::<3>(words).ok_or_else(|| unexpected(words.peek()))?;
        Ok(std::array::from_fn(|axis| match axes[axis].strip_prefix(['~', '^']) {
            Some(offset) => self.position[axis] + offset.parse().unwrap_or(0.0),
            None => axes[axis].parse().unwrap_or(0.0),
        }))
    }
}

#[derive(Clone)]
pub struct World {
    pub players: Vec<Player>,
    pub terrain: Terrain,
    objectives: BTreeSet<String>,
    broken: Vec<String>,
    pub daytime: u64,
    /// 0 is clear, 1 rain and 2 thunder.
    pub weather: usize,
    pub ran: Vec<(String, String)>,
    /// Recipient and text of chat lines that the client has yet to show.
    pub told: Vec<(String, String)>,
}

impl World {
    /// The players stand in a row on the ground, 40 blocks apart, facing south.
    pub fn new(names: &[String], broken: &[String]) -> Self {
        let player = |(place, name): (u16, &String)| Player {
            name: name.clone(),
            position: [0.5 + 40.0 * f64::from(place), 64.0, 0.5],
            yaw: 0.0,
            items: BTreeMap::new(),
        };
        Self {
            players: (0..).zip(names).map(player).collect(),
            terrain: Terrain::default(),
            objectives: BTreeSet::new(),
            broken: broken.to_vec(),
            daytime: 0,
            weather: 0,
            ran: Vec::new(),
            told: Vec::new(),
        }
    }

    /// The body of the game's answer.
    pub fn run(&mut self, name: &str, line: &str) -> Value {
        self.terrain.players = self.players.iter().map(|it| cell_of(it.position)).collect();
        let player = self
            .players
            .iter()
            .position(|it| it.name == name)
            .ok_or_else(|| failed("No such player"));
        match player.and_then(|player| {
            self.dispatch(line, Origin { player, position: self.players[player].position })
        }) {
            Ok(mut body) => {
                body["statusCode"] = 0.into();
                body
            }
            Err(Refused(code, message)) => json!({"statusCode": code, "statusMessage": message}),
        }
    }

    fn dispatch(&mut self, line: &str, origin: Origin) -> Ran {
        let line = line.trim().trim_start_matches('/');
        let words = &mut Words::new(line);
        let name = words.next().unwrap_or_default().to_lowercase();
        let body = match name.as_str() {
            _ if self.broken.contains(&name) => Err(failed("The command failed")),
            "execute" => return self.execute(words, origin),
            "tellraw" => self.tellraw(words, origin),
            "say" => self.tell(
                0..self.players.len(),
                &format!("[{}] {}", self.players[origin.player].name, words.rest()),
            ),
            "scoreboard" => self.scoreboard(words),
            "give" => self.give(words, origin),
            "tp" | "teleport" => self.teleport(words, origin),
            "time" => self.time(words),
            "weather" => self.weather(words),
            "list" => {
                let names = self.names(0..self.players.len());
                Ok(
                    json!({"players": names, "currentPlayerCount": self.players.len(), "statusMessage": format!("Online: {names}")}),
                )
            }
            "getlocalplayername" => Ok(json!({"localplayername": self.players[0].name})),
            "testfor" => done(format!("Found {}", self.names(self.select(words, origin)?))),
            "querytarget" => self.query_target(words, origin),
            _ if RECORDED.contains(&name.as_str()) => done("Done"),
            _ => self
                .terrain
                .run(&name, words, origin)
                .unwrap_or_else(|| Err(Refused(PARSE_ERROR, format!("Unknown command: {name}")))),
        }?;
        self.ran.push((self.players[origin.player].name.clone(), line.to_owned()));
        Ok(body)
    }

    fn execute(&mut self, words: &mut Words<'_>, mut origin: Origin) -> Ran {
        while let Some(word) = words.next() {
            match word.to_lowercase().as_str() {
                "run" => return self.dispatch(words.rest(), origin),
                "as" => origin.player = self.select(words, origin)?[0],
                "at" => origin.position = self.players[self.select(words, origin)?[0]].position,
                "positioned" if words.accept("as") => {
                    origin.position = self.players[self.select(words, origin)?[0]].position
                }
                "positioned" => origin.position = origin.point(words)?,
                "in" | "anchored" | "align" => _ = words.next(),
                "rotated" => _ = words.nth(1),
                "facing" => _ = words.nth(2),
                test @ ("if" | "unless") if self.holds(words, origin)? != (test == "if") => {
                    return Err(failed("Test failed"));
                }
                "if" | "unless" => {}
                _ => return Err(unexpected(Some(word))),
            }
        }
        done("Test passed")
    }

    fn holds(&self, words: &mut Words<'_>, origin: Origin) -> Result<bool, Refused> {
        match words.next() {
            Some("entity") => Ok(self.select(words, origin).is_ok()),
            Some("block") => self.terrain.is_block(words, origin),
            Some("blocks") => self.terrain.are_alike(words, origin),
            other => Err(unexpected(other)),
        }
    }

    /// The players that the next word names. There is at least one.
    fn select(&self, words: &mut Words<'_>, origin: Origin) -> Result<Vec<usize>, Refused> {
        let word = words.next().ok_or_else(|| unexpected(None))?;
        let filter = word.split_once("name=").map(|(_, name)| name.trim_end_matches(']'));
        let named = |name: &str| {
            let name = serde_json::from_str(name).unwrap_or_else(|_| name.to_owned());
            self.players
                .iter()
                .position(|it| it.name.eq_ignore_ascii_case(&name))
                .into_iter()
                .collect()
        };
        let found: Vec<usize> = match (word.get(..2), filter) {
            _ if word.starts_with('"') && !word.is_ascii() => Vec::new(),
            _ if word.chars().all(|c| c.is_ascii_digit()) => return Err(unexpected(Some(word))),
            _ if !word.starts_with('@') => named(word),
            (_, Some(name)) => named(name),
            (Some("@s" | "@p"), None) => vec![origin.player],
            _ => (0..self.players.len()).collect(),
        };
        if found.is_empty() { Err(failed("No targets matched selector")) } else { Ok(found) }
    }

    fn names(&self, players: impl IntoIterator<Item = usize>) -> String {
        players.into_iter().map(|it| self.players[it].name.as_str()).collect::<Vec<_>>().join(", ")
    }

    fn tell(&mut self, players: impl IntoIterator<Item = usize>, styled: &str) -> Ran {
        self.told.extend(
            players.into_iter().map(|it| (self.players[it].name.clone(), styled.to_owned())),
        );
        Ok(json!({}))
    }

    fn tellraw(&mut self, words: &mut Words<'_>, origin: Origin) -> Ran {
        let players = self.select(words, origin)?;
        let message: Value = serde_json::from_str(words.rest()).unwrap_or_default();
        let parts = message["rawtext"].as_array().ok_or_else(|| unexpected(words.peek()))?;
        self.tell(
            players,
            &parts.iter().filter_map(|part| part["text"].as_str()).collect::<String>(),
        )
    }

    /// Only objectives are modelled.
    fn scoreboard(&mut self, words: &mut Words<'_>) -> Ran {
        match [words.next(), words.next(), words.next()] {
            [Some("objectives"), Some("add"), Some(name)] => {
                _ = self.objectives.insert(name.to_owned())
            }
            [Some("objectives"), Some("remove"), Some(name)] => _ = self.objectives.remove(name),
            [Some("objectives"), Some("list"), _] => {
                return done(
                    self.objectives
                        .iter()
                        .fold("Objectives:".to_owned(), |all, it| all + "\n- " + it),
                );
            }
            _ => {}
        }
        done("Done")
    }

    /// Gives the world its landscape, and puts the players on it.
    pub fn with_landscape(mut self, landscape: Landscape) -> Self {
        self.terrain.landscape = landscape;
        for Player { position: [x, y, z], .. } in &mut self.players {
            *y = f64::from(landscape.height(*x as i32, *z as i32) + 1);
        }
        self
    }

    fn give(&mut self, words: &mut Words<'_>, origin: Origin) -> Ran {
        let players = self.select(words, origin)?;
        let item = words.next().ok_or_else(|| unexpected(None))?;
        let amount: u16 =
            words.next().map_or(Ok(1), |word| word.parse().map_err(|_| unexpected(Some(word))))?;
        for &player in &players {
            *self.players[player].items.entry(item.to_owned()).or_default() += u64::from(amount);
        }
        done(format!("Gave {item} * {amount} to {}", self.names(players)))
    }

    fn teleport(&mut self, words: &mut Words<'_>, origin: Origin) -> Ran {
        let names_who = words.clone().count() > 1 && numbers::<3>(&mut words.clone()).is_none();
        let players = if names_who { self.select(words, origin)? } else { vec![origin.player] };
        let position = origin
            .point(words)
            .or_else(|_| Ok(self.players[self.select(words, origin)?[0]].position))?;
        let yaw = words.next().and_then(|word| word.parse().ok());
        for &index in &players {
            let player = &mut self.players[index];
            (player.position, player.yaw) = (position, yaw.unwrap_or(player.yaw));
        }
        done(format!("Teleported {} to {position:?}", self.names(players)))
    }

    fn time(&mut self, words: &mut Words<'_>) -> Ran {
        let named = [
            ("day", 1000),
            ("noon", 6000),
            ("sunset", 12_000),
            ("night", 13_000),
            ("midnight", 18_000),
            ("sunrise", 23_000),
        ];
        let (verb, amount) = (words.next(), words.next());
        let ticks = || {
            let by_name =
                named.iter().find(|(name, _)| Some(*name) == amount).map(|&(_, ticks)| ticks);
            by_name
                .or(amount.and_then(|it| it.parse::<u32>().ok()))
                .map(u64::from)
                .ok_or_else(|| unexpected(amount))
        };
        self.daytime = match verb {
            Some("set") => ticks()?,
            Some("add") => self.daytime + ticks()?,
            Some("query") => self.daytime,
            other => return Err(unexpected(other)),
        } % 24_000;
        Ok(json!({"data": self.daytime, "statusMessage": format!("The time is {}", self.daytime)}))
    }

    fn weather(&mut self, words: &mut Words<'_>) -> Ran {
        const KINDS: [&str; 3] = ["clear", "rain", "thunder"];
        if !words.accept("query") {
            self.weather = KINDS
                .iter()
                .position(|kind| words.accept(kind))
                .ok_or_else(|| unexpected(words.peek()))?;
        }
        Ok(
            json!({"data": self.weather, "statusMessage": format!("The weather is {}", KINDS[self.weather])}),
        )
    }

    fn query_target(&self, words: &mut Words<'_>, origin: Origin) -> Ran {
        let describe = |index: usize| {
            let Player { position: [x, y, z], yaw, .. } = self.players[index];
            json!({"dimension": 0, "position": {"x": x, "y": y + EYE_HEIGHT, "z": z}, "yRot": yaw})
        };
        let details: Value = self.select(words, origin)?.into_iter().map(describe).collect();
        Ok(json!({"details": details.to_string(), "statusMessage": details.to_string()}))
    }
}
