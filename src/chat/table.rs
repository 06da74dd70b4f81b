//! The table of chat commands, and how a typed line is matched against it.

use super::{
    commands::{self, Command, Topic},
    slash::SLASH,
};
use crate::{
    config::{Config, LiveConfig},
    model::{Language, Result, Text, failure, is_chinese, text},
    world::{World, body::Bot},
};

/// Everyday words, which are a command only before the name of a provider.
const EVERYDAY: [&str; 2] = ["switch", "模型"];

struct Entry {
    kind: &'static Command,
    /// The first is the prefix by which the config knows the entry.
    spellings: Vec<String>,
    /// The operator's own usage and description.
    own_help: Option<String>,
}

impl Entry {
    fn prefix(&self, language: Language) -> &str {
        let native =
            self.spellings.iter().find(|it| it.contains(is_chinese) == (language == Language::Zh));
        native.unwrap_or(&self.spellings[0])
    }
}

/// A typed line that is a command or a question.
#[derive(Debug, PartialEq)]
pub struct ParsedCommand<'a> {
    pub kind: &'static Command,
    pub argument: &'a str,
    /// The language that the line gives away, if any.
    pub language: Option<Language>,
    /// Nobody else saw it asked, so nobody else sees the answer.
    pub is_private: bool,
    /// The companion whose tag began the line.
    pub bot: Option<Bot>,
}

impl<'a> ParsedCommand<'a> {
    pub fn of(kind: &'static Command, argument: &'a str) -> Self {
        Self { kind, argument, language: None, is_private: false, bot: None }
    }

    pub fn is_login(&self) -> bool {
        self.kind == commands::LOGIN
    }

    pub fn question(words: &'a str) -> Self {
        Self { language: language_of(words), ..Self::of(commands::CHAT, words.trim()) }
    }
}

/// The built-in and the operator's spellings of each command.
pub struct CommandTable {
    entries: Vec<Entry>,
    /// For the names of the providers.
    config: LiveConfig,
}

impl CommandTable {
    pub fn new(config: LiveConfig) -> Result<Self> {
        Ok(Self { entries: Self::entries(&config.now())?, config })
    }

    /// Only the table knows which types of chat command there are.
    pub fn check(config: &Config) -> Result<()> {
        Self::entries(config).map(drop)
    }

    fn entries(config: &Config) -> Result<Vec<Entry>> {
        let built_in = Command::all().into_iter().map(|kind| {
            let long = kind.spellings.iter();
            let short =
                long.clone().filter_map(|it| Some(format!("AI {}", it.strip_prefix("AGENT ")?)));
            let spellings = long.map(|&it| it.to_owned()).chain(short).collect();
            Entry { kind, spellings, own_help: None }
        });
        let mut entries: Vec<Entry> = built_in.collect();
        let configured = config.settings.minecraft.commands.iter();
        for (prefix, own) in configured.filter(|(prefix, _)| !prefix.trim().is_empty()) {
            let kind = Command::of_type(&own.kind).ok_or_else(|| {
                let path = format!("minecraft.commands.{prefix}.type");
                failure!(Setup, "config-wrong-value", path = path)
                    .with("expected", text!("expected-command-type"))
            })?;
            let aliases = own.aliases.iter().filter(|alias| !alias.trim().is_empty());
            let usage = own.usage.as_deref().unwrap_or_default();
            let own_help = own.description.as_ref().map(|it| format!("{usage} - {it}"));
            let spellings = [prefix].into_iter().chain(aliases).cloned().collect();
            let mut entry = Entry { kind, spellings, own_help };
            // An entry replaces its namesake. Spellings that the Python server lacks stay, since
            // its files, which list every command, cannot have meant to remove them.
            match entries.iter_mut().find(|it| it.spellings[0] == *prefix) {
                Some(old) => {
                    let is_new =
                        |it: &&String| NEWER_THAN_PYTHON.iter().any(|word| it.ends_with(word));
                    let kept = old.spellings.iter().filter(|_| old.kind == kind).filter(is_new);
                    entry.spellings.extend(kept.cloned());
                    *old = entry;
                }
                None => entries.push(entry),
            }
        }
        Ok(entries)
    }

