//! Reading and writing the files that users edit.

use std::{
    collections::HashSet,
    fs,
    io::{self, Read, Write},
    path::Path,
};

use jsonc_parser::{ast, cst::CstInputValue};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::{Failure, Result, failure};

/// Limit: the bytes of `config.json`, `.env`, a script or a Python save.
const MAX_BYTES: u64 = 16 << 20;

/// Turns an error in writing to `path` into a failure.
pub fn unwritable(path: &Path) -> impl Fn(io::Error) -> Failure + Copy {
    move |error| failure!(Storage, "file-unwritable", path = path.display(), reason = error)
}

/// Turns an error in reading `path` into a failure.
pub fn unreadable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| failure!(Storage, "file-unreadable", path = path.display(), reason = error)
}

/// The text of a file, or `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    match fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unreadable(path)(error)),
        Ok(size) if size as u64 > MAX_BYTES => {
            Err(failure!(Invalid, "file-too-large", path = path.display(), most = MAX_BYTES >> 20))
        }
        Ok(_) => match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(Some(text.into_owned())),
            _ => Err(failure!(Invalid, "file-not-utf8", path = path.display())),
        },
    }
}

/// A JSON file, which may hold comments and trailing commas.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    read_text(path)?.map(|source| parse_json(path, &source)).transpose()
}

pub fn parse_json<T: DeserializeOwned>(path: &Path, source: &str) -> Result<T> {
    jsonc_parser::parse_to_serde_value(source, &Default::default())
        .map_err(|error| failure!(Invalid, "file-not-json", path = path.display(), reason = error))
}

/// The paths of the keys that an object in a JSON text holds twice, of which only the last counts.
pub fn repeated_keys(source: &str) -> Vec<String> {
    fn within(value: &ast::Value<'_>, path: &str) -> Vec<String> {
        let (mut seen, mut repeated) = (HashSet::new(), Vec::new());
        for entry in value.as_object().into_iter().flat_map(|it| &it.properties) {
            let path = format!("{path}{}", entry.name.as_str());
            repeated.extend(within(&entry.value, &format!("{path}.")));
            if !seen.insert(entry.name.as_str()) {
                repeated.push(path);
            }
        }
        repeated
    }
    let tree = jsonc_parser::parse_to_ast(source, &Default::default(), &Default::default());
    tree.ok().and_then(|it| it.value).map_or_else(Vec::new, |it| within(&it, ""))
}

/// A value as it is put into a JSON text whose layout and comments are kept.
pub fn cst_input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(it) => CstInputValue::Bool(*it),
        Value::Number(it) => CstInputValue::Number(it.to_string()),
        Value::String(it) => CstInputValue::String(it.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(cst_input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(name, it)| (name.clone(), cst_input(it))).collect(),
        ),
    }
}

/// Replaces a file in one step, so that a crash cannot leave half of it. Only its owner can read it.
pub fn write_private(path: &Path, contents: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(contents.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(unwritable(path))
}

/// Makes an empty file that only its owner can read. It fails if the file is there.
pub fn create_private(path: &Path) -> Result<fs::File> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let create = || -> io::Result<fs::File> {
        fs::create_dir_all(folder)?;
        // `persist_noclobber` may need a hard link, which Android forbids.
        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create_new(true).open(path)
    };
    create().map_err(unwritable(path))
}
