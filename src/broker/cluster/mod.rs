//! The broker over Redis. Gateways hold the games' sockets and offer turns; workers take them.
//!
//! A turn's every command goes back to the gateway that offered it, and a gateway listens to one
//! worker for each turn. That is why no command can run twice, whoever else may think it theirs.

mod bus;
mod channel;
mod gateway;
mod messages;
mod offers;
mod proxy;
mod queue_entry;
mod updates;
mod worker;

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, timeout, timeout_at};

use super::{Broker, Membership};
use crate::{
    agent::Agent,
    model::{Result, text},
};
use bus::Bus;
use gateway::Gateway;
use worker::WorkerPool;

/// How often a process shows that it is alive.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// Limit: the time with no sign from a cluster's process, after which it counts as gone.
const PEER_TIMEOUT: Duration = Duration::from_secs(8);
/// Limit: the time for a cluster's running turns after SIGTERM. Kubernetes kills after 30 s.
const DRAIN_TIME: Duration = Duration::from_secs(25);

pub async fn join(agent: Arc<Agent>, url: &str, takes_turns: bool) -> Result<Membership> {
    let (bus, heard) = Bus::connect(url, &agent.store.updates).await?;
    let gateway = Arc::new(Gateway::new(agent.clone(), bus.clone()));
    let broker = Broker::with_runner(agent.clone(), gateway.clone());
    tokio::spawn(updates::follow(heard, bus.id, broker.clone(), gateway.clone()));
    let pool = takes_turns.then(|| WorkerPool::open(agent, bus.clone()));
    let own = broker.clone();
    let drain = async move {
        tracing::info!("{}", text!("draining", seconds = DRAIN_TIME.as_secs()));
        let deadline = Instant::now() + DRAIN_TIME;
        // With no other worker, this one takes the questions that wait here for half of the time.
        let time_limit =
            pool.as_ref().filter(|it| gateway.capacity() <= it.size).map(|_| DRAIN_TIME / 2);
        let _ = timeout(time_limit.unwrap_or_default(), own.drained()).await;
        pool.iter().for_each(|it| it.closing.cancel());
        let _ = timeout_at(deadline, own.drained()).await;
        if let Some(pool) = pool {
            pool.close(deadline).await;
            bus.channels.close();
            let _ = timeout(HEARTBEAT, bus.channels.wait()).await;
        }
    };
    Ok(Membership { broker, drain: Box::pin(drain) })
}
