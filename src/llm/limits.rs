//! How much a model can read and write.

use super::Provider;
use crate::{config::Vendor, model::lock};

/// What Ollama gives a model through its Chat Completions route, and a guess for an unknown model.
const OLLAMA_WINDOW: u32 = 4096;
const UNKNOWN_WINDOW: u32 = 8192;
/// Room for the largest program. More would only let a model that loops cost more.
const MAX_OUTPUT: u32 = 32_768;
/// A server that takes less says so, and the limit is halved.
const UNKNOWN_OUTPUT: u32 = 16_384;

/// A model's limits, in tokens.
#[derive(Clone, Copy, Default)]
pub struct TokenLimits {
    /// For the prompt and the answer together.
    pub window: Option<u32>,
    pub output: Option<u32>,
}

/// The window and the output limit by the start of a model's name, as of 2026-12-25. The first match counts.
const LIMITS: &[(&str, u32, u32)] = &[
    ("deepseek-flash", 1_000_000, 393_216),
    ("deepseek-v4", 1_000_000, 393_216),
    ("deepseek", 128_000, 8192),
    ("gpt-6", 922_000, 128_000),
    ("gpt-4o", 128_000, 16_384),
    ("gpt-4-turbo", 128_000, 4096),
    ("gpt-4.", 128_000, 32_768),
    ("gpt-4", 8192, 4096),
    ("gpt-3.5-turbo", 16_385, 4096),
    ("claude-3", 200_000, 4096),
    ("claude-", 200_000, 32_000),
    ("gemini-", 1_000_000, 65_536),
    ("glm-5", 200_000, 128_000),
    ("glm-4.", 128_000, 32_000),
    ("kimi-k", 262_144, 262_144),
    ("qwen3.8-flash", 991_808, 131_072),
    ("llama3.", 128_000, 8192),
    ("llama3", 4096, 4096),
    ("codellama", 16_384, 4096),
];

impl Provider {
    /// In tokens, for the prompt and the answer together.
    pub fn context_window(&self) -> u32 {
        self.known_window().unwrap_or(UNKNOWN_WINDOW)
    }

    /// `None` where `context_window` is only a guess.
    pub fn known_window(&self) -> Option<u32> {
        let served = self.served.get().and_then(|it| it.window);
        // Ollama drops what does not fit its own setting, whatever the model could take.
        let ollamas = (self.endpoint.vendor == Vendor::Ollama).then_some(OLLAMA_WINDOW);
        self.endpoint.context_window.or(served).or(ollamas).or_else(|| self.limits().window)
    }

    /// The most that is asked for, where no setting says.
    pub(super) fn usual_output_limit(&self) -> u32 {
        self.limits().output.unwrap_or(UNKNOWN_OUTPUT).min(MAX_OUTPUT)
    }

    /// By our own table, or else by the fetched list.
    fn limits(&self) -> TokenLimits {
        self.built_in_limits().unwrap_or_else(|| *lock(&self.listed_limits))
    }

    pub(super) fn built_in_limits(&self) -> Option<TokenLimits> {
        let name = self.bare_model();
        let &(_, window, output) = LIMITS.iter().find(|(start, ..)| name.starts_with(start))?;
        Some(TokenLimits { window: Some(window), output: Some(output) })
    }
}
