//! `doctor --game`: has the running server try a connected game, and shows its report.

use futures_util::StreamExt;
use reqwest::Method;
use serde_json::json;

use super::{daemon::Daemon, require_no_problems, say};
use crate::{
    config::Config,
    model::{Result, failure, text},
};

pub async fn run(config: &Config, world: Option<String>) -> Result<()> {
    let daemon = Daemon::of_last_run(config).await?;
    daemon.check().await?;
    say(text!("trial-go-back"));
    let request = daemon.request(Method::POST, &["game-trial"]).json(&json!({"world": world}));
    let answer = daemon
        .send(request)
        .await?
        .next()
        .await
        .ok_or_else(|| failure!(Internal, "turn-crashed"))?;
    say(answer["report"].as_str().unwrap_or_default());
    say(text!("trial-saved", path = answer["path"].as_str().unwrap_or_default()));
    require_no_problems(answer["problems"].as_u64().unwrap_or_default() as usize)
}
