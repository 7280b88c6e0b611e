//! Links through a relay that delays and loses packets.

use std::thread;
use std::time::{Duration, Instant};

use engine_testing::relay::{Conditions, Relay};

use crate::support::{FILES, PIECE, Pair, linked_by_relay, listen, next, protocol};

const POOR: Conditions = Conditions { delay: Duration::from_millis(75), loss: 0.05, seed: 1 };
const SECONDS: u64 = 4;

/// Plays the game's traffic, and says how many of the 20 datagrams a second reached the guest.
fn play(pair: &Pair) -> usize {
    let mut arrived = 0;
    for frame in 0..60 * SECONDS + 30 {
        if frame < 60 * SECONDS {
            if frame % 3 == 0 {
                pair.host.send_datagram(vec![0; 650]);
            }
            if frame % 2 == 0 {
                pair.guest.send_datagram(vec![0; 60]);
            }
        }
        thread::sleep(Duration::from_secs(1) / 60);
        arrived += std::iter::from_fn(|| pair.guest.try_receive_datagram()).count();
    }
    arrived
}

#[test]
fn the_games_datagrams_keep_flowing_within_their_budget() {
    let (_listener, _relay, pair) = linked_by_relay(POOR);
    pair.assert_works();
    let before = pair.host.stats();
    let arrived = play(&pair) as u64;
    let after = pair.host.stats();
    assert!((15 * SECONDS..20 * SECONDS).contains(&arrived), "{arrived}");
    let bytes = after.sent + after.received - before.sent - before.received;
    assert!(bytes < 20_000 * SECONDS, "{bytes}");
    assert!(after.round_trip >= 2 * POOR.delay);
}

#[test]
fn a_file_arrives_whole_beside_the_datagrams() {
    let (_listener, _relay, pair) = linked_by_relay(POOR);
    thread::scope(|scope| {
        scope.spawn(|| (0..48).try_for_each(|piece| pair.host.channel(FILES).send(vec![piece; PIECE])).unwrap());
        let playing = scope.spawn(|| play(&pair) as u64);
        for piece in 0..48 {
            assert!(next(&pair.guest.channel(FILES)).unwrap() == [piece; PIECE]);
        }
        assert!(playing.join().unwrap() >= 10 * SECONDS);
    });
}

#[test]
fn one_relay_serves_several_guests() {
    let listener = listen(&protocol());
    let relay = Relay::start(listener.address(), Conditions::default());
    let invite = listener.invite().with_address(relay.address().to_string()).unwrap();
    for pair in [(); 3].map(|()| Pair::join(&listener, &invite, &protocol())) {
        pair.assert_works();
    }
}

#[test]
#[ignore = "a measurement, to be run with --nocapture"]
fn measure_a_download_and_the_games_traffic() {
    for (delay, loss) in [(0, 0.0), (75, 0.05), (150, 0.05)] {
        let (_listener, _relay, pair) =
            linked_by_relay(Conditions { delay: Duration::from_millis(delay), loss, seed: 2 });
        let before = pair.host.stats();
        let alone = play(&pair);
        let after = pair.host.stats();
        let traffic = (after.sent + after.received - before.sent - before.received) / SECONDS;
        let start = Instant::now();
        thread::scope(|scope| {
            scope.spawn(|| (0..160).try_for_each(|_| pair.host.channel(FILES).send(vec![0; PIECE])).unwrap());
            let playing = scope.spawn(|| play(&pair));
            for _ in 0..160 {
                next(&pair.guest.channel(FILES)).unwrap();
            }
            let rate = (160 * PIECE) as f64 / start.elapsed().as_secs_f64() / 1000.0;
            let beside = playing.join().unwrap();
            println!("{delay} ms each way, {loss} lost: {alone} of {} datagrams at {traffic} B/s", 20 * SECONDS);
            println!("  and {beside} beside a download at {rate:.0} kB/s");
        });
    }
}
