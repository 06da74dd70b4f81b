//! The add-on's panel. Its buttons are chat commands, and its log repeats the player's own chat lines.

use serde_json::{Value, json};

use super::commands;
use super::{commands::Caller, connection::Connection, table::Recognised};
use crate::{
    agent::template_names,
    bedrock::chat,
    bridge::PanelAction,
    model::{Message, PlayerName, Role, Seat, Text, clip, text},
};

const HISTORY_TURNS: usize = 5;
const MAX_CONVERSATIONS: usize = 12;

impl Connection {
    pub(super) async fn handle_panel(&mut self, PanelAction { player, action, text }: PanelAction) {
        let Some(player) = PlayerName::new(&player) else { return };
        let switch = format!("switch {text}");
        let command = match action.as_str() {
            "close" => return self.bridge.close_panel(&player),
            "open" | "refresh" => None,
            "ask" => Some(Recognised { is_private: true, ..Recognised::question(&text) }),
            "new" => Some(Recognised::of(commands::CONVERSATION, "new")),
            "conversation" => Some(Recognised::of(commands::CONVERSATION, &switch)),
            "stop" => Some(Recognised::of(commands::STOP, "")),
            "undo" => Some(Recognised::of(commands::UNDO, "")),
            "approve" => match self.games.agent.services.approvals.check_tap(self.id, &text) {
                Ok(()) => Some(Recognised::of(commands::TOOL_APPROVE, &text)),
                Err(reason) => {
                    self.games
                        .tell(&Seat { world: self.world(), player: player.clone() }, reason)
                        .await;
                    None
                }
            },
            "deny" => Some(Recognised::of(commands::TOOL_DENY, &text)),
            "model" => Some(Recognised::of(commands::SWITCH_MODEL, &text)),
            "template" => Some(Recognised::of(commands::TEMPLATE, &text)),
            "context" => Some(Recognised::of(commands::CONTEXT, &text)),
            "lang" => Some(Recognised::of(commands::LANG, &text)),
            _ => return,
        };
        if command.is_some() {
            self.obey(player.clone(), command, "").await;
        }
        // A question may come from the slash command, with no panel open.
        if action != "ask"
            && let Ok(caller) = self.caller(player.clone()).await
        {
            if caller.asker.role == Role::Blocked {
                return;
            }
            let history = if ["open", "new", "conversation"].contains(&action.as_str()) {
                Some(self.history(&caller).await)
            } else {
                None
            };
            self.bridge.show_view(&player, self.view(&caller), history);
        }
    }

    async fn history(&self, caller: &Caller) -> Vec<String> {
        let turns =
            caller.session.history(&caller.session.active().name).await.unwrap_or_default().turns;
        let line = |message: &Message| match message {
            Message::User { .. } => {
                Some(format!("§f> {}", chat::plain(&clip(message.question()?, 100))))
            }
            Message::Assistant(reply) if reply.calls.is_empty() => {
                Some(format!("§a{}", chat::plain(&clip(&reply.text, 300))))
            }
            _ => None,
        };
        turns[turns.len().saturating_sub(HISTORY_TURNS)..]
            .iter()
            .flat_map(|turn| turn.messages.iter())
            .filter_map(line)
            .collect()
    }

    fn view(&self, caller: &Caller) -> Value {
        let (agent, profile, language) =
            (&self.games.agent, &caller.profile, caller.asker.language);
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
        let settings = [
            setting("conversation", conversations, &format!("#{}", active.number)),
            setting(
                "model",
                agent.providers.available().map(|it| same(&it.endpoint.name)),
                &agent.providers.chosen(profile.provider.as_deref()).endpoint.name,
            ),
            setting(
                "template",
                template_names(&agent.config.settings.agent).into_iter().map(same),
                profile.template.as_deref().unwrap_or_default(),
            ),
            setting(
                "context",
                [(said(text!("on")), "on".into()), (said(text!("off")), "off".into())],
                if profile.context_off { "off" } else { "on" },
            ),
            setting(
                "lang",
                [("English".into(), "en".into()), ("中文".into(), "zh".into())],
                json!(language).as_str().unwrap_or_default(),
            ),
        ];
        let approval = agent.services.approvals.first_for(&caller.asker).map(|approval| {
            let lines = [text!("approval-heading", id = approval.id, player = approval.asker)]
                .into_iter()
                .chain(approval.lines);
            json!({"id": approval.id, "text": lines.map(said).collect::<Vec<_>>().join("\n")})
        });
        let [own, ..] = agent.books.ledger.tallies(&caller.asker.seat);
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
