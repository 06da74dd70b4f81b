//! `AGENT lang`: a player's language.

use super::{Caller, Response, command, first_word};
use crate::model::{Language, Result, failure, text};

command! {
    LANG, Preferences, Nothing, "help-lang", ["AGENT 语言", "AGENT lang"],
    |_, caller, typed| language(caller, typed.argument)
}

fn language(caller: &Caller, argument: &str) -> Result<Response> {
    let language = match first_word(argument).0.as_str() {
        "zh" | "cn" | "chinese" | "中文" => Some(Language::Zh),
        "en" | "english" | "英文" | "英语" => Some(Language::En),
        "auto" | "自动" => None,
        _ => return Err(failure!(Invalid, "language-usage")),
    };
    caller.session.update(|it| it.language = language);
    let confirmed = language
        .map(|language| text!("verbatim", words = text!("language-chosen").render(language)));
    Ok(Response::Success(confirmed.unwrap_or(text!("language-automatic"))))
}
