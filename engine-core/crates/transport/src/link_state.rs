//! What a link's handles and its tasks share.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use engine_base::sync::lock;
use quinn::Connection;
use tokio::sync::Notify;

use crate::channel::Channel;
use crate::closed::{Closed, printable};
use crate::limits::{DATAGRAM_BUFFER, DATAGRAMS_QUEUED_AT_GUEST};
use crate::protocol::{Limits, Protocol, Side};
use crate::queue::Queue;

/// Measurements of a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub round_trip: Duration,
    /// The bytes of all packets with their headers, including the handshake, acknowledgements and repeats.
    pub sent: u64,
    pub received: u64,
}

/// What IPv4 and UDP add to each packet.
const HEADER_BYTES: u64 = 28;

fn on_the_line(udp: quinn::UdpStats) -> u64 {
    udp.bytes + udp.datagrams * HEADER_BYTES
}

impl Stats {
    fn of(connection: &Connection) -> Self {
        let stats = connection.stats();
        Self { round_trip: stats.path.rtt, sent: on_the_line(stats.udp_tx), received: on_the_line(stats.udp_rx) }
    }
}

/// A connection keeps its socket open, so a link that has ended keeps only the last measurements.
enum Line {
    Open(Connection),
    Ended(Stats),
}

struct Ending {
    why: Closed,
    reason_for_peer: String,
}

pub struct LinkState {
    pub channels: Vec<Channel>,
    pub datagrams: Queue,
    pub datagram_limits: Limits,
    line: Mutex<Line>,
    ending: OnceLock<Ending>,
    wake_task: Notify,
}

impl LinkState {
    pub fn new(connection: Connection, protocol: &Protocol, side: Side) -> Self {
        let datagram_limits = match side {
            Side::Host => protocol.datagrams,
            Side::Guest => Limits { largest: DATAGRAM_BUFFER, per_second: 0, queued: DATAGRAMS_QUEUED_AT_GUEST },
        };
        Self {
            channels: protocol.channels.iter().map(|spec| Channel::new(spec, side)).collect(),
            datagrams: Queue::new(datagram_limits.queued),
            datagram_limits,
            line: Mutex::new(Line::Open(connection)),
            ending: OnceLock::new(),
            wake_task: Notify::new(),
        }
    }

    /// Marks the link as closed and wakes all who wait on it. Only the first call counts.
    pub fn close(&self, why: Closed, reason_for_peer: &str) {
        let ending = self.ending.get_or_init(|| Ending { why, reason_for_peer: printable(reason_for_peer.as_bytes()) });
        for channel in &self.channels {
            channel.outgoing.close(&ending.why);
            channel.incoming.close(&ending.why);
        }
        self.wake_task.notify_one();
    }

    pub fn closed(&self) -> Option<Closed> {
        self.ending.get().map(|ending| ending.why.clone())
    }

    pub fn is_open(&self) -> bool {
        self.ending.get().is_none()
    }

    /// Waits for [`Self::close`], and gives the reason for the peer.
    pub async fn closing(&self) -> &str {
        loop {
            if let Some(ending) = self.ending.get() {
                return &ending.reason_for_peer;
            }
            self.wake_task.notified().await;
        }
    }

    pub fn connection(&self) -> Option<Connection> {
        match &*lock(&self.line) {
            Line::Open(connection) => Some(connection.clone()),
            Line::Ended(_) => None,
        }
    }

    pub fn release_connection(&self) {
        let stats = self.stats();
        *lock(&self.line) = Line::Ended(stats);
    }

    pub fn stats(&self) -> Stats {
        match &*lock(&self.line) {
            Line::Open(connection) => Stats::of(connection),
            Line::Ended(stats) => *stats,
        }
    }
}
