//! A protocol and the steps that most tests share.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use engine_testing::relay::{Conditions, Relay};
use engine_transport::{Channel, ChannelSpec, Closed, Invite, Limits, Link, Listener, Protocol, connect};

pub const LOOPBACK: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);
pub const DEADLINE: Duration = Duration::from_secs(60);

pub const GAME: usize = 0;
pub const FILES: usize = 1;
pub const GAME_LIMITS: Limits = Limits { largest: 2000, per_second: 0, queued: 16 * 1024 };
pub const FILE_LIMITS: Limits = Limits { largest: 4 << 20, per_second: 0, queued: 256 * 1024 };
pub const PIECE: usize = 64 * 1024;

pub fn protocol() -> Protocol {
    Protocol {
        version: "1.0".to_owned(),
        channels: vec![
            ChannelSpec { to_host: GAME_LIMITS, to_guest: GAME_LIMITS, priority: 1 },
            ChannelSpec { to_host: FILE_LIMITS, to_guest: FILE_LIMITS, priority: 0 },
        ],
        datagrams: Limits { largest: 1000, per_second: 0, queued: 64 * 1024 },
        most_links: 32,
    }
}

#[track_caller]
pub fn wait_for<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < DEADLINE, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[track_caller]
pub fn next(channel: &Channel) -> Result<Vec<u8>, Closed> {
    channel.receive_timeout(DEADLINE).map(|message| message.expect("no message came"))
}

pub fn listen(protocol: &Protocol) -> Listener {
    Listener::bind(LOOPBACK, protocol.clone()).unwrap()
}

/// The two ends of one link.
pub struct Pair {
    pub host: Link,
    pub guest: Link,
}

impl Pair {
    pub fn join(listener: &Listener, invite: &Invite, protocol: &Protocol) -> Self {
        let guest = connect(invite, protocol).unwrap();
        Self { host: wait_for(|| listener.accept()), guest }
    }

    /// Checks that a message passes each way.
    #[track_caller]
    pub fn assert_works(&self) {
        for (from, to) in [(&self.host, &self.guest), (&self.guest, &self.host)] {
            from.channel(GAME).send(b"hello".to_vec()).unwrap();
            assert_eq!(next(&to.channel(GAME)).unwrap(), b"hello");
        }
    }
}

pub fn linked(protocol: &Protocol) -> (Listener, Pair) {
    let listener = listen(protocol);
    let pair = Pair::join(&listener, &listener.invite(), protocol);
    (listener, pair)
}

pub fn linked_by_relay(conditions: Conditions) -> (Listener, Relay, Pair) {
    let listener = listen(&protocol());
    let relay = Relay::start(listener.address(), conditions);
    let invite = listener.invite().with_address(relay.address().to_string()).unwrap();
    let pair = Pair::join(&listener, &invite, &protocol());
    (listener, relay, pair)
}

/// Sends pieces until the channel has refused more for a while, and says how many it took.
pub fn fill(channel: &Channel) -> usize {
    let mut pieces = 0;
    let mut refusals = 0;
    while refusals < 50 {
        if channel.try_send(vec![pieces as u8; PIECE]).is_ok() {
            pieces += 1;
            refusals = 0;
            assert!(pieces < 200, "the channel takes any amount");
        } else {
            refusals += 1;
            std::thread::sleep(Duration::from_millis(4));
        }
    }
    pieces
}

pub fn by_peer(reason: &str) -> Closed {
    Closed::ByPeer(reason.to_owned())
}

/// The invite with one character of its secret changed.
pub fn mistyped(invite: &Invite, index: usize) -> Invite {
    let mut text = invite.to_string().into_bytes();
    let character = &mut text[invite.address().len() + 1 + index];
    *character = if *character == b'a' { b'b' } else { b'a' };
    String::from_utf8(text).unwrap().parse().unwrap()
}

pub fn secret(invite: &Invite) -> String {
    invite.to_string().split_once('/').unwrap().1.to_owned()
}
