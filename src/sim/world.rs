//! The players of a simulated world, and the commands that read and change it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{
    Oddity,
    grammar::{self, Argument, Argument::*, Clause, Coordinate, Selector},
    landscape::Landscape,
    terrain::Terrain,
};
use crate::model::{BlockPos, Vec3};

const EYE_HEIGHT: f64 = 1.62;

pub const PARSE_ERROR: i64 = -2_147_483_648;
const FAILED: i64 = -2_147_352_576;
const WEATHERS: [&str; 3] = ["clear", "rain", "thunder"];

/// A status code and its message.
pub struct Refused(i64, String);
/// The body of a command's answer, or its refusal.
pub type Ran = Result<Value, Refused>;

pub fn failed(message: &str) -> Refused {
    Refused(FAILED, message.to_owned())
}

pub fn done(message: impl Into<String>) -> Ran {
    Ok(json!({"statusMessage": message.into()}))
}

/// A player, who is always in survival mode.
#[derive(Clone)]
pub struct Player {
    pub name: String,
    pub position: [f64; 3],
    yaw: f64,
    pub items: BTreeMap<String, u64>,
}

/// The player that a command runs as, and the place where it runs.
#[derive(Clone, Copy)]
pub struct Origin {
    player: usize,
    position: [f64; 3],
}

fn cell_of([x, y, z]: [f64; 3]) -> BlockPos {
    Vec3 { x, y, z }.clamped().cell()
}

fn resolve((number, is_relative): Coordinate, base: f64) -> f64 {
    if is_relative { base + number } else { number }
}

impl Origin {
    pub fn cell(self, axes: &[Coordinate; 3]) -> BlockPos {
        cell_of(self.point(axes))
    }

    /// `^` counts as for a player who faces south.
    fn point(self, axes: &[Coordinate; 3]) -> [f64; 3] {
        std::array::from_fn(|i| resolve(axes[i], self.position[i]))
    }
}

