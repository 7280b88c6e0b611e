//! Which clients may begin a handshake.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::Instant;

use crate::limits::{
    ATTEMPTS_AT_ONCE, ATTEMPTS_PER_SECOND, MOST_HANDSHAKES, MOST_HANDSHAKES_BY_ADDRESS, MOST_REMEMBERED_ADDRESSES,
};
use crate::rate::Rate;

/// Counts the handshakes in progress, and the recent attempts of each address.
#[derive(Default)]
pub struct Throttle {
    in_progress: Vec<IpAddr>,
    attempts: HashMap<IpAddr, Rate>,
}

impl Throttle {
    /// Whether a handshake may begin. If so, it counts until [`Self::end`].
    pub fn begin(&mut self, address: IpAddr, now: Instant) -> bool {
        let origin = origin(address);
        let from_origin = self.in_progress.iter().filter(|&&other| other == origin).count();
        if self.in_progress.len() >= MOST_HANDSHAKES || from_origin >= MOST_HANDSHAKES_BY_ADDRESS {
            return false;
        }
        if self.attempts.len() >= MOST_REMEMBERED_ADDRESSES && !self.attempts.contains_key(&origin) {
            self.forget_the_quietest();
        }
        let rate = self.attempts.entry(origin).or_insert_with(|| Rate::new(ATTEMPTS_PER_SECOND, ATTEMPTS_AT_ONCE, now));
        let may_begin = rate.take(now).is_ok();
        if may_begin {
            self.in_progress.push(origin);
        }
        may_begin
    }

    pub fn end(&mut self, address: IpAddr) {
        let origin = origin(address);
        if let Some(index) = self.in_progress.iter().position(|&other| other == origin) {
            self.in_progress.swap_remove(index);
        }
    }

    fn forget_the_quietest(&mut self) {
        if let Some((&quietest, _)) = self.attempts.iter().min_by_key(|(_, rate)| rate.rested_at()) {
            self.attempts.remove(&quietest);
        }
    }
}

/// One machine can use every address of an IPv6 /64 network, so they count as one.
fn origin(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V4(address) => address.into(),
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;
    use std::time::Duration;

    use super::*;

    fn address(number: usize) -> IpAddr {
        Ipv4Addr::from_bits(number as u32).into()
    }

    /// How many of so many attempts, one after another, are allowed.
    fn allowed(throttle: &mut Throttle, address: IpAddr, attempts: usize, now: Instant) -> u32 {
        let mut allowed = 0;
        for _ in 0..attempts {
            if throttle.begin(address, now) {
                throttle.end(address);
                allowed += 1;
            }
        }
        allowed
    }

    #[test]
    fn handshakes_are_capped_by_network_and_overall() {
        let mut throttle = Throttle::default();
        let now = Instant::now();
        let neighbours = (0..100).map(|last| Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, last));
        assert_eq!(neighbours.filter(|&each| throttle.begin(each.into(), now)).count(), MOST_HANDSHAKES_BY_ADDRESS);
        let others = (0..1000).filter(|&each| throttle.begin(address(each), now)).count();
        assert_eq!(others, MOST_HANDSHAKES - MOST_HANDSHAKES_BY_ADDRESS);
        throttle.end(address(0));
        assert!(throttle.begin(address(1000), now));
    }

    #[test]
    fn an_address_that_keeps_trying_is_slowed_and_no_other() {
        let mut throttle = Throttle::default();
        let now = Instant::now();
        assert_eq!(allowed(&mut throttle, address(1), 1000, now), ATTEMPTS_AT_ONCE);
        assert_eq!(allowed(&mut throttle, address(2), 1, now), 1);
        assert_eq!(allowed(&mut throttle, address(1), 1000, now + Duration::from_secs(1)), ATTEMPTS_PER_SECOND);
    }

    #[test]
    fn many_addresses_neither_fill_memory_nor_clear_the_record_of_a_busy_one() {
        let mut throttle = Throttle::default();
        let now = Instant::now();
        allowed(&mut throttle, address(0), 1000, now);
        for number in 1..MOST_REMEMBERED_ADDRESSES + 50 {
            assert_eq!(allowed(&mut throttle, address(number), 1, now), 1);
        }
        assert_eq!(throttle.attempts.len(), MOST_REMEMBERED_ADDRESSES);
        assert!(!throttle.begin(address(0), now));
    }
}
