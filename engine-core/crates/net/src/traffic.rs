//! How much has gone over the network.

use engine_transport::Stats;

/// Bytes of packets with their headers, over all links so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    pub sent: u64,
    pub received: u64,
}

impl Traffic {
    /// This and the traffic of one more link.
    pub(crate) fn plus(self, link: Stats) -> Self {
        Self { sent: self.sent + link.sent, received: self.received + link.received }
    }
}
