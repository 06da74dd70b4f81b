//! Web search and page fetch, which are off unless the settings ask for them.

use std::time::Duration;

use reqwest::{
    Client, RequestBuilder, Response, Url,
    header::{CONTENT_TYPE, LOCATION},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    model::{Failure, FailureKind, Result, clip, failure},
    net,
    tools::{Context, Plan, Tool, html, register},
};

/// Limit: the time for a request of `web_search` or `web_fetch`.
const TIMEOUT: Duration = Duration::from_secs(20);
/// The bytes that are read of a web search's answer or a fetched page.
const MAX_BYTES: usize = 2 << 20;
/// The redirects that `web_fetch` follows.
const MAX_REDIRECTS: usize = 5;
/// Limit: the characters of a fetched page's text.
const PAGE_CHARACTERS: usize = 12_000;

/// Search the web.
#[derive(Deserialize, JsonSchema)]
struct Search {
    query: String,
}

/// Read a public web page as text.
#[derive(Deserialize, JsonSchema)]
struct Fetch {
    url: String,
}

register!(Search, "web_search", InWorkspaceIf(|it| it.web_search), LookUp, Low);
impl Tool for Search {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let settings = &context.settings().workspace;
        let key = settings.tavily_api_key.as_ref();
        let key = key.ok_or_else(|| failure!(Setup, "key-in-env", name = "TAVILY_API_KEY"))?;
        Ok(super::plan(format!("{} {}", Self::NAME, self.query), async move {
            let request = net::client_for(&settings.tavily_url)?.post(&settings.tavily_url);
            let query = json!({"query": self.query, "max_results": 5});
            let response = send(request.bearer_auth(key.expose()).json(&query)).await?;
            let body = net::whole_body(MAX_BYTES, response).await?;
            let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
            let hit = |it: &Value| {
                let field = |name| clip(it[name].as_str().unwrap_or_default(), 500);
                ["title", "url", "content"].map(field).join("\n")
            };
            let hits = answer["results"].as_array().into_iter().flatten();
            Ok(hits.map(hit).collect::<Vec<_>>().join("\n\n"))
        }))
    }
}

register!(Fetch, "web_fetch", InWorkspaceIf(|it| it.web_fetch), LookUp, Medium);
impl Tool for Fetch {
    async fn plan(self, _: &Context) -> Result<Plan<'_>> {
        let url =
            Url::parse(&self.url).map_err(|error| failure!(Reported, "verbatim", words = error))?;
        let client_for = |url: Url| async move { net::public_client(&url).await };
        Ok(super::plan(format!("{} {url}", Self::NAME), fetch(url, client_for)))
    }
}

/// Each redirect gets a client of its own, since it may lead into a private network.
async fn fetch<F: Future<Output = Result<Client>>>(
    mut url: Url,
    client_for: impl Fn(Url) -> F,
) -> Result<String> {
    for _ in 0..=MAX_REDIRECTS {
        let response = send(client_for(url.clone()).await?.get(url.clone())).await?;
        let header = |name| response.headers().get(name).and_then(|it| it.to_str().ok());
        let location = header(LOCATION).filter(|_| response.status().is_redirection());
        if let Some(next) = location.and_then(|it| url.join(it).ok()) {
            url = next;
            continue;
        }
        let is_html = header(CONTENT_TYPE).is_some_and(|it| it.contains("html"));
        let mut page = text_of(response).await.map_err(failed)?;
        if is_html {
            let converted =
                tokio::task::spawn_blocking(move || html::markdown(&page, html::rules()));
            page =
                converted.await.map_err(|error| failure!(Reported, "verbatim", words = error))?;
        }
        return Ok(clip(&page, PAGE_CHARACTERS).into_owned());
    }
    Err(failure!(Invalid, "fetch-redirects", most = MAX_REDIRECTS))
}

/// `text` obeys the header's charset but has no limit, so it is given the start alone.
async fn text_of(response: Response) -> reqwest::Result<String> {
    let headers = response.headers().clone();
    let mut start = hyper::Response::new(net::body_up_to(MAX_BYTES, response).await?);
    *start.headers_mut() = headers;
    Response::from(start).text().await
}

async fn send(request: RequestBuilder) -> Result<Response> {
    let response = request.timeout(TIMEOUT).send().await;
    response.and_then(Response::error_for_status).map_err(failed)
}

/// The error may quote the site, which the audit must not keep.
fn failed(error: reqwest::Error) -> Failure {
    Failure { kind: FailureKind::Reported, ..net::request_failed(error) }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use axum::{
        Router,
        body::Body,
        extract::Path,
        response::{Html, IntoResponse, Redirect},
        routing::get,
    };

    use super::*;

    #[tokio::test]
    async fn a_page_is_reached_by_five_redirects_read_in_its_charset_and_clipped() {
        let hop = async |Path(left): Path<usize>| match left {
            0 => Html("<script>hidden()</script><p>Here</p>").into_response(),
            _ => Redirect::to(&(left - 1).to_string()).into_response(),
        };
        let words = futures_util::stream::repeat(Ok::<_, Infallible>("é".repeat(9999)));
        let site = Router::new()
            .route("/{left}", get(hop))
            .route(
                "/gbk",
                get(async || ([(CONTENT_TYPE, "text/html; charset=GBK")], b"<p>\xd0\xc5\xb1\xea")),
            )
            .route("/endless", get(async || Body::from_stream(words)));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let home = Url::parse(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
        tokio::spawn(axum::serve(listener, site).into_future());

        net::prepare_tls();
        let builder = Client::builder().no_proxy().tls_certs_only([]);
        let client = builder.redirect(reqwest::redirect::Policy::none()).build().unwrap();
        let read = |path| fetch(home.join(path).unwrap(), |_| async { Ok(client.clone()) });
        assert_eq!(read("5").await.unwrap().trim(), "Here");
        assert_eq!(read("gbk").await.unwrap(), "信标");
        assert_eq!(read("6").await.unwrap_err().text.key, "fetch-redirects");
        assert_eq!(read("endless").await.unwrap().matches('é').count(), PAGE_CHARACTERS);
    }
}
