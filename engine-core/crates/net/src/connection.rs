//! A guest's connection to its host.

use engine_level::Level;
use engine_mirror::Mirror;
use engine_transport::{Closed, Invite, Link, SendError};

use crate::error::Ended;
use crate::protocol::{GAME, ToGuest, Welcome, encode};

/// A link that tells the host when it is dropped.
pub struct HostLink(pub Link);

impl HostLink {
    /// Never waits.
    pub fn send(&self, channel: usize, message: &impl serde::Serialize) -> Result<(), SendError> {
        self.0.channel(channel).try_send(encode(message))
    }

    pub fn receive(&self) -> Result<Option<ToGuest>, Ended> {
        let message = self.0.channel(GAME).try_receive()?;
        Ok(message.map(|bytes| postcard::from_bytes(&bytes)).transpose()?)
    }
}

impl Drop for HostLink {
    fn drop(&mut self) {
        self.0.leave("the guest has left");
    }
}

pub struct Connection {
    pub link: HostLink,
    pub mirror: Mirror,
    pub welcome: Welcome,
    /// The invite by which this guest comes back.
    pub ticket: Invite,
}

impl Connection {
    /// The host's level, when it first can be played and whenever it has changed.
    pub fn take_level(&self) -> Result<Option<Level>, Ended> {
        // The mirror also fails when the link closes, and the link knows better why.
        self.mirror.take_level().map_err(|error| match self.link.0.closed() {
            Some(closed) if closed != Closed::Here => closed.into(),
            _ => Ended::Level(error),
        })
    }
}
