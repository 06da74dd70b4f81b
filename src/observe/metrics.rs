//! Counters for Prometheus. No label names a player.

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Metric, Registry},
};

type Counters = Family<Vec<(&'static str, String)>, Counter>;

/// The counters and gauges of this process.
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
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("mcbe_agent");
        let mut counters = |name, help| add(&mut registry, name, help, Counters::default());
        let turns = counters("turns", "Questions, by how they ended");
        let tokens = counters("tokens", "Tokens of answers, by provider and kind");
        let tool_calls = counters("tool_calls", "Tool calls, by tool and outcome");
        let first_sentence = add(
            &mut registry,
            "first_sentence_seconds",
            "From a question to the end of the answer's first sentence",
            Histogram::new(exponential_buckets(0.05, 2.0, 11)),
        );
        let mut gauge = |name, help| add(&mut registry, name, help, Gauge::default());
        let queue_depth = gauge("queue_depth", "Questions that wait for a worker");
        let connections = gauge("connections", "Games that are connected and logged in");
        let tasks = gauge("tasks", "Async tasks that have not ended");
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
