//! What a program passed to a shape.

use crate::{
    bedrock::block::Facing,
    model::{Bounds, Cell, Text, text},
};

pub enum Argument {
    Number(f64),
    Words(String),
    Switch(bool),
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
        matches!(
            self.values.get(place),
            Some(Argument::Switch(true) | Argument::Number(1.0) | Argument::Words(_))
        )
    }

    /// Of the optional words after a cell, the one that is a direction. South leads into the build.
    pub fn facing(&self) -> Facing {
        [3, 4]
            .into_iter()
            .find_map(|place| Facing::named(self.words(place).ok()?))
            .unwrap_or(Facing::South)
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
