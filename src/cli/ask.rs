//! Questions to whoever sits at the terminal. With no terminal, each has the cautious answer.

use std::io::{self, IsTerminal};

use super::say;
use crate::{config::Secret, model::Text};

/// In lower case.
pub fn line(question: &Text) -> Option<String> {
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

/// It is not shown as it is typed. `None` if it is left blank.
pub fn secret(question: &Text) -> Option<Secret> {
    let answer = Secret::new(&rpassword::prompt_password(format!("{question} ")).ok()?);
    (!answer.is_blank()).then_some(answer)
}
