//! The messages between a host and a guest.
//!
//! | Channel | To the guest | To the host |
//! |---|---|---|
//! | [`REVISIONS`] | A [`Revision`], packed | A [`Report`] |
//! | [`CONTENT`] | Each block in turn, packed, or an empty message if it is refused | A list of [`BlockId`]s |
//!
//! A revision has two parts. Its [`Changes`] say what to keep of the state before and what to add, and take all that
//! they add, in order, from its **fresh** bytes. Keeping those apart leaves a new map's text in one piece, for the
//! cache.

mod changes;
mod content;
mod messages;
mod packing;
mod tiles;

pub use changes::{Changes, IdRun, ImageChange, ImageStart, PageRun, ProjectChange, Splice, TextRun, ZoneRun};
pub use content::{BlockId, Content, Digest, Listing, SharedFile};
pub use messages::{CHANNELS, CONTENT, Place, REVISIONS, Report, Revision, decode, encode};
pub use packing::{pack, unpack};
pub use tiles::ImageForm;
