//! The channels, and the messages that are not content.

use engine_transport::{ChannelSpec, Limits};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::content::Content;
use crate::limits::{BLOCK, LARGEST_REVISION_MESSAGE};

/// The index of the channel of revisions.
pub const REVISIONS: usize = 0;
/// The index of the channel of content.
pub const CONTENT: usize = 1;

/// The first channels of a protocol that mirrors a level.
pub const CHANNELS: [ChannelSpec; 2] = [
    ChannelSpec {
        to_host: Limits { largest: 64, per_second: 500, queued: 4 << 10 },
        to_guest: Limits { largest: LARGEST_REVISION_MESSAGE + 1, per_second: 0, queued: 256 << 10 },
        priority: 5,
    },
    ChannelSpec {
        to_host: Limits { largest: 4 << 10, per_second: 500, queued: 16 << 10 },
        to_guest: Limits { largest: BLOCK as usize + 1, per_second: 0, queued: 512 << 10 },
        priority: 0,
    },
];

/// What turns the state that a guest has into a later one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Revision {
    /// Its encoded [`Changes`](super::Changes) and its fresh bytes.
    Inline { changes: Vec<u8>, fresh: Vec<u8> },
    /// The chunks of the same, which can be fetched until the guest reports that it has applied them.
    Chunked { changes: Vec<Content>, fresh: Vec<Content> },
}

/// What a guest tells the host.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    /// It has applied the oldest revision that it had not.
    Applied,
    /// Its player is here, so the files around this place are the most urgent.
    Place(Place),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The counter of a zone's id.
    pub zone: u32,
    /// X and Z in the world.
    pub near: [f64; 2],
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("messages hold only numbers, text and lists")
}

/// `None` unless the bytes are exactly one message.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (message, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(message)
}
