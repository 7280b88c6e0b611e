//! Edits that make groups, take them apart and change what is in them. Moving one needs no edit of its own.

mod group;
pub(super) mod identify;
mod pivot;
mod regroup;
mod ungroup;
mod within;

pub use group::{Group, require_built_in};
pub use identify::Identify;
pub use pivot::SetPivot;
pub use regroup::Regroup;
pub use ungroup::Ungroup;
pub use within::{Destination, Within};
