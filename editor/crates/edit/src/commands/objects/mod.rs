//! Edits to objects, one in each file.
//!
//! An object that is moved or copied joins the zone that it ends over. `targets` and `copies` hold what the edits
//! share.

pub mod add;
pub mod arrange;
pub(super) mod copies;
pub mod duplicate;
pub mod paste;
pub mod rehome;
pub mod remove;
pub mod reorder;
pub mod repeat;
pub mod replace;
pub mod set;
pub mod targets;
