//! What a program passed to a shape.

use crate::{
    bedrock::block::Facing,
    model::{Bounds, Cell, Text, text},
};

pub enum Argument {
    Number(f64),
    Words(String),
    Switch(bool),
    Missing,
}

pub struct Arguments {
    pub name: &'static str,
    pub parameters: &'static str,
    pub values: Vec<Argument>,
}

impl Arguments {
    fn number(&self, place: usize) -> Result<f64, Text> {
        match self.values.get(place) {
            Some(&Argument::Number(number)) if number.abs() <= Bounds::FARTHEST.into() => {
                Ok(number)
            }
            _ => Err(self.wrong(place)),
        }
    }

    pub fn length(&self, place: usize) -> Result<f64, Text> {
        self.number(place).and_then(|it| if it < 0.0 { Err(self.wrong(place)) } else { Ok(it) })
    }

    /// Rounded down, as the game does, but forgiving a sine that falls a hair short.
    pub fn coordinate(&self, place: usize) -> Result<i32, Text> {
        self.number(place).map(|it| (it + 1e-6).floor() as i32)
    }

    pub fn cell(&self, first: usize) -> Result<Cell, Text> {
        Ok([self.coordinate(first)?, self.coordinate(first + 1)?, self.coordinate(first + 2)?])
    }

    /// The first six, as two corners.
    pub fn bounds(&self) -> Result<Bounds, Text> {
        Ok(Bounds::between(self.cell(0)?, self.cell(3)?))
    }

    pub fn words(&self, place: usize) -> Result<&str, Text> {
        match self.values.get(place) {
            Some(Argument::Words(words)) => Ok(words),
            _ => Err(self.wrong(place)),
        }
    }

    pub fn switch(&self, place: usize) -> bool {
        matches!(self.values.get(place), Some(Argument::Switch(true)))
    }

    /// South, which is into the build, unless it is given.
    pub fn facing(&self, place: usize) -> Result<Facing, Text> {
        self.words(place)
            .map_or(Some(Facing::South), Facing::named)
            .ok_or_else(|| self.wrong(place))
    }

    fn wrong(&self, place: usize) -> Text {
        let parameter =
            self.parameters.split(',').nth(place).unwrap_or_default().trim_end_matches('?');
        text!(
            "build-bad-argument",
            parameter = parameter,
            call = format!("{}({})", self.name, self.parameters)
        )
    }
}
