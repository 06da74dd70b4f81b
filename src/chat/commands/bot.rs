//! A question or `stop` after a companion's tag.

use super::{Caller, Output, Response, WorldChat, chat::checked};
use crate::{
    model::{Op, PlayerId, Result, Role, failure, lock, text},
    world::{
        World,
        body::{Bot, BotBody},
    },
};

impl WorldChat {
    /// Each companion has a conversation of its own with each player, so that several work at once.
    /// Where the agent is a bot, the first takes the place of `@ai`, and has none.
    fn conversation_of(&self, bot: &Bot) -> Option<String> {
        (!self.acts_as_bot() || bot.number > 1).then(|| format!("@bot{}", bot.number))
    }

    /// Ends what a bot does, and the turn that has it do so.
    pub(super) fn end_task(&self, caller: &Caller, bot: &Bot) -> Result<()> {
        let Some((peer, name)) = self.connected.world.peer().zip(bot.name.as_ref()) else {
            return Ok(());
        };
        let master = lock(&peer.roster).master(name).cloned();
        if let Some(player) = master {
            if player != *caller.player() && caller.asker.role != Role::Admin {
                return Err(failure!(Conflict, "bot-serves-another", bot = name, player = player));
            }
            let conversation = self.conversation_of(bot).unwrap_or_default();
            let master = PlayerId { world: caller.world().clone(), player };
            self.shared.broker.stop_in(&master, Some(&conversation));
        }
        peer.halt(name);
        Ok(())
    }
}

pub async fn ask(chat: &WorldChat, caller: &Caller, bot: &Bot, question: &str) -> Result<Response> {
    let (question, peer) = (checked(question)?, chat.find_companions().await?);
    let is_online = |name: &str| lock(&peer.roster).find(name).is_some_and(|(_, online)| online);
    if !bot.name.as_deref().is_none_or(is_online) {
        return Err(failure!(NotFound, "bot-absent", number = bot.number));
    }
    let own = chat.conversation_of(bot);
    let has_own_queue = own.is_some();
    let conversation = match own {
        Some(name) => {
            caller.session.find(&name).map_or_else(|| caller.session.create(&name), Ok)?
        }
        None => caller.session.active(),
    };
    let body = BotBody { peer, bot: bot.name.clone(), master: Some(caller.player().clone()) };
    let mut submission =
        chat.submission(caller, Op::Ask { question, conversation: conversation.name });
    submission.profile.has_own_queue = has_own_queue;
    chat.submit_in(World::of_body(body), bot.name.clone(), submission, Output::Private)
}

pub async fn stop(chat: &WorldChat, caller: &Caller, bot: &Bot) -> Result<Response> {
    let (player_id, conversation) =
        (&caller.asker.player_id, chat.conversation_of(bot).unwrap_or_default());
    let had_asked = chat.shared.broker.stop_in(player_id, Some(&conversation));
    chat.end_task(caller, bot).or_else(|refusal| if had_asked { Ok(()) } else { Err(refusal) })?;
    if chat.acts_as_bot() {
        chat.connected.world.hush(&player_id.player).await;
    }
    Ok(Response::Success(text!("stopped")))
}
