//! The add-on's panel. Its buttons are chat commands, and its log repeats the player's own chat lines.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    WorldChat,
    commands::{self, Caller},
    table::ParsedCommand,
};
use crate::{
    agent::template_names,
    minecraft::chat,
    model::{Message, PlayerName, Role, Text, clip, text},
};

/// The turns in a panel's history.
const HISTORY_TURNS: usize = 5;
/// The characters of a question in a panel's history.
const QUESTION_CHARACTERS: usize = 100;
/// The characters of an answer in a panel's history.
const ANSWER_CHARACTERS: usize = 300;
/// The most conversations that a panel lists.
const MAX_CONVERSATIONS: usize = 12;

/// What a player did in a panel. The add-on names the player.
#[derive(Debug, Deserialize)]
pub struct PanelAction {
    pub player: String,
    pub action: String,
    pub text: String,
}

/// What a player's panel shows.
pub struct Panel {
    pub view: Value,
    /// The lines of its log, if they are to be replaced.
    pub history: Option<Vec<String>>,
}

impl WorldChat {
    /// Returns what the panel shows next. A button runs its chat command, which checks roles and limits.
    pub async fn press(
        &mut self,
        player: &PlayerName,
        PanelAction { action, text, .. }: &PanelAction,
    ) -> Option<Panel> {
        let switch = format!("switch {text}");
        let command = match action.as_str() {
            "open" | "refresh" => None,
            "ask" => {
                let question = ParsedCommand { is_private: true, ..ParsedCommand::question(text) };
                self.obey(player.clone(), question).await;
                return None;
            }
            // It may come with no panel open.
            "slash" => {
                self.hear_slash(player, text).await;
                return None;
            }
            "new" => Some((commands::CONVERSATION, "new")),
            "conversation" => Some((commands::CONVERSATION, &*switch)),
            "stop" => Some((commands::STOP, "")),
            "undo" => Some((commands::UNDO, "")),
            "approve" => {
                let approvals = &self.agent().services.approvals;
                match approvals.check_tap(self.connected.connection, text) {
                    Ok(()) => Some((commands::TOOL_APPROVE, &**text)),
                    Err(reason) => {
                        self.notify(player.clone(), reason.text).await;
                        None
                    }
                }
            }
            "deny" => Some((commands::TOOL_DENY, &**text)),
            "model" => Some((commands::SWITCH_MODEL, &**text)),
            "template" => Some((commands::TEMPLATE, &**text)),
            "context" => Some((commands::CONTEXT, &**text)),
            "lang" => Some((commands::LANG, &**text)),
            _ => return None,
        };
        if let Some((kind, argument)) = command {
            self.obey(player.clone(), ParsedCommand::of(kind, argument)).await;
        }
        let caller =
            self.caller(player.clone()).await.ok().filter(|it| it.asker.role != Role::Blocked)?;
        let has_moved = ["open", "new", "conversation"].contains(&action.as_str());
        let history = if has_moved { Some(self.history(&caller).await) } else { None };
        Some(Panel { view: self.view(&caller), history })
    }

    async fn history(&self, caller: &Caller) -> Vec<String> {
        let turns =
            caller.session.history(&caller.session.active().name).await.unwrap_or_default().turns;
        let line = |message: &Message| match message {
            Message::User { .. } => Some(format!(
                "§f> {}",
                chat::plain(&clip(message.question()?, QUESTION_CHARACTERS))
            )),
            Message::Assistant(reply) if reply.calls.is_empty() => {
                Some(format!("§a{}", chat::plain(&clip(&reply.text, ANSWER_CHARACTERS))))
            }
            _ => None,
        };
        let latest = &turns[turns.len().saturating_sub(HISTORY_TURNS)..];
        latest.iter().flat_map(|turn| turn.messages.iter()).filter_map(line).collect()
    }

    fn view(&self, caller: &Caller) -> Value {
        let (agent, preferences, language) =
            (self.agent(), &caller.preferences, caller.asker.language);
        let said = |words: Text| chat::plain(&words.render(language));
        let same = |name: &str| (name.to_owned(), name.to_owned());

        let (active, mut conversations) = (caller.session.active(), caller.session.conversations());
        conversations.reverse();
        conversations.sort_by_key(|it| it.number != active.number);
        conversations.truncate(MAX_CONVERSATIONS);
        conversations.sort_by_key(|it| it.number);
        let conversations = conversations.iter().map(|it| {
            (chat::plain(&format!("{} {}", it.name, it.title)), format!("#{}", it.number))
        });
        let (config, providers) = (self.config(), agent.providers());
        let providers = providers.available().map(|it| same(&it.endpoint.name));
        let templates = template_names(&config.settings.agent).into_iter().map(same);
        let switches = [(said(text!("on")), "on".into()), (said(text!("off")), "off".into())];
        let languages = [("English".into(), "en".into()), ("中文".into(), "zh".into())];
        let settings = [
            setting("conversation", conversations, &format!("#{}", active.number)),
            setting("model", providers, &self.provider_of(caller).endpoint.name),
            setting("template", templates, preferences.template.as_deref().unwrap_or_default()),
            setting("context", switches, if preferences.context_off { "off" } else { "on" }),
            setting("lang", languages, json!(language).as_str().unwrap_or_default()),
        ];
        let approval = agent.services.approvals.first_for(&caller.asker).map(|approval| {
            let lines = [text!("approval-heading", id = approval.id, player = approval.asker)]
                .into_iter()
                .chain(approval.lines);
            json!({"id": approval.id, "text": lines.map(said).collect::<Vec<_>>().join("\n")})
        });
        let [own, ..] = agent.accounting.ledger.tallies(&caller.asker.player_id);
        json!({"language": language, "usage": said(own.line(text!("usage-today"))), "settings": settings, "approval": approval})
    }
}

/// `choices` are labels with their values.
fn setting(
    action: &str,
    choices: impl IntoIterator<Item = (String, String)>,
    chosen: &str,
) -> Value {
    let choices: Vec<_> = choices.into_iter().collect();
    let chosen = choices.iter().position(|(_, value)| value == chosen).unwrap_or(0);
    json!({"action": action, "chosen": chosen, "choices": choices.iter().map(|(label, value)| json!({"label": label, "value": value})).collect::<Value>()})
}
