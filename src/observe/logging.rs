//! Logs to the console and to files. Every line is redacted, and written off the async threads.

use std::io::{self, IsTerminal, Write};

use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{Layer, Registry, filter::Targets, fmt::time::ChronoLocal, prelude::*};

use super::{jsonl::LINES_BUFFERED, rotation::RotatingFile};
use crate::config::{Config, LogLevel, Redactor, unwritable};

/// A guard that writes out the waiting lines when dropped.
pub struct LogGuard {
    _writers: Vec<WorkerGuard>,
}

/// `raw_targets` are the tracing targets of game frames and of model traffic.
pub fn start_logging(config: &Config, to_console: bool, raw_targets: [&str; 2]) -> LogGuard {
    let settings = &config.settings.logging;
    let level = match settings.level {
        LogLevel::Debug => LevelFilter::DEBUG,
        LogLevel::Info => LevelFilter::INFO,
        LogLevel::Warning => LevelFilter::WARN,
        LogLevel::Error => LevelFilter::ERROR,
    };
    // Libraries print headers and addresses when they debug.
    let application =
        Targets::new().with_target("mcbe_agent", level).with_default(LevelFilter::ERROR);
    let (mut layers, mut writers) = (Vec::new(), Vec::new());
    let mut add = |output: Box<dyn Write + Send>, targets: Targets, coloured: bool, time: &str| {
        let output = Redacting { output, redactor: config.redactor.clone() };
        let (writer, guard) =
            NonBlockingBuilder::default().buffered_lines_limit(LINES_BUFFERED).finish(output);
        let layer = tracing_subscriber::fmt::layer::<Registry>()
            .with_writer(writer)
            .with_ansi(coloured)
            .with_target(false);
        layers.push(layer.with_timer(ChronoLocal::new(time.into())).with_filter(targets).boxed());
        writers.push(guard);
    };

    if to_console {
        let coloured = io::stderr().is_terminal() && cfg!(not(windows));
        add(Box::new(io::stderr()), application.clone(), coloured, "%H:%M:%S");
    }
    let [game, model] =
        raw_targets.map(|target| Targets::new().with_target(target, LevelFilter::DEBUG));
    // Without a filter over all layers, a library that only asks whether to log costs the next line.
    let wanted =
        raw_targets.into_iter().zip([settings.enable_ws_raw_log, settings.enable_llm_raw_log]);
    let any = application.clone().with_targets(
        wanted.filter_map(|(target, is_on)| is_on.then_some((target, LevelFilter::DEBUG))),
    );
    let files = [
        (settings.enable_file_logging, &settings.files.app, application),
        (settings.enable_ws_raw_log, &settings.files.websocket_raw, game),
        (settings.enable_llm_raw_log, &settings.files.llm_raw, model),
    ];
    for (_, name, targets) in files.into_iter().filter(|&(enabled, ..)| enabled) {
        let path = config.path(&settings.log_dir).join(name);
        match RotatingFile::open(path.clone(), settings) {
            Ok(file) => add(Box::new(file), targets, false, "%Y-%m-%dT%H:%M:%S%.3f%:z"),
            Err(error) => eprintln!("{}", unwritable(&path)(error)),
        }
    }
    tracing_subscriber::registry().with(layers).with(any).init();
    LogGuard { _writers: writers }
}

struct Redacting {
    output: Box<dyn Write + Send>,
    redactor: Redactor,
}

impl Write for Redacting {
    /// Each call brings one whole record, which stays one line whatever text it quotes.
    fn write(&mut self, record: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(record);
        let line = self.redactor.redact(text.trim_end()).replace(['\n', '\r'], " ") + "\n";
        self.output.write_all(line.as_bytes()).map(|()| record.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
