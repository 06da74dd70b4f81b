//! Everything that people read, in English and Chinese.

use std::{collections::HashMap, fmt, sync::Mutex};

use fluent_templates::{Loader, langid};

use crate::model::{Argument, Failure, Language, Text, lock};

fluent_templates::static_loader! {
    static MESSAGES = {
        locales: "src/locale",
        fallback_language: "en",
        // The game would show the isolation marks as boxes.
        customise: |bundle| bundle.set_use_isolating(false),
    };
}

static CONFIGURED: Mutex<Option<Language>> = Mutex::new(None);

/// Makes the `language` setting the operator's language. With none, that is the system's.
pub fn configure(language: Option<Language>) {
    *lock(&CONFIGURED) = language;
}

/// The language of whoever reads the terminal and the logs.
pub fn operator_language() -> Language {
    let configured = *lock(&CONFIGURED);
    configured.unwrap_or_else(|| match sys_locale::get_locale() {
        Some(locale) if locale.starts_with("zh") => Language::Zh,
        _ => Language::En,
    })
}

impl Text {
    pub fn render(&self, language: Language) -> String {
        let id = match language {
            Language::En => langid!("en"),
            Language::Zh => langid!("zh"),
        };
        let arguments: HashMap<_, _> = self
            .arguments
            .iter()
            .map(|(name, argument)| match argument {
                Argument::Plain(value) => (name.clone(), value.as_str().into()),
                Argument::Nested(nested) => (name.clone(), nested.render(language).into()),
            })
            .collect();
        MESSAGES
            .try_lookup_with_args(&id, &self.key, &arguments)
            .unwrap_or_else(|| self.key.to_string())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(operator_language()))
    }
}

impl Failure {
    pub fn render(&self, language: Language) -> String {
        self.text.render(language)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

#[cfg(test)]
mod tests;
