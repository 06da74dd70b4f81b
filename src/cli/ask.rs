//! Questions to whoever sits at the terminal. With no terminal, each has the cautious answer.

use std::io::{self, IsTerminal};

use super::say;
use crate::{
    config::{PRESETS, Secret},
    model::{Text, text},
};

fn line(question: &Text) -> Option<String> {
    if !io::stdin().is_terminal() {
        return None;
    }
    say(question);
    io::stdin().lines().next()?.ok().map(|answer| answer.trim().to_lowercase())
}

pub fn confirm(question: &Text) -> bool {
    yes_or_no(question) == Some(true)
}

/// `None` if nobody is there to answer.
pub fn yes_or_no(question: &Text) -> Option<bool> {
    line(question).map(|answer| matches!(answer.as_str(), "y" | "yes" | "是"))
}

/// A built-in provider by name, with the variable and the key if it needs one.
pub fn provider() -> Option<(&'static str, Option<(&'static str, Secret)>)> {
    let choices = || (1u8..).zip(PRESETS);
    let list: Vec<_> = choices().map(|(number, it)| format!("{number} {}", it.name)).collect();
    let preset = loop {
        let answer =
            line(&text!("ask-provider", choices = list.join(", "))).filter(|it| !it.is_empty())?;
        let chosen =
            choices().find(|(number, it)| answer == it.name || answer == number.to_string());
        if let Some((_, preset)) = chosen {
            break preset;
        }
    };
    let name = preset.name;
    let Some(variable) = preset.key_variable() else { return Some((name, None)) };
    let prompt = format!("{} ", text!("ask-key", provider = name));
    let key = Secret::new(&rpassword::prompt_password(prompt).ok()?);
    (!key.is_blank()).then_some((name, Some((variable, key))))
}
