//! Seeded fuzzing of all that is decoded: invites, greetings, answers and the framing.

use engine_transport::{Closed, ConnectError, Invite, Link, connect};
use fastrand::Rng;
use quinn::Connection;

use crate::mock::{MockHost, beside, dial, framed, greet, greeting, run};
use crate::support::{GAME, GAME_LIMITS, listen, next, protocol, wait_for};

/// The bytes after up to three random changes.
fn mutated(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(0..=3) {
        let at = random.usize(0..=bytes.len());
        match random.u8(0..5) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, random.u8(..)),
            2 => bytes.extend((0..random.usize(0..300)).map(|_| random.u8(..))),
            _ if at < bytes.len() => bytes[at] ^= 1 << random.u8(0..8),
            _ => {}
        }
    }
    bytes
}

#[test]
fn any_text_is_refused_or_is_an_invite_that_reads_back() {
    let mut random = Rng::with_seed(1);
    let mut accepted = 0;
    for address in ["192.0.2.1:7", "[2001:db8::1]:7", "pc.example:7"] {
        let text = format!("{address}/{}", "abcdefg2".repeat(7));
        for _ in 0..5000 {
            if let Ok(invite) = String::from_utf8_lossy(&mutated(text.as_bytes(), &mut random)).parse::<Invite>() {
                assert!(invite.to_string().bytes().all(|byte| byte.is_ascii_graphic()));
                assert_eq!(invite.to_string().parse(), Ok(invite));
                accepted += 1;
            }
        }
    }
    assert!((1000..14_000).contains(&accepted), "{accepted}");
}

#[test]
fn only_the_exact_greeting_gets_in_and_only_the_token_learns_the_version() {
    run(async {
        let mut random = Rng::with_seed(2);
        let listener = listen(&protocol());
        let right = greeting(&listener.invite(), "1.0");
        for _ in 0..100 {
            let sent = mutated(&right, &mut random);
            let connection = dial(&listener.invite()).await;
            let expected: Option<&[u8]> = match sent.strip_prefix(&right[..16]) {
                _ if sent.len() > engine_transport::limits::LARGEST_GREETING => None,
                Some(b"1.0") => Some(b"W"),
                Some(_) => Some(b"V1.0"),
                None => Some(b"R"),
            };
            assert_eq!(greet(&connection, &sent).await.as_deref(), expected);
            assert_eq!(listener.accept().is_some(), sent == right);
        }
    });
}

#[test]
fn only_the_exact_welcome_makes_a_link_and_any_other_answer_is_safe_to_show() {
    run(async {
        let mut random = Rng::with_seed(3);
        for case in 0..100 {
            let host = MockHost::start();
            let answer = mutated([&b"W"[..], b"R", b"F", b"V2.0\x1b[2J"][case % 4], &mut random);
            let invite = host.invite.clone();
            let joining = beside(move || connect(&invite, &protocol()).map(drop));
            let (joined, _connection) = tokio::join!(joining, host.answer(&answer));
            assert_eq!(joined.is_ok(), answer == b"W");
            if let Err(error) = joined {
                assert!(!matches!(error, ConnectError::NoAnswer { .. }));
                assert!(!error.to_string().contains(char::is_control), "{error:?}");
            }
        }
    });
}

/// The messages in a stream, and whether anything is left that is not one.
fn unframed(mut bytes: &[u8]) -> (Vec<Vec<u8>>, bool) {
    let mut messages = Vec::new();
    while let Some((header, rest)) = bytes.split_first_chunk() {
        let length = u32::from_le_bytes(*header) as usize;
        if length > GAME_LIMITS.largest || length > rest.len() {
            break;
        }
        messages.push(rest[..length].to_vec());
        bytes = &rest[length..];
    }
    (messages, !bytes.is_empty())
}

/// Sends a damaged stream from a mock, and checks that the real end reads what is whole and rejects the rest.
async fn check_framing(mock: Connection, real: Link, random: &mut Rng) {
    let lengths = [0, 1, 5, GAME_LIMITS.largest, GAME_LIMITS.largest + 1];
    let whole: Vec<u8> = (0..3).flat_map(|_| framed(&vec![0; random.choice(lengths).unwrap()])).collect();
    let bytes = mutated(&whole, random);
    let mut stream = mock.open_uni().await.unwrap();
    stream.write_all(&bytes).await.unwrap();
    drop(stream);

    let (messages, is_damaged) = unframed(&bytes);
    beside(move || {
        let game = real.channel(GAME);
        for message in messages {
            assert_eq!(next(&game), Ok(message));
        }
        if is_damaged {
            assert!(matches!(next(&game), Err(Closed::Violation(_))));
        } else {
            assert_eq!(game.try_receive(), Ok(None));
        }
    })
    .await;
}

#[test]
fn a_host_survives_any_framing() {
    run(async {
        let mut random = Rng::with_seed(4);
        let listener = listen(&protocol());
        for _ in 0..60 {
            let guest = dial(&listener.invite()).await;
            greet(&guest, &greeting(&listener.invite(), "1.0")).await.unwrap();
            check_framing(guest, listener.accept().unwrap(), &mut random).await;
        }
    });
}

#[test]
fn a_guest_survives_any_framing() {
    run(async {
        let mut random = Rng::with_seed(5);
        for _ in 0..40 {
            let host = MockHost::start();
            let invite = host.invite.clone();
            let (guest, answered) = tokio::join!(beside(move || connect(&invite, &protocol())), host.answer(b"W"));
            check_framing(answered.unwrap().0, guest.unwrap(), &mut random).await;
        }
    });
}

#[test]
fn a_huge_length_is_a_violation_before_any_of_the_message_comes() {
    run(async {
        let listener = listen(&protocol());
        let guest = dial(&listener.invite()).await;
        greet(&guest, &greeting(&listener.invite(), "1.0")).await.unwrap();
        let host = listener.accept().unwrap();
        let mut stream = guest.open_uni().await.unwrap();
        stream.write_all(&u32::MAX.to_le_bytes()).await.unwrap();
        let reason = "a message of 4294967295 bytes is over the limit of 2000";
        assert!(guest.closed().await.to_string().contains(reason));
        assert_eq!(wait_for(|| host.closed()), Closed::Violation(reason.to_owned()));
    });
}
