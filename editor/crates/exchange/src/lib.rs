//! Files that enter or leave a project: heightmaps, models and textures, exported levels, packages, and a map copied to
//! another root.

mod damage;
pub mod export;
mod files;
pub mod heightmap;
pub mod import;
pub mod package;
pub mod relocate;

pub use files::in_real_folder;
