//! Work on blocks. It runs in a task of its own, which its turn waits for, so that a build that is
//! stopped still reports its count and removes its ticking area.

use futures_util::future::BoxFuture;
use tokio_util::sync::CancellationToken;

use crate::{
    build::{Ground, JobLink, plots::Confines, save, site::Survey},
    model::{Bounds, Dimension, PlayerName, Result, Role, Text, failure, text},
    policy::Effect,
    store::{Build, stamp},
    tools::{Claim, Context},
};

/// One piece of work on blocks, with its link to the world.
pub struct Job {
    pub context: Context,
    pub link: JobLink,
}

impl Job {
    /// Dropping the future tells the job to stop.
    pub async fn run<T: Send + 'static>(
        context: &Context,
        work: impl FnOnce(&mut Self) -> BoxFuture<'_, Result<T>> + Send + 'static,
    ) -> Result<T> {
        let Context { world, services, asker, config, events, .. } = context.clone();
        let (stop, store) = (CancellationToken::new(), services.store.clone());
        let (player_id, language) = (asker.player_id, asker.language);
        let link = JobLink::new(world, store, player_id, config, language, events, stop.clone());
        let mut job = Self { context: context.clone(), link };
        let task = context.jobs.spawn(async move {
            let outcome = work(&mut job).await;
            job.link.leave().await;
            outcome
        });
        let _stop_when_dropped = stop.drop_guard();
        task.await.map_err(|_| failure!(Internal, "turn-crashed"))?
    }

    /// Finds out which save is open, and sets the dimension of all later commands.
    pub async fn enter(&mut self, dimension: Dimension) -> Result<()> {
        let hosts = self.link.open().await?;
        self.link.enter(dimension, hosts)
    }

    /// Finds the asker, and enters their dimension.
    pub async fn survey(&mut self) -> Result<Survey> {
        let (world, player, stop) =
            (self.link.world.clone(), self.link.player_id.player.clone(), self.link.stop.clone());
        let (survey, hosts) =
            tokio::join!(stop.run_until_cancelled(Survey::take(&world, &player)), self.link.open());
        let survey = survey.ok_or_else(|| failure!(Stopped, "stopped"))??;
        self.link.enter(survey.asker.dimension, hosts?)?;
        Ok(survey)
    }

    pub fn ground(&self, bounds: Bounds) -> Ground {
        Ground { player_id: self.link.player_id.clone(), dimension: self.link.dimension, bounds }
    }

    /// Waits for any other job on this ground.
    pub async fn claim(&self, ground: Ground) -> Result<Claim> {
        self.link.until_stopped(self.context.coordinator.claim(ground)).await
    }

    /// Keeps new builds off this ground. One that `yields` gets the boxes in its way instead, if there are any.
    pub async fn reserve(
        &self,
        bounds: Bounds,
        yields: bool,
    ) -> Result<Result<Claim, Vec<Bounds>>> {
        self.link.until_stopped(self.context.coordinator.reserve(self.ground(bounds), yields)).await
    }

    /// Gives the save its mark, without which there is no undo.
    pub async fn mark_save(&mut self, name: &str) -> Result<()> {
        if self.link.save.is_some() {
            return Ok(());
        }
        match self.try_to_mark_save().await? {
            Ok(()) => Ok(()),
            Err(reason) => self.go_on_without_undo(name, reason.into()).await,
        }
    }

    /// The inner error is the game's refusal.
    pub async fn try_to_mark_save(&mut self) -> Result<Result<()>> {
        // No build is in this dimension, so the claim only keeps two jobs from giving a mark each.
        let nowhere = Ground { dimension: Dimension::Custom, ..self.ground(Bounds::default()) };
        let _claim = self.claim(nowhere).await?;
        save::mark(&mut self.link).await
    }

    /// The plots that bind the asker. None binds an admin.
    pub async fn confines(&self) -> Result<Confines> {
        if self.context.asker.role == Role::Admin {
            return Ok(Confines::default());
        }
        let builds = self.link.store.builds(&self.link.player_id.world).await?;
        Ok(Confines::of(self.context.player(), &builds, self.link.save.as_deref()))
    }

    /// Whose the blocks are that it places.
    pub fn builder(&self) -> PlayerName {
        if self.context.profile.firing.is_some() {
            PlayerName::orders()
        } else {
            self.link.player_id.player.clone()
        }
    }

    /// It succeeds once an admin has agreed to go on. No standing approval does that.
    pub async fn go_on_without_undo(&self, name: &str, reason: Text) -> Result<()> {
        let shown = text!("build-without-undo", name = name).with("reason", reason.clone());
        let effects = [Effect::WithoutUndo(shown)];
        self.link.until_stopped(self.context.authorize(&effects)).await.map_err(|refusal| {
            failure!(Incomplete, "build-undo-impossible").with("reason", reason.and(refusal))
        })
    }

    /// The record of a build that is about to begin.
    pub fn record(&self, name: &str, bounds: Bounds) -> Build {
        let at = stamp();
        Build {
            at,
            changed_at: at,
            player: self.builder(),
            name: name.to_owned(),
            dimension: self.link.dimension,
            tiles: vec![bounds],
            save: self.link.save.clone(),
            unfinished: false,
            is_told: false,
            snapshot: String::new(),
            is_undone: false,
            pose: None,
            first: None,
            extent: None,
            resting_layer: None,
            is_removal: false,
            is_permanent: false,
            contents: Vec::new(),
            animals: Vec::new(),
            imports: Vec::new(),
            plots: Vec::new(),
            pending: None,
        }
    }
}
