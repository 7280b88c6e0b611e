//! Models, and the cache that finds and reads their files.

pub use engine_assets::{AssetError, Assets, Model};
