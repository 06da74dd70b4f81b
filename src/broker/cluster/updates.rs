//! Brings what this process keeps in memory up to date with what the others tell.

use std::sync::Arc;

use tokio::{
    sync::{Notify, mpsc},
    time::{Instant, sleep},
};
use uuid::Uuid;

use super::{HEARTBEAT, bus::SentUpdate, gateway::Gateway};
use crate::{
    agent::Agent,
    broker::Broker,
    model::{ClusterUpdate, Result, lock},
    policy::Tally,
};

pub async fn follow(
    mut incoming: mpsc::Receiver<SentUpdate>,
    own_id: Uuid,
    broker: Arc<Broker>,
    gateway: Arc<Gateway>,
) {
    let (agent, is_stale) = (&broker.agent, Arc::new(Notify::new()));
    // The store was first read before this process began to listen.
    is_stale.notify_one();
    tokio::spawn(keep_reloading(agent.clone(), is_stale.clone()));
    while let Some((sender, update)) = incoming.recv().await {
        match update {
            ClusterUpdate::Working(turns) => {
                gateway.note_worker(sender, turns);
                broker.reschedule(|it| it.resize(gateway.capacity()));
            }
            ClusterUpdate::Reload => is_stale.notify_one(),
            _ if sender == own_id => {}
            ClusterUpdate::Asked(player_id) => {
                _ = lock(&broker.state).rate.admit(&player_id, Instant::now())
            }
            ClusterUpdate::Spent { player_id, role, usage, cost, unpriced_tokens } => {
                let tally = Tally { requests: 1, usage, cost, unpriced_tokens };
                agent.accounting.ledger.book(&player_id, role, tally)
            }
            ClusterUpdate::Role(player_id, role) => {
                agent.store.roles.set_in_memory(&player_id, role)
            }
            ClusterUpdate::Paused(world, is_paused) => {
                agent.store.roles.set_paused_in_memory(&world, is_paused)
            }
            ClusterUpdate::Stop { player_id, session } => {
                _ = broker.stop_here(&player_id, session.as_deref())
            }
            ClusterUpdate::StopAllButAdmins(world) => _ = broker.stop_all_but_admins_here(&world),
            ClusterUpdate::Orders(world) => agent.store.notice_orders(Some(&world)),
            ClusterUpdate::ReloadMcp(name) => _ = agent.services.mcp.reload(name.as_deref()),
        }
    }
}

async fn keep_reloading(agent: Arc<Agent>, is_stale: Arc<Notify>) {
    loop {
        is_stale.notified().await;
        // By then the others have written what they told of.
        sleep(HEARTBEAT).await;
        if reload(&agent).await.is_err() {
            is_stale.notify_one();
        }
    }
}

async fn reload(agent: &Agent) -> Result<()> {
    agent.store.roles.reload(&agent.store.database).await?;
    agent.store.notice_orders(None);
    agent.accounting.ledger.reload(&agent.store.database).await
}
