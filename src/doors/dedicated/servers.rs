//! The dedicated servers that this process serves, and what is wrong with the link to each.

use std::sync::{Arc, Mutex, Weak};

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{rented::Exchanges, world::Server};
use crate::{
    model::{Result, Text, WorldId, failure, lock, text},
    world::Speech as _,
};

/// The server that `bds` runs, and the rented ones.
#[derive(Default)]
pub struct Servers {
    statuses: Mutex<Vec<Weak<LinkStatus>>>,
    pub rented: Exchanges,
}

/// How the link to one server stands.
pub struct LinkStatus {
    pub world: WorldId,
    pub server: Mutex<Option<Arc<Server>>>,
    /// The best explanation, should the pack not answer.
    pub suspicion: Mutex<Option<Text>>,
}

impl LinkStatus {
    pub fn why_silent(&self) -> Text {
        lock(&self.suspicion).clone().unwrap_or_else(|| text!("bds-silent"))
    }

    async fn test(&self) -> Result<Text> {
        let server = lock(&self.server).clone();
        let server =
            server.ok_or_else(|| failure!(Unavailable, "bds-no-link").and(self.why_silent()))?;
        let works = text!("bds-link-works", milliseconds = server.link.test().await?.as_millis());
        match (server.companions.is_some(), server.hears_chat()) {
            (true, true) => Ok(works.and(text!("bds-with-beta"))),
            (true, false) => Err(failure!(Setup, "bds-no-chat")),
            (false, _) => Ok(works.and(text!("bds-without-beta"))),
        }
    }
}

impl Servers {
    /// It is listed until it is dropped.
    pub(super) fn add(&self, world: WorldId) -> Arc<LinkStatus> {
        let status =
            Arc::new(LinkStatus { world, server: Mutex::default(), suspicion: Mutex::default() });
        let mut statuses = lock(&self.statuses);
        statuses.retain(|it| it.strong_count() > 0);
        statuses.push(Arc::downgrade(&status));
        status
    }

    /// Tests each link, for `doctor`.
    pub async fn test_all(&self) -> Value {
        let all: Vec<_> = lock(&self.statuses).iter().filter_map(Weak::upgrade).collect();
        let test = async |status: &Arc<LinkStatus>| {
            let (works, finding) = match status.test().await {
                Ok(finding) => (true, finding),
                Err(problem) => (false, problem.text),
            };
            json!({"world": status.world, "works": works, "finding": finding.to_string()})
        };
        join_all(all.iter().map(test)).await.into()
    }
}
