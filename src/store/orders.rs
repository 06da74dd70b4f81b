//! Each world's standing orders. The database holds the only copy, since any process may change or fire them.

use tokio::sync::watch;

use super::{Store, in_time, session::CATCH_UP_WAIT, sql, stamp};
use crate::model::{ClusterUpdate, ConnectionId, Order, Result, WorldId, lock};

impl Store {
    /// Oldest first.
    pub async fn orders(&self, world: &WorldId) -> Result<Vec<Order>> {
        in_time(CATCH_UP_WAIT, self.database.records(sql::orders(world))).await
    }

    /// Of all worlds, newest first.
    pub async fn newest_orders(&self, most: i64) -> Result<Vec<(WorldId, Order)>> {
        self.database.records_by_world(sql::newest_orders(most)).await
    }

    pub async fn put_order(
        &self,
        world: &WorldId,
        order: &Order,
        replaced: &[Order],
    ) -> Result<()> {
        let deletions = replaced.iter().map(|it| sql::delete_order(world, it.at));
        self.change_orders(world, deletions.chain([sql::put_order(world, order)]).collect()).await
    }

    /// One that was cancelled meanwhile stays so, and one with nothing left to wait for or to tell is deleted.
    pub async fn update_order(&self, world: &WorldId, order: &Order) -> Result<()> {
        match order.triggers.is_empty() && order.stopped.is_none() {
            true => self.delete_orders(world, std::slice::from_ref(order)).await,
            false => self.change_orders(world, vec![sql::update_order(world, order)]).await,
        }
    }

    pub async fn delete_orders(&self, world: &WorldId, orders: &[Order]) -> Result<()> {
        self.change_orders(world, orders.iter().map(|it| sql::delete_order(world, it.at)).collect())
            .await
    }

    async fn change_orders(&self, world: &WorldId, statements: Vec<sql::Statement>) -> Result<()> {
        self.write_now(&statements).await?;
        self.notice_orders(Some(world));
        self.updates.send(|| ClusterUpdate::Orders(world.clone()));
        Ok(())
    }

    /// The order as it is now, unless it is gone or another connection has fired it since `idle_since`.
    pub async fn claim_order(
        &self,
        world: &WorldId,
        at: i64,
        by: ConnectionId,
        idle_since: i64,
    ) -> Result<Option<Order>> {
        let claim = sql::claim_order(world, at, &by.to_string(), stamp(), idle_since);
        Ok(in_time(CATCH_UP_WAIT, self.database.records(claim)).await?.pop())
    }

    pub fn watch_orders(&self, world: &WorldId) -> watch::Receiver<()> {
        let mut watchers = lock(&self.order_watchers);
        // Only before it grows, so that connecting stays quick among many worlds.
        if watchers.len() == watchers.capacity() {
            watchers.retain(|_, it| it.receiver_count() > 0);
        }
        watchers.entry(world.clone()).or_default().subscribe()
    }

    /// Has the connections of a world, or of all, read their orders again.
    pub fn notice_orders(&self, world: Option<&WorldId>) {
        let watchers = lock(&self.order_watchers);
        match world {
            Some(world) => watchers.get(world).into_iter().for_each(|it| it.send_replace(())),
            None => watchers.values().for_each(|it| it.send_replace(())),
        }
    }
}
