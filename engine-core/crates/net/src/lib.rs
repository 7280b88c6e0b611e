//! Hosting and joining a game.
//!
//! A [`Party`] is one end of a shared game. It goes beside a `Play`, and is called before and after the steps of each
//! frame. The `host` end has a seat for each guest, and the `guest` end a `connection` that a `connector` has made for
//! [`Joining`], and makes again after a drop.
//!
//! Three crates do the work. The transport has the encrypted links, the mirror copies the level and its files, and the
//! runtime says what there is to tell of the game. This one has the `protocol` between them, and the `review`: chat,
//! pointing and notes. Nothing here waits for the network.

mod addresses;
mod connection;
mod connector;
mod error;
mod guest;
mod host;
mod joining;
mod metronome;
mod party;
pub mod protocol;
mod review;
mod text;
mod traffic;

pub use addresses::{shareable_addresses, who_can_reach};
pub use connector::JoinOptions;
pub use engine_mirror::Fetching;
pub use engine_transport::{InvalidInvite, Invite};
pub use error::{Ended, HostingError, JoinError};
pub use host::HostOptions;
pub use joining::{JoinProgress, Joining};
pub use metronome::Metronome;
pub use party::Party;
pub use protocol::{LARGEST_PICTURE, MOST_GUESTS, USUAL_PORT};
pub use review::{ChatLine, Member, NewNote, Note, NoteError, Pointer};
pub use text::{LONGEST_CHAT, LONGEST_NAME, LONGEST_NOTE, usual_name};
pub use traffic::Traffic;
