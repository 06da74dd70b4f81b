//! Bounds the connections that have not logged in.

use std::{
    collections::VecDeque,
    net::IpAddr,
    sync::{Arc, Mutex, Weak},
};

use tokio_util::sync::CancellationToken;

use crate::model::lock;

const PLACES: usize = 128;

/// Held for as long as a connection has not logged in.
pub struct LobbyPlace {
    peer: IpAddr,
    connection: CancellationToken,
}

#[derive(Default)]
pub struct Lobby(Mutex<VecDeque<Weak<LobbyPlace>>>);

impl Lobby {
    /// When the lobby is full, the address with the most places loses its oldest.
    pub fn enter(&self, peer: IpAddr, connection: CancellationToken) -> Arc<LobbyPlace> {
        let mut places = lock(&self.0);
        let mut taken: Vec<_> = places.iter().filter_map(Weak::upgrade).collect();
        let crowd =
            |place: &LobbyPlace| taken.iter().filter(|other| other.peer == place.peer).count();
        if taken.len() >= PLACES
            && let Some(index) = (0..taken.len()).rev().max_by_key(|&index| crowd(&taken[index]))
        {
            taken.remove(index).connection.cancel();
        }
        let place = Arc::new(LobbyPlace { peer, connection });
        *places = taken.iter().chain([&place]).map(Arc::downgrade).collect();
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_pushes_out_its_own_connections() {
        let lobby = Lobby::default();
        let enter = |last: u8| lobby.enter([127, 0, 0, last].into(), CancellationToken::new());
        let patient = enter(1);
        let flood: Vec<_> = (0..PLACES * 2).map(|_| enter(2)).collect();
        assert!(!patient.connection.is_cancelled() && flood[0].connection.is_cancelled());
        assert_eq!(flood.iter().filter(|it| !it.connection.is_cancelled()).count(), PLACES - 1);
    }
}
