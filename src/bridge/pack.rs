//! The behaviour pack, which is embedded in the binary.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { [$(($name, include_bytes!(concat!("../../addon/", $name)).as_slice())),*] };
}

/// Each file's path in the pack, and its bytes.
pub fn files(is_classic: bool) -> Vec<(&'static str, Vec<u8>)> {
    let shared = embedded![
        "pack_icon.png",
        "scripts/main.js",
        "scripts/link.js",
        "scripts/capabilities.js",
        "scripts/panels.js",
        "scripts/words.js"
    ];
    let [(form, live), (_, classic)] = embedded!["scripts/form.js", "scripts/form-classic.js"];
    let files = shared.into_iter().chain([(form, if is_classic { classic } else { live })]);
    files
        .map(|(name, bytes)| (name, bytes.to_vec()))
        .chain([("manifest.json", format!("{:#}\n", manifest(is_classic)).into_bytes())])
        .collect()
}

fn manifest(is_classic: bool) -> Value {
    let mut manifest: Value = serde_json::from_str(include_str!("../../addon/manifest.json"))
        .expect("the manifest in the source is JSON");
    // The game replaces an imported pack only with a higher version.
    let parts = [
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
    ];
    let version = json!(parts.map(|it| it.parse::<u16>().unwrap_or(0)));
    manifest["header"]["version"] = version.clone();
    manifest["modules"][0]["version"] = version;
    if is_classic {
        manifest["header"]["min_engine_version"] = json!([1, 21, 100]);
        manifest["dependencies"][1]["version"] = "2.0.0".into();
    }
    manifest
}

pub fn mcpack(is_classic: bool) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files(is_classic) {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
