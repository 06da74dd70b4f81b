//! The sizes and counts of `docs/limits.md`. Input goes past each, often without end, so a server
//! that kept it all would die under the memory cap.

mod adapters;
mod addon;
mod api;
mod build;
mod chat;
mod files;
mod mcp;
mod model;
mod observe;
mod scripts;
mod store;
mod tools;
mod workspace;

use std::convert::Infallible;

use axum::body::Body;
use futures_util::{StreamExt, stream};

use crate::support::*;

/// Characters of two bytes that no message of the server has, so that `kept` can count them.
fn filler(count: usize) -> String {
    "é".repeat(count)
}

fn kept(words: &str) -> usize {
    words.matches('é').count()
}

fn names(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{prefix}{number:03}")).collect()
}

fn endless_body(start: &str, words: &str) -> Body {
    let chunks = stream::iter([start.to_owned().into()]).chain(endless(words));
    Body::from_stream(chunks.map(Ok::<_, Infallible>))
}

/// A file of zeros that takes no room on the disk.
fn write_sparse(folder: &Folder, name: &str, bytes: u64) {
    folder.write(name, "");
    std::fs::File::create(folder.path(name)).unwrap().set_len(bytes).unwrap();
}

#[track_caller]
fn assert_has(said: &str, words: &str) {
    assert!(said.contains(words), "no {words:?} in {said:.2000}");
}

/// A server with no budget in the way, and a world whose host is Alex.
struct Scene {
    world: World,
    stage: Stage,
}

impl Scene {
    async fn new(config: Value) -> Self {
        Self::in_folder(Folder::new(), config).await
    }

    async fn in_folder(folder: Folder, more: Value) -> Self {
        let mut config = json!({
            "language": "en",
            "providers": {"ollama": {"base_url": "MODEL_URL"}},
            "wiki": {"en": "", "zh": ""},
            "agent": {"mcwiki_base_url": "", "tool_calls_limit": 1000},
            "limits": {"player_tokens_per_day": null, "world_tokens_per_day": null},
        });
        merge(&mut config, more);
        let stage = Stage::in_folder(folder, config).await;
        stage.model.summarise_with(Reply::text("Earlier."));
        Self { world: Self::join(&stage, &["Alex", "Sam"]).await, stage }
    }

    async fn join(stage: &Stage, players: &[impl AsRef<str>]) -> World {
        let options = mcbe_agent::sim::Options::with_players(players);
        let world = World::connect(&stage.address, options).await;
        world.sees(players[0].as_ref(), "The agent is here").await;
        world
    }

    async fn types(&self, line: &str, words: &str) -> String {
        self.world.types("Alex", line, words).await
    }

    /// What the model is told of these calls in one reply.
    async fn calls(&self, calls: &[(&str, Value)]) -> Vec<String> {
        let request =
            self.stage.ask(&self.world, "Alex", "go", [Reply::calls(calls).whole()]).await;
        request.results().into_iter().map(String::from).collect()
    }

    async fn call(&self, tool: &str, arguments: Value) -> String {
        self.calls(&[(tool, arguments)]).await.remove(0)
    }

    async fn still_answers(&self) {
        assert_eq!(self.stage.ask(&self.world, "Alex", "alive", []).await.last_word(), "alive");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_server_runs_under_the_memory_cap() {
    let server = Scene::new(json!({})).await.stage.server;
    let limits = std::fs::read_to_string(format!("/proc/{}/limits", server.id().unwrap())).unwrap();
    let data = limits.lines().find(|it| it.starts_with("Max data size")).unwrap();
    assert_eq!(data.matches(&format!(" {} ", MEMORY_CAP_KIB << 10)).count(), 2, "{data}");
}
