//! Carries the adapter protocol to the companion pack, over a channel of its own.

use std::{sync::Arc, time::Duration};

use serde_json::Value;
use tokio::{
    sync::{mpsc, oneshot},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

use super::{
    channel::{COMPANIONS, Channel},
    watch::{BUSY_INTERVAL, IDLE_INTERVAL, POLL_TIMEOUT, send},
};
use crate::{
    doors::wsserver::GameLink,
    model::{CommandLine, Outcome},
    world::body::Peer,
};

/// While an action runs. A model's next round waits for its end.
const ACTING_INTERVAL: Duration = Duration::from_millis(150);

/// The pack, once it has named its tools and bots. `None` if it is not in the world.
pub async fn find_companions(link: GameLink, alive: CancellationToken) -> Option<Arc<Peer>> {
    let ((peer, unsent), (found, is_found)) = (Peer::new(), oneshot::channel());
    let (carried, given_up) = (peer.clone(), alive.child_token());
    let guard = given_up.clone().drop_guard();
    tokio::spawn(async move {
        given_up.run_until_cancelled(carry(&link, &carried, unsent, found)).await;
        carried.reset();
    });
    timeout(POLL_TIMEOUT * 2, is_found).await.ok()?.ok()?;
    guard.disarm();
    Some(peer)
}

/// Runs until the pack or the game has gone.
async fn carry(
    link: &GameLink,
    peer: &Peer,
    mut unsent: mpsc::Receiver<Value>,
    found: oneshot::Sender<()>,
) -> Option<()> {
    let (mut channel, mut found) = (Channel::new(COMPANIONS), Some(found));
    loop {
        match send(link, channel.commands()).await? {
            Outcome::Answered(answer) => {
                let polled = channel.handle_poll(answer.succeeded().then_some(&answer.message));
                if polled.is_reset {
                    peer.reset();
                }
                channel.is_open().then_some(())?;
                // The pack makes no requests, and an answer to one would wait for this very loop.
                let is_no_request = |it: &Value| it["id"].is_null() || it["method"].is_null();
                for message in polled.messages.into_iter().filter(is_no_request) {
                    peer.receive(message).await;
                }
            }
            // One command waits out a pause, where polls would pile up.
            _ => _ = link.run_patiently(CommandLine::fixed("list")).await,
        }
        let _ = found.take_if(|_| peer.has_tools() && !channel.is_busy()).map(|it| it.send(()));
        let pause = match (channel.is_busy() || found.is_some(), peer.is_awaited()) {
            (true, _) => BUSY_INTERVAL,
            (_, true) => ACTING_INTERVAL,
            _ => IDLE_INTERVAL,
        };
        let first = timeout(pause, unsent.recv()).await.ok().flatten();
        for message in first.into_iter().chain(std::iter::from_fn(|| unsent.try_recv().ok())) {
            channel.push(&message);
        }
    }
}
