//! The methods that the engine and the editor have on documented types, and that games do not.
//!
//! `engine-core` cannot hide a method of a type that it re-exports, so these are extension traits, which it leaves out.

pub use engine_base::prelude::*;

pub use crate::cache::AssetsExt as _;
pub use crate::model::ModelExt as _;