    /// `None` for ordinary talk.
    pub fn parse<'a>(&self, line: &'a str) -> Option<ParsedCommand<'a>> {
        let spellings = self
            .entries
            .iter()
            .flat_map(|entry| entry.spellings.iter().enumerate().map(move |it| (entry.kind, it)));
        let matches = spellings.filter_map(|(kind, (place, spelling))| {
            let argument = after(spelling, line)?.trim();
            self.is_meant(kind, spelling, argument).then_some((kind, place > 0, spelling, argument))
        });
        // The longest spelling wins, and a prefix wins over an alias.
        let Some((kind, _, spelling, argument)) =
            matches.min_by_key(|&(_, is_alias, _, argument)| (argument.len(), is_alias))
        else {
            return mention(line).map(ParsedCommand::question);
        };
        let language = if is_question(kind) && argument.contains(is_chinese) {
            Some(Language::Zh)
        } else {
            language_of(spelling).filter(|_| kind != commands::MCP)
        };
        Some(ParsedCommand { language, ..ParsedCommand::of(kind, argument) })
    }

    fn is_meant(&self, kind: &'static Command, spelling: &str, argument: &str) -> bool {
        if kind == commands::SWITCH_MODEL && EVERYDAY.contains(&spelling) {
            argument.is_empty()
                || self.config.now().endpoints.iter().any(|it| it.name == argument.to_lowercase())
        } else {
            // "help me" is talk.
            argument.is_empty()
                || kind != commands::HELP
                || spelling.contains(' ')
                || Topic::named(argument).is_some()
                || means_all(argument)
        }
    }

    /// The line in a world whose chat has other uses for `help` and `cmd`.
    pub fn parse_prefixed<'a>(&self, line: &'a str) -> Option<ParsedCommand<'a>> {
        let is_ours = ["agent", "ai"].contains(&first_word(line.trim()).0.as_str());
        self.parse(line).filter(|it| is_ours && !is_question(it.kind))
    }

    /// What follows a companion's tag.
    pub fn parse_for<'a>(&self, bot: Bot, words: &'a str) -> ParsedCommand<'a> {
        let command = match words.trim_end_matches(['!', '！', '.', '。']).to_lowercase().as_str()
        {
            "stop" | "停止" | "停" | "停下" => ParsedCommand::of(commands::STOP, ""),
            "help" | "帮助" => ParsedCommand::of(commands::HELP, ""),
            _ => self.parse_prefixed(words).unwrap_or_else(|| ParsedCommand::question(words)),
        };
        let language = command.language.or(language_of(words));
        ParsedCommand { bot: Some(bot), language, ..command }
    }

    /// How to tell a player to type a command.
    pub fn prefix(&self, kind: &'static Command, language: Language) -> &str {
        self.entries.iter().find(|it| it.kind == kind).map_or("", |it| it.prefix(language))
    }

    /// One line for each entry of a topic, or of all.
    pub fn help(
        &self,
        topic: Option<Topic>,
        language: Language,
        world: &World,
    ) -> impl Iterator<Item = Text> {
        let (runs_commands, needs_prefix) = (world.runs_commands(), world.body.is_some());
        let slash = if world.hears_chat() { "" } else { SLASH };
        let offered = self.entries.iter().filter(move |it| {
            (runs_commands || !it.kind.needs_commands())
                && topic.is_none_or(|topic| topic == it.kind.topic())
        });
        offered.map(move |entry| {
            let is_own_prefix = entry.kind.spellings[0] != entry.spellings[0];
            let readable = |words: &&String| {
                is_own_prefix || language == Language::Zh || !words.contains(is_chinese)
            };
            let built_in = || text!(entry.kind.help).render(language);
            let help = entry.own_help.as_ref().filter(readable).cloned().unwrap_or_else(built_in);
            let prefix = entry.prefix(language);
            // Where the agent is a bot, a bare `help` is meant for people.
            let is_ignored = needs_prefix && entry.kind == commands::HELP && !prefix.contains(' ');
            let lead = if is_ignored { "AGENT " } else { slash };
            text!("bullet", words = format!("{lead}{prefix} {}", help.trim_start()))
        })
    }
}

const NEWER_THAN_PYTHON: [&str; 6] = ["#login", " cmd", " model", " 模型", " help", " 帮助"];

fn is_question(kind: &Command) -> bool {
    [commands::CHAT, commands::CHAT_SCRIPT].contains(&kind)
}

fn language_of(words: &str) -> Option<Language> {
    if words.contains(is_chinese) {
        Some(Language::Zh)
    } else {
        words.contains(char::is_alphabetic).then_some(Language::En)
    }
}

/// Forgives letter case, and the full-width forms that a Chinese keyboard types.
fn fold(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c).to_ascii_lowercase(),
        _ => c.to_ascii_lowercase(),
    }
}

fn strip_folded<'a>(word: &str, line: &'a str) -> Option<&'a str> {
    let mut rest = line.chars();
    word.chars().all(|c| rest.next().map(fold) == Some(fold(c))).then_some(rest.as_str())
}

/// What follows `spelling` at the start of `line`, if it stands there as whole words.
fn after<'a>(spelling: &str, line: &'a str) -> Option<&'a str> {
    let (mut rest, mut is_in_word) = (line, false);
    // A letter at a time, so that most spellings are ruled out by their first.
    for letter in spelling.chars().chain([' ']) {
        if !letter.is_whitespace() {
            let mut typed = if is_in_word { rest } else { rest.trim_start() }.chars();
            typed.next().filter(|&it| fold(it) == fold(letter))?;
            rest = typed.as_str();
        } else if is_in_word && rest.starts_with(|it: char| !it.is_whitespace()) {
            return None;
        }
        is_in_word = !letter.is_whitespace();
    }
    Some(rest)
}