/// The players, blocks, time and weather of a simulated game.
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
        let mut world = Self {
            players: Vec::new(),
            terrain: Terrain::default(),
            objectives: BTreeSet::new(),
            broken: broken.to_vec(),
            daytime: 0,
            weather: 0,
            ran: Vec::new(),
            told: Vec::new(),
        };
        names.iter().for_each(|it| world.add_player(it));
        world
    }

    pub fn add_player(&mut self, name: &str) {
        let x = 40 * self.players.len() as i32;
        let position =
            [f64::from(x) + 0.5, f64::from(self.terrain.landscape.height(x, 0) + 1), 0.5];
        self.players.push(Player { name: name.into(), position, yaw: 0.0, items: BTreeMap::new() });
    }

    /// The body of the game's answer.
    pub fn run(&mut self, name: &str, line: &str) -> Value {
        self.terrain.players = self.players.iter().map(|it| cell_of(it.position)).collect();
        match self.run_line(name, line) {
            Ok(mut body) => {
                body["statusCode"] = 0.into();
                body
            }
            Err(Refused(code, message)) => json!({"statusCode": code, "statusMessage": message}),
        }
    }

    /// Nothing runs unless the whole line parses.
    fn run_line(&mut self, name: &str, line: &str) -> Ran {
        let player = self.players.iter().position(|it| it.name == name);
        let player = player.ok_or_else(|| failed("No such player"))?;
        let mut origin = Origin { player, position: self.players[player].position };
        let clauses = grammar::parse(line).map_err(|message| Refused(PARSE_ERROR, message))?;
        for Clause { name, arguments, line } in clauses {
            if self.broken.contains(&name) {
                return Err(failed("The command failed"));
            } else if name != "execute" {
                let body = self.dispatch(&name, &arguments, origin)?;
                self.ran.push((self.players[origin.player].name.clone(), line.to_owned()));
                return Ok(body);
            }
            match &arguments[..] {
                [Word("as"), Target(who)] => origin.player = self.select(who, origin)?[0],
                [Word("at" | "positioned"), .., place] => {
                    origin.position = self.place(place, origin)?
                }
                [Word(test @ ("if" | "unless")), condition @ ..]
                    if self.holds(condition, origin)? != (*test == "if") =>
                {
                    return Err(failed("Test failed"));
                }
                _ => {}
            }
        }
        done("Test passed")
    }

    /// A command that changes nothing that the world models succeeds.
    fn dispatch(&mut self, name: &str, arguments: &[Argument<'_>], origin: Origin) -> Ran {
        let everyone = 0..self.players.len();
        match (name, arguments) {
            ("tellraw", [Target(who), Text(text)]) => self.tell(self.select(who, origin)?, text),
            ("say", [Text(text)]) => {
                self.tell(everyone, &format!("[{}] {text}", self.players[origin.player].name))
            }
            ("scoreboard", [Word("objectives"), rest @ ..]) => self.objectives(rest),
            ("give", [Target(who), Word(item), rest @ ..]) => {
                self.give(self.select(who, origin)?, item, rest)
            }
            ("tp" | "teleport", [Target(who), rest @ ..])
                if matches!(rest, [Target(_) | Position(_), ..]) =>
            {
                self.teleport(self.select(who, origin)?, rest, origin)
            }
            ("tp" | "teleport", _) => self.teleport(vec![origin.player], arguments, origin),
            ("time", _) => self.time(arguments),
            ("weather", [Word(kind), ..]) => {
                self.weather = WEATHERS.iter().position(|it| it == kind).unwrap_or(self.weather);
                let message = format!("The weather is {}", WEATHERS[self.weather]);
                Ok(json!({"data": self.weather, "statusMessage": message}))
            }
            ("list", _) => {
                let (count, names) = (everyone.len(), self.names(everyone));
                let message = format!("Online: {names}");
                Ok(json!({"players": names, "currentPlayerCount": count, "statusMessage": message}))
            }
            ("getlocalplayername", _) => Ok(json!({"localplayername": self.players[0].name})),
            ("testfor", [Target(who)]) => {
                done(format!("Found {}", self.names(self.select(who, origin)?)))
            }
            ("querytarget", [Target(who)]) => self.query_target(self.select(who, origin)?),
            _ => self.terrain.run(name, arguments, origin),
        }
    }

    /// Nobody has a score.
    fn holds(&self, condition: &[Argument<'_>], origin: Origin) -> Result<bool, Refused> {
        match condition {
            [Word("entity"), Target(who)] => Ok(self.select(who, origin).is_ok()),
            _ => self.terrain.holds(condition, origin),
        }
    }

    /// At least one player. Only the filters of name, type and game mode leave any out.
    fn select(&self, selector: &Selector<'_>, origin: Origin) -> Result<Vec<usize>, Refused> {
        let is_named = selector.filters.iter().any(|(key, ..)| *key == "name");
        let is_self = selector.kind == "s" || selector.kind == "p" && !is_named;
        let passes = |player: &Player| {
            selector.filters.iter().all(|(key, is_negated, value)| match *key {
                "name" => player.name.eq_ignore_ascii_case(value) != *is_negated,
                "type" => (value.trim_start_matches("minecraft:") == "player") != *is_negated,
                "m" => ["survival", "s", "0"].contains(&value.as_str()) != *is_negated,
                _ => true,
            })
        };
        let is_meant = |&it: &usize| (!is_self || it == origin.player) && passes(&self.players[it]);
        let found: Vec<_> = (0..self.players.len()).filter(is_meant).collect();
        if found.is_empty() { Err(failed("No targets matched selector")) } else { Ok(found) }
    }

    fn place(&self, argument: &Argument<'_>, origin: Origin) -> Result<[f64; 3], Refused> {
        Ok(match argument {
            Target(who) => self.players[self.select(who, origin)?[0]].position,
            Position(axes) => origin.point(axes),
            _ => origin.position,
        })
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

    fn objectives(&mut self, arguments: &[Argument<'_>]) -> Ran {
        match arguments {
            [Word("add"), Text(name), ..] => _ = self.objectives.insert(name.clone()),
            [Word("remove"), Text(name)] => _ = self.objectives.remove(name),
            [Word("list")] => {
                let names = self.objectives.iter();
                return done(names.fold("Objectives:".to_owned(), |all, it| all + "\n- " + it));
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

    fn give(&mut self, players: Vec<usize>, item: &str, rest: &[Argument<'_>]) -> Ran {
        let amount = match *rest {
            [Integer(amount @ 1..=32_767), ..] => amount.unsigned_abs(),
            [] => 1,
            _ => return Err(failed("The amount must be from 1 to 32767")),
        };
        for &player in &players {
            *self.players[player].items.entry(item.to_owned()).or_default() += u64::from(amount);
        }
        done(format!("Gave {item} * {amount} to {}", self.names(players)))
    }

    fn teleport(&mut self, players: Vec<usize>, to: &[Argument<'_>], origin: Origin) -> Ran {
        let position = self.place(&to[0], origin)?;
        for &index in &players {
            let player = &mut self.players[index];
            player.position = position;
            if let [_, Angle(yaw), ..] = to {
                player.yaw = resolve(*yaw, player.yaw);
            }
        }
        done(format!("Teleported {} to {position:?}", self.names(players)))
    }

    fn time(&mut self, arguments: &[Argument<'_>]) -> Ran {
        let ticks = match *arguments {
            [Word("add"), Integer(ticks)] => self.daytime as i64 + i64::from(ticks),
            [Word("set"), Integer(ticks)] => ticks.into(),
            [Word("set"), Word("day")] => 1000,
            [_, Word("noon")] => 6000,
            [_, Word("sunset")] => 12_000,
            [_, Word("night")] => 13_000,
            [_, Word("midnight")] => 18_000,
            [_, Word("sunrise")] => 23_000,
            _ => self.daytime as i64,
        };
        self.daytime = ticks.rem_euclid(24_000) as u64;
        Ok(json!({"data": self.daytime, "statusMessage": format!("The time is {}", self.daytime)}))
    }

    fn query_target(&self, players: Vec<usize>) -> Ran {
        let describe = |index: usize| {
            let Player { position: [x, y, z], yaw, .. } = self.players[index];
            let y = if self.terrain.oddities.contains(&Oddity::ReportsFeet) {
                y
            } else {
                y + EYE_HEIGHT
            };
            json!({"dimension": 0, "position": {"x": x, "y": y, "z": z}, "yRot": yaw})
        };
        let details: Value = players.into_iter().map(describe).collect();
        Ok(json!({"details": details.to_string(), "statusMessage": details.to_string()}))
    }
}
