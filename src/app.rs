//! Puts the parts together: the agent, its broker, and what the doors share.

use std::sync::Arc;

use crate::{
    agent::{Account, Agent},
    broker::{self, Broker, Membership},
    chat::Chat,
    config::{Config, LiveConfig},
    doors::Backend,
    model::{Result, text},
    policy::Authenticator,
};

/// A backend that runs its own turns, whatever `broker.url` says.
pub async fn start(config: Config, terminal: Option<Account>) -> Result<Arc<Backend>> {
    let agent = start_agent(config, terminal).await?;
    backend(agent.clone(), Broker::new(agent))
}

pub async fn start_agent(config: Config, terminal: Option<Account>) -> Result<Arc<Agent>> {
    let agent = Agent::start(LiveConfig::new(config), terminal).await?;
    if agent.accounting.terminal.is_none() {
        let database = agent.store.database.clone();
        tokio::task::spawn_blocking(move || database.keep_reserve());
        tokio::spawn(Agent::watch_settings(Arc::downgrade(&agent)));
    }
    agent.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
    Ok(agent)
}

/// The broker of the cluster at `broker.url`, or with none this process's own.
pub async fn start_broker(agent: &Arc<Agent>, takes_turns: bool) -> Result<Membership> {
    let Some(url) = &agent.config.now().settings.broker.url else {
        return Ok(Membership { broker: Broker::new(agent.clone()), drain: Box::pin(async {}) });
    };
    if agent.store.database.is_file() {
        tracing::warn!("{}", text!("cluster-on-sqlite"));
    }
    Box::pin(broker::join(agent.clone(), url, takes_turns)).await
}

pub fn backend(agent: Arc<Agent>, broker: Arc<Broker>) -> Result<Arc<Backend>> {
    let authenticator = Authenticator::new(agent.config.clone(), agent.store.clone());
    let chat = Chat::new(agent.clone(), broker.clone())?;
    Ok(Arc::new(Backend { agent, broker, chat, authenticator, servers: Default::default() }))
}
