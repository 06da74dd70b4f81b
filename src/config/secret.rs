//! Passwords and keys.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

const CONSONANTS: &[u8] = b"bdfghjkmnprstvwz";
const VOWELS: &[u8] = b"aeiou";
pub(super) const WORLD_KEY_MARK: &str = "key-";
const WORLD_KEY_SYLLABLES: usize = 10;

const WELL_KNOWN: &str = "\
    000000 111111 123123 123456 1234567 12345678 123456789 1234567890 654321 666666 888888 \
    abc123 change-me-in-production changeme creeper diamond emerald enderman letmein minecraft \
    netherite obsidian password qwerty redstone secret";

/// A password, key or token, which `Debug` does not show.
#[derive(Clone, Debug)]
pub struct Secret(SecretString);

impl Secret {
    pub fn new(value: &str) -> Self {
        Self(value.trim().into())
    }

    /// Twelve lower-case letters that can be read aloud and need one phone keyboard: 38 bits.
    pub fn new_password() -> Self {
        Self::of_syllables(6)
    }

    /// For a friend's world: as easy to type, with 63 bits, and marked so that it can be masked.
    pub fn new_world_key() -> Self {
        Self::new(&format!("{WORLD_KEY_MARK}{}", Self::of_syllables(WORLD_KEY_SYLLABLES).expose()))
    }

    pub fn is_world_key(word: &str) -> bool {
        let is_syllable = |it: &[u8]| CONSONANTS.contains(&it[0]) && VOWELS.contains(&it[1]);
        word.strip_prefix(WORLD_KEY_MARK).is_some_and(|rest| {
            rest.len() == WORLD_KEY_SYLLABLES * 2 && rest.as_bytes().chunks(2).all(is_syllable)
        })
    }

    fn of_syllables(count: usize) -> Self {
        let pick = |letters: &[u8]| char::from(letters[rand::random_range(..letters.len())]);
        let syllables = (0..count).flat_map(|_| [pick(CONSONANTS), pick(VOWELS)]);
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
        let word = self.expose().to_lowercase();
        self.expose().len() < 6 || WELL_KNOWN.split(' ').any(|it| it == word)
    }

    /// Compares digests, so that the time taken tells nothing of content or length.
    pub fn matches(&self, attempt: &str) -> bool {
        Self::digest(self.expose()).ct_eq(&Self::digest(attempt)).into()
    }

    pub fn digest(words: &str) -> [u8; 32] {
        Sha256::digest(words).into()
    }

    /// Names a secret where it must not be kept itself.
    pub fn fingerprint(words: &str) -> String {
        Self::digest(words).iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.matches(other.expose())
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
