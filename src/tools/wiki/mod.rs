//! The Minecraft Wiki, through its public MediaWiki API or through an MCWiki service.

mod client;
mod markup;
mod mcwiki;
mod mediawiki;
mod sections;

use schemars::JsonSchema;
use serde::Deserialize;

pub use client::Wiki;

use super::{Context, Plan, Tool, register};
use crate::{
    config::Settings,
    model::{Result, clip, failure, one_line, text},
};
use sections::WantedSection;

/// The characters of a wiki query or page name.
const MAX_QUERY_CHARACTERS: usize = 200;
/// The hits of a wiki search.
const MAX_HITS: usize = 10;
/// The characters of one hit of a wiki search.
const HIT_CHARACTERS: usize = 150;
/// The characters of a wiki page's section.
const MAX_PAGE_CHARACTERS: usize = 3500;
/// The characters of the list of a wiki page's sections.
const MAX_HEADINGS_CHARACTERS: usize = 400;

/// A question to either source. `Section` is the second step of a `Page` that gave only headings.
#[derive(Clone)]
enum Lookup {
    Search { words: String, limit: usize, namespaces: Vec<u32> },
    Page { name: String, format: Option<String>, wanted: WantedSection },
    Section { name: String, number: u32, headings: Vec<String> },
    Exists { name: String },
    Namespaces,
    Health,
}

/// What either source answers.
enum Found {
    Hits(Vec<Entry>),
    /// With all the headings of the page.
    Page(Entry, Vec<String>),
    NoPage,
    Facts(serde_json::Value),
}

/// One answer of a source.
enum Step {
    Done(Found),
    Next(Lookup),
}

struct Entry {
    title: String,
    url: String,
    words: String,
}

/// Search the Minecraft Wiki.
#[derive(Deserialize, JsonSchema)]
struct Search {
    query: String,
    limit: Option<usize>,
    #[schemars(skip)]
    namespaces: Option<Vec<u32>>,
    #[schemars(skip)]
    use_cache: Option<bool>,
}

/// Read a Minecraft Wiki page.
#[derive(Deserialize, JsonSchema)]
struct GetPage {
    page_name: String,
    section: Option<String>,
    /// Default 2000
    max_chars: Option<usize>,
    #[schemars(skip)]
    format: Option<String>,
    #[schemars(skip)]
    use_cache: Option<bool>,
}

/// Whether a wiki page exists.
#[derive(Deserialize, JsonSchema)]
struct PageExists {
    page_name: String,
}

/// Whether the wiki answers.
#[derive(Deserialize, JsonSchema)]
struct Health {}

/// The wiki's namespaces.
#[derive(Deserialize, JsonSchema)]
struct Namespaces {}

register!(Search, "mcwiki_search", If(has_source), LookUp, Low);
impl Tool for Search {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let (limit, namespaces) =
            (self.limit.unwrap_or(5).clamp(1, MAX_HITS), self.namespaces.unwrap_or_default());
        let lookup = Lookup::Search { words: subject(&self.query)?, limit, namespaces };
        Ok(plan(lookup, self.use_cache, HIT_CHARACTERS, context))
    }
}

register!(GetPage, "mcwiki_get_page", If(has_source), LookUp, Low);
impl Tool for GetPage {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let wanted = match self.section.filter(|it| !it.trim().is_empty()) {
            Some(name) => WantedSection::Named(subject(&name)?),
            None => {
                WantedSection::Answer(clip(&context.question, MAX_QUERY_CHARACTERS).into_owned())
            }
        };
        let lookup = Lookup::Page { name: subject(&self.page_name)?, format: self.format, wanted };
        let most = self.max_chars.unwrap_or(2000).clamp(1, MAX_PAGE_CHARACTERS);
        Ok(plan(lookup, self.use_cache, most, context))
    }
}

register!(PageExists, "mcwiki_check_page_exists", If(has_source), LookUp, Low);
impl Tool for PageExists {
    const CUES: &str = "exist,page,存在,页面,条目";

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        Ok(plan(Lookup::Exists { name: subject(&self.page_name)? }, None, 0, context))
    }
}

register!(Health, "mcwiki_check_health", ByName, System, Low);
impl Tool for Health {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        Ok(plan(Lookup::Health, Some(false), 0, context))
    }
}

register!(Namespaces, "mcwiki_list_namespaces", ByName, LookUp, Low);
impl Tool for Namespaces {
    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        Ok(plan(Lookup::Namespaces, None, 0, context))
    }
}

impl Lookup {
    fn subject(&self) -> &str {
        match self {
            Self::Search { words, .. } => words,
            Self::Page { name, .. } | Self::Section { name, .. } | Self::Exists { name } => name,
            Self::Namespaces | Self::Health => "…",
        }
    }
}

fn snippet(hit: &serde_json::Value) -> String {
    one_line(&markup::text(hit["snippet"].as_str().unwrap_or_default()))
}

fn has_source(settings: &Settings) -> bool {
    let service = settings.agent.mcwiki_base_url.as_deref().unwrap_or_default();
    [service, &settings.wiki.en, &settings.wiki.zh].iter().any(|it| !it.is_empty())
}

fn subject(written: &str) -> Result<String> {
    let words = written.trim();
    if !(1..=MAX_QUERY_CHARACTERS).contains(&words.chars().count()) {
        return Err(failure!(Invalid, "wiki-query-length", most = MAX_QUERY_CHARACTERS));
    }
    Ok(words.to_owned())
}

/// `most` is the number of characters to keep of each entry.
fn plan(lookup: Lookup, use_cache: Option<bool>, most: usize, context: &Context) -> Plan<'_> {
    Plan::reading(text!("wiki-summary", subject = lookup.subject()), context, async move {
        let shown = |Entry { title, url, words }: &Entry| {
            format!("{title} {url}\n{}", clip(words.trim(), most))
        };
        match context.services.wiki.look_up(&lookup, use_cache != Some(false), context).await? {
            Found::Hits(hits) if hits.is_empty() => Ok(context.worded(&text!("wiki-no-hits"))),
            Found::Hits(hits) => Ok(hits.iter().map(shown).collect::<Vec<_>>().join("\n")),
            Found::Page(page, headings) if headings.is_empty() => Ok(shown(&page)),
            Found::Page(page, headings) => {
                let names = sections::listed(&headings);
                let list = text!("wiki-sections", names = clip(&names, MAX_HEADINGS_CHARACTERS));
                Ok(format!("{}\n{}", shown(&page), context.worded(&list)))
            }
            Found::NoPage => Err(failure!(NotFound, "wiki-no-page", name = lookup.subject())),
            Found::Facts(facts) => Ok(facts.to_string()),
        }
    })
}
