//! The ground that `fill`, `setblock` and `clone` commands will change.

use std::array;

use super::snapshot::tiles_of;
use crate::{
    bedrock::{
        commands::is_self,
        queries::Standpoint,
        syntax::{self, Parsed, Shift, Words, numbers},
    },
    model::{Bounds, Dimension, PlayerName},
};

/// The game refuses a larger `clone`, and a far smaller `fill`.
const MAX_VOLUME: u64 = 1 << 20;

pub fn changes_blocks(line: &str) -> bool {
    syntax::parse(line).is_some_and(|it| ["fill", "setblock", "clone"].contains(&it.root.as_str()))
}

/// Tiles that cover all that these commands change, or `None` if that cannot be told beforehand.
pub fn tiles(
    lines: &[String],
    asker: &PlayerName,
    standpoint: Standpoint,
) -> Option<(Dimension, Vec<Bounds>)> {
    // The asker may take a step before the command runs.
    let mut origin = Some(Bounds::at(standpoint.cell).widened([1; 3]));
    let (mut dimension, mut tiles) = (None, Vec::new());
    for line in lines {
        let command = syntax::parse(line)?;
        if ["tp", "teleport", "spreadplayers"].contains(&command.root.as_str()) {
            origin = None;
        } else if changes_blocks(line) {
            let (place, from) = shifted(&command, asker, standpoint.dimension, origin)?;
            (*dimension.get_or_insert(place) == place).then_some(())?;
            for mut bounds in boxes(&command, from)? {
                (bounds.low[1], bounds.high[1]) = (
                    bounds.low[1].max(*place.heights().start()),
                    bounds.high[1].min(*place.heights().end()),
                );
                if bounds.low[1] <= bounds.high[1] {
                    (bounds.volume() <= MAX_VOLUME).then_some(())?;
                    tiles.extend(tiles_of(bounds));
                }
            }
        }
    }
    dimension.zip(Some(tiles).filter(|it| !it.is_empty()))
}

/// The dimension, and the cells where `~ ~ ~` may be, after the `execute` around a command.
fn shifted(
    command: &Parsed<'_>,
    asker: &PlayerName,
    home: Dimension,
    start: Option<Bounds>,
) -> Option<(Dimension, Option<Bounds>)> {
    let (mut dimension, mut origin, mut is_asker) = (home, start, true);
    for shift in &command.shifts {
        match shift {
            Shift::Executor(target) => is_asker &= is_self(target, asker),
            Shift::PlaceOf(target) if is_asker && is_self(target, asker) => {
                (dimension, origin) = (home, start)
            }
            Shift::PlaceOf(_) => return None,
            Shift::Position(axes) => origin = point(*axes, origin),
            Shift::Dimension(id) => (dimension, origin) = (Dimension::named(id)?, None),
            Shift::TurnedBy(_) => {}
        }
    }
    Some((dimension, origin))
}

fn boxes(command: &Parsed<'_>, origin: Option<Bounds>) -> Option<Vec<Bounds>> {
    let words = &mut Words::new(command.arguments);
    let mut next = || point(numbers(words)?, origin);
    let first = next()?;
    if command.root == "setblock" {
        return Some(vec![first]);
    }
    let source = first.joined(next()?);
    if command.root == "fill" {
        return Some(vec![source]);
    }
    let corner = next()?;
    let copy = corner.joined(corner.moved(source.size().map(|it| it - 1)));
    Some(if words.any(|it| it.eq_ignore_ascii_case("move")) {
        vec![copy, source]
    } else {
        vec![copy]
    })
}

/// The cells that three coordinates may mean.
fn point(axes: [&str; 3], origin: Option<Bounds>) -> Option<Bounds> {
    let far = f64::from(Bounds::FARTHEST);
    let values = axes
        .map(|it| it.trim_start_matches(['~', '^']).parse::<f64>().unwrap_or(0.0).clamp(-far, far));
    let bounds = if axes.iter().any(|it| it.starts_with('^')) {
        // Where the asker looks is not known, only how far. It may be measured from the eyes.
        origin?.widened([values.iter().map(|it| it * it).sum::<f64>().sqrt().ceil() as i32 + 2; 3])
    } else {
        let span = |i: usize| match axes[i].starts_with('~') {
            true => origin.map(|it| {
                (it.low[i] + values[i].floor() as i32, it.high[i] + values[i].ceil() as i32)
            }),
            false => Some((values[i].floor() as i32, values[i].floor() as i32)),
        };
        let spans = [span(0)?, span(1)?, span(2)?];
        Bounds { low: array::from_fn(|i| spans[i].0), high: array::from_fn(|i| spans[i].1) }
    };
    bounds.low.iter().chain(&bounds.high).all(|it| it.abs() <= Bounds::FARTHEST).then_some(bounds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bedrock::block::Facing;
    use crate::model::fuzz;

    #[test]
    fn the_ground_of_a_command_is_covered_or_said_to_be_unknown() {
        let standpoint = Standpoint {
            dimension: Dimension::Overworld,
            cell: [10, 64, 10],
            facing: Facing::South,
        };
        let cases = [
            ("setblock 1 2 3 stone", Some("overworld 1 2 3 1 2 3")),
            ("fill ~ ~ ~ ~2 70 ~-2 stone", Some("overworld 9 63 7 13 70 11")),
            ("fill 0 300 0 70 400 0 air", Some("overworld 0 300 0 63 319 0, 64 300 0 70 319 0")),
            ("clone 0 0 0 1 1 1 5 5 5 replace move", Some("overworld 5 5 5 6 6 6, 0 0 0 1 1 1")),
            (
                "execute in nether positioned 1 2 3 run setblock ~ ~1 ~ stone",
                Some("nether 1 3 3 1 3 3"),
            ),
            ("execute as @a at @s run setblock ~ ~ ~ stone", None),
            ("tp 0 0 0; setblock ~ ~ ~ stone", None),
        ];
        for (lines, expected) in cases {
            let lines: Vec<String> = lines.split("; ").map(String::from).collect();
            let found = tiles(&lines, &PlayerName::new("Alex").unwrap(), standpoint);
            let found = found.map(|(dimension, tiles)| {
                format!(
                    "{} {}",
                    dimension.id(),
                    tiles.iter().map(Bounds::to_string).collect::<Vec<_>>().join(", ")
                )
            });
            assert_eq!(found.as_deref(), expected, "{lines:?}");
        }
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn the_tiles_of_any_command_are_few_and_within_the_world(
            line in r"(execute (as @s|at @s|in nether|positioned ~ 9 ~) run )?(fill|clone|setblock)( (~|\^1|~-7.5|0|319|320|-65|30000000|-30000000|1e99|NaN)){3,9} stone",
        ) {
            let standpoint = Standpoint { dimension: Dimension::Overworld, cell: [0, 64, 0], facing: Facing::South };
            if let Some((place, tiles)) = tiles(&[line], &PlayerName::operator(), standpoint) {
                assert!(tiles.len() < 40_000 && tiles.iter().all(|it| place.heights().contains(&it.high[1])));
            }
        }
    }
}
