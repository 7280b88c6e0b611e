//! Datagrams and their limits.

use std::time::Instant;

use engine_transport::limits::{BURST_SECONDS, LARGEST_DATAGRAM};
use engine_transport::{Limits, Protocol};

use crate::support::{linked, protocol, wait_for};

/// What the host has queued once a guest has sent these and left.
fn kept(limits: Limits, datagrams: impl Iterator<Item = Vec<u8>>) -> Vec<Vec<u8>> {
    let (_listener, pair) = linked(&Protocol { datagrams: limits, ..protocol() });
    for datagram in datagrams {
        pair.guest.send_datagram(datagram);
    }
    // Datagrams are sent before the channels, so they have all gone out once a message has.
    pair.assert_works();
    pair.guest.close("bye");
    wait_for(|| pair.host.closed());
    std::iter::from_fn(|| pair.host.try_receive_datagram()).collect()
}

#[test]
fn the_largest_datagram_passes_both_ways_and_a_huge_one_is_lost() {
    let (_listener, pair) = linked(&protocol());
    for (from, to) in [(&pair.host, &pair.guest), (&pair.guest, &pair.host)] {
        from.send_datagram(vec![1; 100_000]);
        from.send_datagram(vec![2; LARGEST_DATAGRAM]);
        assert_eq!(wait_for(|| to.try_receive_datagram()), [2; LARGEST_DATAGRAM]);
    }
}

#[test]
fn those_past_the_size_are_dropped_and_a_full_queue_drops_the_oldest() {
    let limits = Limits { largest: 100, per_second: 0, queued: 300 };
    let datagrams = (0..10).map(|number| vec![number; 100]).chain([vec![0; 101]]);
    assert_eq!(kept(limits, datagrams), [[7; 100], [8; 100], [9; 100]]);
}

#[test]
fn those_past_the_rate_are_dropped() {
    let start = Instant::now();
    let limits = Limits { largest: 100, per_second: 1, queued: 10_000 };
    let count = kept(limits, (0..200).map(|number| vec![number])).len() as u64;
    let burst = u64::from(BURST_SECONDS);
    assert!((burst..=burst + start.elapsed().as_secs()).contains(&count), "{count}");
}
