//! The methods that the engine and the editor have on documented types, and that games do not.
//!
//! `engine-core` cannot hide a method of a type that it re-exports, so these are extension traits, which it leaves out.
//! Each must be defined in a private module, or rustdoc lists it on its type.

pub use engine_base::prelude::*;

pub use crate::assets::AssetsExt as _;
pub use crate::model::mesh::ModelExt as _;
pub use crate::model::variants::ModelVariantsExt as _;
pub use crate::warning::AssetErrorExt as _;
