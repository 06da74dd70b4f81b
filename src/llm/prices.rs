//! What a model's tokens cost.

use crate::{
    config::{Endpoint, Price, Settings},
    net,
};

/// Input, cache read, cache write and output, from the vendors' pages by way of LiteLLM's table
/// of 2026-12-25. DeepSeek's are those of its dearer hours.
const PRICES: &[(&str, [f64; 4])] = &[
    ("deepseek-flash", [0.30, 0.006, 0.30, 1.20]),
    ("gpt-6-luna", [0.10, 0.01, 0.125, 0.50]),
    ("claude-sonnet-5-6", [2.00, 0.10, 2.50, 10.00]),
    ("claude-sonnet-5-5", [2.00, 0.10, 2.50, 10.00]),
    ("claude-haiku-5-5", [0.10, 0.01, 0.125, 0.50]),
    ("glm-5.3-flash", [0.15, 0.03, 0.15, 0.50]),
    ("kimi-k2.6", [0.95, 0.16, 0.95, 4.00]),
    ("qwen3.8-flash", [0.15, 0.016, 0.20, 0.47]),
    ("gemini-3.5-flash-lite", [0.30, 0.03, 0.30, 2.50]),
];

/// A model as the fetched list prices it.
#[derive(Clone, Copy)]
pub struct ListedPrice {
    pub price: Price,
    /// Anyone can run it, so at a nearby address it is not a gateway to its vendor.
    pub has_open_weights: bool,
}

/// The price that needs no list, if there is one.
pub fn fixed_price(settings: &Settings, endpoint: Option<&Endpoint>, model: &str) -> Option<Price> {
    let is_own = endpoint.is_some_and(|it| it.vendor.is_local() && net::is_nearby(&it.base_url));
    let built_in = || {
        let &(_, [input, read, write, output]) = PRICES.iter().find(|(name, _)| *name == model)?;
        Some(Price { input, output, cache_read: Some(read), cache_write: Some(write) })
    };
    settings.prices.get(model).copied().or(is_own.then(Price::default)).or_else(built_in)
}

/// `None` for a hosted model of which nothing is known.
pub fn price_of(
    settings: &Settings,
    endpoint: Option<&Endpoint>,
    model: &str,
    listed: Option<ListedPrice>,
) -> Option<Price> {
    let is_nearby = endpoint.is_some_and(|it| net::is_nearby(&it.base_url));
    fixed_price(settings, endpoint, model)
        .or(listed.filter(|it| !(is_nearby && it.has_open_weights)).map(|it| it.price))
        .or(is_nearby.then(Price::default))
}

/// US dollars for a short question: the first request's prompt with no cache hit, and a few sentences back.
pub fn question_cost(price: Price) -> f64 {
    (2000.0 * price.input + 150.0 * price.output) / 1e6
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::config::Config;

    #[test]
    fn only_a_model_that_runs_nearby_is_free() {
        let input = |url: &str, model: &str, has_open_weights: Option<bool>| {
            let config = Config::of(
                json!({"providers": {"own": {"base_url": url}}, "prices": {"mine": {"input": 9, "output": 9}}}),
            );
            let price = Price { input: 7.0, ..Price::default() };
            let listed =
                has_open_weights.map(|has_open_weights| ListedPrice { price, has_open_weights });
            price_of(&config.settings, config.endpoints.last(), model, listed).map(|it| it.input)
        };
        for host in ["localhost:1", "192.168.1.9", "[::1]", "gpu:80", "pc.local"] {
            let url = &format!("http://{host}");
            let unknown = [None, Some(true), Some(false)].map(|it| input(url, "m", it));
            assert_eq!(unknown, [0.0, 0.0, 7.0].map(Some));
            let known = ["mine", "deepseek-flash"].map(|it| input(url, it, None));
            assert_eq!(known, [9.0, 0.3].map(Some));
        }
        for url in ["https://api.example.com", "http://203.0.114.7"] {
            assert_eq!([None, Some(true)].map(|it| input(url, "m", it)), [None, Some(7.0)]);
        }
    }
}
