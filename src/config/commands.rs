//! `minecraft.commands`: the operator's changes to the table of chat commands.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, value::MapAccessDeserializer},
};

/// An entry of `minecraft.commands`, written as an object or as the type alone.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(remote = "Self")]
pub struct CommandEntry {
    /// The command that this prefix runs.
    #[serde(rename = "type")]
    pub kind: String,
    /// Further spellings.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Its line in `help`.
    pub description: Option<String>,
    /// Its arguments in `help`.
    pub usage: Option<String>,
}

impl<'de> Deserialize<'de> for CommandEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor)
    }
}

/// An untagged enum would do, but its errors lose the path and the reason.
struct EntryVisitor;

impl<'de> de::Visitor<'de> for EntryVisitor {
    type Value = CommandEntry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_str<E: de::Error>(self, kind: &str) -> Result<CommandEntry, E> {
        Ok(CommandEntry { kind: kind.to_owned(), ..Default::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<CommandEntry, A::Error> {
        CommandEntry::deserialize(MapAccessDeserializer::new(map))
    }
}
