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
    let mut answer = daemon.send(daemon.request(Method::GET, &["approvals"])).await?;
    let waiting = answer.next().await.unwrap_or_default();
    let waiting = waiting.as_array().into_iter().flatten();
    let meant: Vec<_> = waiting.filter(|it| id.as_ref().is_none_or(|id| it["id"] == *id)).collect();
    if meant.is_empty() {
        let unknown = id.map(|id| failure!(NotFound, "approval-unknown", id = id));
        return Err(unknown.unwrap_or(failure!(NotFound, "approval-none")));
    }
    for approval in &meant {
        let [id, player] = ["id", "player"].map(|key| approval[key].as_str().unwrap_or_default());
        say(text!("approval-heading", id = id, player = player));
        for line in approval["lines"].as_array().into_iter().flatten() {
            say(text!("bullet", words = line.as_str().unwrap_or_default()));
        }
    }
    let ([only], Some(id)) = (&meant[..], id) else { return Ok(()) };
    let verdict = json!({"connection": only["connection"], "id": id, "approve": approve});
    _ = daemon.send(daemon.request(Method::POST, &["approvals"]).json(&verdict)).await?;
    let player = only["player"].as_str().unwrap_or_default();
    let key = if approve { "approval-approved" } else { "approval-denied" };
    say(text!(key, id = id, player = player));
    Ok(())
}
