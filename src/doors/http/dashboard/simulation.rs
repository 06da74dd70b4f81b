//! The Try page: a simulated game inside this process, which joins as any other does.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use axum::{Json, extract::Query};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::{
    actions::refused,
    views::{DashboardState, JsonResult, LanguageQuery},
};
use crate::{
    build::{self, preview},
    config::PLAY_WORLD,
    doors::wsserver,
    model::{Bounds, PlayerId, PlayerName, Result, WorldId, failure, lock},
    sim::{Game, Options},
    store::{Store, stamp},
};

/// No name that `play` is usually given, since each new world clears its conversation.
const PLAYER: &str = "Visitor";
/// The chat lines that the page keeps.
const MAX_LINES: usize = 200;
/// Limit: the characters of a line on the Try page.
const MAX_TYPED: usize = 2000;
/// Limit: the time that the Try page's world lasts once no page looks at it.
const LIFETIME: Duration = Duration::from_secs(1800);
const TIDY_INTERVAL: Duration = Duration::from_secs(5);
/// The land that is shown around the blocks that were changed.
const MARGIN: i32 = 7;
/// Limit: the blocks to each side of the last changed one that the Try page shows.
const REACH: i32 = 64;

/// The simulated game, from the first visit until nobody looks any more.
pub struct Simulation {
    games: Arc<wsserver::Server>,
    shutdown: CancellationToken,
    running: Arc<tokio::sync::Mutex<Option<Arc<Session>>>>,
}

struct Session {
    /// It also tells the page that the world is another.
    began_at: i64,
    game: Game,
    lines: Mutex<VecDeque<ShownLine>>,
    seen_at: Mutex<Instant>,
}

#[derive(Clone, Serialize)]
struct ShownLine {
    number: usize,
    /// The visitor typed it.
    own: bool,
    text: String,
}

impl Session {
    /// Takes over the game's new lines, and then any of the visitor's.
    fn note(&self, typed: Option<&str>) {
        let mut lines = lock(&self.lines);
        let said = self.game.take_lines().into_iter().map(|it| (false, it.text()));
        for (own, text) in said.chain(typed.map(|it| (true, it.to_owned()))) {
            let number = lines.back().map_or(0, |it| it.number + 1);
            lines.push_back(ShownLine { number, own, text });
        }
        let surplus = lines.len().saturating_sub(MAX_LINES);
        lines.drain(..surplus);
    }
}

fn visitor() -> Option<PlayerId> {
    Some(PlayerId { world: WorldId::named(PLAY_WORLD), player: PlayerName::new(PLAYER)? })
}

impl Simulation {
    pub fn new(games: Arc<wsserver::Server>, shutdown: CancellationToken) -> Self {
        Self { games, shutdown, running: Arc::default() }
    }

    /// A build from before then stood in a world that is gone.
    pub async fn began_at(&self) -> Option<i64> {
        self.running.lock().await.as_ref().map(|it| it.began_at)
    }

    async fn session(&self, store: &Arc<Store>) -> Result<Arc<Session>> {
        let mut running = self.running.lock().await;
        if let Some(session) = running.as_ref().filter(|it| !it.game.is_closed()) {
            *lock(&session.seen_at) = Instant::now();
            return Ok(session.clone());
        }
        // The model must not be told of builds that are gone.
        if let Some(visitor) = visitor() {
            let stored = store.session(&visitor).await?;
            stored.clear(&stored.active().name);
        }
        let socket = self.games.admit_local(WorldId::named(PLAY_WORLD), self.shutdown.clone());
        let game = Game::over(socket, Options::on_hills(&[PLAYER])).await;
        let session = Session {
            began_at: stamp(),
            game,
            lines: Mutex::default(),
            seen_at: Instant::now().into(),
        };
        let session = running.insert(session.into()).clone();
        tokio::spawn(end_when_unseen(self.running.clone(), Arc::downgrade(&session)));
        Ok(session)
    }
}

async fn end_when_unseen(
    running: Arc<tokio::sync::Mutex<Option<Arc<Session>>>>,
    own: Weak<Session>,
) -> Option<()> {
    loop {
        sleep(TIDY_INTERVAL).await;
        let session = own.upgrade()?;
        // The game keeps all that it has received until its lines are taken.
        session.note(None);
        if lock(&session.seen_at).elapsed() > LIFETIME {
            running.lock().await.take_if(|it| Arc::ptr_eq(it, &session));
        }
    }
}

pub async fn chat(dashboard: DashboardState) -> JsonResult {
    let session = dashboard.simulation.session(&dashboard.apps.backend.agent.store).await?;
    session.note(None);
    let is_busy = visitor().is_some_and(|it| dashboard.apps.backend.broker.is_busy_for(&it));
    let (version, lines) =
        (session.game.inspect(|it| it.terrain.changes), lock(&session.lines).clone());
    Ok(Json(
        json!({"world": session.began_at, "lines": lines, "isBusy": is_busy, "version": version}),
    ))
}

/// A line as the visitor typed it.
#[derive(Deserialize)]
pub struct Typed {
    line: String,
}

/// There is nobody else to talk to, so whatever is no command is a question.
pub async fn type_line(
    dashboard: DashboardState,
    page: Query<LanguageQuery>,
    Json(typed): Json<Typed>,
) -> JsonResult {
    let backend = &dashboard.apps.backend;
    let line = backend.agent.config.now().redactor.redact(typed.line.trim()).into_owned();
    if line.is_empty() || line.chars().count() > MAX_TYPED {
        return Err(refused(page.lang)(failure!(Invalid, "try-bad-line", most = MAX_TYPED)));
    }
    let session = dashboard.simulation.session(&dashboard.apps.backend.agent.store).await?;
    session.note(Some(&line));
    let prefix = match line.starts_with('/') {
        _ if backend.chat.is_addressed(&line) => "",
        true => "AGENT cmd ",
        false => "@ai ",
    };
    session.game.chat(PLAYER, &format!("{prefix}{line}"));
    Ok(Json(Value::Null))
}

pub async fn reset(dashboard: DashboardState) -> Json<Value> {
    dashboard.simulation.running.lock().await.take();
    Json(Value::Null)
}

pub async fn blocks(dashboard: DashboardState) -> JsonResult {
    let session = dashboard.simulation.session(&dashboard.apps.backend.agent.store).await?;
    let model = move || {
        // A copy, so that the game goes on meanwhile.
        let terrain = session.game.inspect(|it| it.terrain.clone());
        let centre = terrain.last_changed.unwrap_or(terrain.surface(0, 0));
        let near = Bounds::at(centre).widened(REACH, REACH);
        let changed = terrain.changed.keys().copied().filter(|&it| near.contains(it));
        let area = Bounds::around_cells(changed)
            .unwrap_or(Bounds::at(centre).widened(MARGIN, 0))
            .widened(MARGIN, 0);
        let bounds = terrain.with_its_land(area);
        json!(preview::Solid::of(bounds, |cell| terrain.get(cell)))
    };
    Ok(Json(build::compute(model).await?))
}
