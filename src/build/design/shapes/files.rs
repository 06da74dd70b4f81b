//! The functions that paint a file from `blueprints/`.

use std::collections::HashSet;

use super::{Arguments, Painter};
use crate::{
    build::import::{Folder, Imported, Loss, Losses},
    model::{BlockPos, Result, failure},
};

/// The signs whose words one build takes from files.
const MAX_SIGNS: usize = 128;
/// The different blocks, with their states, in a build from files.
const MAX_KINDS: usize = 30_000;

/// Each function's name, and its parameters as an error shows them.
pub const FILE_SHAPES: [(&str, &str); 2] =
    [("schematic", "name,x,y,z"), ("picture", "name,x,y,z,width?")];

/// The files of one run of a program.
#[derive(Default)]
pub struct Files {
    folder: Folder,
    losses: Losses,
    /// The last one that was read, with its width. A loop paints it again.
    recent: Option<((String, Option<u32>), Imported)>,
}

impl Files {
    pub fn new(folder: Folder) -> Self {
        Self { folder, ..Self::default() }
    }

    pub fn into_losses(self) -> Losses {
        self.losses
    }

    pub fn paint(&mut self, painter: &mut Painter, shape: &str, given: &Arguments) -> Result<()> {
        given.check()?;
        let file = self.folder.find(given.words(0)?, shape == "picture")?;
        let corner = if is_missing(given, 1) { BlockPos::ORIGIN } else { given.cell(1)? };
        let width = match given.length(4) {
            Ok(width) if width >= 1.0 => Some(width.round() as u32),
            _ if is_missing(given, 4) => None,
            _ => return Err(given.wrong(4)),
        };
        let key = (file, width);
        let imported = match self.recent.take().filter(|it| it.0 == key) {
            Some((_, imported)) => imported,
            None => {
                let (imported, digest) = self.folder.read(&key.0, width)?;
                painter.imports.insert(digest);
                imported
            }
        };
        self.losses.include(&imported.losses);
        self.put(painter, &imported, corner)?;
        self.recent = Some((key, imported));
        Ok(())
    }

    fn put(&mut self, painter: &mut Painter, imported: &Imported, corner: BlockPos) -> Result<()> {
        let canvas = &imported.canvas;
        if painter.canvas.palette.len() + canvas.palette.len() > MAX_KINDS {
            return Err(failure!(Mendable, "build-too-many-ids", most = MAX_KINDS));
        }
        painter.claim(canvas.bounds().moved(corner))?;
        painter.watch_clock(canvas.cells.len())?;

        let mut indices = Vec::new();
        for block in &canvas.palette {
            let index = painter.canvas.intern(block.clone());
            indices.push(painter.in_group(index));
        }
        for (cell, index) in canvas.cells.cells() {
            painter.put(cell + corner, indices[usize::from(index)])?;
        }

        let (group, contents) = (painter.group(), &mut painter.canvas.contents);
        let mut signs: Vec<_> =
            canvas.contents.iter().map(|(cell, it)| (group.cell(*cell + corner), it)).collect();
        let mut cells = HashSet::new();
        signs.retain(|it| cells.insert(it.0));
        contents.retain(|it| !cells.contains(&it.0));
        let room = MAX_SIGNS.saturating_sub(contents.len());
        self.losses.add(Loss::SignText, signs.len().saturating_sub(room) as u64);
        contents.extend(signs.into_iter().take(room).map(|(cell, it)| (cell, it.clone())));
        Ok(())
    }
}

fn is_missing(given: &Arguments, place: usize) -> bool {
    matches!(given.optional_words(place), Ok(None))
}
