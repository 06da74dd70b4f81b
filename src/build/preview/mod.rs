//! An isometric picture of a build, from the front, the east and above.

mod looks;

use super::Canvas;
use crate::model::{Bounds, Cell, Result, failure};
use looks::{Look, Part};

/// How bright the east face, the top and the front are.
const LIGHT: [f32; 3] = [0.62, 1.0, 0.8];

/// A picture of about `width` pixels, on a clear background.
pub fn png(canvas: &Canvas, width: i32) -> Result<Vec<u8>> {
    let bounds = canvas.bounds();
    let [across, tall, deep] = bounds.size();
    // Half the width of a block. It is even, so that a step sideways is whole pixels down.
    let unit = (width / (across + deep).max(tall) / 2 * 2).clamp(2, 32);
    let looks: Vec<Look> = canvas.palette.iter().map(Look::of).collect();
    let sprites: Vec<_> = looks.iter().map(|look| sprite(&look.parts, unit)).collect();

    let hides = |ink: u16, cell: Cell| {
        canvas.cells.get(cell).is_some_and(|other| looks[usize::from(other)].hides(other == ink))
    };
    let is_seen = |&([x, y, z], ink): &(Cell, u16)| {
        !sprites[usize::from(ink)].is_empty()
            && ![[x + 1, y, z], [x, y + 1, z], [x, y, z - 1]].iter().all(|&it| hides(ink, it))
    };
    let mut cells: Vec<(Cell, u16)> = canvas.cells.cells().filter(is_seen).collect();
    cells.sort_unstable_by_key(|&([x, y, z], _)| x + y - z);

    let on_screen = |cell: Cell| {
        let [x, y, z] = std::array::from_fn(|i| cell[i] - bounds.low[i]);
        [(-x - z) * unit, (x - z) * unit / 2 - y * unit, 0]
    };
    let frame = Bounds::around(cells.iter().map(|&(cell, _)| Bounds::at(on_screen(cell))))
        .unwrap_or(Bounds::at([0; 3]))
        .widened([2 * unit, 2 * unit, 0]);
    let [width, height, _] = frame.size();
    let mut pixels = vec![[0_u8; 4]; (width * height) as usize];
    for (cell, ink) in cells {
        let ([left, top, _], look) = (on_screen(cell), &looks[usize::from(ink)]);
        // A little unevenness sets neighbours apart.
        let tone = 1.0
            - ((cell[0] ^ cell[1].wrapping_mul(5) ^ cell[2].wrapping_mul(11)).rem_euclid(4)) as f32
                * 0.025;
        for &(right, down, light) in &sprites[usize::from(ink)] {
            blend(
                &mut pixels
                    [((top + down - frame.low[1]) * width + left + right - frame.low[0]) as usize],
                look,
                light * tone,
            );
        }
    }
    encode(pixels.as_flattened(), width, height)
        .map_err(|error| failure!(Reported, "verbatim", words = error))
}

/// The pixels of one block, as offsets from its lowest corner with their light, by casting a ray through each.
fn sprite(parts: &[Part], unit: i32) -> Vec<(i32, i32, f32)> {
    let cast = |(right, down): (i32, i32)| {
        let [u, v] = [right, down].map(|it| (it as f32 + 0.5) / unit as f32);
        // The ray is (x + t, t, z - t), and the eye is at a large t.
        let (x, z) = (v - u / 2.0, -v - u / 2.0);
        let hit = |[low, high]: &Part| {
            let spans = [(low[0] - x, high[0] - x), (low[1], high[1]), (z - high[2], z - low[2])];
            let (face, &(_, entry)) =
                spans.iter().enumerate().min_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
            spans.iter().all(|&(exit, _)| exit < entry).then_some((entry, face))
        };
        parts
            .iter()
            .filter_map(hit)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, face)| (right, down, LIGHT[face]))
    };
    (-2 * unit..0)
        .flat_map(|right| (-2 * unit..unit).map(move |down| (right, down)))
        .filter_map(cast)
        .collect()
}

fn blend(pixel: &mut [u8; 4], look: &Look, light: f32) {
    let under = f32::from(pixel[3]) / 255.0 * (1.0 - look.opacity);
    for (channel, own) in pixel.iter_mut().zip(look.colour) {
        *channel = ((f32::from(own) * light * look.opacity + f32::from(*channel) * under)
            / (look.opacity + under)) as u8;
    }
    pixel[3] = ((look.opacity + under) * 255.0).round() as u8;
}

fn encode(pixels: &[u8], width: i32, height: i32) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width.unsigned_abs(), height.unsigned_abs());
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(bytes)
}
