//! Levels of detail: how little of a thing will do, by its size in the picture.
//!
//! `selection` chooses for each object. A large one is drawn as the coarsest of the meshes from `simplify` that looks
//! the same. One of a few pixels is an `impostor`, a flat polygon made from the model's `silhouette`. One of under a
//! pixel is drawn with a chance that equals its share of that pixel, so that a far crowd still tints the ground.
//! A model whose artist has made levels is drawn with those instead of simplified meshes. `cache` keeps what has been
//! made for each model.

mod cache;
mod impostor;
mod selection;
mod silhouette;
mod simplify;

pub use cache::{LodCache, ModelLods};
pub use impostor::{Facing, ImpostorMesh, ImpostorStyle, ImpostorVertex};
pub use selection::{Lod, LodTolerance, PixelSize};
