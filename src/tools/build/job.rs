//! Work on blocks. It runs in a task of its own, so that it tidies up even when its turn is stopped.

use tokio_util::sync::CancellationToken;

use crate::{
    build::{
        Fault, Site, Snapshot,
        history::{self, Subject},
    },
    model::{Bounds, Dimension, Text, text},
    store::Build,
    tools::{Claim, Context, Venue},
};

pub struct Job {
    pub context: Context,
    pub site: Site,
}

impl Job {
    /// Dropping the future tells the job to stop. `work` hands the job back, to be tidied up.
    pub async fn run<T, F>(
        context: &Context,
        dimension: Dimension,
        work: impl FnOnce(Self) -> F,
    ) -> Result<T, Text>
    where
        T: Send + 'static,
        F: Future<Output = (Self, Result<T, Text>)> + Send + 'static,
    {
        let stop = CancellationToken::new();
        let site = Site::new(
            context.world.clone(),
            context.services.store.clone(),
            context.asker.seat.clone(),
            dimension,
            stop.clone(),
        );
        let work = work(Self { context: context.clone(), site });
        let task = context.jobs.spawn(async {
            let (mut job, outcome) = work.await;
            job.site.leave().await;
            outcome
        });
        let _stop_when_dropped = stop.drop_guard();
        task.await.map_err(|_| text!("turn-crashed"))?
    }

    /// Waits for any other job on this ground.
    pub async fn claim<'a>(&self, venue: &'a dyn Venue, bounds: Bounds) -> Result<Claim<'a>, Text> {
        let claim = venue.claim(&self.site.seat, self.site.dimension, bounds);
        self.site.stop.run_until_cancelled(claim).await.ok_or_else(|| text!("stopped"))?
    }

    /// `None` means that the game took no snapshot, and an admin has agreed to go on without.
    pub async fn snapshot(
        &mut self,
        subject: Subject<'_>,
        tiles: Vec<Bounds>,
    ) -> Result<Option<Build>, Text> {
        let not_begun = |reason| text!("build-not-begun").with("reason", reason);
        self.site.store.builds(&self.site.seat.world).await?;
        match Snapshot::take(&mut self.site, tiles).await {
            Ok(before) => Ok(Some(history::begin(&self.site, subject, before).await)),
            Err(Fault::Cut(reason)) => Err(not_begun(reason)),
            Err(Fault::Refused(reason)) => {
                let asking = self.context.ask_admin(vec![
                    text!("build-without-undo", name = subject.name).with("reason", reason),
                ]);
                let decision = self.site.stop.run_until_cancelled(asking).await;
                decision
                    .unwrap_or(Err(text!("stopped")))
                    .map(|()| None)
                    .map_err(|reason| text!("build-no-snapshot").with("reason", reason))
            }
        }
    }

    pub async fn finish(&mut self, record: Option<&Build>, has_changed: bool) {
        self.site.leave().await;
        if let Some(record) = record {
            history::end(&self.site, record, has_changed).await;
        }
    }
}
