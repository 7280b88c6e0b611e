//! Edits that make, place and change linked prefabs. `prefab_links` explains how those work.

mod apply;
mod files;
mod follow;
mod place;
mod unlink;

pub use apply::ApplyPrefab;
pub use files::{DeletePrefab, MakePrefab};
pub use follow::{KeepDifferences, RevertPrefab, RevertScope, UpdateInstances, update_instances};
pub use place::{PlacePrefab, add_instances};
pub use unlink::UnlinkPrefab;
