//! Pictures of a build.
//!
//! A `view` is one or more panels. For each, the blocks go into a `scene`, where they get a `shape`
//! and a `material`. `drawing` projects its faces through a `camera` and shades them with `light`.
//! The panels are joined into one `image`, which is stored with a `palette`.

mod camera;
mod drawing;
mod image;
mod light;
mod material;
mod palette;
mod pattern;
mod rooms;
mod scene;
mod shape;
mod solid;
#[cfg(test)]
mod tests;
mod view;

use crate::{
    build::design::Canvas,
    model::{Result, failure},
};

use image::Image;
use scene::Scene;
pub use solid::Solid;
pub use view::View;

/// The most pixels along one side of a picture of a build.
const MAX_WIDTH: i32 = 2400;
const MIN_WIDTH: i32 = 64;

/// A picture from the front, at most `width` pixels wide and high, on a clear background.
pub fn png(canvas: &Canvas, width: i32) -> Result<Vec<u8>> {
    png_from(canvas, View::Front, width)
}

/// The same from any view. Several panels stand on a pale background.
pub fn png_from(canvas: &Canvas, view: View, width: i32) -> Result<Vec<u8>> {
    palette::encode(&image(canvas, view, width))
        .map_err(|error| failure!(Reported, "verbatim", words = error))
}

fn image(canvas: &Canvas, view: View, width: i32) -> Image {
    let scene = Scene::of(canvas);
    let panels = view.panels(&scene);
    let columns = (1..).find(|it| it * it >= panels.len()).unwrap_or(1);
    let side = width.clamp(MIN_WIDTH, MAX_WIDTH) as usize / columns;
    Image::sheet(panels.iter().map(|it| drawing::draw(&scene, it, side)).collect(), columns)
}
