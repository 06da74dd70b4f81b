//! Tests that both languages hold exactly the messages that the code uses.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use super::*;
use crate::model::text;

fn sources(folder: &Path, extension: &str) -> String {
    let read = |path: &Path| match path.extension() {
        None => sources(path, extension),
        Some(it) if it == extension => fs::read_to_string(path).unwrap(),
        Some(_) => String::new(),
    };
    fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

/// Each key of a language, with the arguments that it uses.
fn messages(language: &str) -> BTreeMap<String, BTreeSet<String>> {
    let source = sources(&Path::new("src/locale").join(language), "ftl").replace("\n    ", " ");
    let arguments = |words: &str| {
        words.split("{ $").skip(1).map(|it| it.split(' ').next().unwrap().to_owned()).collect()
    };
    source
        .lines()
        .filter_map(|line| line.split_once(" ="))
        .map(|(key, words)| (key.to_owned(), arguments(words)))
        .collect()
}

#[test]
fn both_languages_have_the_same_messages_and_arguments() {
    assert_eq!(messages("en"), messages("zh"));
}

#[test]
fn the_code_uses_every_message_and_no_other() {
    let (code, messages) = (sources(Path::new("src"), "rs"), messages("en"));
    for (key, arguments) in &messages {
        assert!(code.contains(&format!("\"{key}\"")), "{key} is unused");
        let arguments = arguments
            .iter()
            .map(|name| (name.clone().into(), Argument::Plain("x".into())))
            .collect();
        let text = Text { key: key.clone().into(), arguments };
        // A message that fails to render shows as its key, which a single English word may also be.
        assert_ne!(text.render(Language::Zh), *key);
        assert!(text.render(Language::En) != *key || !key.contains('-'), "{key}");
    }
    let failures = code.split(concat!("failure", "!(")).skip(1).filter_map(|it| it.split_once(','));
    let used = code
        .split(concat!("text", "!("))
        .skip(1)
        .chain(failures.map(|(_kind, rest)| rest))
        .filter_map(|it| it.trim_start().strip_prefix('"')?.split('"').next());
    for key in used {
        assert!(messages.contains_key(key), "{key} is missing");
    }
}

#[test]
fn an_argument_is_shown_as_it_is() {
    assert_eq!(text!("bullet", words = "{ $x } 1000.50").render(Language::Zh), "• { $x } 1000.50");
}
