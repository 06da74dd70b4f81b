//! Where a player can stand, and which of those spots can be walked to. Heights are in half blocks.

use std::ops::Range;

use super::{
    doors,
    shelter::Shelter,
    space::{Map, Matter, Space},
};
use crate::{
    minecraft::block::Form,
    model::{BlockPos, Bounds, Column, Direction},
};

/// The spots to stand on in and around a build whose rooms are checked.
const MAX_SPOTS: usize = 600_000;
/// A player's 1.8 blocks.
const HEIGHT: i32 = 4;
const JUMP: i32 = 2;
/// A longer fall hurts.
const FALL: i32 = 6;
const SKY: i32 = i32::MAX / 2;

/// A place with room to stand.
#[derive(Clone, Copy)]
pub struct Spot {
    /// The cell that the feet are in.
    pub cell: BlockPos,
    pub feet: i32,
    pub ceiling: i32,
    /// It is on stairs, whose first step is half a block lower.
    has_step: bool,
}

pub struct Floors {
    /// Those of one column are together, from the bottom up.
    pub spots: Vec<Spot>,
    places: Map<Range<usize>>,
}

impl Floors {
    /// `None` if the spots are too many.
    pub fn of(space: &Space) -> Option<Self> {
        let (mut spots, mut places, mut stretches) =
            (Vec::new(), Map::new(space.bounds), Vec::new());
        for column in space.bounds.columns() {
            let start = spots.len();
            stretches.clear();
            stretches.extend(space.stretches(column));
            add_spots(&mut spots, column, &stretches);
            spots[start..].reverse();
            places[column] = start..spots.len();
            if spots.len() > MAX_SPOTS {
                return None;
            }
        }
        Some(Self { spots, places })
    }

    /// The numbers of a column's spots whose feet are within these heights.
    pub fn within(&self, column: Column, low: i32, high: i32) -> Range<usize> {
        let all = self.places[column].clone();
        let below =
            |feet: i32| all.start + self.spots[all.clone()].partition_point(|it| it.feet < feet);
        below(low)..below(high + 1)
    }

    /// The spots beside one that are no more than a block higher or lower, with no wall between.
    pub fn beside(&self, spot: Spot, side: Direction) -> impl Iterator<Item = usize> {
        let near = self.within(spot.cell.column().beside(side), spot.feet - JUMP, spot.feet + JUMP);
        near.filter(move |&it| {
            self.spots[it].ceiling.min(spot.ceiling) > self.spots[it].feet.max(spot.feet)
        })
    }

    /// For each spot, whether a player gets there from outside.
    pub fn reached(&self, space: &Space, shelter: &Shelter) -> Vec<bool> {
        let (mut is_reached, mut next) =
            (vec![false; self.spots.len()], self.starts(space, shelter));
        next.iter().for_each(|&it| is_reached[it] = true);
        while let Some(from) = next.pop().map(|it| self.spots[it]) {
            for column in Bounds::at(from.cell).widened(1, 0).columns() {
                for place in self.within(column, from.feet - FALL, from.feet + JUMP + 1) {
                    if !is_reached[place] && can_move(space, from, self.spots[place]) {
                        is_reached[place] = true;
                        next.push(place);
                    }
                }
            }
        }
        is_reached
    }

    fn starts(&self, space: &Space, shelter: &Shelter) -> Vec<usize> {
        let entrances = doors::entrances(space, shelter);
        let around = |cell: BlockPos, reach| {
            let columns = Bounds::at(cell).widened(reach, 0).columns();
            columns.flat_map(move |it| self.within(it, 2 * cell.y - JUMP, 2 * cell.y + JUMP))
        };
        // What has no front door, as a ship has none, is entered from wherever the sky is open.
        let is_outside = |&it: &usize| entrances.is_empty() && !shelter.covers(self.spots[it].cell);
        // A blocked door is told of by itself, so the rooms behind it are not.
        let blocked = doors::all(space).filter(|&it| doors::is_blocked(space, it));
        (self.places[space.bounds.low.column()].clone())
            .chain((0..self.spots.len()).filter(is_outside))
            .chain(entrances.iter().flat_map(|&it| around(it, 0)))
            .chain(blocked.flat_map(|it| around(it, 1)))
            .collect()
    }
}

/// From the top down.
fn add_spots(spots: &mut Vec<Spot>, column: Column, stretches: &[(i32, i32, &Matter)]) {
    let mut ceiling = SKY;
    for &(low, high, matter) in stretches.iter().rev() {
        let has_step = matches!(matter.form, Form::Stairs { is_top: false, .. });
        let mut add = |feet: i32| {
            let is_new = spots.last().is_none_or(|it| it.cell.column() != column || it.feet > feet);
            if ceiling - feet >= HEIGHT && is_new {
                spots.push(Spot { cell: column.at(feet.div_euclid(2)), feet, ceiling, has_step });
            }
        };
        match (matter.span, matter.form) {
            (Some((bottom, top)), _) => {
                add(2 * high + top);
                ceiling = 2 * low + bottom;
            }
            (_, Form::Climbable) => (low..=high + 1).rev().for_each(|y| add(2 * y)),
            (_, Form::Trapdoor { is_open: false, is_top }) => add(2 * (high + i32::from(is_top))),
            (_, Form::Liquid) if !matter.block.is_hazardous() => add(2 * high + 1),
            _ => {}
        }
    }
}

fn can_move(space: &Space, from: Spot, to: Spot) -> bool {
    let edge = |it: Spot| it.feet - i32::from(it.has_step);
    let level = edge(from).max(edge(to));
    if level - from.feet > JUMP || from.ceiling.min(to.ceiling) < level + HEIGHT {
        return false;
    }
    let (a, b) = (from.cell.column(), to.cell.column());
    let corners = [Column { x: a.x, z: b.z }, Column { x: b.x, z: a.z }];
    a.x == b.x || a.z == b.z || corners.into_iter().any(|it| has_room(space, it, level))
}

fn has_room(space: &Space, column: Column, feet: i32) -> bool {
    (feet.div_euclid(2) - 1..=(feet + HEIGHT - 1).div_euclid(2)).all(|y| {
        let span = space.at(column.at(y)).span;
        span.is_none_or(|(bottom, top)| 2 * y + top <= feet || 2 * y + bottom >= feet + HEIGHT)
    })
}
