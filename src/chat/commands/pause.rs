//! `AGENT pause` and `AGENT resume`.

use serde_json::json;

use super::{Caller, Response, WorldChat, command, stored};
use crate::model::{Result, text};

command! {
    PAUSE, Permissions, Nothing, "help-pause", ["AGENT 暂停", "AGENT pause"],
    |chat, caller, _| pause(chat, caller, true).await
}

command! {
    RESUME, Permissions, Nothing, "help-resume", ["AGENT 继续", "AGENT resume"],
    |chat, caller, _| pause(chat, caller, false).await
}

async fn pause(chat: &WorldChat, caller: &Caller, paused: bool) -> Result<Response> {
    caller.require_admin()?;
    chat.agent().store.roles.set_paused(caller.world(), paused);
    let action = if paused { "pause" } else { "resume" };
    chat.shared.broker.observer.note_admin(&caller.asker.player_id, action, json!({}));
    if paused {
        for player_id in chat.shared.broker.stop_all_but_admins(caller.world()) {
            chat.shared.tell(&player_id, text!("paused")).await;
        }
        if let Some(peer) = chat.connected.world.peer() {
            peer.halt_for(|master| master != caller.player());
        }
    }
    stored(chat, if paused { text!("paused") } else { text!("resumed") }).await
}
