//! The messages between a host and a guest, and their limits.
//!
//! A guest says [`ToHost::Hello`], is welcomed, fetches the level, and says [`ToHost::Ready`] to get a player. From
//! then on commands and snapshots go as datagrams, and all else on the game's channel. Notes have a channel of their
//! own, so that a picture holds nothing up.

use engine_runtime::{Snapshot, Update};
use engine_transport::limits::LARGEST_DATAGRAM;
use engine_transport::{ChannelSpec, Limits, Protocol};
use serde::{Deserialize, Serialize};

pub use engine_mirror::wire::encode;

pub const USUAL_PORT: u16 = 47620;
pub const MOST_GUESTS: usize = 32;
/// The most bytes of a note's picture.
pub const LARGEST_PICTURE: usize = 512 * 1024;
/// The most bytes of what a guest's game tells the host's.
pub const LONGEST_GAME_MESSAGE: usize = 4000;

/// It goes up with any change to a message, to the mirror's, or to how a command moves a player.
const REVISION: u32 = 1;

/// The indices of the channels, after the mirror's two.
pub const GAME: usize = 2;
pub const NOTES: usize = 3;

pub fn protocol() -> Protocol {
    let game = ChannelSpec {
        to_host: Limits { largest: LONGEST_GAME_MESSAGE + 96, per_second: 30, queued: 256 * 1024 },
        to_guest: Limits { largest: 256 * 1024, per_second: 0, queued: 16 << 20 },
        priority: 10,
    };
    let notes = ChannelSpec {
        to_host: Limits { largest: LARGEST_PICTURE + 16 * 1024, per_second: 1, queued: 2 << 20 },
        to_guest: Limits { largest: 0, per_second: 1, queued: 0 },
        priority: 5,
    };
    Protocol {
        version: format!("{} (protocol {REVISION})", env!("CARGO_PKG_VERSION")),
        channels: engine_mirror::CHANNELS.into_iter().chain([game, notes]).collect(),
        datagrams: Limits { largest: LARGEST_DATAGRAM, per_second: 60, queued: 32 * 1024 },
        most_links: MOST_GUESTS,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToHost {
    Hello { name: String },
    Ready,
    Say(String),
    Point([f64; 3]),
    GoTo(u32),
    Tell(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToGuest {
    Welcome(Welcome),
    Members(Vec<Listed>),
    /// With no player, it is a notice from the host's program.
    Chat {
        player: Option<u32>,
        text: String,
    },
    Point {
        player: u32,
        at: [f64; 3],
    },
    Updates(Vec<Update>),
    /// The note with this number has arrived. Notes are numbered from 1.
    NoteReceipt(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub player: u32,
    /// The secret by which this guest comes back after a drop, as an invite.
    pub ticket: String,
    /// The zone, and the X and Z, where their player will be.
    pub zone: u32,
    pub at: [f64; 2],
    /// The behaviours that the host's game has registered.
    pub behaviours: Vec<String>,
    pub allows_aids: bool,
    pub takes_notes: bool,
}

/// One line of the list of who is in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub player: u32,
    pub name: String,
    pub is_loading: bool,
    pub round_trip_ms: Option<u16>,
}

/// A datagram to a guest. Its number tells one that has been overtaken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberedSnapshot(pub u64, pub Snapshot);

/// Whether coordinates from the other end are safe to draw and to store.
pub(crate) fn are_in_the_world(numbers: impl IntoIterator<Item = f64>) -> bool {
    numbers.into_iter().all(|number| number.abs() < 1e9)
}
