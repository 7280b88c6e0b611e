//! Reliable channels and their limits.

use std::thread;
use std::time::{Duration, Instant};

use engine_transport::limits::{BURST_SECONDS, WINDOW_TO_GUEST, WINDOW_TO_HOST};
use engine_transport::{Closed, SendError};

use crate::support::{
    DEADLINE, FILE_LIMITS, FILES, GAME, GAME_LIMITS, PIECE, Pair, fill, linked, next, protocol, wait_for,
};

#[test]
fn messages_of_every_size_arrive_whole_and_in_order() {
    let (_listener, pair) = linked(&protocol());
    let mut random = fastrand::Rng::with_seed(1);
    let messages = [0, 1, 1199, 0, FILE_LIMITS.largest, 70_000, 3].map(|length| {
        let mut message = vec![0; length];
        random.fill(&mut message);
        message
    });
    for (from, to) in [(&pair.host, &pair.guest), (&pair.guest, &pair.host)] {
        thread::scope(|scope| {
            scope.spawn(|| messages.iter().try_for_each(|message| from.channel(FILES).send(message.clone())).unwrap());
            for message in &messages {
                assert!(next(&to.channel(FILES)).unwrap() == *message);
            }
        });
        assert_eq!(to.channel(GAME).try_receive(), Ok(None));
        assert_eq!(to.channel(FILES).receive_timeout(Duration::from_millis(5)), Ok(None));
    }
    let stats = pair.host.stats();
    assert!(stats.sent.min(stats.received) > FILE_LIMITS.largest as u64);
}

#[test]
fn a_message_that_is_too_large_is_not_sent() {
    let (_listener, pair) = linked(&protocol());
    let message = vec![0; GAME_LIMITS.largest + 1];
    assert_eq!(pair.guest.channel(GAME).send(message.clone()), Err(SendError::TooLarge));
    assert_eq!(pair.host.channel(GAME).try_send(message), Err(SendError::TooLarge));
    pair.assert_works();
}

#[test]
fn a_stalled_channel_holds_a_bounded_amount_and_stalls_nothing_else() {
    let (listener, pair) = linked(&protocol());
    let other = Pair::join(&listener, &listener.invite(), &protocol());
    for (from, to, window) in [(&pair.host, &pair.guest, WINDOW_TO_GUEST), (&pair.guest, &pair.host, WINDOW_TO_HOST)] {
        let files = from.channel(FILES);
        let pieces = fill(&files);
        assert!(pieces * PIECE <= 2 * FILE_LIMITS.queued + window as usize + PIECE);
        assert!(files.queued() <= FILE_LIMITS.queued);

        // More than a whole window passes on the other channel meanwhile.
        for _ in 0..600 {
            from.channel(GAME).send(vec![1; GAME_LIMITS.largest]).unwrap();
            next(&to.channel(GAME)).unwrap();
        }
        other.assert_works();
        assert!(files.queued() > 0);

        for piece in 0..pieces {
            assert!(next(&to.channel(FILES)).unwrap() == [piece as u8; PIECE]);
        }
        wait_for(|| (files.queued() == 0).then_some(()));
    }
}

#[test]
fn messages_past_the_rate_are_slowed_and_not_lost() {
    let rate = 100;
    let mut protocol = protocol();
    protocol.channels[GAME].to_host.per_second = rate;
    let start = Instant::now();
    let (_listener, pair) = linked(&protocol);
    let count = rate * BURST_SECONDS + 100;
    for number in 0..count {
        pair.guest.channel(GAME).send(number.to_le_bytes().to_vec()).unwrap();
    }
    for number in 0..count {
        assert_eq!(next(&pair.host.channel(GAME)).unwrap(), number.to_le_bytes());
        // A slow machine only makes this easier to meet.
        assert!(f64::from(number) <= f64::from(rate) * (f64::from(BURST_SECONDS) + start.elapsed().as_secs_f64()));
    }
}

#[test]
fn a_guest_that_floods_does_not_stop_another() {
    let mut protocol = protocol();
    protocol.channels[GAME].to_host.per_second = 1000;
    protocol.datagrams.per_second = 60;
    let (listener, flooder) = linked(&protocol);
    let other = Pair::join(&listener, &listener.invite(), &protocol);
    thread::scope(|scope| {
        let talking = scope.spawn(|| {
            let start = Instant::now();
            let mut slowest = Duration::ZERO;
            let mut exchanges = 0;
            while exchanges < 200 || flooder.host.stats().received < 2_000_000 {
                let began = Instant::now();
                other.assert_works();
                slowest = slowest.max(began.elapsed());
                exchanges += 1;
                assert!(start.elapsed() < DEADLINE);
            }
            println!("{exchanges} exchanges took {:?}, and the slowest {slowest:?}", start.elapsed());
        });
        while !talking.is_finished() {
            flooder.guest.send_datagram(vec![0; 500]);
            assert_ne!(flooder.guest.channel(GAME).try_send(Vec::new()), Err(SendError::Closed));
        }
    });
}

#[test]
fn dropping_the_link_wakes_the_threads_that_wait_on_its_channels() {
    let (_listener, Pair { host: _host, guest }) = linked(&protocol());
    let files = guest.channel(FILES);
    fill(&files);
    thread::scope(|scope| {
        let sender = scope.spawn(|| files.send(vec![0; FILE_LIMITS.largest]).and(files.send(vec![0; PIECE])));
        let receiver = scope.spawn(|| files.receive());
        drop(guest);
        assert_eq!(sender.join().unwrap(), Err(SendError::Closed));
        assert_eq!(receiver.join().unwrap(), Err(Closed::Here));
    });
}
