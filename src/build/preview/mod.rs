//! Shows a build: as a `picture` with its `scenery`, and in the world as an `outline`.

mod outline;
mod picture;
mod scenery;

use std::sync::Arc;

use super::{compute, place::Edit};
use crate::model::{Bounds, Dimension, Result};

pub use outline::show_outlines;
pub use picture::{Solid, View, png, png_from};

/// Of a picture in the dashboard, in pixels.
pub const WIDTH: i32 = 720;

/// A build at its place.
#[derive(Clone)]
pub struct Preview {
    pub edit: Arc<Edit>,
    pub dimension: Dimension,
    pub extent: Bounds,
    /// The turns of its program, which the picture takes back to show its front.
    pub quarters: usize,
}

impl Preview {
    /// A PNG of it on its land.
    pub async fn picture(&self) -> Result<Vec<u8>> {
        self.picture_from(View::Front, WIDTH).await
    }

    pub async fn picture_from(&self, view: View, width: i32) -> Result<Vec<u8>> {
        let Self { edit, extent, quarters, .. } = self.clone();
        compute(move || png_from(&scenery::on_its_land(&edit, extent, quarters), view, width))
            .await?
    }
}
