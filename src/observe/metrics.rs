//! Counters for Prometheus. No label names a player.

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

type Counters = Family<Vec<(&'static str, String)>, Counter>;

pub struct Metrics {
    registry: Registry,
    pub(super) turns: Counters,
    pub(super) tokens: Counters,
    pub(super) tool_calls: Counters,
    pub(super) first_sentence: Histogram,
    queue_depth: Gauge,
    connections: Gauge,
    tasks: Gauge,
}

impl Metrics {
    pub(super) fn new() -> Self {
        let (turns, tokens, tool_calls) =
            (Counters::default(), Counters::default(), Counters::default());
        let (first_sentence, queue_depth, connections) = (
            Histogram::new(exponential_buckets(0.05, 2.0, 11)),
            Gauge::default(),
            Gauge::default(),
        );
        let mut registry = Registry::with_prefix("mcbe_agent");
        registry.register("turns", "Questions, by how they ended", turns.clone());
        registry.register("tokens", "Tokens of answers, by provider and kind", tokens.clone());
        registry.register("tool_calls", "Tool calls, by tool and outcome", tool_calls.clone());
        registry.register(
            "first_sentence_seconds",
            "From a question to the end of the answer's first sentence",
            first_sentence.clone(),
        );
        registry.register("queue_depth", "Questions that wait for a worker", queue_depth.clone());
        registry.register(
            "connections",
            "Games that are connected and logged in",
            connections.clone(),
        );
        let tasks = Gauge::default();
        registry.register("tasks", "Async tasks that have not ended", tasks.clone());
        Self {
            registry,
            turns,
            tokens,
            tool_calls,
            first_sentence,
            queue_depth,
            connections,
            tasks,
        }
    }

    /// As OpenMetrics text.
    pub fn render(&self, queue_depth: usize, connections: usize) -> String {
        self.queue_depth.set(queue_depth as i64);
        self.connections.set(connections as i64);
        self.tasks.set(tokio::runtime::Handle::current().metrics().num_alive_tasks() as i64);
        let mut page = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut page, &self.registry);
        page
    }
}
