//! `build`: a program as a picture, a function or a structure, with no game and no model.

use std::{fs, path::PathBuf, time::Instant};

use super::{help, say, warn};
use crate::{
    build::{Design, export, place::Steps},
    config::read_text,
    model::{Result, failure, text},
};

const PICTURE_WIDTH: i32 = 1200;

/// The flags of `build`.
#[derive(clap::Args)]
pub struct Flags {
    #[arg(value_name = "FILE.js", help = help("cli-build-program"))]
    program: PathBuf,
    #[arg(long, short, value_name = "FILE", help = help("cli-build-output"))]
    output: Vec<PathBuf>,
}

pub async fn build(mut flags: Flags) -> Result<()> {
    let missing = || failure!(NotFound, "file-missing", path = flags.program.display());
    let source = read_text(&flags.program)?.ok_or_else(missing)?;
    let began = Instant::now();
    let design = Design::of(&source).await?;
    design.left_out.iter().for_each(|it| warn(it.clone()));
    let canvas = design.without_game()?;
    if !canvas.contents.is_empty() {
        warn(text!("contents-not-exported"));
    }
    let steps = Steps::for_file(&canvas);

    say(text!(
        "build-planned",
        blocks = canvas.cells.len(),
        size = canvas.bounds().shown_size(),
        commands = steps.len(),
        milliseconds = began.elapsed().as_millis(),
        seconds = steps.estimate().as_secs() + 1,
    ));
    if flags.output.is_empty() {
        flags.output.push(flags.program.with_extension("png"));
    }
    for path in &flags.output {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let bytes = match extension.to_lowercase().as_str() {
            "png" => export::png(&canvas, PICTURE_WIDTH)?,
            "mcfunction" => export::mcfunction(&steps)?,
            "mcstructure" => export::mcstructure(&canvas),
            _ => return Err(failure!(Invalid, "build-unknown-format", path = path.display())),
        };
        fs::write(path, bytes).map_err(crate::config::unwritable(path))?;
        say(text!("file-written", path = path.display()));
    }
    Ok(())
}
