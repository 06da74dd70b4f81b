//! `minecraft.commands`: the operator's changes to the table of chat commands.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, value::MapAccessDeserializer},
};

/// Written as an object, or as the type alone.
#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self")]
pub struct CommandEntry {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub description: Option<String>,
    pub usage: Option<String>,
}

impl<'de> Deserialize<'de> for CommandEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherShape)
    }
}

/// An untagged enum would do, but its errors lose the path and the reason.
struct EitherShape;

impl<'de> de::Visitor<'de> for EitherShape {
    type Value = CommandEntry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_str<E: de::Error>(self, kind: &str) -> Result<CommandEntry, E> {
        Ok(CommandEntry {
            kind: kind.to_owned(),
            aliases: Vec::new(),
            description: None,
            usage: None,
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<CommandEntry, A::Error> {
        CommandEntry::deserialize(MapAccessDeserializer::new(map))
    }
}
