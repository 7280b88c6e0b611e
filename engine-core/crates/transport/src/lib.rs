//! Encrypted links between a host and the guests who have its invite.
//!
//! This is a synchronous facade over QUIC. A [`Listener`] makes a self-signed certificate and a random token, and its
//! [`Invite`] holds the token and the certificate's fingerprint. [`connect()`] checks the certificate, and only then
//! greets the host with the token and its version. If the host agrees, each side has a [`Link`].
//!
//! A link carries datagrams, which may be lost or reordered, and the reliable [`Channel`]s that its [`Protocol`] lists.
//! Each channel is one QUIC stream in each direction, with a window of its own, so that none can stall another. The
//! network is served by one thread for each listener and one for each guest's link, which exchange messages with their
//! callers through bounded queues. A link therefore lives on while its owner is busy.
//!
//! The fixed limits are all in [`limits`].

mod addresses;
mod admission;
mod channel;
mod closed;
mod config;
mod congestion;
mod connect;
mod framing;
mod greeting;
mod identity;
mod invite;
pub mod limits;
mod link;
mod link_state;
mod link_task;
mod listener;
mod network_thread;
mod plain_socket;
mod protocol;
mod queue;
mod rate;
mod roster;
mod throttle;

pub use addresses::shareable_addresses;
pub use channel::Channel;
pub use closed::{Closed, is_printable};
pub use connect::{ConnectError, connect};
pub use invite::{InvalidInvite, Invite};
pub use link::Link;
pub use link_state::Stats;
pub use listener::{ListenError, Listener};
pub use protocol::{ChannelSpec, Limits, Protocol};
pub use queue::SendError;
pub use rate::Rate;
