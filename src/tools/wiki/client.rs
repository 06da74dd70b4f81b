//! Asks one source after another, and keeps their answers for a while.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use indexmap::IndexMap;
use reqwest::{Client, Url};
use serde_json::Value;
use tokio::time::Instant;

use super::{Found, Lookup, Step, mcwiki, mediawiki};
use crate::{
    config::DEFAULT_MCWIKI,
    model::{Language, Result, failure, is_chinese, lock},
    net,
    tools::Context,
};

const CACHE_TIME: Duration = Duration::from_secs(3600);
/// The bytes of cached wiki answers.
const CACHE_BYTES: usize = 4 << 20;
/// The bytes of a wiki's answer.
const MAX_ANSWER_BYTES: usize = 2 << 20;

/// The API of one kind of wiki.
pub(super) struct Source {
    pub url: fn(Url, &Lookup, bool) -> Option<Url>,
    /// `None` for an answer that the source should not have given.
    pub read: fn(&Url, &Lookup, &Value) -> Option<Step>,
}

/// The HTTP clients and the cache for wiki look-ups.
#[derive(Default)]
pub struct Wiki {
    clients: Mutex<HashMap<String, Client>>,
    /// Oldest first.
    answers: Mutex<IndexMap<Url, Fetched>>,
}

type Fetched = (Instant, Arc<[u8]>);

impl Wiki {
    pub(super) async fn look_up(
        &self,
        lookup: &Lookup,
        use_cache: bool,
        context: &Context,
    ) -> Result<Found> {
        let settings = context.settings();
        let in_chinese =
            context.asker.language == Language::Zh || lookup.subject().contains(is_chinese);
        let public = if in_chinese { &settings.wiki.zh } else { &settings.wiki.en };
        let service =
            settings.agent.mcwiki_base_url.as_deref().unwrap_or_default().trim_end_matches('/');
        let mut sources = [(public.as_str(), mediawiki::SOURCE), (service, mcwiki::SOURCE)];
        // An operator who names a service of their own wants it asked first.
        if service != DEFAULT_MCWIKI {
            sources.reverse();
        }
        let mut reasons = Vec::new();
        for (base, source) in sources.iter().filter(|(base, _)| !base.is_empty()) {
            let (mut asked, time_limit) = (lookup.clone(), settings.agent.worker_http_timeout.0);
            let reason = loop {
                match self.ask(base, source, &asked, use_cache, time_limit).await {
                    Ok(Step::Done(found)) => return Ok(found),
                    Ok(Step::Next(next)) => asked = next,
                    Err(reason) => break reason,
                }
            };
            reasons.push(context.worded(&reason));
        }
        if reasons.is_empty() {
            return Err(failure!(Setup, "wiki-off"));
        }
        let failure = failure!(Unavailable, "wiki-failed", reasons = reasons.join("; "));
        tracing::warn!("{failure}");
        Err(failure)
    }

    async fn ask(
        &self,
        base: &str,
        source: &Source,
        lookup: &Lookup,
        use_cache: bool,
        time_limit: Duration,
    ) -> Result<Step> {
        let url = Url::parse(base).ok().and_then(|base| (source.url)(base, lookup, use_cache));
        let url = url.ok_or_else(|| failure!(Setup, "wiki-bad-url"))?;
        // Converting a long section would hold up other tasks.
        let read = async |body: Arc<[u8]>| {
            let (read, url, lookup) = (source.read, url.clone(), lookup.clone());
            let work = move || read(&url, &lookup, &serde_json::from_slice(&body).ok()?);
            tokio::task::spawn_blocking(work).await.ok()?
        };
        let cached = lock(&self.answers).get(&url).cloned();
        if let Some((_, body)) = cached.filter(|(at, _)| use_cache && at.elapsed() < CACHE_TIME)
            && let Some(found) = read(body).await
        {
            return Ok(found);
        }
        let request = self.client(base)?.get(url.clone()).timeout(time_limit);
        let response = request.send().await.map_err(net::request_failed)?;
        let status = response.status().as_u16();
        let body: Arc<[u8]> = net::whole_body(MAX_ANSWER_BYTES, response).await?.into();
        let found = read(body.clone()).await;
        let found =
            found.ok_or_else(|| failure!(Incomplete, "wiki-bad-answer", status = status))?;
        self.keep(url, body);
        Ok(found)
    }

    fn client(&self, base: &str) -> Result<Client> {
        let mut clients = lock(&self.clients);
        if !clients.contains_key(base) {
            clients.insert(base.to_owned(), net::client_for(base)?);
        }
        Ok(clients[base].clone())
    }

    fn keep(&self, url: Url, body: Arc<[u8]>) {
        let mut answers = lock(&self.answers);
        answers.shift_remove(&url);
        answers.insert(url, (Instant::now(), body));
        let bytes = |(url, (_, body)): (&Url, &Fetched)| url.as_str().len() + body.len();
        while answers.iter().map(bytes).sum::<usize>() > CACHE_BYTES {
            answers.shift_remove_index(0);
        }
    }
}
