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
    line(question).is_some_and(|answer| matches!(answer.as_str(), "y" | "yes" | "是"))
}

/// A built-in provider by name, with the variable and the key if it needs one.
pub fn provider() -> Option<(&'static str, Option<(&'static str, Secret)>)> {
    let choices = || (1u8..).zip(PRESETS);
    let list: Vec<_> = choices().map(|(number, it)| format!("{number} {}", it.name)).collect();
    let (name, preset) = loop {
        let answer =
            line(&text!("ask-provider", choices = list.join(", "))).filter(|it| !it.is_empty())?;
        if let Some((_, it)) =
            choices().find(|(number, it)| answer == it.name || answer == number.to_string())
        {
            break (it.name, it);
        }
    };
    let Some(variable) = preset.key_variable() else { return Some((name, None)) };
    let key = Secret::new(
        &rpassword::prompt_password(format!("{} ", text!("ask-key", provider = name))).ok()?,
    );
    (!key.is_blank()).then_some((name, Some((variable, key))))
}
