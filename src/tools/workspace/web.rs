//! Web search and page fetch, which are off unless the settings ask for them.

use std::time::Duration;

use reqwest::{
    Url,
    header::{CONTENT_TYPE, LOCATION},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    model::{Intent, Label, Risk, Text, clip, text},
    net,
    tools::{Context, Offer, Plan, Tool, register},
};

register!(Search, Fetch);

const PATIENCE: Duration = Duration::from_secs(20);
const MAX_BYTES: usize = 2 << 20;
const MAX_REDIRECTS: usize = 5;
const PAGE_CHARACTERS: usize = 12_000;

/// Search the web.
#[derive(Deserialize, JsonSchema)]
pub struct Search {
    query: String,
}

/// Read a public web page as text.
#[derive(Deserialize, JsonSchema)]
pub struct Fetch {
    url: String,
}

fn failed(error: reqwest::Error) -> Text {
    text!("verbatim", words = net::root_cause(&error.without_url()))
}

impl Tool for Search {
    const NAME: &'static str = "web_search";
    const OFFER: Offer = Offer::InWorkspaceIf(|it| it.web_search);
    const LABEL: Label = Label(Intent::LookUp, Risk::Low);

    async fn plan(self, context: &Context) -> Result<Plan<'_>, Text> {
        let settings = &context.config.settings.workspace;
        let key = settings
            .tavily_api_key
            .as_ref()
            .ok_or_else(|| text!("key-in-env", name = "TAVILY_API_KEY"))?;
        Ok(super::plan(format!("{} {}", Self::NAME, self.query), async move {
            let request = net::client_for(&settings.tavily_url)?
                .post(&settings.tavily_url)
                .bearer_auth(key.expose())
                .timeout(PATIENCE);
            let response = request
                .json(&json!({"query": self.query, "max_results": 5}))
                .send()
                .await
                .and_then(|it| it.error_for_status());
            let answer: Value = serde_json::from_slice(
                &net::whole_body(MAX_BYTES, response.map_err(failed)?).await?,
            )
            .unwrap_or_default();
            let hit = |it: &Value| {
                ["title", "url", "content"]
                    .map(|field| clip(it[field].as_str().unwrap_or_default(), 500))
                    .join("\n")
            };
            Ok(answer["results"]
                .as_array()
                .into_iter()
                .flatten()
                .map(hit)
                .collect::<Vec<_>>()
                .join("\n\n"))
        }))
    }
}

impl Tool for Fetch {
    const NAME: &'static str = "web_fetch";
    const OFFER: Offer = Offer::InWorkspaceIf(|it| it.web_fetch);
    const LABEL: Label = Label(Intent::LookUp, Risk::Medium);

    async fn plan(self, _: &Context) -> Result<Plan<'_>, Text> {
        let url = Url::parse(&self.url).map_err(|error| text!("verbatim", words = error))?;
        Ok(super::plan(format!("{} {url}", Self::NAME), fetch(url)))
    }
}

async fn fetch(mut url: Url) -> Result<String, Text> {
    for _ in 0..=MAX_REDIRECTS {
        let response = net::public_client(&url)
            .await?
            .get(url.clone())
            .timeout(PATIENCE)
            .send()
            .await
            .and_then(|it| it.error_for_status())
            .map_err(failed)?;
        let header = |name| response.headers().get(name).and_then(|it| it.to_str().ok());
        if let Some(next) = header(LOCATION)
            .filter(|_| response.status().is_redirection())
            .and_then(|it| url.join(it).ok())
        {
            url = next;
            continue;
        }
        let is_html = header(CONTENT_TYPE).is_some_and(|it| it.contains("html"));
        let body = net::body_up_to(MAX_BYTES, response).await.map_err(failed)?;
        let page = String::from_utf8_lossy(&body);
        return Ok(clip(
            &if is_html { crate::tools::html::visible_text(&page, " ") } else { page.into_owned() },
            PAGE_CHARACTERS,
        )
        .into_owned());
    }
    Err(text!("fetch-redirects", most = MAX_REDIRECTS))
}
