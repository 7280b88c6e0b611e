//! Turning a file into a [`Map`](crate::Map).
//!
//! A page may end before any line that opens an object, so there are three ways to cut a text into pages, which all
//! find the same objects and damage. `sequential` makes one pass, for the few zones that an edit reads again.
//! `parallel` reads a whole file in chunks on every core. `sharing` reads another version of a map that is in memory,
//! and takes over each page that it still has.

mod error;
pub(crate) mod file;
mod parallel;
pub(crate) mod sequential;
mod sharing;
#[cfg(test)]
mod tests;
mod version;

pub use error::ReadError;
pub use version::VersionReader;
