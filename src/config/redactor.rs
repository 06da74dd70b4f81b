//! Keeps secrets out of text.
//!
//! Each way out of the process has one call: to a model, a game, an add-on, an adapter, an HTTP
//! caller, a log and the terminal. Half a secret is not recognised, so text is also masked where it
//! comes in, before anything cuts, restyles or stores it.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    fmt,
    sync::{Arc, Mutex},
};

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError, MatchKind};
use serde_json::Value;

use super::{Secret, secret::WORLD_KEY_MARK};
use crate::model::{clip, lock};

/// A filter that masks the configured secrets, and what has the shape of a JWT or of a friend's key.
/// All clones learn a new secret together.
#[derive(Clone)]
pub struct Redactor {
    configured: Arc<Mutex<Arc<Spellings>>>,
    goes_by_shape: bool,
}

struct Spellings {
    all: BTreeSet<String>,
    search: AhoCorasick,
}

impl Spellings {
    /// One pass finds them all, since a host may have a key for each of many worlds.
    fn new(all: BTreeSet<String>) -> Result<Arc<Self>, BuildError> {
        let search = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .match_kind(MatchKind::LeftmostLongest)
            .build(&all)?;
        Ok(Arc::new(Self { all, search }))
    }
}

impl fmt::Debug for Redactor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(Self::MASK)
    }
}

impl Redactor {
    const MASK: &str = "[REDACTED]";

    pub fn new(secrets: impl Iterator<Item = Secret>) -> Result<Self, BuildError> {
        // Masking an everyday word would garble text and give the word away.
        let spellings = secrets.filter(|secret| !secret.is_well_known()).flat_map(|secret| {
            let in_json = secret.expose().replace('\\', "\\\\").replace('"', "\\\"");
            [secret.expose_in_path(), in_json, secret.expose().to_owned()]
        });
        // Most spellings are the same, and few patterns get a much faster search.
        let configured = Arc::new(Mutex::new(Spellings::new(spellings.collect())?));
        Ok(Self { configured, goes_by_shape: true })
    }

    /// Adds the secrets of another. It forgets none, since a key that was replaced may still work.
    pub fn learn(&self, other: &Self) -> Result<(), BuildError> {
        let (own, new) = (self.spellings(), other.spellings());
        if !new.all.is_subset(&own.all) {
            let both = Spellings::new(&own.all | &new.all)?;
            *lock(&self.configured) = both;
        }
        Ok(())
    }

    fn spellings(&self) -> Arc<Spellings> {
        lock(&self.configured).clone()
    }

    /// For data that its owner reads back, which may hold tokens of their own.
    pub fn of_configured_alone(&self) -> Self {
        Self { goes_by_shape: false, ..self.clone() }
    }

    pub fn redact<'a>(&self, original: &'a str) -> Cow<'a, str> {
        let (mut words, known) = (Cow::Borrowed(original), self.spellings());
        if known.search.is_match(original) {
            let mut masked = String::new();
            known.search.replace_all_with(original, &mut masked, |_, _, masked| {
                masked.push_str(Self::MASK);
                true
            });
            words = masked.into();
        }
        if self.may_have_shape(&words) {
            let runs = words.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
            let tokens = runs.filter(|run| {
                (run.starts_with("eyJ") && run.contains(".eyJ"))
                    || Secret::is_world_key(run.trim_end_matches('.'))
            });
            words = tokens
                .fold(words.to_string(), |words, token| words.replace(token, Self::MASK))
                .into();
        }
        words
    }

    /// For text from outside that is shortened at once.
    pub fn clip(&self, words: &str, most: usize) -> String {
        clip(&self.redact(words), most).into_owned()
    }

    pub fn redact_in_place(&self, words: &mut String) {
        if let Cow::Owned(masked) = self.redact(words) {
            *words = masked;
        }
    }

    /// Only the string values change, so that a password which is a key or a number breaks nothing.
    /// `json` may be a part of a document, or have other text around it, if it starts outside a string.
    pub fn redact_json<'a>(&self, json: &'a str) -> Cow<'a, str> {
        if !self.may_find(json) {
            return json.into();
        }
        let (mut masked, mut rest) = (String::new(), json);
        while let Some(start) = rest.find('"') {
            let (before, from_quote) = rest.split_at(start);
            let mut strings = serde_json::Deserializer::from_str(from_quote).into_iter::<String>();
            let Some(Ok(value)) = strings.next() else { break };
            let (written, after) = from_quote.split_at(strings.byte_offset());
            masked += before;
            match self.redact(&value) {
                hidden if hidden == value || after.starts_with(':') => masked += written,
                hidden => masked += &Value::from(hidden).to_string(),
            }
            rest = after;
        }
        (masked + rest).into()
    }

    /// A quick test, which errs towards yes.
    pub fn may_find(&self, words: &str) -> bool {
        self.spellings().search.is_match(words) || self.may_have_shape(words)
    }

    fn may_have_shape(&self, words: &str) -> bool {
        self.goes_by_shape && (words.contains("eyJ") || words.contains(WORLD_KEY_MARK))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_its_keys_and_numbers() {
        let secrets = ["content", "123789", "a\"b\\cd"].map(Secret::new);
        let masked = Redactor::new(secrets.into_iter()).unwrap();
        let json = r#"data: {"content":["no content","a\"b\\cd","\u0040"],"at":9.123789},"#;
        assert_eq!(
            masked.redact_json(json),
            r#"data: {"content":["no [REDACTED]","[REDACTED]","\u0040"],"at":9.123789},"#
        );
    }
}
