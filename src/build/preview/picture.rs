//! An isometric picture of a build, from the front, the east and above.

use super::appearance::{Appearance, Cuboid};
use crate::{
    build::design::Canvas,
    model::{BlockPos, Bounds, Direction, Result, failure},
};

/// How bright the east face, the top and the front are.
const LIGHT: [f32; 3] = [0.62, 1.0, 0.8];

/// A picture of about `width` pixels, on a clear background.
pub fn png(canvas: &Canvas, width: i32) -> Result<Vec<u8>> {
    let bounds = canvas.bounds();
    let size = bounds.size();
    // Half the width of a block. It is even, so that a step sideways is whole pixels down.
    let unit = (width / (size.x + size.z).max(size.y) / 2 * 2).clamp(2, 32);
    let appearances: Vec<Appearance> = canvas.palette.iter().map(Appearance::of).collect();
    let sprites: Vec<_> =
        appearances.iter().map(|appearance| sprite(&appearance.parts, unit)).collect();
    let hides = |index: u16, cell: BlockPos| {
        let neighbour = canvas.cells.get(cell);
        neighbour.is_some_and(|other| appearances[usize::from(other)].hides(other == index))
    };
    let is_seen = |&(cell, index): &(BlockPos, u16)| {
        let in_front =
            [cell + Direction::East.step(), cell.above(1), cell + Direction::North.step()];
        !sprites[usize::from(index)].is_empty() && !in_front.iter().all(|&it| hides(index, it))
    };
    let mut cells: Vec<(BlockPos, u16)> = canvas.cells.cells().filter(is_seen).collect();
    cells.sort_unstable_by_key(|(cell, _)| cell.x + cell.y - cell.z);

    // A pixel, with x to the right and y downwards.
    let on_screen = |cell: BlockPos| {
        let BlockPos { x, y, z } = cell - bounds.low;
        BlockPos::new((-x - z) * unit, (x - z) * unit / 2 - y * unit, 0)
    };
    let corners = Bounds::around_cells(cells.iter().map(|&(cell, _)| on_screen(cell)));
    let frame = corners.unwrap_or_default().widened(2 * unit, 2 * unit);
    let BlockPos { x: width, y: height, .. } = frame.size();
    let mut pixels = vec![[0_u8; 4]; (width * height) as usize];
    for (cell, index) in cells {
        let (corner, appearance) = (on_screen(cell) - frame.low, &appearances[usize::from(index)]);
        // A little unevenness sets neighbours apart.
        let noise = (cell.x ^ cell.y.wrapping_mul(5) ^ cell.z.wrapping_mul(11)).rem_euclid(4);
        let tone = 1.0 - noise as f32 * 0.025;
        for &(right, down, light) in &sprites[usize::from(index)] {
            let pixel = (corner.y + down) * width + corner.x + right;
            blend(&mut pixels[pixel as usize], appearance, light * tone);
        }
    }
    encode(pixels.as_flattened(), width, height)
        .map_err(|error| failure!(Reported, "verbatim", words = error))
}

/// The pixels of one block, as offsets from its lowest corner with their light, by casting a ray through each.
fn sprite(parts: &[Cuboid], unit: i32) -> Vec<(i32, i32, f32)> {
    let cast = |(right, down): (i32, i32)| {
        let [u, v] = [right, down].map(|it| (it as f32 + 0.5) / unit as f32);
        // The ray is (x + t, t, z - t), and the eye is at a large t.
        let (x, z) = (v - u / 2.0, -v - u / 2.0);
        let hit = |[low, high]: &Cuboid| {
            let spans = [(low[0] - x, high[0] - x), (low[1], high[1]), (z - high[2], z - low[2])];
            let (face, &(_, entry)) =
                spans.iter().enumerate().min_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
            spans.iter().all(|&(exit, _)| exit < entry).then_some((entry, face))
        };
        let nearest = parts.iter().filter_map(hit).max_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, face)| (right, down, LIGHT[face]))
    };
    let column = |right| (-2 * unit..unit).map(move |down| (right, down));
    (-2 * unit..0).flat_map(column).filter_map(cast).collect()
}

fn blend(pixel: &mut [u8; 4], appearance: &Appearance, light: f32) {
    let under = f32::from(pixel[3]) / 255.0 * (1.0 - appearance.opacity);
    for (channel, own) in pixel.iter_mut().zip(appearance.colour) {
        *channel = ((f32::from(own) * light * appearance.opacity + f32::from(*channel) * under)
            / (appearance.opacity + under)) as u8;
    }
    pixel[3] = ((appearance.opacity + under) * 255.0).round() as u8;
}

fn encode(pixels: &[u8], width: i32, height: i32) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width.unsigned_abs(), height.unsigned_abs());
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(bytes)
}
