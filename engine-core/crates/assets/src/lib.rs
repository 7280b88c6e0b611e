//! Models, textures and LimTex images: finding their files, reading them and keeping them loaded.

mod builder;
mod cache;
mod error;
mod gltf;
pub mod lim_tex;
mod load;
pub mod model;
pub mod paths;
mod picture;
pub mod raster;
mod references;
pub mod rig;
mod shelf;
pub mod texture;
mod x;
// Hidden, or rustdoc would list these traits on the types that `engine-core` shows.
#[doc(hidden)]
pub mod prelude;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use cache::Assets;
pub use cache::{LoadMode, Progress};
pub use error::AssetError;
pub use load::model_from_bytes;
pub use model::Model;
pub use raster::Raster;
pub use references::Reference;

const MAX_MODEL_BYTES: u64 = 256 << 20;
const MAX_NESTING: usize = 256;

fn too_deep() -> String {
    format!("it is nested deeper than the limit of {MAX_NESTING}")
}

/// What these locks guard is whole between statements, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
