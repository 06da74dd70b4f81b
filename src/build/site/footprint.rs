//! The ground that `fill`, `setblock` and `clone` commands will change.

use crate::{
    minecraft::{
        block::Block,
        commands::is_self,
        ids::{self, Kind},
        syntax::{self, Parsed, Shift, Words, numbers},
    },
    model::{Axis, Bounds, Dimension, Direction, Grid, PlayerName},
    world::queries::Standpoint,
};

/// Limit: the cells that one call's block commands may cover and still have an undo. The game refuses a larger `clone`.
const MAX_VOLUME: u64 = 1 << 20;

/// The boxes that some block commands change or copy.
pub struct Footprint {
    pub dimension: Dimension,
    /// The boxes that change, each with the one id that its command replaces, if it names one.
    pub areas: Vec<(Bounds, Option<String>)>,
    /// The ids that the commands place, unless the tables lack one.
    pub ids: Option<Vec<String>>,
    /// The boxes that are copied.
    pub sources: Vec<Bounds>,
}

impl Footprint {
    /// `None` if it cannot be told beforehand. The asker may go `steps` in any direction before the commands run.
    pub fn of(
        lines: &[String],
        asker: &PlayerName,
        standpoint: Standpoint,
        steps: i32,
    ) -> Option<Self> {
        let mut origin = Some(Bounds::at(standpoint.cell).widened(steps, steps));
        let (mut dimension, mut areas, mut ids) = (None, Vec::new(), Some(Vec::new()));
        let mut sources = Vec::new();
        for line in lines {
            let command = syntax::parse(line)?;
            if moves_players(line) {
                origin = None;
            } else if changes_blocks(line) {
                let (place, from) = shifted(&command, asker, standpoint.dimension, origin)?;
                (*dimension.get_or_insert(place) == place).then_some(())?;
                let words = &mut Words::new(command.arguments);
                let (source, mut boxes) = boxes(&command.root, words, from)?;
                let mut replaced = None;
                if source.is_none() {
                    let foot = to_foot(words.clone());
                    boxes.extend(boxes.first().zip(foot).map(|(head, to)| head.moved(to.step())));
                    let placed;
                    (placed, replaced) = blocks(words);
                    // A bed's foot goes where it goes, whatever its head replaces.
                    replaced = replaced.filter(|_| foot.is_none());
                    ids = ids.zip(placed).map(|(all, id)| [all, vec![id]].concat());
                }
                let (bottom, top) = place.heights().into_inner();
                let within = |it: Bounds| {
                    let (low, high) = (it.low.y.max(bottom), it.high.y.min(top));
                    (low <= high).then(|| it.with_span(Axis::Y, low, high))
                };
                sources.extend(source.and_then(within));
                areas.extend(boxes.into_iter().filter_map(within).map(|it| (it, replaced.clone())));
            }
        }
        let boxes = areas.iter().map(|(it, _)| it).chain(&sources);
        let volume = boxes.map(|it| it.volume()).fold(0, u64::saturating_add);
        let dimension = dimension.filter(|_| !areas.is_empty() && volume <= MAX_VOLUME)?;
        Some(Self { dimension, areas, ids, sources })
    }

    pub fn cells(&self) -> Grid {
        self.areas.iter().flat_map(|(it, _)| it.cells()).collect()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.areas.iter().map(|(it, _)| *it)).unwrap_or_default()
    }
}

pub fn changes_blocks(line: &str) -> bool {
    syntax::parse(line).is_some_and(|it| ["fill", "setblock", "clone"].contains(&it.root.as_str()))
}

pub fn moves_players(line: &str) -> bool {
    syntax::parse(line).is_some_and(|it| {
        ["tp", "teleport", "spreadplayers", "ride", "function"].contains(&it.root.as_str())
    })
}

/// If these words name a bed, the direction from its head to its foot.
fn to_foot(mut words: Words<'_>) -> Option<Direction> {
    let id = words.next()?;
    let states = words.accept_if(|it| it.starts_with('[')).unwrap_or_default();
    let bed = Block::parse(&format!("{id}{states}")).ok().filter(Block::is_bed)?;
    Some(bed.facing().unwrap_or(Direction::South).opposite())
}

