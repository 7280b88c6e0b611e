//! Models, textures, panoramas and terrain images: finding their files, reading them and keeping them loaded.
//!
//! [`Assets`] is the cache for one root. It finds a file through [`paths`], reads it with the one of the [`formats`]
//! that recognises its content, and shares the [`Model`] among all who ask. A texture that fails costs its model only a
//! warning. A [`FileSource`] can take the place of the disk. Nothing here knows of maps or the GPU.

mod alpha;
mod assets;
mod builder;
mod cache;
mod colour;
pub mod conventions;
mod error;
mod file_source;
pub mod formats;
mod ground_surface;
mod image_file;
pub mod lim_tex;
mod limits;
mod load;
mod load_mode;
mod locator;
pub mod model;
pub mod panorama;
pub mod paths;
pub mod raster;
pub mod rig;
pub mod streaming;
pub mod texture;
mod texturing;
mod warning;

// Hidden, or rustdoc would list these traits on the types that `engine-core` shows.
#[doc(hidden)]
pub mod prelude;

pub use assets::{Additions, Assets, Reference};
pub use error::AssetError;
pub use file_source::FileSource;
pub use ground_surface::{GroundMaps, GroundSurface};
pub use image_file::{EXTENSIONS as IMAGE_EXTENSIONS, ImageError, decode_upright};
pub use load::{LoadError, model_from_bytes};
pub use load_mode::{LoadMode, LoadProgress};
pub use model::Model;
pub use raster::Raster;
