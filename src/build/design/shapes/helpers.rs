//! The shapes that only the library of parts calls.

use super::{Arguments, Painter};
use crate::{
    build::design::{Pose, group::Group},
    minecraft::ids::Kind,
    model::{BlockPos, Bounds, Result, clip, failure, text},
};

/// The groups of a build program that lie within one another.
const MAX_DEPTH: usize = 64;

pub fn enter_group(painter: &mut Painter, given: &Arguments) -> Result<()> {
    let pose =
        Pose { quarters: given.coordinate(3)?.rem_euclid(4) as usize, shift: given.cell(0)? };
    let group = painter.group().around(Group { is_mirrored: given.coordinate(4)? != 0, pose });
    let (origin, far) = (group.pose.shift, Bounds::FARTHEST);
    if !Bounds::at(BlockPos::ORIGIN).widened(far, far).contains(origin) {
        return Err(failure!(Mendable, "build-off-world", place = origin));
    }
    if painter.groups.len() >= MAX_DEPTH {
        return Err(failure!(Mendable, "part-groups-too-deep", most = MAX_DEPTH));
    }
    painter.groups.push(group);
    Ok(())
}

pub fn leave_group(painter: &mut Painter, _: &Arguments) -> Result<()> {
    painter.groups.pop();
    Ok(())
}

/// Notes a wrong argument of a part, with the values that would be right if there are few.
pub fn wrong_argument(_: &mut Painter, given: &Arguments) -> Result<()> {
    let (parameter, call) = (clip(given.words(0)?, 40), clip(given.words(1)?, 200));
    let problem = failure!(BadArguments, "build-bad-argument", parameter = parameter, call = call);
    Err(match given.optional_words(2)? {
        Some(values) => failure!(BadArguments, "part-wrong-value", values = clip(values, 300))
            .with("problem", problem),
        None => problem,
    })
}

/// Tells the model that a part was not made as it was asked for.
pub fn adjusted(painter: &mut Painter, given: &Arguments) -> Result<()> {
    let (parameter, call) = (clip(given.words(0)?, 40), clip(given.words(1)?, 200));
    painter.leave_out(match given.optional_words(2)? {
        Some(value) => {
            text!("part-adjusted", parameter = parameter, call = call, value = clip(value, 40))
        }
        None => text!("part-ignored", parameter = parameter, call = call),
    });
    Ok(())
}

pub fn no_water(_: &mut Painter, given: &Arguments) -> Result<()> {
    Err(failure!(
        Mendable,
        "part-no-water",
        distance = given.coordinate(0)?,
        length = given.coordinate(1)?
    ))
}

pub fn unknown_style(painter: &mut Painter, given: &Arguments) -> Result<()> {
    let (name, used, known) = (clip(given.words(0)?, 40), given.words(1)?, given.words(2)?);
    painter.leave_out(text!("part-unknown-style", name = name, used = used, known = known));
    Ok(())
}

pub fn unknown_material(painter: &mut Painter, given: &Arguments) -> Result<()> {
    let (option, id) = (given.words(0)?, clip(given.words(1)?, 40));
    let nearest = Kind::Block.nearest(&id);
    painter.leave_out(text!("part-unknown-material", option = option, id = id, nearest = nearest));
    Ok(())
}
