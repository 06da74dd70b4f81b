//! Questions to whoever sits at the terminal. With no terminal, each has the cautious answer.

use std::io::{self, IsTerminal};

use super::say;
use crate::{
    config::{Secret, Vendor},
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
    let (name, vendor) = loop {
        let answer = line(&text!("ask-provider")).filter(|answer| !answer.is_empty())?;
        let mut choices = (1..).zip(Vendor::NAMED);
        if let Some((_, choice)) = choices
            .find(|(number, (name, _)): &(u8, _)| answer == *name || answer == number.to_string())
        {
            break choice;
        }
    };
    let Some(variable) = vendor.key_variable() else { return Some((name, None)) };
    let key = Secret::new(
        &rpassword::prompt_password(format!("{} ", text!("ask-key", provider = name))).ok()?,
    );
    (!key.is_blank()).then_some((name, Some((variable, key))))
}
