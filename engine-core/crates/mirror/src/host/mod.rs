//! The host's end.
//!
//! ```text
//! publish -> composer -> latest State -> for each guest: sender, content server
//!              |   ^
//!              v   | manifest
//!             surveyor
//! ```
//!
//! Each is a thread, and they meet in the `hub`. The `composer` makes a `State` of the latest level and the latest
//! manifest. The `surveyor` finds and hashes files, so that an edit never waits for that. A guest's threads block on
//! that guest alone, and hold only the state that it has and the revisions that are on their way to it.

mod composer;
mod content_server;
mod edited_image;
mod hub;
mod manifest;
mod map_diff;
mod publisher;
mod revisions;
mod sender;
mod state;
mod survey;
mod surveyor;
mod warning;

pub use publisher::Publisher;
