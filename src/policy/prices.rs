//! What tokens cost.

use std::ops::AddAssign;

use serde::Serialize;

use crate::{
    config::{Config, Price, Vendor},
    model::{Text, Usage, text},
    store::SpendingSum,
};

pub const PRICES_DATE: &str = "2026-12-25";

/// Input, cache read, cache write and output, from the vendors' pages by way of LiteLLM's table.
/// DeepSeek's are those of its dearer hours.
const PRICES: &[(&str, [f64; 4])] = &[
    ("deepseek-flash", [0.30, 0.006, 0.30, 1.20]),
    ("gpt-6-luna", [0.10, 0.01, 0.125, 0.50]),
    ("claude-sonnet-5-6", [2.00, 0.10, 2.50, 10.00]),
    ("claude-sonnet-5-5", [2.00, 0.10, 2.50, 10.00]),
    ("claude-haiku-5-5", [0.10, 0.01, 0.125, 0.50]),
];

fn price(config: &Config, provider: &str, model: &str) -> Option<Price> {
    let listed = || {
        let &(_, [input, read, write, output]) = PRICES.iter().find(|(name, _)| *name == model)?;
        Some(Price { input, output, cache_read: Some(read), cache_write: Some(write) })
    };
    let is_free =
        || config.endpoints.iter().any(|it| it.name == provider && it.vendor == Vendor::Ollama);
    config
        .settings
        .prices
        .get(model)
        .copied()
        .or_else(|| is_free().then(Price::default))
        .or_else(listed)
}

/// Model requests, added up.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub requests: u64,
    #[serde(flatten)]
    pub usage: Usage,
    /// US dollars.
    pub cost: f64,
    /// Tokens of models with no known price, which `cost` leaves out.
    pub unpriced_tokens: u64,
}

impl Tally {
    pub fn of(config: &Config, provider: &str, model: &str, usage: Usage) -> Self {
        let cost = price(config, provider, model).map(|price| {
            let fresh = usage.input.saturating_sub(usage.cache_read + usage.cache_write);
            let parts = [
                (fresh, price.input),
                (usage.cache_read, price.cache_read.unwrap_or(price.input)),
                (usage.cache_write, price.cache_write.unwrap_or(price.input)),
                (usage.output, price.output),
            ];
            parts.iter().map(|&(tokens, price)| tokens as f64 * price / 1e6).sum::<f64>()
        });
        Self {
            requests: 1,
            usage,
            cost: cost.unwrap_or(0.0),
            unpriced_tokens: if cost.is_none() { usage.total() } else { 0 },
        }
    }

    pub fn of_sum(config: &Config, sum: &SpendingSum) -> Self {
        Self {
            requests: sum.requests.unsigned_abs(),
            ..Self::of(config, &sum.provider, &sum.model, sum.usage())
        }
    }

    /// One line for people.
    pub fn line(&self, subject: Text) -> Text {
        let (usage, dollars) = (self.usage, format!("{:.4}", self.cost));
        let cost = match self.unpriced_tokens {
            0 => text!("cost", dollars = dollars),
            all if all == usage.total() => text!("cost-unknown"),
            tokens => text!("cost-partly", dollars = dollars, tokens = tokens),
        };
        let cached = (usage.cache_read * 100).checked_div(usage.input).unwrap_or(0);
        text!(
            "usage-line",
            tokens = usage.total(),
            input = usage.input,
            output = usage.output,
            cached = cached,
            requests = self.requests
        )
        .with("subject", subject)
        .with("cost", cost)
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.requests += other.requests;
        self.usage += other.usage;
        self.cost += other.cost;
        self.unpriced_tokens += other.unpriced_tokens;
    }
}
