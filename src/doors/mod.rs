//! The ways in: each turns one outside protocol into chat lines or submissions.
//!
//! A new kind of world is a folder here and its `mod` line. It registers a [`Door`], and gives each
//! connection's abilities to a [`WorldChat`](crate::chat::WorldChat), as `adapter` does.

pub mod adapter;
pub mod addon;
pub mod dedicated;
pub mod http;
pub mod wsserver;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use tokio_util::sync::CancellationToken;

use crate::{agent::Agent, broker::Broker, chat::Chat, model::Result, policy::Authenticator};

/// The parts that every door shares.
pub struct Backend {
    pub agent: Arc<Agent>,
    pub broker: Arc<Broker>,
    pub chat: Arc<Chat>,
    pub authenticator: Arc<Authenticator>,
    pub servers: dedicated::Servers,
}

/// A function that starts a door, if the settings ask for it, to run until the token is cancelled.
struct Door(fn(Arc<Backend>, CancellationToken) -> BoxFuture<'static, Result<()>>);

inventory::collect!(Door);

/// Opens every door but the main port, which `http` and `wsserver` share.
pub async fn open_all(backend: &Arc<Backend>, shutdown: &CancellationToken) -> Result<()> {
    for Door(open) in inventory::iter::<Door> {
        open(backend.clone(), shutdown.clone()).await?;
    }
    Ok(())
}
