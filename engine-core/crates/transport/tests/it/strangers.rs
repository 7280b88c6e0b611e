//! What a host or a guest does with a peer that has not proved itself.

use std::time::{Duration, Instant};

use engine_transport::limits::{GREETING_DEADLINE, LARGEST_GREETING, MOST_HANDSHAKES_BY_ADDRESS};
use engine_transport::{ConnectError, connect};
use quinn::ConnectionError;
use tokio::time::timeout;

use crate::mock::{MOCK_TOKEN, MockHost, beside, dial, greet, greeting, new_identity, run};
use crate::support::{Pair, listen, protocol};

#[test]
fn the_true_host_receives_the_token_from_a_loopback_socket() {
    run(async {
        let host = MockHost::start();
        let invite = host.invite.clone();
        let (guest, answered) = tokio::join!(beside(move || connect(&invite, &protocol())), host.answer(b"W"));
        let (connection, greeting) = answered.unwrap();
        assert!(guest.is_ok());
        assert_eq!(greeting, [&MOCK_TOKEN[..], b"1.0"].concat());
        assert!(connection.remote_address().ip().is_loopback());
    });
}

#[test]
fn an_impostor_never_receives_the_token() {
    run(async {
        let listener = listen(&protocol());
        let with_own_certificate = MockHost::start();
        let misdirected = listener.invite().with_address(with_own_certificate.invite.address()).unwrap();
        let with_copied_certificate = MockHost::showing(new_identity().0, new_identity().1);
        let pinning_the_copy = with_copied_certificate.invite.clone();

        for (impostor, invite) in [(with_own_certificate, misdirected), (with_copied_certificate, pinning_the_copy)] {
            let (guest, heard) = tokio::join!(beside(move || connect(&invite, &protocol())), impostor.answer(b"W"));
            assert!(heard.is_none());
            assert!(matches!(guest, Err(ConnectError::NotTheHost { .. })), "{guest:?}");
        }
    });
}

#[test]
fn a_first_packet_is_answered_only_by_a_smaller_retry() {
    run(async {
        let listener = listen(&protocol());
        let tap = tokio::net::UdpSocket::bind(crate::support::LOOPBACK).await.unwrap();
        let invite = listener.invite().with_address(tap.local_addr().unwrap().to_string()).unwrap();
        tokio::spawn(async move { dial(&invite).await });
        let mut packet = [0; 2000];
        let sent = tap.recv(&mut packet).await.unwrap();
        tap.send_to(&packet[..sent], listener.address()).await.unwrap();
        loop {
            let (length, from) = tap.recv_from(&mut packet).await.unwrap();
            if from == listener.address() {
                let retry_packet = 0b1011_0000;
                assert_eq!(packet[0] & retry_packet, retry_packet);
                assert!(length < sent);
                break;
            }
        }
    });
}

#[test]
fn a_client_that_never_greets_gets_no_channel_delays_nobody_and_is_dropped() {
    run(async {
        let listener = listen(&protocol());
        let silent = dial(&listener.invite()).await;
        assert!(timeout(Duration::from_millis(50), silent.open_uni()).await.map_or(true, |opened| opened.is_err()));
        let listener = beside(move || {
            Pair::join(&listener, &listener.invite(), &protocol()).assert_works();
            listener
        })
        .await;
        let closed = silent.closed().await;
        assert!(matches!(&closed, ConnectionError::ApplicationClosed(close) if close.reason.is_empty()), "{closed}");
        assert!(listener.accept().is_none());
    });
}

#[test]
fn a_handshake_past_the_cap_waits_until_another_has_ended() {
    run(async {
        let listener = listen(&protocol());
        let start = Instant::now();
        let mut silent = Vec::new();
        for _ in 0..=MOST_HANDSHAKES_BY_ADDRESS {
            silent.push(dial(&listener.invite()).await);
        }
        assert!(start.elapsed() >= GREETING_DEADLINE);
    });
}

#[test]
fn a_long_greeting_or_an_early_datagram_ends_the_connection() {
    run(async {
        let listener = listen(&protocol());
        let invite = listener.invite();
        let long = greeting(&invite, &"1".repeat(LARGEST_GREETING));
        assert_eq!(greet(&dial(&invite).await, &long).await, None);

        let hasty = dial(&invite).await;
        hasty.send_datagram(vec![1].into()).unwrap();
        assert_eq!(greet(&hasty, &greeting(&invite, "1.0")).await, None);
        assert!(listener.accept().is_none());
    });
}
