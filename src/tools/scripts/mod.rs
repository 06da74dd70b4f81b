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
    sync::SetOnce,
    time::{Instant, timeout_at},
};

use super::{ChangeFlag, Context, Plan, ToolError, command};
use crate::{
    config::read_text,
    model::{Event, Failure, FailureKind, Result, ToolSpec, clip, failure, foreign, lock, text},
    script::Process,
};

pub use engine::{Request, Task, broken};
pub use library::Library;

const SCAN_INTERVAL: Duration = Duration::from_millis(400);
/// The time from the start for which questions wait for script tools to load.
const FIRST_SCAN_WAIT: Duration = Duration::from_secs(10);

/// A loaded script tool.
pub struct Script {
    pub spec: ToolSpec,
    /// As errors name it.
    pub file: String,
    source: String,
    validator: jsonschema::Validator,
}

impl Script {
    async fn load(path: &Path, file: &str) -> Result<Self> {
        let source =
            read_text(path)?.ok_or_else(|| failure!(NotFound, "file-missing", path = file))?;
        let task = Task { file: file.to_owned(), source, call: None };
        let named = |reason: Failure| match reason.kind {
            FailureKind::BrokenScript => reason,
            _ => broken(file, reason),
        };
        let about: Value = Process::run(Task::KIND, &task, task.time()).await.map_err(named)?;
        let spec = foreign::spec(&about)
            .filter(|it| Some(it.name.as_str()) == foreign::own_name(&about))
            .ok_or_else(|| broken(file, text!("script-bad-name")))?;
        let schema = foreign::input_schema(&about).unwrap_or(&Value::Bool(true));
        let wrong =
            |error| broken(file, text!("verbatim", words = format!("input_schema: {error}")));
        let validator = jsonschema::validator_for(schema).map_err(wrong)?;
        Ok(Self { spec, file: task.file, source: task.source, validator })
    }

    pub fn check(&self, arguments: &Value) -> Result<()> {
        let errors = self.validator.iter_errors(arguments).take(5);
        let faults =
            errors.map(|it| format!("{} {}", it.instance_path(), clip(&it.to_string(), 200)));
        let faults: Vec<String> = faults.collect();
        if faults.is_empty() {
            return Ok(());
        }
        Err(failure!(BadArguments, "script-bad-arguments", faults = faults.join("; ").trim()))
    }

    /// `serve` answers all that it asks for on its way. Dropping the future kills it.
    pub async fn run<F: Future<Output = Result<String>>>(
        self: Arc<Self>,
        arguments: Value,
        player: String,
        serve: impl Fn(Request) -> F,
    ) -> Result<String> {
        let call = Some((arguments, player));
        let task = Task { file: self.file.clone(), source: self.source.clone(), call };
        let mut process = Process::start(Task::KIND, &task, task.time()).await?;
        while let Some(request) = process.question().await? {
            process.answer(&serve(request).await).await?;
        }
        foreign::outcome(&process.outcome().await?)
    }

    /// It can do nothing but run commands, and each of those passes the gate by itself.
    pub(super) fn plan(
        self: Arc<Self>,
        arguments: Value,
        context: &Context,
    ) -> Result<Plan<'_>, ToolError> {
        self.check(&arguments).map_err(ToolError::Malformed)?;
        let changed = ChangeFlag::default();
        let noted = changed.clone();
        let serve = move |request| {
            let changed = noted.clone();
            async move {
                match request {
                    Request::Commands(lines) => {
                        return command::run_for_script(lines, &changed, context).await;
                    }
                    Request::Event(words) => {
                        context.emit(Event::Progress(text!("verbatim", words = words))).await;
                    }
                    Request::Log(line) => tracing::info!("{line}"),
                }
                Ok(String::new())
            }
        };
        let (name, player) = (self.spec.name.clone(), context.player().to_string());
        let plan = Plan::new(name, Vec::new(), self.run(arguments, player, serve));
        Ok(Plan { changed, ..plan.alone() })
    }
}

/// The scripts that are loaded now.
pub struct Scripts {
    loaded: Mutex<Vec<Arc<Script>>>,
    began: Instant,
    scanned: SetOnce<()>,
}

impl Scripts {
    /// Scanning works on every file system, and finds a folder that appears later.
    pub fn watch(dir: std::path::PathBuf) -> Arc<Self> {
        let (loaded, scanned) = Default::default();
        let scripts = Arc::new(Self { loaded, began: Instant::now(), scanned });
        let watched: Weak<Self> = Arc::downgrade(&scripts);
        tokio::spawn(async move {
            let mut library = Library::new(dir);
            while let Some(scripts) = watched.upgrade() {
                if let Some(problems) = library.scan().await {
                    problems.iter().for_each(|problem| tracing::warn!("{problem}"));
                    *lock(&scripts.loaded) = library.scripts();
                    tracing::info!(count = lock(&scripts.loaded).len(), "script tools loaded");
                }
                let _ = scripts.scanned.set(());
                drop(scripts);
                tokio::time::sleep(SCAN_INTERVAL).await;
            }
        });
        scripts
    }

    /// A question that comes right after the start must be offered the same tools as a later one.
    pub async fn first_scan(&self) {
        let _ = timeout_at(self.began + FIRST_SCAN_WAIT, self.scanned.wait()).await;
    }

    pub(super) fn all(&self) -> Vec<Arc<Script>> {
        lock(&self.loaded).clone()
    }
}
