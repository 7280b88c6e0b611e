//! The limits that do not depend on the [`Protocol`](crate::Protocol). Sizes are in bytes.

use std::time::Duration;

/// The most handshakes in progress at once. Further clients are ignored, and repeat their first packet by themselves.
pub const MOST_HANDSHAKES: usize = 256;
/// The most handshakes in progress from one IPv4 address or one IPv6 /64 network.
pub const MOST_HANDSHAKES_BY_ADDRESS: usize = 48;
/// How many attempts to join one address may make at once, right or wrong.
pub const ATTEMPTS_AT_ONCE: u32 = 128;
/// How many attempts an address may make each second once it has used up [`ATTEMPTS_AT_ONCE`].
pub const ATTEMPTS_PER_SECOND: u32 = 8;
/// The most addresses whose attempts are remembered.
pub const MOST_REMEMBERED_ADDRESSES: usize = 4096;
/// What is kept of a client's further packets before its handshake begins.
pub const HANDSHAKE_BUFFER: u64 = 4 * 1024;
/// How long a client has for its handshake and its greeting together.
pub const GREETING_DEADLINE: Duration = Duration::from_secs(5);
/// The size of a greeting or of its answer. It is also a client's whole window until it has been let in.
pub const LARGEST_GREETING: usize = 256;
/// How long [`connect`](crate::connect()) tries.
pub const CONNECT_DEADLINE: Duration = Duration::from_secs(8);
/// The most addresses of one host name that are tried.
pub const MOST_RESOLVED_ADDRESSES: usize = 8;

/// How long a link may be silent before it sends a packet to show that it lives.
pub const KEEP_ALIVE: Duration = Duration::from_secs(1);
/// How long a peer may be silent before it is lost. Noticing it takes up to [`KEEP_ALIVE`] longer.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(7);
/// How long a closing link goes on sending the messages that it has queued.
pub const FLUSH_DEADLINE: Duration = Duration::from_millis(150);
/// How long a closing socket stays open after that, to repeat close frames that were lost.
pub const CLOSE_DEADLINE: Duration = Duration::from_millis(250);
/// The characters that are kept of a peer's reason for closing, or of its version.
pub const LONGEST_REASON: usize = 200;

/// How many seconds' worth of a rate may arrive at once.
pub const BURST_SECONDS: u32 = 3;
/// A shorter message counts as this long in a queue, so that empty messages cannot pile up without limit.
pub const LEAST_MESSAGE_COST: usize = 32;
/// What QUIC holds of one channel on its way to the host, besides the queues at the two ends.
pub const WINDOW_TO_HOST: u32 = 256 * 1024;
/// What QUIC holds of one channel on its way to a guest, besides the queues at the two ends.
pub const WINDOW_TO_GUEST: u32 = 1024 * 1024;
/// What may be in flight however many packets are lost.
pub const LEAST_CONGESTION_WINDOW: u64 = 32 * 1024;

/// A datagram of this size fits in a packet on every network.
pub const LARGEST_DATAGRAM: usize = 1000;
/// What QUIC holds of datagrams in each direction. The oldest are dropped.
pub const DATAGRAM_BUFFER: usize = 32 * 1024;
/// The datagrams from the host that may wait for a guest to read them. The oldest are dropped.
pub const DATAGRAMS_QUEUED_AT_GUEST: usize = 128 * 1024;
