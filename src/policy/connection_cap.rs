//! Bounds a kind of connection, so that a flood from one address pushes out only its own.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    net::IpAddr,
    sync::{Arc, Mutex},
    time::Duration,
};

use tokio::{
    net::{TcpListener, TcpStream},
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;

use super::throttle::network;
use crate::model::lock;

/// The time that a new connection is safe from others of its address, such as a proxy's.
const GRACE: Duration = Duration::from_secs(1);

/// A bound on the number of connections of one kind.
#[derive(Clone)]
pub struct ConnectionCap {
    size: usize,
    slots: Arc<Mutex<Slots>>,
}

#[derive(Default)]
struct Slots {
    /// For each network, its connections by number.
    by_network: HashMap<IpAddr, BTreeMap<u64, (Instant, CancellationToken)>>,
    count: usize,
    entered: u64,
}

impl Slots {
    /// The oldest connection of the network that has most.
    fn next_out(&self) -> Option<(IpAddr, u64, Instant)> {
        let oldest = |(&network, own): (&IpAddr, &BTreeMap<u64, (Instant, _)>)| {
            own.first_key_value()
                .map(|(&number, &(since, _))| (own.len(), Reverse(number), network, since))
        };
        let (_, Reverse(number), network, since) =
            self.by_network.iter().filter_map(oldest).max()?;
        Some((network, number, since))
    }

    fn remove(&mut self, network: IpAddr, number: u64) -> Option<CancellationToken> {
        let own = self.by_network.get_mut(&network)?;
        let (_, connection) = own.remove(&number)?;
        if own.is_empty() {
            self.by_network.remove(&network);
        }
        self.count -= 1;
        Some(connection)
    }

    fn push_one_out(&mut self) {
        let out = self.next_out().and_then(|(network, number, _)| self.remove(network, number));
        out.iter().for_each(CancellationToken::cancel);
    }
}

/// One connection's slot under a [`ConnectionCap`], given up when dropped.
pub struct ConnectionSlot {
    cap: ConnectionCap,
    network: IpAddr,
    number: u64,
}

impl ConnectionCap {
    pub fn new(size: usize) -> Self {
        Self { size, slots: Arc::default() }
    }

    /// `connection` is cancelled if it has to make room for another.
    pub fn enter(&self, peer: IpAddr, connection: CancellationToken) -> ConnectionSlot {
        let (mut slots, network) = (lock(&self.slots), network(peer));
        if slots.count >= self.size {
            slots.push_one_out();
        }
        let number = slots.entered;
        (slots.count, slots.entered) = (slots.count + 1, number + 1);
        slots.by_network.entry(network).or_default().insert(number, (Instant::now(), connection));
        ConnectionSlot { cap: self.clone(), network, number }
    }

    /// As `enter`, but it waits rather than push out one of its own network that has only just come.
    pub async fn enter_in_turn(
        &self,
        peer: IpAddr,
        connection: CancellationToken,
    ) -> ConnectionSlot {
        let must_wait = |slots: &Slots| {
            let is_fresh =
                |(it, _, since): (_, _, Instant)| it == network(peer) && since.elapsed() < GRACE;
            slots.count >= self.size && slots.next_out().is_some_and(is_fresh)
        };
        while must_wait(&lock(&self.slots)) {
            sleep(Duration::from_millis(5)).await;
        }
        self.enter(peer, connection)
    }

    /// The next connection, which has no place yet.
    pub async fn accept(&self, listener: &TcpListener) -> (TcpStream, IpAddr) {
        loop {
            match listener.accept().await {
                Ok((stream, peer)) => {
                    let _ = stream.set_nodelay(true);
                    return (stream, peer.ip());
                }
                // Most likely out of file handles, of which a system may allow fewer than there are places.
                Err(error) => {
                    let is_empty = lock(&self.slots).count == 0;
                    if is_empty {
                        tracing::warn!(%error, "cannot accept a connection");
                    }
                    lock(&self.slots).push_one_out();
                    sleep(Duration::from_millis(if is_empty { 250 } else { 1 })).await;
                }
            }
        }
    }
}

impl Drop for ConnectionSlot {
    fn drop(&mut self) {
        lock(&self.cap.slots).remove(self.network, self.number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_pushes_out_its_own_connections() {
        let cap = ConnectionCap::new(8);
        let enter = |last: u8| {
            let connection = CancellationToken::new();
            (cap.enter([127, 0, 0, last].into(), connection.clone()), connection)
        };
        let patient = enter(1);
        let flood: Vec<_> = (0..16).map(|_| enter(2)).collect();
        assert!(!patient.1.is_cancelled() && flood[0].1.is_cancelled());
        assert_eq!(flood.iter().filter(|it| !it.1.is_cancelled()).count(), 7);
        drop((patient, flood));
        assert!(lock(&cap.slots).by_network.is_empty());
    }
}
