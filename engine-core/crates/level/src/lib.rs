//! A map with what gives it meaning, and its files on disk. It knows nothing of the GPU or of history.
//!
//! A [`Level`] joins a map to its project, its assets and its edited terrain [`images`]. [`terrain`] is the ground of
//! one zone, [`scene`] is the level as things in space, [`lighting`] is its sun and sky, [`water`] is that
//! of its rivers and lakes, and [`store`] opens and saves it. [`used`] lists the files that playing it needs.

mod cache_folder;
mod id_salt;
pub mod images;
mod level;
pub mod lighting;
pub mod prefabs;
pub mod scene;
pub mod store;
pub mod terrain;
pub mod used;
pub mod water;

// Hidden, or rustdoc would list these traits on the types that `engine-core` shows.
#[doc(hidden)]
pub mod prelude;

pub use cache_folder::cache_folder;
pub use id_salt::IdSalt;
pub use level::Level;
