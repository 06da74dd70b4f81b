//! The public MediaWiki API.

use reqwest::Url;
use serde_json::{Value, json};

use super::{Entry, Found, Lookup, Step, client::Source, markup, snippet};

pub(super) const SOURCE: Source = Source { url, read };

/// The sections of a wiki page.
const MAX_SECTIONS: usize = 200;

fn url(mut url: Url, lookup: &Lookup, _: bool) -> Option<Url> {
    let mut query = url.query_pairs_mut();
    let is_page = matches!(lookup, Lookup::Page { .. } | Lookup::Section { .. });
    let action = if is_page { "parse" } else { "query" };
    query.extend_pairs([("action", action), ("format", "json"), ("formatversion", "2")]);
    match lookup {
        Lookup::Search { words, limit, namespaces } => {
            query.extend_pairs([("list", "search"), ("srsearch", words)]);
            query.append_pair("srlimit", &limit.to_string());
            if !namespaces.is_empty() {
                let namespaces: Vec<String> = namespaces.iter().map(u32::to_string).collect();
                query.append_pair("srnamespace", &namespaces.join("|"));
            }
        }
        Lookup::Page { name, .. } => {
            query.extend_pairs([("page", name.as_str()), ("redirects", "1"), ("prop", "sections")]);
        }
        Lookup::Section { name, number, .. } => {
            query.extend_pairs([("page", name), ("section", &number.to_string())]);
            query.append_pair("prop", "text");
            query.extend_pairs([("disableeditsection", "1"), ("disablelimitreport", "1")]);
        }
        Lookup::Exists { name } => {
            // A bar would start a second title.
            query.append_pair("titles", &name.replace('|', " "));
            query.extend_pairs([("redirects", "1"), ("converttitles", "1"), ("prop", "info")]);
        }
        Lookup::Namespaces => {
            _ = query.extend_pairs([("meta", "siteinfo"), ("siprop", "namespaces")])
        }
        Lookup::Health => _ = query.append_pair("meta", "siteinfo"),
    }
    drop(query);
    Some(url)
}

fn read(api: &Url, lookup: &Lookup, answer: &Value) -> Option<Step> {
    if matches!(answer["error"]["code"].as_str(), Some("missingtitle" | "invalidtitle")) {
        return Some(Step::Done(Found::NoPage));
    }
    let found = answer.get("query").or(answer.get("parse"))?;
    let entry = |about: &Value, words: String| {
        let title = about["title"].as_str().unwrap_or_default().to_owned();
        let url = format!("{}/w/{}", api.origin().ascii_serialization(), title.replace(' ', "_"));
        Entry { title, url, words }
    };
    let page = &found["pages"][0];
    Some(Step::Done(match lookup {
        Lookup::Search { limit, .. } => {
            let hit = |hit: &Value| entry(hit, snippet(hit));
            Found::Hits(found["search"].as_array()?.iter().take(*limit).map(hit).collect())
        }
        Lookup::Page { wanted, .. } => {
            let name = found["title"].as_str()?.to_owned();
            let sections = found["sections"].as_array()?.iter().take(MAX_SECTIONS);
            let (numbers, headings): (Vec<u32>, Vec<_>) = sections.filter_map(section).unzip();
            let number = wanted.among(&headings, &name).map_or(0, |it| numbers[it]);
            return Some(Step::Next(Lookup::Section { name, number, headings }));
        }
        Lookup::Section { headings, .. } => {
            Found::Page(entry(found, markup::text(found["text"].as_str()?)), headings.clone())
        }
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
    }))
}

/// Its number and heading. One that a template brings in has no number, and comes with its parent.
fn section(about: &Value) -> Option<(u32, String)> {
    Some((about["index"].as_str()?.parse().ok()?, markup::text(about["line"].as_str()?)))
}