/// The id that `fill` or `setblock` places, and the one that it replaces, where the tables have them.
fn blocks(words: &mut Words<'_>) -> (Option<String>, Option<String>) {
    let listed =
        |word: &str| Some(Kind::Block.exact(&ids::bare(word.split('[').next()?))?.to_owned());
    let placed = words.next().and_then(listed);
    let mode = words.find(|it| it.starts_with(char::is_alphabetic)).map(str::to_lowercase);
    let replaced = match mode.as_deref() {
        Some("keep") => Some("air".to_owned()),
        Some("replace") => words.next().and_then(listed),
        _ => None,
    };
    (placed, replaced)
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

/// The box that a command copies, if any, and those that it changes.
fn boxes(
    root: &str,
    words: &mut Words<'_>,
    origin: Option<Bounds>,
) -> Option<(Option<Bounds>, Vec<Bounds>)> {
    let mut next = || point(numbers(words)?, origin);
    let first = next()?;
    let named = if root == "setblock" { first } else { first.joined(next()?) };
    if root != "clone" {
        return Some((None, vec![named]));
    }
    let corner = next()?;
    let copy = corner.joined(corner.moved(named.high - named.low));
    let is_move = words.any(|it| it.eq_ignore_ascii_case("move"));
    Some((Some(named), if is_move { vec![copy, named] } else { vec![copy] }))
}

/// The cells that three coordinates may mean.
fn point(axes: [&str; 3], origin: Option<Bounds>) -> Option<Bounds> {
    let far = f64::from(Bounds::FARTHEST);
    let values = axes
        .map(|it| it.trim_start_matches(['~', '^']).parse::<f64>().unwrap_or(0.0).clamp(-far, far));
    let bounds = if axes.iter().any(|it| it.starts_with('^')) {
        // Where the asker looks is not known, only how far. It may be measured from the eyes.
        let reach = values.iter().map(|it| it * it).sum::<f64>().sqrt().ceil() as i32 + 2;
        origin?.widened(reach, reach)
    } else {
        let mut bounds = Bounds::default();
        for ((axis, word), value) in Axis::ALL.into_iter().zip(axes).zip(values) {
            let (down, up) = (value.floor() as i32, value.ceil() as i32);
            bounds = match word.starts_with('~') {
                true => bounds.with_span(axis, origin?.low[axis] + down, origin?.high[axis] + up),
                false => bounds.slice(axis, down),
            };
        }
        bounds
    };
    let world = Bounds::default().widened(Bounds::FARTHEST, Bounds::FARTHEST);
    (world.contains(bounds.low) && world.contains(bounds.high)).then_some(bounds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Vec3, fuzz};

    fn standing_at(x: f64, z: f64) -> Standpoint {
        let (position, dimension) = (Vec3 { x, y: 64.0, z }, Dimension::Overworld);
        Standpoint { dimension, cell: position.cell(), position, facing: Direction::South }
    }

    #[test]
    fn the_ground_of_a_command_is_covered_or_said_to_be_unknown() {
        let standpoint = standing_at(10.5, 10.5);
        let cases = [
            ("setblock 1 2 3 stone", Some("overworld 1 2 3 1 2 3")),
            ("fill ~ ~ ~ ~2 70 ~-2 stone", Some("overworld 9 63 7 13 70 11")),
            ("fill 0 300 0 70 400 0 air", Some("overworld 0 300 0 70 319 0")),
            ("fill 0 0 0 1 1 1 glass [] replace water", Some("overworld 0 0 0 1 1 1 water")),
            ("setblock 1 2 3 bed", Some("overworld 1 2 3 1 2 3, 1 2 2 1 2 2")),
            (
                r#"setblock 1 2 3 bed ["direction"=1] keep"#,
                Some("overworld 1 2 3 1 2 3, 2 2 3 2 2 3"),
            ),
            ("setblock 1 2 3 stone keep", Some("overworld 1 2 3 1 2 3 air")),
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
            let found = Footprint::of(&lines, &PlayerName::new("Alex").unwrap(), standpoint, 1);
            let area = |(bounds, only): &(Bounds, Option<String>)| {
                format!("{bounds} {}", only.as_deref().unwrap_or_default()).trim().to_owned()
            };
            let found = found.map(|it| {
                let areas: Vec<_> = it.areas.iter().map(area).collect();
                format!("{} {}", it.dimension.id(), areas.join(", "))
            });
            assert_eq!(found.as_deref(), expected, "{lines:?}");
        }
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn the_ground_of_any_command_is_small_and_within_the_world(
            line in r"(execute (as @s|at @s|in nether|positioned ~ 9 ~) run )?(fill|clone|setblock)( (~|\^1|~-7.5|0|319|320|-65|30000000|-30000000|1e99|NaN)){3,9} stone",
        ) {
            let standpoint = standing_at(0.5, 0.5);
            if let Some(Footprint { dimension, areas, .. }) = Footprint::of(&[line], &PlayerName::operator(), standpoint, 1) {
                assert!(areas.iter().all(|(it, _)| it.volume() <= MAX_VOLUME && dimension.heights().contains(&it.high.y)));
            }
        }
    }
}
