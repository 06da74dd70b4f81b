//! Work on blocks. It runs in a task of its own, so that it tidies up even when its turn is stopped.

use tokio_util::sync::CancellationToken;

use crate::{
    build::{Ground, Site, save},
    model::{Bounds, Dimension, Result, Text, failure, text},
    policy::Effect,
    store::{Build, stamp},
    tools::{Claim, Context},
};

pub struct Job {
    pub context: Context,
    pub site: Site,
}

impl Job {
    /// Dropping the future tells the job to stop. `work` hands the job back, to be tidied up.
    pub async fn run<T, F>(context: &Context, work: impl FnOnce(Self) -> F) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = (Self, Result<T>)> + Send + 'static,
    {
        let (stop, Context { world, services, asker, config, events, .. }) =
            (CancellationToken::new(), context.clone());
        let site = Site::new(
            world,
            services.store.clone(),
            asker.player_id,
            config,
            asker.language,
            events,
            stop.clone(),
        );
        let work = work(Self { context: context.clone(), site });
        let task = context.jobs.spawn(async {
            let (mut job, outcome) = work.await;
            job.site.leave().await;
            outcome
        });
        let _stop_when_dropped = stop.drop_guard();
        task.await.map_err(|_| failure!(Internal, "turn-crashed"))?
    }

    /// Finds out which save is open, and sets the dimension of all later commands.
    pub async fn enter(&mut self, dimension: Dimension) -> Result<()> {
        let hosts = self.site.open().await?;
        self.site.enter(dimension, hosts)
    }

    pub fn ground(&self, bounds: Bounds) -> Ground {
        Ground { player_id: self.site.player_id.clone(), dimension: self.site.dimension, bounds }
    }

    /// Waits for any other job on this ground.
    pub async fn claim(&self, ground: Ground) -> Result<Claim> {
        self.site.until_stopped(self.context.coordinator.claim(ground)).await
    }

    /// Gives the save its mark, without which there is no undo.
    pub async fn mark_save(&mut self, name: &str) -> Result<()> {
        if self.site.save.is_some() {
            return Ok(());
        }
        // No build is in this dimension, so the claim only keeps two jobs from giving a mark each.
        let claim = self
            .claim(Ground { dimension: Dimension::Custom, ..self.ground(Bounds::at([0; 3])) })
            .await?;
        let marked = save::mark(&mut self.site).await?;
        drop(claim);
        match marked {
            Ok(()) => Ok(()),
            Err(reason) => self.go_on_without_undo(name, reason.into()).await,
        }
    }

    /// It succeeds once an admin has agreed to go on. No standing approval does that.
    pub async fn go_on_without_undo(&self, name: &str, reason: Text) -> Result<()> {
        let shown = text!("build-without-undo", name = name).with("reason", reason.clone());
        let effects = [Effect::WithoutUndo(shown)];
        self.site.until_stopped(self.context.authorize(&effects)).await.map_err(|refusal| {
            failure!(Incomplete, "build-undo-impossible").with("reason", reason.and(refusal))
        })
    }

    /// The record of a build that is about to begin.
    pub fn record(&self, name: &str, bounds: Bounds) -> Build {
        let at = stamp();
        Build {
            at,
            changed_at: at,
            player: self.site.player_id.player.clone(),
            name: name.to_owned(),
            dimension: self.site.dimension,
            tiles: vec![bounds],
            save: self.site.save.clone(),
            unfinished: false,
            is_told: false,
            snapshot: String::new(),
            is_undone: false,
            pose: None,
            replaces: false,
            pending: None,
        }
    }
}
