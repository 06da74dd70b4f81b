//! Brings what this process keeps in memory up to date with what the others tell.

use std::sync::Arc;

use tokio::{sync::mpsc, time::Instant};
use uuid::Uuid;

use super::gateway::Gateway;
use crate::{
    broker::Broker,
    model::{News, Text, lock},
    policy::Tally,
};

pub async fn follow(
    mut heard: mpsc::Receiver<(Uuid, News)>,
    own_id: Uuid,
    broker: Arc<Broker>,
    gateway: Arc<Gateway>,
) {
    let agent = &broker.agent;
    while let Some((teller, news)) = heard.recv().await {
        match news {
            News::Working(turns) => {
                gateway.note_worker(teller, turns);
                let mut state = lock(&broker.state);
                state.scheduler.resize(gateway.capacity());
                state.start_due();
            }
            News::Reload => {
                reload(&broker).await.unwrap_or_else(|reason| tracing::error!("{reason}"))
            }
            _ if teller == own_id => {}
            News::Asked(seat) => _ = lock(&broker.state).rate.admit(&seat, Instant::now()),
            News::Spent { seat, provider, model, usage } => {
                agent.ledger.book(&seat, Tally::of(&agent.config, &provider, &model, usage))
            }
            News::Role(seat, role) => agent.store.roles.note(&seat, role),
            News::Paused(world, is_paused) => agent.store.roles.note_paused(&world, is_paused),
            News::Stop { seat, session } => _ = broker.stop_here(&seat, session.as_deref()),
            News::StopAllButAdmins(world) => broker.stop_all_but_admins_here(&world),
            News::ReloadMcp(name) => _ = agent.services.mcp.reload(name.as_deref()),
        }
    }
}

async fn reload(Broker { agent, .. }: &Broker) -> Result<(), Text> {
    agent.store.roles.reload(&agent.store.database).await?;
    agent.ledger.reload(&agent.store.database).await
}