/// The question in a line that mentions `@ai`: what follows the tag, or else what precedes it.
fn mention(line: &str) -> Option<&str> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    line.match_indices(['@', '＠']).find_map(|(at, _)| {
        let (before, rest) = (&line[..at], strip_folded("@ai", &line[at..])?);
        let question = rest.trim_start_matches(|c: char| c.is_whitespace() || ",:，：".contains(c));
        let comes_first = question.contains(char::is_alphanumeric) || before.trim().is_empty();
        let is_tag = !before.ends_with(in_word) && !rest.starts_with(in_word);
        is_tag.then_some(if comes_first { question } else { before })
    })
}

/// The first word of an argument, in lower case, and the rest.
pub fn first_word(argument: &str) -> (String, &str) {
    let (word, rest) = argument.split_once(char::is_whitespace).unwrap_or((argument, ""));
    (word.chars().map(fold).collect(), rest.trim())
}

/// In quotes, it is a name.
pub fn means_all(word: &str) -> bool {
    ["all", "everyone", "everybody", "@a", "全部", "所有", "所有人", "全体"]
        .contains(&word.chars().map(fold).collect::<String>().as_str())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::fuzz;

    fn read<'a>(table: &CommandTable, line: &'a str) -> Option<(&'static Command, &'a str)> {
        table.parse(line).map(|it| (it.kind, it.argument))
    }

    #[test]
    fn case_and_full_width_forms_are_forgiven() {
        let table = CommandTable::new(LiveConfig::new(Config::of(json!({})))).unwrap();
        for line in [
            "agent CHAT hi",
            " AI　聊天　hi ",
            "ＡＩ  chat hi",
            "@AI hi",
            "hey ＠ai，hi",
            "hi @ai?",
        ] {
            assert_eq!(read(&table, line), Some((commands::CHAT, "hi")), "{line}");
        }
        assert_eq!(read(&table, "@ai你好"), Some((commands::CHAT, "你好")));
        assert_eq!(read(&table, "switch OpenAI"), Some((commands::SWITCH_MODEL, "OpenAI")));
        assert_eq!(
            read(&table, "AGENT 连续模式 开"),
            Command::of_type("continuous_mode").zip(Some("开"))
        );
    }

    #[test]
    fn help_begins_with_asking_and_ends_with_itself() {
        let table = CommandTable::new(LiveConfig::new(Config::of(json!({})))).unwrap();
        let help: Vec<_> = table
            .help(None, Language::En, &World::default())
            .map(|it| it.render(Language::En))
            .collect();
        assert!(help[0].contains("AGENT stop"), "{help:?}");
        assert!(help.last().unwrap().contains("help"), "{help:?}");
    }

    #[test]
    fn ordinary_talk_is_no_command() {
        let table = CommandTable::new(LiveConfig::new(Config::of(json!({})))).unwrap();
        for line in [
            "help me",
            "? what",
            "@Aiden come",
            "me@ai.example",
            "switch seats",
            "模型 真好看",
            "AGENT chatter",
            "cmdr",
        ] {
            assert_eq!(read(&table, line), None, "{line}");
        }
    }

    #[test]
    fn an_entry_replaces_its_namesake_or_is_added() {
        let commands =
            json!({"!ask": "chat", "运行命令": {"type": "run_command", "aliases": ["do"]}});
        let table = CommandTable::new(LiveConfig::new(Config::of(
            json!({"minecraft": {"commands": commands}}),
        )))
        .unwrap();
        assert_eq!(read(&table, "!ask hi"), Some((commands::CHAT, "hi")));
        assert_eq!(read(&table, "AGENT chat hi"), Some((commands::CHAT, "hi")));
        assert_eq!(read(&table, "do list"), Command::of_type("run_command").zip(Some("list")));
        assert_eq!(read(&table, "cmd list"), None);
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn the_argument_of_any_line_is_a_part_of_it(
            line in fuzz::text(concat!(include_str!("table.rs"), include_str!("commands/chat.rs"), include_str!("commands/model.rs"))),
        ) {
            static TABLE: std::sync::LazyLock<CommandTable> = std::sync::LazyLock::new(|| CommandTable::new(LiveConfig::new(Config::of(json!({})))).unwrap());
            assert!(TABLE.parse(&line).is_none_or(|it| line.contains(it.argument)));
            assert!(line.contains(TABLE.parse_for(Bot::ours(1), &line).argument));
            assert!(line.contains(first_word(&line).1));
        }
    }
}
