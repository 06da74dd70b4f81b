//! What a program passed to a shape.

use std::borrow::Cow;

use rquickjs::{Coerced, Value};

use crate::{
    build::design::MAX_PROGRAM_BYTES,
    model::{BlockPos, Bounds, Direction, Failure, Result, clip, failure},
};

/// More than any shape takes.
const MAX_ARGUMENTS: usize = 16;
/// The ids in a list that a build program passes as an even mix.
const MAX_LISTED: usize = 64;

enum Argument {
    Number(f64),
    Words(String),
    Switch(bool),
    /// `undefined` or `null`.
    Missing,
    Unusable,
}

/// The arguments of one call to a shape, copied out of the engine.
pub struct Arguments {
    name: &'static str,
    parameters: &'static str,
    values: Vec<Argument>,
    /// The fields of an object that came last: a block's states, or `hollow`. `None` if they are not plain values.
    fields: Option<Vec<(String, String)>>,
}

/// Our copies are outside the engine's memory limit. What is left of a clipped one is still refused.
fn short(words: &str) -> String {
    clip(words, MAX_PROGRAM_BYTES).into_owned()
}

impl Argument {
    fn read(value: &Value<'_>) -> Self {
        let words = || value.as_string()?.to_string().ok().map(|it| Self::Words(short(&it)));
        // A list of ids is an even mix.
        let list = || {
            let (mut ids, mut bytes) = (Vec::new(), 0);
            for id in value.as_array()?.as_object().values::<String>().take(MAX_LISTED + 1) {
                ids.push(id.ok()?);
                bytes += ids.last()?.len();
                if bytes > MAX_PROGRAM_BYTES {
                    break;
                }
            }
            (ids.len() <= MAX_LISTED).then(|| Self::Words(short(&ids.join("|"))))
        };
        let other = if value.type_of().is_void() { Self::Missing } else { Self::Unusable };
        let other = value.as_bool().map_or(other, Self::Switch);
        value.as_number().map(Self::Number).or_else(words).or_else(list).unwrap_or(other)
    }
}

fn fields(object: &Value<'_>) -> Option<Vec<(String, String)>> {
    let given = object.as_object()?.props::<String, Value<'_>>().take(MAX_LISTED);
    let field = |field: rquickjs::Result<(String, Value<'_>)>| {
        let (name, value) = field.ok().filter(|(_, value)| !value.is_object())?;
        Some((short(&name), short(&value.get::<Coerced<String>>().ok()?.0)))
    };
    let set = given.filter(|it| !it.as_ref().is_ok_and(|(_, value)| value.type_of().is_void()));
    set.map(field).collect()
}

/// Adds states to an id, or to each id of a mix. Those that it has already come later, and so win.
fn with_states(id: &str, states: &str) -> String {
    let one = |id: &str| {
        id.split_once('[')
            .map_or(format!("{id}[{states}]"), |(name, own)| format!("{name}[{states},{own}"))
    };
    id.split('|').map(one).collect::<Vec<_>>().join("|")
}

/// As `with_states`, for those that a shape must decide, whatever the id says.
pub fn with_fixed_states(id: &str, states: &str) -> String {
    let one = |id: &str| match id.trim_end().strip_suffix(']') {
        Some(start) => format!("{start},{states}]"),
        None => format!("{id}[{states}]"),
    };
    id.split('|').map(one).collect::<Vec<_>>().join("|")
}

impl Arguments {
    pub fn read(name: &'static str, parameters: &'static str, mut given: &[Value<'_>]) -> Self {
        while let [rest @ .., last] = given
            && last.type_of().is_void()
        {
            given = rest;
        }
        let (given, fields) = match given {
            [rest @ .., last] if last.is_object() && !last.is_array() => (rest, fields(last)),
            _ => (given, Some(Vec::new())),
        };
        let values = given.iter().take(MAX_ARGUMENTS).map(Argument::read).collect();
        Self { name, parameters, values, fields }
    }

    /// An argument that the shape has no use for would be dropped in silence.
    pub fn check(&self) -> Result<()> {
        // A bed may be given an id, as a door is.
        let most = self.parameters.split(',').count() + usize::from(self.name == "bed");
        match self.fields {
            None => Err(self.bad("states")),
            Some(_) if self.values.len() > most => {
                Err(failure!(BadArguments, "build-extra-argument", call = self.call()))
            }
            Some(_) => Ok(()),
        }
    }

    /// An id, with the states that were given as a last argument.
    pub fn id(&self, place: usize) -> Result<Cow<'_, str>> {
        self.words(place).map(|id| self.with_own_states(id))
    }

