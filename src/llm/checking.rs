//! Finds out whether a provider will answer, at the least cost that proves it.

use std::{sync::atomic::Ordering, time::Duration};

use futures_util::future::join_all;
use tokio::time::{Instant, timeout};

use super::{ErrorKind, LlmError, Payer, Provider, Providers, Request};
use crate::{
    model::{Failure, Message, Text, failure, text},
    net,
};

/// Limit: the wait for a hosted model's answer to a test.
const HOSTED_WAIT: Duration = Duration::from_secs(30);
/// A nearby model may have to be loaded first.
const NEARBY_WAIT: Duration = Duration::from_secs(180);
/// The wait for a local program's list of models. Windows takes two seconds to refuse a connection.
const LOCAL_LIST_WAIT: Duration = Duration::from_millis(1500);

impl Provider {
    /// One small real request, which alone shows an empty balance. Returns how it went. A failure is not retried.
    pub async fn test(&self, payer: &dyn Payer) -> Result<Text, LlmError> {
        let question = Message::User { text: "Say OK.".into() };
        let request =
            Request { system: "Answer in one word.", messages: &[&question], ..Request::default() };
        let wait = if net::is_nearby(&self.endpoint.base_url) { NEARBY_WAIT } else { HOSTED_WAIT };
        let began = Instant::now();
        let answer = timeout(wait, self.complete_unstreamed(request, payer, began)).await;
        let done =
            answer.map_err(|_| LlmError::new(ErrorKind::Stalled, "no answer to a test"))??;
        Ok(text!(
            "provider-works",
            answer = self.redactor.clip(done.reply.text.trim(), 60),
            milliseconds = began.elapsed().as_millis(),
            tokens = done.usage.total()
        ))
    }

    /// For one that was made from the settings with which another has just passed a `test`.
    pub fn note_working(&self) {
        self.has_worked.store(true, Ordering::Relaxed);
    }

    /// As `explain`, for someone who has just typed these settings and needs no file's name.
    pub fn explain_in_setup(&self, error: &LlmError) -> Failure {
        let (provider, model) = (&self.endpoint.name, self.model());
        match error.kind {
            ErrorKind::NoKey => failure!(Unavailable, "setup-no-key", provider = provider),
            ErrorKind::KeyRefused => {
                failure!(Invalid, "setup-key-refused", provider = provider)
            }
            ErrorKind::NotFound | ErrorKind::Rejected if !self.endpoint.vendor.is_local() => {
                let unknown =
                    failure!(Unavailable, "setup-not-found", provider = provider, model = model);
                unknown.with_detail(&self.redactor.clip(&error.detail, 200))
            }
            _ => self.explain(error),
        }
    }

    /// It spends a `test` unless the last request worked. A list of models proves neither a key nor a balance.
    pub async fn check(&self, payer: &dyn Payer) -> Result<(), LlmError> {
        self.warm_up().await?;
        if !self.has_worked.load(Ordering::Relaxed) {
            self.test(payer).await?;
        }
        Ok(())
    }
}

impl Providers {
    /// Ollama and LM Studio, as far as they run, each with its models for chat.
    pub async fn find_local(&self) -> Vec<(String, Vec<String>)> {
        let local = self.all.iter().filter(|it| it.endpoint.vendor.is_local());
        let found = local.map(|provider| async {
            let listed = timeout(LOCAL_LIST_WAIT, provider.list_models()).await.ok()?.ok()?;
            let names = listed.iter().filter_map(|it| it["id"].as_str());
            let names = names.filter(|it| !it.contains("embed")).map(str::to_owned);
            Some((provider.endpoint.name.clone(), names.collect()))
        });
        join_all(found).await.into_iter().flatten().collect()
    }
}
