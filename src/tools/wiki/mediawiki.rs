//! The public MediaWiki API.

use reqwest::Url;
use serde_json::{Value, json};

use super::{Entry, Found, Lookup, client::Source};
use crate::tools::html::visible_text;

pub(super) const SOURCE: Source = Source { url, read };

fn url(mut url: Url, lookup: &Lookup, _: bool) -> Option<Url> {
    let mut query = url.query_pairs_mut();
    query.extend_pairs([("action", "query"), ("format", "json"), ("formatversion", "2")]);
    match lookup {
        Lookup::Search { words, limit, namespaces } => {
            query.extend_pairs([
                ("list", "search"),
                ("srsearch", words),
                ("srlimit", &limit.to_string()),
            ]);
            let namespaces: Vec<String> = namespaces.iter().map(u32::to_string).collect();
            query.extend_pairs(
                (!namespaces.is_empty()).then(|| ("srnamespace", namespaces.join("|"))),
            );
        }
        Lookup::Page { name, .. } | Lookup::Exists { name } => {
            // A bar would start a second title.
            query.extend_pairs([
                ("titles", name.replace('|', " ").as_str()),
                ("redirects", "1"),
                ("converttitles", "1"),
            ]);
            match lookup {
                Lookup::Page { .. } => {
                    query.extend_pairs([("prop", "extracts"), ("explaintext", "1")])
                }
                _ => query.append_pair("prop", "info"),
            };
        }
        Lookup::Namespaces => {
            _ = query.extend_pairs([("meta", "siteinfo"), ("siprop", "namespaces")])
        }
        Lookup::Health => _ = query.append_pair("meta", "siteinfo"),
    }
    drop(query);
    Some(url)
}

fn read(api: &Url, lookup: &Lookup, answer: &Value) -> Option<Found> {
    let found = answer.get("query")?;
    let entry = |about: &Value, words: String| {
        let title = about["title"].as_str().unwrap_or_default().to_owned();
        let url = format!("{}/w/{}", api.origin().ascii_serialization(), title.replace(' ', "_"));
        Entry { title, url, words }
    };
    let page = &found["pages"][0];
    Some(match lookup {
        Lookup::Search { limit, .. } => {
            let hit = |hit: &Value| {
                entry(hit, visible_text(hit["snippet"].as_str().unwrap_or_default(), ""))
            };
            Found::Hits(found["search"].as_array()?.iter().take(*limit).map(hit).collect())
        }
        Lookup::Page { .. } if page["pageid"].is_null() => Found::NoPage,
        Lookup::Page { .. } => Found::Page(entry(page, page["extract"].as_str()?.to_owned())),
        Lookup::Exists { .. } => Found::Facts(json!({
            "exists": !page["pageid"].is_null(),
            "redirected": found.get("redirects").is_some(),
            "pageInfo": {"pageid": page["pageid"], "title": page["title"], "length": page["length"], "touched": page["touched"]},
        })),
        Lookup::Namespaces => {
            let names =
                found["namespaces"].as_object()?.iter().map(|(id, it)| (id, it["name"].clone()));
            Found::Facts(json!({"namespaces": names.collect::<Value>()}))
        }
        Lookup::Health => {
            Found::Facts(json!({"status": "ok", "wiki": found["general"]["sitename"]}))
        }
    })
}
