//! Who gets in, and what the others are told.

use std::net::UdpSocket;
use std::thread;

use engine_transport::{Closed, ConnectError, ListenError, Listener, Protocol, connect};

use crate::support::{LOOPBACK, Pair, by_peer, linked, listen, mistyped, protocol, secret, wait_for};

#[test]
fn changing_any_character_of_the_secret_fails_and_does_not_lock_out_the_right_one() {
    let listener = listen(&protocol());
    let invite = listener.invite();
    for index in 0..secret(&invite).len() {
        let error = connect(&mistyped(&invite, index), &protocol()).unwrap_err();
        // The fingerprint comes first, and ends inside the 31st character.
        match error {
            ConnectError::NotTheHost { .. } => assert!(index <= 30),
            ConnectError::Refused => assert!(index >= 30),
            _ => panic!("{error}"),
        }
        assert!(!error.to_string().contains(&secret(&invite)[48..]));
    }
    assert!(listener.accept().is_none());
    Pair::join(&listener, &invite, &protocol()).assert_works();
}

#[test]
fn versions_are_named_only_to_a_guest_with_the_token() {
    let listener = listen(&protocol());
    let later = Protocol { version: "2.0".to_owned(), channels: Vec::new(), ..protocol() };
    let error = connect(&listener.invite(), &later).unwrap_err();
    assert_eq!(error.to_string(), "the versions differ: the host has 1.0, and this program has 2.0");
    assert!(matches!(connect(&mistyped(&listener.invite(), 50), &later), Err(ConnectError::Refused)));
    assert!(listener.accept().is_none());
}

#[test]
fn thirty_two_guests_join_at_once_and_the_next_waits_for_a_place() {
    let listener = listen(&protocol());
    let invite = listener.invite();
    let guests: Vec<_> = thread::scope(|scope| {
        let joining: Vec<_> = (0..32).map(|_| scope.spawn(|| connect(&invite, &protocol()).unwrap())).collect();
        joining.into_iter().map(|guest| guest.join().unwrap()).collect()
    });
    let links: Vec<_> = std::iter::from_fn(|| listener.accept()).collect();
    assert_eq!(links.len(), 32);
    assert!(matches!(connect(&invite, &protocol()), Err(ConnectError::Full)));
    assert!(matches!(connect(&mistyped(&invite, 50), &protocol()), Err(ConnectError::Refused)));

    guests[0].close("bye");
    wait_for(|| links.iter().find_map(|link| link.closed()));
    Pair::join(&listener, &invite, &protocol()).assert_works();
    drop(listener);
    for guest in &guests[1..] {
        assert_eq!(wait_for(|| guest.closed()), by_peer("the host has stopped"));
    }
}

#[test]
fn renewing_the_invite_stops_the_old_one_and_keeps_the_links() {
    let (listener, pair) = linked(&protocol());
    let old = listener.invite();
    listener.renew_invite();
    assert!(matches!(connect(&old, &protocol()), Err(ConnectError::Refused)));
    Pair::join(&listener, &listener.invite(), &protocol()).assert_works();
    pair.assert_works();
}

#[test]
fn a_ticket_replaces_its_holders_link_in_a_full_game_until_it_is_revoked() {
    let protocol = Protocol { most_links: 1, ..protocol() };
    let (listener, mut pair) = linked(&protocol);
    assert_eq!(pair.host.ticket_holder(), None);
    let ticket = listener.ticket(&pair.host, 5);
    assert_ne!(ticket, listener.invite());
    listener.renew_invite();
    for _ in 0..2 {
        let back = Pair::join(&listener, &ticket, &protocol);
        assert_eq!(back.host.ticket_holder(), Some(5));
        assert_eq!(pair.host.closed(), Some(Closed::Here));
        assert_eq!(wait_for(|| pair.guest.closed()), by_peer("a newer connection has taken its place"));
        pair = back;
    }
    assert_eq!(listener.ticket(&pair.host, 5), ticket);
    pair.assert_works();

    let _unaccepted = connect(&ticket, &protocol).unwrap();
    listener.revoke(5);
    assert!(listener.accept().is_none());
    assert!(matches!(connect(&ticket, &protocol), Err(ConnectError::Refused)));
}

#[test]
fn a_ticket_does_not_take_somebody_elses_place() {
    let protocol = Protocol { most_links: 1, ..protocol() };
    let (listener, first) = linked(&protocol);
    let ticket = listener.ticket(&first.host, 1);
    first.host.close("bye");
    let second = Pair::join(&listener, &listener.invite(), &protocol);
    assert!(matches!(connect(&ticket, &protocol), Err(ConnectError::Full)));
    second.assert_works();
}

#[test]
fn a_silent_address_gives_a_hint() {
    let silent = UdpSocket::bind(LOOPBACK).unwrap();
    let invite = listen(&protocol()).invite().with_address(silent.local_addr().unwrap().to_string()).unwrap();
    let error = connect(&invite, &protocol()).unwrap_err();
    assert!(matches!(error, ConnectError::NoAnswer { .. }), "{error}");
    assert!(["firewall", "LAN", "VPN", invite.address()].iter().all(|word| error.to_string().contains(word)));
}

#[test]
fn a_port_in_use_is_reported() {
    let listener = listen(&protocol());
    assert!(matches!(Listener::bind(listener.address(), protocol()), Err(ListenError::InUse(_))));
}
