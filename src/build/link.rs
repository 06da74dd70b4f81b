//! One job's connection to its world, and the ticking areas that keep its ground loaded.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use serde_json::Value;
use tokio::{
    sync::mpsc,
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;

use super::{Claims, save};
use crate::{
    config::Config,
    minecraft::commands::{Audience, PARSE_ERROR},
    model::{
        Answer, Axis, BlockPos, Bounds, CommandLine, Deviations, Dimension, Event, Language,
        Outcome, PlayerId, PlayerName, Result, Text, WorldId, failure,
    },
    store::Store,
    world::{
        BlockRuns, World, queries,
        sight::{WorldAccess, conditions::packed},
    },
};

const CHUNK: i32 = 16;
/// Loaded around an area, for the crown of a tree and for ground to move a player to.
const MARGIN: i32 = 3;
/// The ticking areas left by crashes that are remembered for saves that are not open.
const MAX_AREAS_ELSEWHERE: usize = 20;
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// The time that a build waits for a region to load.
const LOAD_TIME: Duration = Duration::from_secs(30);
const LOAD_POLL: Duration = Duration::from_millis(200);
/// How long a job that is stopped waits for the answers that are due.
const GRACE: Duration = Duration::from_millis(800);

/// One job's connection to one world: it sends the job's commands, and keeps their chunks loaded.
pub struct JobLink {
    pub store: Arc<Store>,
    pub player_id: PlayerId,
    pub dimension: Dimension,
    pub stop: CancellationToken,
    pub world: World,
    /// The mark of the save that is open, if it has one.
    pub save: Option<String>,
    config: Arc<Config>,
    /// The asker's language.
    language: Language,
    events: mpsc::Sender<Event>,
    next_report: Instant,
    is_hosts_dimension: bool,
    /// The job will end before a player who keeps the ground loaded can walk far.
    is_brief: bool,
    loaded: Option<Bounds>,
    ticking_area: Option<String>,
}

impl JobLink {
    pub fn new(
        world: World,
        store: Arc<Store>,
        player_id: PlayerId,
        config: Arc<Config>,
        language: Language,
        events: mpsc::Sender<Event>,
        stop: CancellationToken,
    ) -> Self {
        Self {
            store,
            player_id,
            dimension: Dimension::Overworld,
            stop,
            world,
            save: None,
            config,
            language,
            events,
            next_report: Instant::now(),
            is_hosts_dimension: false,
            is_brief: true,
            loaded: None,
            ticking_area: None,
        }
    }

    /// For work outside a turn, which nobody follows or stops.
    pub fn unwatched(
        world: World,
        store: Arc<Store>,
        player_id: PlayerId,
        config: Arc<Config>,
        language: Language,
    ) -> Self {
        Self::new(
            world,
            store,
            player_id,
            config,
            language,
            mpsc::channel(1).0,
            CancellationToken::new(),
        )
    }

    /// Finds out which save is open, and returns the dimension of the player who connected.
    pub async fn open(&mut self) -> Result<Option<Dimension>> {
        let answers = self.ask(vec![save::LIST.into(), "querytarget @s".into()]).await?;
        self.save = answers.first().and_then(save::mark_in);
        let hosts = answers
            .last()
            .and_then(|it| queries::standpoints_in(it, &self.world).pop())
            .map(|it| it.dimension);
        self.is_hosts_dimension = hosts == Some(self.dimension);
        Ok(hosts)
    }

    /// Sets the dimension of all later commands. `hosts` is what `open` has returned.
    pub fn enter(&mut self, dimension: Dimension, hosts: Option<Dimension>) -> Result<()> {
        (self.dimension, self.is_hosts_dimension) = (dimension, hosts == Some(dimension));
        if dimension == Dimension::Custom {
            return Err(failure!(Incomplete, "build-custom-dimension"));
        }
        Ok(())
    }

    /// It fails for a game in which no build could keep from overwriting somebody's blocks.
    pub fn trusted_deviations(&self) -> Result<Deviations> {
        Some(self.world.deviations())
            .filter(|it| !it.unsafe_guards)
            .ok_or_else(|| failure!(Setup, "build-unsafe-game"))
    }

    /// The area that was last found loaded, if it needed no ticking area.
    pub fn loaded_by_players(&self) -> Option<Bounds> {
        self.loaded.filter(|_| self.ticking_area.is_none())
    }

    /// Spares a round for an area that another job has only just found loaded.
    pub fn take_as_loaded(&mut self, area: Option<Bounds>) {
        self.loaded = self.loaded.or(area);
    }

    /// Fails if another save is open now: one socket can outlive a change of world.
    pub async fn confirm_save(&self) -> Result<()> {
        self.check_save(&self.ask_one(save::LIST).await?)
    }

    /// As `confirm_save`, given the answer to `save::LIST`.
    pub fn check_save(&self, list: &Answer) -> Result<()> {
        let is_same = self.save.is_none() || save::mark_in(list) == self.save;
        if is_same { Ok(()) } else { Err(failure!(Conflict, "build-other-world")) }
    }

    pub async fn until_stopped<T>(&self, wait: impl Future<Output = Result<T>>) -> Result<T> {
        self.stop.run_until_cancelled(wait).await.ok_or_else(|| failure!(Stopped, "stopped"))?
    }

    /// Tells the asker, whatever the model makes of it.
    pub async fn notify(&self, words: Text) {
        let _ = self.events.send(Event::Notice(words)).await;
    }

    /// Tells a player who has not asked, in their own language.
    pub async fn tell(&self, player: &PlayerName, words: &Text) {
        let player_id = PlayerId { world: self.player_id.world.clone(), player: player.clone() };
        let language = self.store.language_of(&player_id, self.config.settings.language).await;
        let words = words.render(language.unwrap_or(self.language));
        if let Ok(line) = Audience::Player(player.clone()).command(&words) {
            self.stop.run_until_cancelled(self.world.run(line)).await;
        }
    }

    /// The player who connected may be in another dimension. Queries go bare where they can, since
    /// nothing confirms that their fields survive an `execute`.
    fn line(&self, command: String) -> Result<CommandLine> {
        match command.split(' ').next() {
            Some("querytarget" | "scoreboard" | "list") => Ok(CommandLine::new(command)?),
            Some("gettopsolidblock") if self.is_hosts_dimension => Ok(CommandLine::new(command)?),
            _ => within(self.dimension, &command),
        }
    }

    /// One outcome for each command.
    pub async fn send(&self, commands: impl IntoIterator<Item = String>) -> Result<Vec<Outcome>> {
        let lines: Vec<_> =
            commands.into_iter().map(|it| self.line(it)).collect::<Result<_, _>>()?;
        if lines.is_empty() {
            return Ok(Vec::new());
        }
        self.with_grace(self.world.run_bulk(lines)).await
    }

    /// For a call that changes the world.
    pub async fn ask_addon(&self, capability: &str, payload: Value) -> Result<Value> {
        self.with_grace(self.world.ask_addon(capability, payload)).await?
    }

    async fn with_grace<T>(&self, answer: impl Future<Output = T>) -> Result<T> {
        let stopped = async {
            self.stop.cancelled().await;
            sleep(GRACE).await;
        };
        tokio::select! {
            answer = answer => Ok(answer),
            () = stopped => Err(failure!(Stopped, "stopped")),
        }
    }

    /// As `ask`, for one command.
    pub async fn ask_one(&self, command: impl Into<String>) -> Result<Answer> {
        let answer = self.ask(vec![command.into()]).await?.pop();
        answer.ok_or_else(|| failure!(Internal, "turn-crashed"))
    }

    /// Removes the ticking area, if there is one. Every job ends with this.
    pub async fn leave(&mut self) {
        self.loaded = None;
        if let Some(name) = self.ticking_area.take() {
            let (world, store) = (self.world.clone(), self.store.clone());
            let (id, dimension) = (self.player_id.world.clone(), self.dimension);
            let removal = async move { remove_area(&world, &store, &id, &name, dimension).await };
            // It goes on by itself if the game is paused, so that `stop` need not wait.
            let _ = tokio::time::timeout(GRACE, tokio::spawn(removal)).await;
        }
    }

    /// Whether our other jobs hold ticking areas, which will soon be free.
    async fn do_others_hold_areas(&self) -> Result<bool> {
        let _ = self.store.flush().await;
        Ok(!self.store.ticking_areas(&self.player_id.world).await?.is_empty())
    }

    async fn add_ticking_area(&mut self, area: Bounds) -> Result<bool> {
        let name = format!("mcbeagent_{:08x}", rand::random::<u32>());
        // A ticking area outlasts a crash or a disconnect, so the next connection must know of it.
        self.store.note_ticking_area(&self.player_id.world, &name, self.dimension);
        let _ = self.store.flush().await;
        self.ticking_area = Some(name.clone());
        let is_added = self.ask_one(format!("tickingarea add {area} {name}")).await?.succeeded();
        if !is_added {
            self.ticking_area = None;
            self.store.forget_ticking_area(&self.player_id.world, &name);
        }
        Ok(is_added)
    }

    /// Compares a cell of each chunk with itself, which fails only where the chunk is not loaded.
    async fn is_loaded(&self, Bounds { low, high }: Bounds) -> Result<bool> {
        let chunks = |axis| {
            let numbers = low[axis].div_euclid(CHUNK)..=high[axis].div_euclid(CHUNK);
            numbers.map(move |chunk| (chunk * CHUNK).max(low[axis]))
        };
        let cells =
            chunks(Axis::X).flat_map(|x| chunks(Axis::Z).map(move |z| BlockPos { x, z, ..low }));
        let probes =
            packed(cells.chain([high]).map(|it| ((), format!("if blocks {it} {it} {it} all"))));
        let answers = self.ask(probes.into_iter().map(|(_, command)| command).collect()).await?;
        // A game that cannot read the probe tells nothing, and the count will show what fails.
        Ok(answers.iter().all(|it| it.succeeded() || it.code == PARSE_ERROR))
    }
}

#[async_trait]
impl WorldAccess for JobLink {
    fn dimension(&self) -> Dimension {
        self.dimension
    }

    async fn read_box(&self, bounds: Bounds) -> Result<BlockRuns> {
        let reader = self.world.block_reader().ok_or_else(|| failure!(NotFound, "addon-absent"))?;
        self.until_stopped(reader.read(self.dimension, bounds)).await
    }

    async fn ask(&self, commands: Vec<String>) -> Result<Vec<Answer>> {
        if self.stop.is_cancelled() {
            return Err(failure!(Stopped, "stopped"));
        }
        self.send(commands).await?.into_iter().map(Outcome::answer).collect()
    }

    async fn load(&mut self, area: Bounds) -> Result<()> {
        if self.loaded.is_some_and(|it| {
            [area.low, area.high].iter().all(|corner| it.contains(corner.with(Axis::Y, it.low.y)))
        }) {
            return Ok(());
        }
        self.leave().await;
        let wider = area.widened(MARGIN, 0);
        if !(self.is_brief && self.is_loaded(wider).await?) {
            let (mut is_coming, deadline) =
                (self.add_ticking_area(wider).await?, Instant::now() + LOAD_TIME);
            // With no ticking area to be had, a player may still be near enough.
            while !self.is_loaded(if is_coming { wider } else { area }).await? {
                let may_come = is_coming || self.do_others_hold_areas().await?;
                if !may_come || Instant::now() > deadline {
                    return Err(failure!(Unavailable, "build-not-loaded", place = area.low));
                }
                sleep(LOAD_POLL).await;
                if !is_coming {
                    is_coming = self.add_ticking_area(wider).await?;
                }
            }
        }
        self.loaded = Some(area);
        Ok(())
    }

    async fn hold(&mut self, area: Bounds) -> Result<()> {
        if std::mem::take(&mut self.is_brief) && self.ticking_area.is_none() {
            self.loaded = None;
        }
        self.load(area).await
    }

    fn report(&mut self, progress: Text) {
        if Instant::now() >= self.next_report {
            self.next_report = Instant::now() + PROGRESS_INTERVAL;
            // A full queue may drop it, since the next report replaces it.
            let _ = self.events.try_send(Event::Progress(progress));
        }
    }
}

fn within(dimension: Dimension, command: &str) -> Result<CommandLine> {
    let rest =
        command.strip_prefix("execute ").map_or_else(|| format!("run {command}"), str::to_owned);
    Ok(CommandLine::new(format!("execute in {} {rest}", dimension.id()))?)
}

/// Whether the game has removed it. It has not if another save is open.
async fn remove_area(
    world: &World,
    store: &Store,
    id: &WorldId,
    name: &str,
    dimension: Dimension,
) -> bool {
    let Ok(line) = within(dimension, &format!("tickingarea remove {name}")) else { return false };
    let is_removed = world.run(line).await.answer().is_ok_and(|it| it.succeeded());
    if is_removed {
        store.forget_ticking_area(id, name);
    }
    is_removed
}

/// Removes the ticking areas of jobs that a crash or a disconnect cut short.
pub async fn remove_stale_areas(world: &World, store: &Store, id: &WorldId, claims: &Claims) {
    let (areas, mut elsewhere) = (store.ticking_areas(id).await.unwrap_or_default(), 0);
    if claims.any_in(id) {
        return;
    }
    for (name, dimension) in areas {
        elsewhere += usize::from(!remove_area(world, store, id, &name, dimension).await);
        if elsewhere > MAX_AREAS_ELSEWHERE {
            store.forget_ticking_area(id, &name);
        }
    }
}
