//! Model requests, added up with their cost.

use std::ops::AddAssign;

use serde::Serialize;

use crate::{
    config::Price,
    model::{Text, Usage, text},
    store::SpendingSum,
};

/// For a hosted model whose price is not known. Few cost more.
pub const CAUTIOUS_PRICE: Price =
    Price { input: 5.0, output: 25.0, cache_read: None, cache_write: None };

/// Billionths of a dollar for a fresh, a read, a written and an output token.
pub fn rates(Price { input, output, cache_read, cache_write }: Price) -> [i64; 4] {
    let all = [input, cache_read.unwrap_or(input), cache_write.unwrap_or(input), output];
    // At ten cents a token, sums are still far from overflowing.
    all.map(|it| (it * 1e3).round().clamp(0.0, 1e8) as i64)
}

/// A sum of model requests, with their tokens and cost.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub requests: u64,
    #[serde(flatten)]
    pub usage: Usage,
    /// US dollars.
    pub cost: f64,
    /// The tokens that `cost` counts at the cautious price.
    pub unpriced_tokens: u64,
}

impl Tally {
    pub fn of(usage: Usage, price: Option<Price>) -> Self {
        let rates = rates(price.unwrap_or(CAUTIOUS_PRICE));
        let fresh = usage.input.saturating_sub(usage.cache_read + usage.cache_write);
        let tokens = [fresh, usage.cache_read, usage.cache_write, usage.output];
        let costs = tokens.iter().zip(rates).map(|(&count, rate)| count as f64 * rate as f64);
        let cost = costs.sum::<f64>() / 1e9;
        let unpriced_tokens = if price.is_none() { usage.total() } else { 0 };
        Self { requests: 1, usage, cost, unpriced_tokens }
    }

    pub fn of_sum(sum: &SpendingSum) -> Self {
        Self {
            requests: sum.requests.unsigned_abs(),
            usage: sum.usage(),
            cost: sum.cost as f64 / 1e9,
            unpriced_tokens: sum.guessed_tokens.unsigned_abs(),
        }
    }

    /// One line for people.
    pub fn line(&self, subject: Text) -> Text {
        let (usage, dollars) = (self.usage, format!("{:.4}", self.cost));
        let cost = match self.unpriced_tokens {
            0 => text!("cost", dollars = dollars),
            tokens => text!("cost-guessed", dollars = dollars, tokens = tokens),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_with_no_known_price_counts_at_the_cautious_one() {
        let usage =
            Usage { input: 1_000_000, cache_read: 400_000, output: 200_000, cache_write: 0 };
        let guessed = Tally::of(usage, None);
        assert_eq!((guessed.cost, guessed.unpriced_tokens), (10.0, 1_200_000));
    }
}
