//! What `doctor` finds of dedicated servers: their folder, and their links through the running agent.

use futures_util::StreamExt;
use reqwest::Method;
use serde::Deserialize;

use super::{bds::LastRun, daemon::Daemon};
use crate::{
    config::Config,
    doors::dedicated::setup::ServerFolder,
    model::{FailureKind, Result, Text, text},
    policy::SERVER_KEY,
    store::Database,
};

#[derive(Deserialize)]
struct TestedLink {
    world: String,
    works: bool,
    finding: String,
}

/// The findings, and a hint if a server's link could not be tested. With no server there are none.
pub async fn check(config: &Config) -> (Vec<Result<Text>>, Option<Text>) {
    let folder = LastRun::read(config).map(|it| it.folder);
    let set_up = |path: &std::path::PathBuf| {
        ServerFolder::open(path)?.check().map(|()| text!("bds-set-up", path = path.display()))
    };
    let mut findings = Vec::from_iter(folder.as_ref().map(set_up));
    let links = tested_links(config).await;
    let is_untested = folder.is_some() && links.as_ref().is_none_or(Vec::is_empty);
    if let Some(links) = links {
        let absent = absent_servers(config, &links).await;
        findings.extend(links.into_iter().chain(absent).map(|it| {
            let finding = text!("bds-finding", world = it.world, finding = it.finding);
            if it.works { Ok(finding) } else { Err(FailureKind::Unavailable.because(finding)) }
        }));
    }
    (findings, is_untested.then(|| text!("bds-untested")))
}

/// `None` if no agent runs.
async fn tested_links(config: &Config) -> Option<Vec<TestedLink>> {
    let daemon = Daemon::of_last_run(config).await.ok()?;
    daemon.check().await.ok()?;
    let mut answer =
        daemon.send(daemon.request(Method::GET, &["dedicated", "links"])).await.ok()?;
    serde_json::from_value(answer.next().await?).ok()
}

/// The rented servers that have a key and no link.
async fn absent_servers(config: &Config, links: &[TestedLink]) -> Vec<TestedLink> {
    let Ok(database) = Database::open(config).await else { return Vec::new() };
    let keys = database.credentials_in_force().await.unwrap_or_default();
    database.close().await;
    let absent = keys
        .into_iter()
        .filter(|key| key.kind == SERVER_KEY && links.iter().all(|it| it.world != key.subject));
    absent
        .map(|key| TestedLink {
            finding: text!("bds-absent", id = key.short_id()).to_string(),
            world: key.subject,
            works: false,
        })
        .collect()
}
