//! Opening a map with its project, and saving it so that a crash cannot leave half of it.

pub use engine_level::store::{StoreError, open, save};
