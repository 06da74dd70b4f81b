//! The behaviour packs, which are embedded in the binary.

use std::io::{Cursor, Write};

use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

use crate::{build::export, minecraft::ids::Kind};

static SOURCE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/addon");

/// The script that a pack starts with.
pub const ENTRY: &str = "scripts/main.js";

/// Each file's path, and its bytes.
pub type Files = std::collections::BTreeMap<String, Vec<u8>>;

/// One of the behaviour packs.
#[derive(Clone, Copy, PartialEq)]
pub enum Pack {
    Standard,
    /// The same, with the forms of older games.
    Classic,
    Companions,
    /// For a dedicated server. It holds the companions too, and its door writes its entry.
    Server,
    /// Hands chat to the server's pack. Its door writes its entry.
    Chat,
}

impl Pack {
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard | Self::Classic => "mcbe-agent",
            Self::Companions => "mcbe-agent-companions",
            Self::Server => "mcbe-agent-server",
            Self::Chat => "mcbe-agent-chat",
        }
    }

    /// Of a download. Two packs of one name must not replace each other in a folder.
    pub fn file_name(self) -> String {
        format!("{}{}.mcpack", self.name(), if self == Self::Classic { "-classic" } else { "" })
    }

    /// The folders under `addon` that hold its scripts. The last has its manifest.
    fn sources(self) -> &'static [&'static str] {
        match self {
            Self::Standard | Self::Classic => &[""],
            Self::Companions => &["companions/"],
            Self::Server => &["", "companions/", "server/"],
            Self::Chat => &["chat/"],
        }
    }

    pub fn manifest(self) -> Value {
        let folder = self.sources().last().unwrap_or(&"");
        let mut manifest: Value =
            serde_json::from_slice(&source(&format!("{folder}manifest.json")))
                .expect("the manifest in the source is JSON");
        // The game replaces an imported pack only with a higher version.
        let parts = env!("CARGO_PKG_VERSION").split(['.', '-', '+']).take(3);
        let version: Value = parts.map(|it| it.parse::<u16>().unwrap_or(0)).collect();
        manifest["header"]["version"] = version.clone();
        manifest["modules"][0]["version"] = version;
        if self == Self::Classic {
            manifest["header"]["min_engine_version"] = json!([1, 21, 100]);
            manifest["dependencies"][1]["version"] = "2.0.0".into();
        }
        manifest
    }

    pub fn files(self) -> Files {
        let folders = self.sources().iter().filter_map(|it| SOURCE.get_dir(format!("{it}scripts")));
        let script = |file: &include_dir::File<'_>| {
            Some((
                format!("scripts/{}", file.path().file_name()?.display()),
                file.contents().to_vec(),
            ))
        };
        let mut files: Files = folders.flat_map(Dir::files).filter_map(script).collect();
        let shared = ["pack_icon.png"]
            .into_iter()
            .chain((self == Self::Companions).then_some("scripts/link.js"));
        files.extend(shared.map(|name| (name.to_owned(), source(name))));
        if let Some(form) =
            files.remove("scripts/form-classic.js").filter(|_| self == Self::Classic)
        {
            files.insert("scripts/form.js".into(), form);
        }
        files.insert("manifest.json".into(), format!("{:#}\n", self.manifest()).into_bytes());
        // No script can put an item into a frame, but it can place a structure.
        if files.contains_key("scripts/contents.js") {
            files.extend(Kind::Item.all().map(|id| {
                (format!("structures/mcbeagent/frame_{id}.mcstructure"), export::framed_item(id))
            }));
        }
        files
    }
}

fn source(path: &str) -> Vec<u8> {
    SOURCE.get_file(path).expect("the source has this file").contents().to_vec()
}

/// A pack's own files make an `.mcpack`.
pub fn zipped(files: Files) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
