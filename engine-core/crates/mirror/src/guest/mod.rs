//! The guest's end.
//!
//! ```text
//! revisions -> follower -> Replica -> Level -> take_level
//!               |    ^                  |
//!         wants v    | arrivals         | reads through the `source`
//!   content -> fetcher -> cache <-------'
//! ```
//!
//! The `follower` and the `fetcher` are threads, which meet in the `hub`. A `replica` is the guest's state: its map,
//! its edited `images`, and the `files` of the manifest. Nothing that the host sends is trusted, so each part checks
//! what it takes against the limits.

mod cache;
mod fetcher;
mod files;
mod follower;
mod fresh;
mod hub;
mod images;
mod map_replica;
mod mirror;
mod replica;
mod source;

pub use hub::Fetching;
pub use mirror::Mirror;
