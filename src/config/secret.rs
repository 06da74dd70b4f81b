//! Passwords and keys, and keeping them out of text.

use std::{borrow::Cow, fmt};

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError, MatchKind};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

const WELL_KNOWN: &[&str] = &[
    "000000",
    "111111",
    "123123",
    "123456",
    "1234567",
    "12345678",
    "123456789",
    "1234567890",
    "654321",
    "666666",
    "888888",
    "abc123",
    "change-me-in-production",
    "changeme",
    "letmein",
    "minecraft",
    "password",
    "qwerty",
    "secret",
];

#[derive(Clone, Debug)]
pub struct Secret(SecretString);

impl Secret {
    pub fn new(value: &str) -> Self {
        Self(value.trim().into())
    }

    /// Twelve lower-case letters that can be read aloud and need one phone keyboard: 38 bits.
    pub fn new_password() -> Self {
        let pick = |letters: &[u8]| char::from(letters[rand::random_range(..letters.len())]);
        let syllables = (0..6).flat_map(|_| [pick(b"bdfghjkmnprstvwz"), pick(b"aeiou")]);
        Self::new(&syllables.collect::<String>())
    }

    pub fn new_key() -> Self {
        Self::new(&format!("{:032x}{:032x}", rand::random::<u128>(), rand::random::<u128>()))
    }

    pub fn in_url(url: &str) -> Option<Self> {
        let url = reqwest::Url::parse(url).ok()?;
        Some(Self::new(&percent_decode_str(url.password()?).decode_utf8_lossy()))
    }

    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }

    /// As it is written in the path of an address.
    pub fn expose_in_path(&self) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
        utf8_percent_encode(self.expose(), ESCAPED).to_string()
    }

    pub fn is_blank(&self) -> bool {
        self.expose().is_empty()
    }

    /// Whether a stranger would try it early.
    pub fn is_well_known(&self) -> bool {
        self.expose().len() < 6 || WELL_KNOWN.contains(&self.expose().to_lowercase().as_str())
    }

    /// Compares digests, so that the time taken tells nothing of content or length.
    pub fn matches(&self, attempt: &str) -> bool {
        Self::digest(self.expose()).ct_eq(&Self::digest(attempt)).into()
    }

    pub fn digest(words: &str) -> [u8; 32] {
        Sha256::digest(words).into()
    }
}

impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(value) => Ok(Self::new(&value)),
            Value::Number(digits) => Ok(Self::new(&digits.to_string())),
            _ => Err(D::Error::custom("a string")),
        }
    }
}

/// Hides the configured secrets, and any JWT, in text on its way to a log, a chat or a model.
#[derive(Clone)]
pub struct Redactor(AhoCorasick);

impl fmt::Debug for Redactor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(Self::MASK)
    }
}

impl Redactor {
    const MASK: &str = "[REDACTED]";

    /// One pass finds them all, since a host may have a key for each of many worlds.
    pub fn new(secrets: impl Iterator<Item = Secret>) -> Result<Self, BuildError> {
        // Masking an everyday word would garble text and give the word away.
        let spellings = secrets.filter(|secret| !secret.is_well_known()).flat_map(|secret| {
            let in_json = secret.expose().replace('\\', "\\\\").replace('"', "\\\"");
            [secret.expose_in_path(), in_json, secret.expose().to_owned()]
        });
        AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .match_kind(MatchKind::LeftmostLongest)
            .build(spellings)
            .map(Self)
    }

    pub fn redact<'a>(&self, original: &'a str) -> Cow<'a, str> {
        let mut words = Cow::Borrowed(original);
        if self.0.is_match(original) {
            let mut masked = String::new();
            self.0.replace_all_with(original, &mut masked, |_, _, masked| {
                masked.push_str(Self::MASK);
                true
            });
            words = masked.into();
        }
        if words.contains("eyJ") {
            let runs = words.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
            let tokens = runs.filter(|run| run.starts_with("eyJ") && run.contains(".eyJ"));
            words = tokens
                .fold(words.to_string(), |words, token| words.replace(token, Self::MASK))
                .into();
        }
        words
    }
}
