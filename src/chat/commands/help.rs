//! `help`: a few examples for the asker's role, and the commands by topic.

use super::{Caller, Command, Response, STOP, Topic, UNDO, WorldChat, command, means_all};
use crate::{
    chat::slash::SLASH,
    model::{Language, Role, Text, text},
};

command! {
    HELP, Help, Nothing, "help-help", ["帮助", "help", "?", "AGENT 帮助", "AGENT help"],
    |chat, caller, typed| Ok(Response::Info(help(chat, caller, typed.argument)))
}

fn help(chat: &WorldChat, caller: &Caller, argument: &str) -> Vec<Text> {
    let (table, language, world) =
        (&chat.shared.table, caller.asker.language, &chat.connected.world);
    let topic = Topic::named(argument);
    if topic.is_some() || means_all(argument) {
        return table.help(topic, language, world).collect();
    }
    let heading = match () {
        () if chat.acts_as_bot() => text!("help-heading-bots"),
        () if world.hears_chat() => text!("help-heading"),
        () => text!("help-heading-slash"),
    };
    let examples: &[&str] = match caller.asker.role {
        Role::Admin if chat.acts_as_bot() => &["help-try-bot", "help-try-approve"],
        _ if chat.acts_as_bot() => &["help-try-bot"],
        Role::Admin => &["help-try-build", "help-try-order", "help-try-approve", "help-try-trust"],
        Role::Member => {
            &["help-try-build", "help-try-command", "help-try-remember", "help-try-order"]
        }
        _ => &["help-try-question", "help-try-guest", "help-try-remember"],
    };
    let prefix = |kind: &'static Command| table.prefix(kind, language);
    let undo = world.runs_commands().then(|| text!("help-try-undo", undo = prefix(UNDO)));
    let lines = examples
        .iter()
        .map(|&key| text!(key))
        .chain(undo)
        .chain([text!("help-try-stop", stop = prefix(STOP))]);
    let is_for_them = |topic: Topic| {
        caller.asker.role == Role::Admin || ![Topic::Permissions, Topic::Class].contains(&topic)
    };
    let offered = Topic::WORDS
        .iter()
        .filter(|it| is_for_them(it.0) && table.help(Some(it.0), language, world).next().is_some());
    let topics: Vec<_> =
        offered.map(|(_, words)| words[usize::from(language == Language::Zh)]).collect();
    let lead = if chat.acts_as_bot() {
        "AGENT "
    } else if world.hears_chat() {
        ""
    } else {
        SLASH
    };
    let more =
        text!("help-topics", help = format!("{lead}{}", prefix(HELP)), topics = topics.join(", "));
    [heading]
        .into_iter()
        .chain(lines.map(|it| text!("bullet").with("words", it)))
        .chain([more])
        .collect()
}
