//! The ground on which one job works: it sends the job's commands, and keeps their chunks loaded.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::{
    bedrock::frame::PARSE_ERROR,
    model::{
        Answer, Bounds, CommandLine, Dimension, Outcome, Seat, Text, World, WorldId, spaced, text,
    },
    store::Store,
};

const CHUNK: i32 = 16;
const LOAD_TIME: Duration = Duration::from_secs(30);
const LOAD_POLL: Duration = Duration::from_millis(200);
/// How long a job that is stopped waits for the answers that are due.
const GRACE: Duration = Duration::from_millis(800);

pub struct Site {
    pub store: Arc<Store>,
    pub seat: Seat,
    pub dimension: Dimension,
    pub stop: CancellationToken,
    world: Arc<dyn World>,
    /// The job will end before a player who keeps the ground loaded can walk far.
    pub is_brief: bool,
    loaded: Option<Bounds>,
    ticking_area: Option<String>,
}

impl Site {
    pub fn new(
        world: Arc<dyn World>,
        store: Arc<Store>,
        seat: Seat,
        dimension: Dimension,
        stop: CancellationToken,
    ) -> Self {
        Self {
            store,
            seat,
            dimension,
            stop,
            world,
            is_brief: false,
            loaded: None,
            ticking_area: None,
        }
    }

    /// One outcome for each command. The player who connected may be in another dimension.
    pub async fn send(
        &self,
        commands: impl IntoIterator<Item = String>,
    ) -> Result<Vec<Outcome>, Text> {
        let lines =
            commands.into_iter().map(|it| within(self.dimension, &it)).collect::<Result<_, _>>()?;
        let stopped = async {
            self.stop.cancelled().await;
            sleep(GRACE).await;
        };
        tokio::select! {
            outcomes = self.world.run_bulk(lines) => Ok(outcomes),
            () = stopped => Err(text!("stopped")),
        }
    }

    /// As `send`, where a command with no answer is an error.
    pub async fn ask(&self, commands: Vec<String>) -> Result<Vec<Answer>, Text> {
        self.send(commands).await?.into_iter().map(Outcome::answer).collect()
    }

    /// Makes sure that an area of at most 128 by 128 is loaded.
    pub async fn load(&mut self, area: Bounds) -> Result<(), Text> {
        if self.loaded.is_some_and(|it| {
            [0, 2].iter().all(|&i| it.low[i] <= area.low[i] && area.high[i] <= it.high[i])
        }) {
            return Ok(());
        }
        self.leave().await;
        if !(self.is_brief && self.is_loaded(area).await?) {
            // With no ticking area to be had, a player may still be near enough.
            let (is_coming, deadline) =
                (self.add_ticking_area(area).await?, Instant::now() + LOAD_TIME);
            while !self.is_loaded(area).await? {
                if self.stop.is_cancelled() {
                    return Err(text!("stopped"));
                } else if !is_coming || Instant::now() > deadline {
                    return Err(text!("build-not-loaded", place = spaced(area.low)));
                }
                sleep(LOAD_POLL).await;
            }
        }
        self.loaded = Some(area);
        Ok(())
    }

    /// Removes the ticking area, if there is one. Every job ends with this.
    pub async fn leave(&mut self) {
        self.loaded = None;
        if let Some(name) = self.ticking_area.take() {
            let (world, store, id, dimension) =
                (self.world.clone(), self.store.clone(), self.seat.world.clone(), self.dimension);
            // It goes on by itself if the game is paused, so that `stop` need not wait.
            let removal =
                tokio::spawn(
                    async move { remove_area(&*world, &store, &id, &name, dimension).await },
                );
            let _ = tokio::time::timeout(GRACE, removal).await;
        }
    }

    async fn add_ticking_area(&mut self, area: Bounds) -> Result<bool, Text> {
        let name = format!("mcbeagent_{:08x}", rand::random::<u32>());
        // A ticking area outlasts a crash or a disconnect, so the next connection must know of it.
        self.store.note_ticking_area(&self.seat.world, &name, self.dimension);
        let _ = self.store.flush().await;
        self.ticking_area = Some(name.clone());
        Ok(self
            .ask(vec![format!("tickingarea add {area} {name}")])
            .await?
            .iter()
            .all(Answer::succeeded))
    }

    /// A cell equals itself, unless its chunk is not loaded.
    async fn is_loaded(&self, Bounds { low, high }: Bounds) -> Result<bool, Text> {
        let steps = |i: usize| {
            (low[i].div_euclid(CHUNK)..=high[i].div_euclid(CHUNK))
                .map(move |chunk| (chunk * CHUNK).max(low[i]))
        };
        let cells =
            steps(0).flat_map(|x| steps(2).map(move |z| [x, low[1], z])).chain([high]).map(spaced);
        let probes =
            cells.map(|cell| format!("execute if blocks {cell} {cell} {cell} all")).collect();
        // A game that cannot read the probe tells nothing, and the count will show what fails.
        Ok(self.ask(probes).await?.iter().all(|it| it.succeeded() || it.code == PARSE_ERROR))
    }
}

fn within(dimension: Dimension, command: &str) -> Result<CommandLine, Text> {
    let rest =
        command.strip_prefix("execute ").map_or_else(|| format!("run {command}"), str::to_owned);
    Ok(CommandLine::new(format!("execute in {} {rest}", dimension.id()))?)
}

async fn remove_area(
    world: &dyn World,
    store: &Store,
    id: &WorldId,
    name: &str,
    dimension: Dimension,
) {
    if let Ok(line) = within(dimension, &format!("tickingarea remove {name}"))
        && world.run(line).await.answer().is_ok()
    {
        store.forget_ticking_area(id, name);
    }
}

/// Removes the ticking areas of jobs that a crash or a disconnect cut short.
pub async fn remove_stale_areas(
    world: &dyn World,
    store: &Store,
    id: &WorldId,
    claims: &super::Claims,
) {
    let areas = store.ticking_areas(id).await.unwrap_or_default();
    if !claims.any_in(id) {
        for (name, dimension) in areas {
            remove_area(world, store, id, &name, dimension).await;
        }
    }
}
