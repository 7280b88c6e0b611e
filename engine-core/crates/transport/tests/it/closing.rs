//! How links end.

use std::net::UdpSocket;
use std::time::Duration;

use engine_testing::relay::Conditions;
use engine_transport::limits::{LEAST_CONGESTION_WINDOW, LONGEST_REASON};
use engine_transport::{Closed, SendError, connect};

use crate::mock::{MockHost, beside, run};
use crate::support::{FILES, GAME, PIECE, Pair, by_peer, linked, linked_by_relay, protocol, wait_for};

#[test]
fn messages_sent_before_a_close_are_read_before_its_reason() {
    let mut protocol = protocol();
    // Most of them are still in QUIC's buffer when the close arrives.
    protocol.channels[GAME].to_guest.queued = 1;
    let (_listener, pair) = linked(&protocol);
    pair.assert_works();
    for number in 0..5 {
        pair.host.channel(GAME).send(vec![number]).unwrap();
    }
    pair.host.close("you were removed");
    assert_eq!(pair.host.closed(), Some(Closed::Here));
    assert_eq!(pair.host.channel(GAME).try_send(vec![9]), Err(SendError::Closed));

    assert_eq!(wait_for(|| pair.guest.closed()), by_peer("you were removed"));
    let game = pair.guest.channel(GAME);
    for number in 0..5 {
        assert_eq!(game.try_receive(), Ok(Some(vec![number])));
    }
    assert_eq!(game.try_receive(), Err(by_peer("you were removed")));
}

#[test]
fn a_dropped_listener_tells_its_guests_and_frees_its_port_though_links_are_kept() {
    let (listener, pair) = linked(&protocol());
    let address = listener.address();
    drop(listener);
    UdpSocket::bind(address).unwrap();
    assert_eq!(pair.host.closed(), Some(Closed::Here));
    assert!(pair.host.stats().sent > 0);
    assert_eq!(wait_for(|| pair.guest.closed()), by_peer("the host has stopped"));
}

#[test]
fn the_reason_gets_through_in_the_middle_of_a_download() {
    let (listener, _relay, pair) =
        linked_by_relay(Conditions { delay: Duration::from_millis(400), loss: 0.0, seed: 0 });
    pair.host.channel(FILES).send(vec![0; 50 * PIECE]).unwrap();
    // The congestion window is full by then, and the first acknowledgement is still far off.
    wait_for(|| (pair.host.stats().sent > LEAST_CONGESTION_WINDOW - 2000).then_some(()));
    pair.host.close("the game is over");
    drop(listener);
    assert_eq!(wait_for(|| pair.guest.closed()), by_peer("the game is over"));
}

#[test]
fn only_the_last_handle_closes_a_link() {
    let (_listener, Pair { host, guest }) = linked(&protocol());
    let pair = Pair { host, guest: guest.clone() };
    drop(guest);
    pair.assert_works();
    drop(pair.guest);
    assert_eq!(wait_for(|| pair.host.closed()), by_peer("it has left"));
}

#[test]
fn a_cut_line_is_lost_while_an_idle_link_lives_on() {
    let (listener, idle) = linked(&protocol());
    let (_other_listener, relay, cut) = linked_by_relay(Conditions::default());
    cut.assert_works();
    relay.set_conditions(Conditions { loss: 1.0, ..Conditions::default() });
    assert_eq!(wait_for(|| cut.host.closed()), Closed::Lost);
    assert_eq!(wait_for(|| cut.guest.closed()), Closed::Lost);
    idle.assert_works();
    drop(listener);
}

#[test]
fn a_peers_reason_is_cut_short_and_freed_of_control_characters() {
    run(async {
        let host = MockHost::start();
        let invite = host.invite.clone();
        let (guest, answered) = tokio::join!(beside(move || connect(&invite, &protocol())), host.answer(b"W"));
        let reason = format!("a\u{1b}\r\n\u{202e}\u{9b}{}", "é".repeat(400));
        answered.unwrap().0.close(0_u32.into(), reason.as_bytes());
        let closed = beside(move || wait_for(|| guest.as_ref().unwrap().closed())).await;
        assert_eq!(closed, by_peer(&format!("a{}", "é".repeat(LONGEST_REASON - 1))));
    });
}
