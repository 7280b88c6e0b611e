//! Gives each guest a copy of the host's [`Level`](engine_level::Level), and keeps it in step with the host's edits.
//!
//! The host's [`Publisher`] sends **revisions**. Each turns the state that a guest has into the latest one, so a slow
//! guest skips states, and a new one gets the difference from nothing. A revision changes the map, the project, the
//! edited terrain images and the **manifest**, which lists the content behind each path that the level names.
//!
//! **Content** is known by its BLAKE3 digest. A guest's [`Mirror`] asks for what its cache lacks, a block at a time and
//! nearest first. A large revision is content too, cut into chunks whose edges depend only on the bytes around them.
//! The guest's assets are resolved against the manifest and read from the cache, so no path from the host is ever
//! opened.
//!
//! [`wire`] has the messages, and [`limits`] all that is bounded.

mod error;
mod guest;
mod host;
pub mod limits;
mod nearness;
mod signal;
pub mod wire;

pub use error::MirrorError;
pub use guest::{Fetching, Mirror};
pub use host::Publisher;
pub use wire::CHANNELS;
