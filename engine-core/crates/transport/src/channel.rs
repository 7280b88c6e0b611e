//! A reliable, ordered stream of messages.

use std::sync::Arc;
use std::time::Duration;

use crate::closed::Closed;
use crate::protocol::{ChannelSpec, Limits, Side};
use crate::queue::{Queue, SendError};

/// A reliable, ordered stream of whole messages in each direction, independent of its link's other channels.
///
/// It does not keep the link open: dropping the last [`Link`](crate::Link) wakes the threads that wait here.
#[derive(Clone)]
pub struct Channel {
    pub(crate) outgoing: Arc<Queue>,
    pub(crate) incoming: Arc<Queue>,
    pub(crate) incoming_limits: Limits,
    pub(crate) priority: i32,
    largest_outgoing: usize,
}

impl Channel {
    pub(crate) fn new(spec: &ChannelSpec, side: Side) -> Self {
        let (outgoing, incoming) = match side {
            Side::Host => (spec.to_guest, spec.to_host),
            Side::Guest => (spec.to_host, spec.to_guest),
        };
        Self {
            outgoing: Arc::new(Queue::new(outgoing.queued)),
            incoming: Arc::new(Queue::new(incoming.queued)),
            incoming_limits: incoming,
            priority: spec.priority,
            largest_outgoing: outgoing.largest.min(u32::MAX as usize),
        }
    }

    /// Queues a message, waiting for room if need be.
    pub fn send(&self, message: Vec<u8>) -> Result<(), SendError> {
        self.check_size(&message)?;
        self.outgoing.send(message)
    }

    /// Queues a message if there is room.
    pub fn try_send(&self, message: Vec<u8>) -> Result<(), SendError> {
        self.check_size(&message)?;
        self.outgoing.try_send(message)
    }

    /// The bytes that wait to be sent. They begin to pile up once the channel's QUIC window is full.
    pub fn queued(&self) -> usize {
        self.outgoing.bytes()
    }

    /// Waits for a message. Those that arrived before the link closed come before the error.
    pub fn receive(&self) -> Result<Vec<u8>, Closed> {
        loop {
            if let Some(message) = self.receive_timeout(Duration::from_secs(3600))? {
                return Ok(message);
            }
        }
    }

    /// Waits for a message, and gives `None` if none comes in time.
    pub fn receive_timeout(&self, timeout: Duration) -> Result<Option<Vec<u8>>, Closed> {
        self.incoming.receive(timeout)
    }

    /// A message, if one has arrived.
    pub fn try_receive(&self) -> Result<Option<Vec<u8>>, Closed> {
        self.receive_timeout(Duration::ZERO)
    }

    fn check_size(&self, message: &[u8]) -> Result<(), SendError> {
        if message.len() > self.largest_outgoing { Err(SendError::TooLarge) } else { Ok(()) }
    }
}
