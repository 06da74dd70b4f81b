//! The API of the MCWiki service that the Python server uses.

use reqwest::Url;
use serde_json::Value;

use super::{Entry, Found, Lookup, Step, client::Source, sections, snippet};

pub(super) const SOURCE: Source = Source { url, read };

fn url(mut url: Url, lookup: &Lookup, use_cache: bool) -> Option<Url> {
    let (path, mut query): (&[&str], Vec<(&str, String)>) = match lookup {
        Lookup::Search { words, limit, namespaces } => {
            let mut query = vec![("q", words.clone()), ("limit", limit.to_string())];
            let namespaces: Vec<String> = namespaces.iter().map(u32::to_string).collect();
            query.extend((!namespaces.is_empty()).then(|| ("namespaces", namespaces.join(","))));
            (&["api", "search"], query)
        }
        Lookup::Page { name, format, .. } => {
            (&["api", "page", name], vec![("format", format.clone().unwrap_or("markdown".into()))])
        }
        Lookup::Section { .. } => return None,
        Lookup::Exists { name } => (&["api", "page", name, "exists"], Vec::new()),
        Lookup::Namespaces => (&["api", "search", "namespaces"], Vec::new()),
        Lookup::Health => (&["health"], Vec::new()),
    };
    url.path_segments_mut().ok()?.pop_if_empty().extend(path);
    query.extend((!use_cache).then(|| ("useCache", "false".into())));
    if !query.is_empty() {
        url.query_pairs_mut().extend_pairs(query);
    }
    Some(url)
}

fn read(_: &Url, lookup: &Lookup, answer: &Value) -> Option<Step> {
    let data = &answer["data"];
    let entry = |about: &Value, words: String| {
        let title =
            about["title"].as_str().or(about["pageName"].as_str()).unwrap_or_default().to_owned();
        Entry { title, url: about["url"].as_str().unwrap_or_default().to_owned(), words }
    };
    Some(Step::Done(match lookup {
        _ if answer["error"]["code"] == "PAGE_NOT_FOUND" => Found::NoPage,
        Lookup::Health => Found::Facts(answer.get("status").map(|_| answer.clone())?),
        _ if answer["success"] != true => return None,
        Lookup::Search { limit, .. } => {
            let hit = |hit: &Value| entry(hit, snippet(hit));
            Found::Hits(data["results"].as_array()?.iter().take(*limit).map(hit).collect())
        }
        Lookup::Page { name, format, wanted } => {
            let formats = format.as_deref().into_iter().chain(["markdown", "wikitext", "html"]);
            let words = formats
                .filter_map(|it| data["page"]["content"][it].as_str())
                .find(|it| !it.is_empty())?;
            let (headings, words) = sections::of_markdown(words, name, wanted);
            Found::Page(entry(&data["page"], words), headings)
        }
        Lookup::Section { .. } => return None,
        Lookup::Exists { .. } | Lookup::Namespaces => Found::Facts(data.clone()),
    }))
}
