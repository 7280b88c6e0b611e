//! The guest's end.
//!
//! ```text
//! revisions -> follower -> Replica -> Level -> take_level
//!               |    ^                  |
//!        wishes v    | arrivals         | reads through the `source`
//!   content -> fetcher -> cache <-------'
//! ```
//!
//! The `follower` and the `fetcher` are threads. A `replica` is the guest's state: its map, its edited `images`, and
//! the `files` of the manifest. Nothing that the host sends is trusted, so each part checks what it takes against the
//! limits.

mod cache;
mod fetcher;
mod files;
mod follower;
mod fresh;
mod images;
mod map_replica;
mod mirror;
mod outbox;
mod replica;
mod source;

pub use mirror::Mirror;
pub use outbox::Fetching;
