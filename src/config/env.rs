//! `.env`, the process environment, and `${VAR}` in settings.

use std::{collections::HashMap, path::Path};

use serde_json::Value;

use super::{
    Secret,
    file::{read_text, write_private},
};
use crate::model::{Text, text};

#[derive(Default)]
pub struct Env {
    file: HashMap<String, String>,
    process: HashMap<String, String>,
    /// They name a line by its number alone, since it may hold a secret.
    pub warnings: Vec<Text>,
}

impl Env {
    pub const FILE: &str = ".env";

    pub fn load(dir: &Path) -> Result<Self, Text> {
        let source = read_text(&dir.join(Self::FILE))?.unwrap_or_default();
        let process = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        Ok(Self { process: process.collect(), ..Self::parse(&source) })
    }

    pub fn parse(source: &str) -> Self {
        let mut env = Self::default();
        for (number, line) in (1..).zip(lines(source).map(str::trim)) {
            match assignment(line) {
                Some((name, value)) if is_name(&name) => {
                    if value.contains(" #") && line.ends_with(&value) {
                        env.warnings.push(text!("env-comment-in-value", line = number));
                    }
                    env.file.insert(name, value);
                }
                _ if line.is_empty() || line.starts_with('#') => {}
                _ => env.warnings.push(text!("env-bad-line", line = number)),
            }
        }
        env
    }

    /// Sets one variable in the `.env` of `dir`, and keeps every other line.
    pub fn save(dir: &Path, name: &str, value: &str) -> Result<(), Text> {
        let path = dir.join(Self::FILE);
        let source = read_text(&path)?.unwrap_or_default();
        let setting = format!("{name}={value}");
        let sets_it = |line: &str| assignment(line).is_some_and(|(other, _)| other == name);
        let mut lines: Vec<&str> =
            lines(&source).map(|line| if sets_it(line) { &setting } else { line }).collect();
        if !lines.contains(&setting.as_str()) {
            lines.push(&setting);
        }
        write_private(&path, &(lines.join("\n") + "\n"))
    }

    /// The process environment wins over the file. An empty value counts as unset.
    pub fn get(&self, name: &str) -> Option<&str> {
        let values = [&self.process, &self.file].map(|variables| variables.get(name));
        values.into_iter().flatten().map(String::as_str).find(|value| !value.is_empty())
    }

    pub fn secret(&self, name: &str) -> Option<Secret> {
        self.get(name).map(Secret::new)
    }

    /// The values in `.env` whose names mark them as secret.
    pub fn secrets_in_file(&self) -> impl Iterator<Item = Secret> {
        self.file
            .iter()
            .filter(|(name, _)| names_a_secret(name))
            .map(|(_, value)| Secret::new(value))
    }

    /// Replaces each `${VAR}` in the strings under `value`, which stands at `path`.
    pub fn expand(&self, value: &mut Value, path: &str) -> Result<(), Text> {
        match value {
            Value::String(string) => *string = self.expand_string(string, path)?,
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.expand(item, &format!("{path}[{index}]"))?;
                }
            }
            Value::Object(entries) => {
                for (key, item) in entries {
                    self.expand(item, format!("{path}.{key}").trim_start_matches('.'))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn expand_string(&self, string: &str, path: &str) -> Result<String, Text> {
        let mut pieces = string.split("${");
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (value, rest) = match piece.split_once('}').filter(|(name, _)| is_name(name)) {
                Some((name, rest)) => {
                    let unset = || text!("config-unset-variable", name = name, path = path);
                    (self.get(name).ok_or_else(unset)?, rest)
                }
                None => ("${", piece),
            };
            expanded.extend([value, rest]);
        }
        Ok(expanded)
    }
}

pub fn names_a_secret(name: &str) -> bool {
    ["KEY", "TOKEN", "SECRET", "PASSWORD", "AUTHORIZATION"]
        .iter()
        .any(|mark| name.to_uppercase().ends_with(mark))
}

fn lines(source: &str) -> impl Iterator<Item = &str> {
    source.lines().flat_map(|line| line.split('\r'))
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A plain line is literal, as the Python server reads it: `$`, `#` and spaces may be part of a
/// password. Only a line that starts with `export` follows the shell's rules.
fn assignment(line: &str) -> Option<(String, String)> {
    let line = line.trim();
    if line.starts_with("export ") {
        return dotenvy::from_read_iter(line.as_bytes()).next()?.ok();
    }
    let (name, value) = line.split_once('=').filter(|_| !line.starts_with('#'))?;
    let value = value.trim();
    let unquoted = ['"', '\''].iter().find_map(|&quote| {
        let inside = value.strip_prefix(quote)?;
        let before_comment = inside.split_once(quote).filter(|it| it.1.trim().starts_with('#'));
        inside.strip_suffix(quote).or(before_comment.map(|it| it.0))
    });
    Some((name.trim().to_owned(), unquoted.unwrap_or(value).to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn a_quoted_value_is_read_as_written(value in "\\PC{0,12}", noise in fuzz::text(include_str!("env.rs"))) {
            assert_eq!(assignment(&format!(" A = '{value}' ")), Some(("A".into(), value)));
            assert!(assignment(&format!("#{noise}")).is_none());
            // With no variable set, text is either left alone or refused.
            assert!(Env::default().expand_string(&noise, "a").ok().is_none_or(|it| it == noise));
        }
    }
}