    pub fn id_or<'a>(&'a self, place: usize, default: &'a str) -> Result<Cow<'a, str>> {
        Ok(self.with_own_states(self.optional_words(place)?.unwrap_or(default)))
    }

    fn with_own_states<'a>(&self, id: &'a str) -> Cow<'a, str> {
        let is_state =
            |(name, _): &&(String, String)| name != "hollow" || !self.parameters.contains("hollow");
        let states = self.fields.iter().flatten().filter(is_state);
        let states: Vec<_> = states.map(|(name, value)| format!("{name}={value}")).collect();
        if states.is_empty() { id.into() } else { with_states(id, &states.join(",")).into() }
    }

    fn number(&self, place: usize) -> Result<f64> {
        match self.values.get(place) {
            Some(&Argument::Number(number)) if number.abs() <= Bounds::FARTHEST.into() => {
                Ok(number)
            }
            _ => Err(self.wrong(place)),
        }
    }

    pub fn length(&self, place: usize) -> Result<f64> {
        self.number(place).and_then(|it| if it < 0.0 { Err(self.wrong(place)) } else { Ok(it) })
    }

    /// Rounded down, as the game does, but forgiving a sine that is slightly too small.
    pub fn coordinate(&self, place: usize) -> Result<i32> {
        self.number(place).map(|it| (it + 1e-6).floor() as i32)
    }

    pub fn cell(&self, first: usize) -> Result<BlockPos> {
        let along = |offset| self.coordinate(first + offset);
        Ok(BlockPos::new(along(0)?, along(1)?, along(2)?))
    }

    /// The first six, as two corners.
    pub fn bounds(&self) -> Result<Bounds> {
        Ok(Bounds::between(self.cell(0)?, self.cell(3)?))
    }

    pub fn words(&self, place: usize) -> Result<&str> {
        match self.values.get(place) {
            Some(Argument::Words(words)) => Ok(words),
            _ => Err(self.wrong(place)),
        }
    }

    pub fn optional_words(&self, place: usize) -> Result<Option<&str>> {
        match self.values.get(place) {
            None | Some(Argument::Missing | Argument::Switch(false)) => Ok(None),
            Some(_) => self.words(place).map(Some),
        }
    }

    pub fn is_hollow(&self, place: usize) -> bool {
        use Argument::{Number, Switch, Words};
        self.field("hollow") == Some("true")
            || matches!(self.values.get(place), Some(Switch(true) | Number(1.0) | Words(_)))
    }

    /// The id and the direction that may follow a cell, in either order. The id comes back with the
    /// direction among its states. South, the default, leads into the build.
    pub fn id_and_facing(&self, default_id: &str) -> Result<(String, Direction)> {
        let (mut id, mut facing) = (None, self.field("facing").and_then(Direction::named));
        for words in [self.optional_words(3)?, self.optional_words(4)?].into_iter().flatten() {
            match Direction::named(&words.to_lowercase()) {
                Some(side) => facing = Some(side),
                None if id.is_none() && words.contains(self.name) => id = Some(words),
                None => return Err(self.wrong(if id.is_some() { 4 } else { 3 })),
            }
        }
        let facing = facing.unwrap_or(Direction::South);
        let id = self.with_own_states(id.unwrap_or(default_id));
        Ok((with_states(&id, &format!("facing={}", facing.name())), facing))
    }

    fn field(&self, name: &str) -> Option<&str> {
        self.fields.as_ref()?.iter().find(|it| it.0 == name).map(|it| it.1.as_str())
    }

    fn call(&self) -> String {
        format!("{}({})", self.name, self.parameters)
    }

    pub fn wrong(&self, place: usize) -> Failure {
        let parameter = self.parameters.split(',').take(place + 1).last().unwrap_or_default();
        self.bad(parameter.trim_end_matches('?'))
    }

    fn bad(&self, parameter: &str) -> Failure {
        failure!(BadArguments, "build-bad-argument", parameter = parameter, call = self.call())
    }
}
