//! `approve` and `deny`: the terminal's answer to a request that waits in the running daemon.

use futures_util::StreamExt;
use reqwest::Method;
use serde_json::json;

use super::{daemon::Daemon, say};
use crate::{
    config::Config,
    model::{Result, failure, text},
};

/// With no id it only shows what waits, so that nothing is approved unread.
pub async fn decide(config: &Config, id: Option<String>, approve: bool) -> Result<()> {
    let daemon = Daemon::of(config)?;
    daemon.check().await?;
    let waiting = daemon
        .send(daemon.request(Method::GET, daemon.address(&["approvals"])))
        .await?
        .next()
        .await
        .unwrap_or_default();
    let mut meant = waiting
        .as_array()
        .into_iter()
        .flatten()
        .filter(|it| id.as_ref().is_none_or(|id| it["id"] == *id))
        .peekable();
    meant.peek().ok_or_else(|| {
        id.as_ref().map_or(failure!(NotFound, "approval-none"), |id| {
            failure!(NotFound, "approval-unknown", id = id)
        })
    })?;
    let meant: Vec<_> = meant.collect();
    for approval in &meant {
        let [id, player] = ["id", "player"].map(|key| approval[key].as_str().unwrap_or_default());
        say(text!("approval-heading", id = id, player = player));
        approval["lines"]
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|line| say(text!("bullet", words = line.as_str().unwrap_or_default())));
    }
    let ([only], Some(id)) = (&meant[..], id) else { return Ok(()) };
    let verdict = json!({"connection": only["connection"], "id": id, "approve": approve});
    daemon
        .send(daemon.request(Method::POST, daemon.address(&["approvals"])).json(&verdict))
        .await
        .map(drop)?;
    let player = only["player"].as_str().unwrap_or_default();
    say(if approve {
        text!("approval-approved", id = id, player = player)
    } else {
        text!("approval-denied", id = id, player = player)
    });
    Ok(())
}
