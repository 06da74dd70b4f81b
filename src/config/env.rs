//! `.env`, the process environment, and `${VAR}` in settings.

use std::{collections::HashMap, path::Path};

use serde_json::Value;

use super::{
    Secret,
    file::{read_text, write_private},
};
use crate::model::{Result, Text, failure, text};

/// The variables of `.env` and of the process.
#[derive(Default)]
pub struct Env {
    file: HashMap<String, String>,
    process: HashMap<String, String>,
    /// A warning names its line by number alone, since the line may hold a secret.
    pub warnings: Vec<Text>,
}

impl Env {
    pub const FILE: &str = ".env";

    pub fn load(dir: &Path) -> Result<Self> {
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
                    if line.starts_with("export ") && value.contains(['$', '\\']) {
                        env.warnings.push(text!("env-not-expanded", line = number));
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
    pub fn save(dir: &Path, name: &str, value: &str) -> Result<()> {
        let path = dir.join(Self::FILE);
        let source = read_text(&path)?.unwrap_or_default();
        let plain = format!("{name}={value}");
        let reads_the_same = assignment(&plain).is_some_and(|(_, read)| read == value);
        let setting = if reads_the_same { plain } else { format!("{name}='{value}'") };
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

    /// For names such as `PORT`, which in the process environment are mostly meant for another program.
    pub fn get_in_file(&self, name: &str) -> Option<&str> {
        self.file.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub(super) fn is_set_by_process(&self, name: &str) -> bool {
        self.process.get(name).is_some_and(|it| !it.is_empty())
    }

    /// As if `.env` had this line.
    pub(super) fn set_in_file(&mut self, name: &str, value: &str) {
        self.file.insert(name.to_owned(), value.to_owned());
    }

    pub fn secret(&self, name: &str) -> Option<Secret> {
        self.get(name).map(Secret::new)
    }

    /// The values in `.env` whose names mark them as secret.
    pub fn secrets_in_file(&self) -> impl Iterator<Item = Secret> {
        self.file.iter().filter(|(name, _)| names_a_secret(name)).map(|(_, it)| Secret::new(it))
    }

    /// Replaces each `${VAR}` in the strings under `value`, which stands at `path`.
    pub fn expand(&self, value: &mut Value, path: &str) -> Result<()> {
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

    fn expand_string(&self, string: &str, path: &str) -> Result<String> {
        let mut pieces = string.split("${");
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (value, rest) = match piece.split_once('}').filter(|(name, _)| is_name(name)) {
                Some((name, rest)) => {
                    let unset =
                        || failure!(Setup, "config-unset-variable", name = name, path = path);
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

fn assignment(line: &str) -> Option<(String, String)> {
    let (name, value) = line.split_once('=')?;
    dotenvy::from_read_iter(format!("{name}={}", escaped(value)).as_bytes()).next()?.ok()
}

/// dotenvy would expand `$`, drop `\` and stop at a space, and all of these occur in passwords.
fn escaped(value: &str) -> String {
    let trimmed = value.trim();
    let quoted = ['"', '\''].iter().find_map(|&quote| {
        let inside = trimmed.strip_prefix(quote)?;
        let mut ends =
            inside.match_indices(quote).map(|(at, _)| (&inside[..at], inside[at + 1..].trim()));
        ends.find(|(_, rest)| rest.is_empty() || rest.starts_with('#'))
    });
    let end = value.match_indices('#').find(|&(at, _)| value[..at].ends_with(char::is_whitespace));
    let (own, rest) = quoted.unwrap_or_else(|| {
        let (own, rest) = value.split_at(end.map_or(value.len(), |(at, _)| at));
        (own.trim(), rest)
    });
    let escape = |c: char| matches!(c, '$' | '\\' | '"').then_some('\\').into_iter().chain([c]);
    format!("\"{}\" {}", own.chars().flat_map(escape).collect::<String>(), rest.trim())
        .trim_end()
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    #[test]
    fn a_comment_ends_a_value_and_all_else_is_literal() {
        let lines = [
            ("A=sk-1  # from the website's page", "sk-1"),
            ("export A = 'a # b'  # it's mine", "a # b"),
            ("A=密码\u{3000}# 注释", "密码"),
            ("A= # none yet", ""),
            ("A='bob's pass'", "bob's pass"),
            ("A=#1 fan", "#1 fan"),
            (r#"A="pa$$\n${HOME}\""#, r"pa$$\n${HOME}\"),
            ("A='tis a\"b\"#c$HOME\\", "'tis a\"b\"#c$HOME\\"),
        ];
        for (line, value) in lines {
            assert_eq!(assignment(line), Some(("A".into(), value.into())), "{line}");
        }
        assert_eq!(Env::parse("A B=1\nexport B=${A}").warnings.len(), 2);
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn a_key_as_init_writes_it_is_read_as_written(value in "[a-z$#\\\\][!-~]{0,12}", noise in fuzz::text(include_str!("env.rs"))) {
            assert_eq!(assignment(&format!("A={value}")), Some(("A".into(), value)));
            assert!(lines(&noise).all(|it| assignment(&format!("#{it}")).is_none()));
            // With no variable set, text is either left alone or refused.
            assert!(Env::default().expand_string(&noise, "a").ok().is_none_or(|it| it == noise));
        }
    }
}
