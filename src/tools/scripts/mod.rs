//! Tools that are JavaScript files in `tools.dir`.

mod engine;
mod library;

use std::{
    path::Path,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use serde_json::Value;
use tokio::{
    sync::{SetOnce, mpsc},
    time::{Instant, timeout_at},
};

pub use engine::Request;
pub use library::Library;

use super::{Context, Plan, ToolError, command};
use crate::{
    config::read_text,
    model::{Event, Text, ToolSpec, clip, foreign, lock, text},
};

const SCAN_INTERVAL: Duration = Duration::from_millis(400);
/// A few of the engine's own loops cannot be interrupted, so a scan may never end.
const FIRST_SCAN_WAIT: Duration = Duration::from_secs(10);

pub struct Script {
    pub spec: ToolSpec,
    /// As errors name it.
    pub file: String,
    source: String,
    validator: jsonschema::Validator,
}

impl Script {
    /// It runs the file's own code, so it blocks.
    fn load(path: &Path, file: &str) -> Result<Self, Text> {
        let source = read_text(path)?.ok_or_else(|| text!("file-missing", path = file))?;
        let about = engine::metadata(file, &source)?;
        let broken = |reason: Text| text!("script-broken", place = file).with("reason", reason);
        let spec = foreign::spec(&about)
            .filter(|it| Some(it.name.as_str()) == foreign::own_name(&about))
            .ok_or_else(|| broken(text!("script-bad-name")))?;
        let validator =
            jsonschema::validator_for(foreign::input_schema(&about).unwrap_or(&Value::Bool(true)));
        Ok(Self {
            spec,
            file: file.to_owned(),
            source,
            validator: validator.map_err(|error| {
                broken(text!("verbatim", words = format!("input_schema: {error}")))
            })?,
        })
    }

    pub fn check(&self, arguments: &Value) -> Result<(), Text> {
        let faults: Vec<String> = self
            .validator
            .iter_errors(arguments)
            .take(5)
            .map(|it| format!("{} {}", it.instance_path(), clip(&it.to_string(), 200)))
            .collect();
        if faults.is_empty() {
            Ok(())
        } else {
            Err(text!("script-bad-arguments", faults = faults.join("; ").trim()))
        }
    }

    /// Runs it on a thread of its own. `serve` is given all that it asks for on its way.
    pub async fn run<F: Future<Output = ()>>(
        self: Arc<Self>,
        arguments: Value,
        player: String,
        serve: impl Fn(Request) -> F,
    ) -> Result<String, Text> {
        let (sender, mut requests) = mpsc::channel(8);
        let running = tokio::task::spawn_blocking(move || {
            engine::execute(&self.file, &self.source, &arguments, &player, sender)
        });
        // A few of the engine's own loops cannot be interrupted.
        while let Some(request) = tokio::time::timeout(engine::TIME * 4, requests.recv())
            .await
            .map_err(|_| engine::too_slow())?
        {
            serve(request).await;
        }
        foreign::outcome(&running.await.map_err(|_| text!("turn-crashed"))??)
    }

    /// It can do nothing but run commands, and each of those passes the gate by itself.
    pub(super) fn plan(
        self: Arc<Self>,
        arguments: Value,
        context: &Context,
    ) -> Result<Plan<'_>, ToolError> {
        self.check(&arguments).map_err(ToolError::Malformed)?;
        let serve = move |request| async move {
            match request {
                Request::Commands(lines, answer) => {
                    _ = answer.send(command::run_for_script(lines, context).await)
                }
                Request::Event(words) => {
                    context
                        .emit(Event::Progress(text!(
                            "verbatim",
                            words = context.config.redactor.redact(&words)
                        )))
                        .await
                }
                Request::Log(line) => tracing::info!("{line}"),
            }
        };
        Ok(Plan::new(
            self.spec.name.clone(),
            Vec::new(),
            self.run(arguments, context.asker.seat.player.to_string(), serve),
        )
        .alone())
    }
}

/// The scripts that are live now.
pub struct Scripts {
    live: Mutex<Vec<Arc<Script>>>,
    began: Instant,
    scanned: SetOnce<()>,
}

impl Scripts {
    /// Scanning works on every file system, and finds a folder that appears later.
    pub fn watch(dir: std::path::PathBuf) -> Arc<Self> {
        let scripts = Arc::new(Self {
            live: Mutex::default(),
            began: Instant::now(),
            scanned: SetOnce::new(),
        });
        let watched: Weak<Self> = Arc::downgrade(&scripts);
        std::thread::spawn(move || {
            let mut library = Library::new(dir);
            while let Some(scripts) = watched.upgrade() {
                if let Some(news) = library.scan() {
                    news.iter().for_each(|problem| tracing::warn!("{problem}"));
                    *lock(&scripts.live) = library.scripts();
                    tracing::info!(count = lock(&scripts.live).len(), "script tools loaded");
                }
                let _ = scripts.scanned.set(());
                drop(scripts);
                std::thread::sleep(SCAN_INTERVAL);
            }
        });
        scripts
    }

    /// A question that comes right after the start must be offered the same tools as a later one.
    pub async fn first_scan(&self) {
        let _ = timeout_at(self.began + FIRST_SCAN_WAIT, self.scanned.wait()).await;
    }

    pub(super) fn all(&self) -> Vec<Arc<Script>> {
        lock(&self.live).clone()
    }
}
