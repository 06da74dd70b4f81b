//! `mcp serve`: the MCP server on stdio. It passes requests on to the daemon, where the worlds are.

use std::{collections::HashMap, sync::Arc};

use futures_util::StreamExt;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    task::{AbortHandle, JoinSet},
};

use super::{daemon::Daemon, say_json};
use crate::{
    api::mcp::{Request, answer_without_a_daemon, failure, result},
    config::Config,
    model::{Text, text},
};

pub async fn relay(config: Config) -> Result<(), Text> {
    let (daemon, config) = (Daemon::of(&config)?, Arc::new(config));
    let (mut tasks, mut running) = (JoinSet::new(), HashMap::<String, AbortHandle>::new());
    let mut lines = BufReader::new(tokio::io::stdin()).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        while tasks.try_join_next().is_some() {}
        running.retain(|_, task| !task.is_finished());
        match Request::parse(&line) {
            _ if line.trim_ascii().is_empty() => {}
            // Hanging up on the daemon cancels the run.
            Ok(request) if request.method == "notifications/cancelled" => running
                .remove(&request.params["requestId"].to_string())
                .iter()
                .for_each(AbortHandle::abort),
            Ok(request) if request.id.is_null() => {}
            Ok(request) if request.method.starts_with("tools/") => {
                _ = running.insert(
                    request.id.to_string(),
                    tasks.spawn(answer(daemon.clone(), config.clone(), request)),
                )
            }
            Ok(request) => answer_without_a_daemon(&config, &request).iter().for_each(say_json),
            Err(error) => say_json(&error),
        }
    }
    // A script that pipes in its requests has closed our input before they are answered.
    while tasks.join_next().await.is_some() {}
    Ok(())
}

async fn answer(daemon: Daemon, config: Arc<Config>, request: Request) {
    if let Err(reason) = pass_on(&daemon, &config, &request).await {
        say_json(
            &answer_without_a_daemon(&config, &request)
                .unwrap_or_else(|| result(&request.id, failure(reason.to_string()))),
        );
    }
}

async fn pass_on(
    daemon: &Daemon,
    config: &Config,
    Request { id, method, params }: &Request,
) -> Result<(), Text> {
    daemon.check().await?;
    let (mut url, settings) = (daemon.address(&["mcp"]), &config.settings.apps);
    url.query_pairs_mut().extend_pairs([("app", &settings.mcp_app), ("user", &settings.user)]);
    let body: Value = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
    let mut frames = daemon.send(daemon.request(Method::POST, url).json(&body)).await?;
    while let Some(frame) = frames.next().await {
        say_json(&frame);
        if frame.get("id").is_some() {
            return Ok(());
        }
    }
    Err(text!("daemon-cut"))
}
