//! Slows down guessing, per address.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    time::Duration,
};

use tokio::time::Instant;

/// Limit: the wrong passwords and tokens from one address or IPv6 /64 before it has to wait.
const FREE_TRIES: u32 = 5;
/// The first wait after too many wrong passwords. Each further one doubles it.
const FIRST_WAIT: Duration = Duration::from_secs(5);
/// Limit: the longest wait after wrong passwords.
const LONGEST_WAIT: Duration = Duration::from_secs(900);
/// The time after an address's last wrong password until its count ends.
const FORGET_AFTER: Duration = Duration::from_secs(3600);
/// The addresses whose wrong passwords are counted.
const MAX_ADDRESSES: usize = 4096;

/// The recent wrong attempts of each address.
#[derive(Default)]
pub struct Throttle {
    /// How many wrong tries, and when the last one came.
    failures: HashMap<IpAddr, (u32, Instant)>,
}

impl Throttle {
    /// How long this address must wait before its next try is looked at.
    pub fn wait(&self, address: IpAddr, now: Instant) -> Option<Duration> {
        let &(count, last) = self.failures.get(&network(address))?;
        let wait = FIRST_WAIT * (1 << count.checked_sub(FREE_TRIES)?.min(16));
        (last + wait.min(LONGEST_WAIT)).checked_duration_since(now).filter(|left| !left.is_zero())
    }

    pub fn record_failure(&mut self, address: IpAddr, now: Instant) {
        self.failures.retain(|_, &mut (_, last)| last + FORGET_AFTER > now);
        if self.failures.len() >= MAX_ADDRESSES
            && !self.failures.contains_key(&network(address))
            && let Some((&mildest, _)) = self.failures.iter().min_by_key(|(_, record)| **record)
        {
            self.failures.remove(&mildest);
        }
        let record = self.failures.entry(network(address)).or_insert((0, now));
        *record = (record.0.saturating_add(1), now);
    }
}

/// One IPv6 customer holds a whole /64.
pub fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(Ipv6Addr::LOCALHOST) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_starts_after_a_few_tries_doubles_and_is_per_network() {
        let (mut throttle, now) = (Throttle::default(), Instant::now());
        let [guesser, neighbour, stranger] =
            ["2001:db8::1", "2001:db8::2", "2001:db8:1::1"].map(|it| it.parse().unwrap());
        for _ in 0..FREE_TRIES {
            assert_eq!(throttle.wait(guesser, now), None);
            throttle.record_failure(guesser, now);
        }
        assert_eq!(throttle.wait(neighbour, now), Some(FIRST_WAIT));
        assert_eq!(throttle.wait(stranger, now), None);
        assert_eq!(throttle.wait(guesser, now + FIRST_WAIT), None);
        throttle.record_failure(guesser, now);
        assert_eq!(throttle.wait(guesser, now), Some(FIRST_WAIT * 2));
    }

    #[test]
    fn a_crowd_of_addresses_does_not_wash_out_a_guesser() {
        let (mut throttle, now) = (Throttle::default(), Instant::now());
        let address = |number: u32| IpAddr::from(number.to_be_bytes());
        (0..99).for_each(|_| throttle.record_failure(address(0), now));
        (1..MAX_ADDRESSES as u32 + 9).for_each(|it| throttle.record_failure(address(it), now));
        assert_eq!(throttle.failures.len(), MAX_ADDRESSES);
        assert_eq!(throttle.wait(address(0), now), Some(LONGEST_WAIT));

        throttle.record_failure(address(1), now + FORGET_AFTER);
        assert_eq!(throttle.failures.len(), 1);
    }
}
