//! Terrain images, which are read when they are needed and forgotten when they are not.
//!
//! A [`LazyRaster`] stands for an image and costs next to nothing. Its pixels come at three levels of [`Detail`], and
//! stay for as long as somebody holds a [`Lease`] on them or they are among the most `recent`. The two smaller levels
//! are a `summary`, which `summary_cache` keeps on disk so that a far zone's own file need not be read. `workers` do
//! whatever the caller will not wait for.

mod lazy_raster;
mod outline;
mod recent;
mod shared;
mod store;
mod summary;
mod summary_cache;
mod workers;

pub use lazy_raster::{LazyRaster, Lease};
pub use outline::Outline;
pub(crate) use store::RasterStore;
pub use summary::{Detail, reduced};
