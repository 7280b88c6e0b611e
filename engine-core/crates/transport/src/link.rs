//! The handle of a connection between the host and one guest.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use engine_base::sync::lock;

use crate::channel::Channel;
use crate::closed::Closed;
use crate::link_state::{LinkState, Stats};
use crate::network_thread::NetworkThread;

/// One end of a connection between the host and a guest. Its clones are handles of the same end.
///
/// Dropping the last handle closes it. At a guest's end, that waits a fraction of a second for the host to be told.
#[derive(Clone)]
pub struct Link(Arc<Handle>);

struct Handle {
    state: Arc<LinkState>,
    ticket_holder: Option<u32>,
    /// A guest's link has a thread of its own, while a host's runs on its listener's.
    thread: Mutex<Option<NetworkThread>>,
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.state.close(Closed::Here, "it has left");
    }
}

impl Link {
    pub(crate) fn new(state: Arc<LinkState>, ticket_holder: Option<u32>, thread: Option<NetworkThread>) -> Self {
        Self(Arc::new(Handle { state, ticket_holder, thread: Mutex::new(thread) }))
    }

    pub(crate) fn state(&self) -> &Arc<LinkState> {
        &self.0.state
    }

    /// The channel at this index of [`Protocol::channels`](crate::Protocol::channels).
    ///
    /// # Panics
    ///
    /// If the protocol has no such channel.
    pub fn channel(&self, index: usize) -> Channel {
        self.state().channels[index].clone()
    }

    /// Sends a message that may be lost or overtaken. It never blocks.
    ///
    /// Up to [`LARGEST_DATAGRAM`](crate::limits::LARGEST_DATAGRAM) bytes always fit. One that does not fit is lost.
    pub fn send_datagram(&self, datagram: Vec<u8>) {
        if self.state().is_open()
            && let Some(connection) = self.state().connection()
        {
            // To the caller, a datagram that cannot be sent is like any other that is lost.
            connection.send_datagram(datagram.into()).ok();
        }
    }

    /// The oldest datagram that has arrived and has not been dropped for newer ones.
    pub fn try_receive_datagram(&self) -> Option<Vec<u8>> {
        self.state().datagrams.receive(Duration::ZERO).ok().flatten()
    }

    /// Closes the link without blocking. Queued messages get a brief moment to go out, and then the reason does.
    pub fn close(&self, reason: &str) {
        self.state().close(Closed::Here, reason);
    }

    /// Closes the link, and at a guest's end waits a fraction of a second for the host to be told. This is for a
    /// program that may exit while other threads still hold handles.
    pub fn leave(&self, reason: &str) {
        self.close(reason);
        drop(lock(&self.0.thread).take());
    }

    /// Why the link ended, if it has.
    pub fn closed(&self) -> Option<Closed> {
        self.state().closed()
    }

    /// At the host's end, the holder of the [ticket](crate::Listener::ticket) with which this link came in.
    pub fn ticket_holder(&self) -> Option<u32> {
        self.0.ticket_holder
    }

    /// The round trip, and the traffic so far.
    pub fn stats(&self) -> Stats {
        self.state().stats()
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Link").field("closed", &self.closed()).finish_non_exhaustive()
    }
}
