//! The methods that the engine and the editor have on documented types, and that games do not.
//!
//! `engine-core` cannot hide a method of a type that it re-exports, so these are extension traits, which it leaves out.

pub use engine_assets::prelude::*;
pub use engine_map::prelude::*;

pub use crate::level::LevelExt as _;
pub use crate::level::ground::LevelGroundExt as _;
pub use crate::level::models::{LevelModelsExt as _, ModelSettingsExt as _};
